"""The worksheet in a student's own kernel, which `STUDENT_PYTHON` may name."""

import itertools
import json
import os
import random

import pytest

from clustergrade.commands.handout import write_handout
from clustergrade.content.assignment import Assignment
from clustergrade.content.labkit import released_kit
from clustergrade.content.notebooks import plain_cell
from clustergrade.core.files import write_folder
from editor import STUDENT_PYTHON, Editor
from helpers import (
    CLUSTERING,
    HIERARCHICAL,
    SOLVED,
    VARIANTS,
    Book,
    each_worksheet,
    run,
    solved,
)

IMPATIENT = """\
import labkit.runtime.selfcheck.judging as judging, labkit.runtime.selfcheck.trying as trying
judging.Patience = lambda real=judging.Patience: real(1)
trying.SECONDS = 1"""


@pytest.fixture(scope="module")
def one_file(new_course, tmp_path_factory):
    """The notebook that `handout` writes, with these answers typed in."""
    course, folder = new_course().opened[0], tmp_path_factory.mktemp("handouts")
    for name in ("clustering", "hierarchical", "mixtures", "validation"):
        write_handout(course, Assignment(course.root, name), folder / f"{name}.ipynb")

    def fill_in(assignment, answers):
        book = Book({}, assignment)
        book.data = json.loads((folder / f"{assignment.name}.ipynb").read_bytes())
        book.cells = book.data["cells"]
        for id, source in answers.items():
            book.answer(id, source)
        return book

    return fill_in


def summary_of(replies, book):
    assert list(replies)[-1] == book.cells[-1]["id"], list(replies.values())[-1].text
    return replies[book.cells[-1]["id"]].text


@each_worksheet
def test_one_file_runs_to_the_end_blank_and_then_solved(one_file, tmp_path, assignment):
    book, count = one_file(assignment, {}), len(assignment.questions)
    with Editor(book, tmp_path, "colab") as editor:
        blank = summary_of(editor.run_all(), book)
        assert f"0 of {count} passed" in blank
        assert f"Blank or unfinished: Questions 1 to {len(assignment.worksheet.tasks)}." in blank

        for id, source in solved(assignment).items():
            book.answer(id, source)
        replies = editor.run_all()
    assert f"{count} of {count} passed" in summary_of(replies, book)
    assert "Blank or" not in summary_of(replies, book)
    for id, reply in replies.items():
        assert "was skipped" not in reply.text
        assert not [each["text"] for each in reply.outputs if each.get("name") == "stderr"], id
        if id.startswith("check-"):
            [output] = reply.outputs  # and no stray figure
            assert "passed the self-check" in output["data"]["text/html"]


def test_run_all_gets_past_errors_and_hangs_and_the_summary_is_true(one_file, tmp_path, graded):
    book = one_file(
        CLUSTERING,
        {
            "assign": VARIANTS["assign", "manhattan"],
            "means": SOLVED["means"],
            "kmeans": "def kmeans(k, X):\n    while True:\n        pass",
            "attributes": SOLVED["attributes"].replace('"lower"', '"higher"'),
            "blobs-elbow": "1 / 0",
            "blobs-elbow-why": "Inertia always falls.",
            "iris-kmeans": SOLVED["iris-kmeans"],
            "dendrograms": "def oops(:",
            "linkage-why": "...",
            "gmm-means-why": "...",
            "gmm-scatter": "raise NotImplementedError()\n" + SOLVED["gmm-scatter"],
        },
    ).insert("assign-setup-1", IMPATIENT)
    book.insert("gmm-scatter", "iris_model.set_params(n_clusters=5).fit(X)")  # altered, far below
    book.insert("gmm-scatter", "check = cluster_means = None")  # and two names are reused
    book.insert("linkage-why", "Single linkage chains.", markdown=True)
    # Another worksheet's kit lies beside it.
    write_folder(tmp_path / "labkit", released_kit(HIERARCHICAL))
    with Editor(book, tmp_path, "classic") as editor:
        replies = editor.run_all()
    summary = summary_of(replies, book)
    assert "had to be stopped" in replies["plot-clusters-tryout-1"].text
    assert "setosa" in replies["iris-kmeans-tryout-1"].text
    for line in [
        "4 of 19 passed.",
        "Not right yet: Questions 1, 4, 7 and 16.",
        "Blank or unfinished: Questions 3, 5, 8, 11 to 15, 17 and 19 to 22.",
        "Answered, and marked only after hand-in: Questions 6, 9 and 18.",
        "Its cell raised ZeroDivisionError: division by zero.",
        "read from work.ipynb",
    ]:
        assert line in summary
    [_, picture, caption] = replies["check-assign"].outputs
    assert picture["data"]["image/svg+xml"].count("<circle") >= 3
    assert "the solid line is shorter" in caption["data"]["text/plain"]

    checked = ["means", "iris-kmeans", "gmm-scatter"]
    result = graded(bytes(book), only=checked)
    for id in checked:
        assert result.questions[id].fraction == 1
        assert f"{id}: passed the self-check" in summary


def pair(across, up):
    return f"plt.scatter(X[:, {across}], X[:, {up}], c=labels)\nplt.show()"


FIT = "labels = KMeans(3, n_init=10, random_state=0).fit_predict(X)"
CELL_NUMBERS = itertools.count()
START = ["assign-setup-1", "iris-scatter-setup-1", "iris-scatter"]


class Student:
    """Edits a notebook, and compares the self-check with the grader's view of the result."""

    def __init__(self, editor, graded):
        self.editor, self.book, self._graded, self.added = editor, editor.book, graded, []

    def add(self, after, source, run=True):
        cell = plain_cell(f"added-{next(CELL_NUMBERS)}", source, markdown=False)
        self.book.cells.insert(self.book.cells.index(self.book[after]) + 1, cell)
        self.added.append(cell["id"])
        if run:
            assert self.editor.run(cell["id"]).ok
        return cell["id"]

    def move(self, id, after):
        cell = self.book[id]
        self.book.cells.remove(cell)
        self.book.cells.insert(self.book.cells.index(self.book[after]) + 1, cell)

    def delete(self, id):
        self.added.remove(id)
        self.editor.delete(id)

    def type(self, id, source):
        self.book.answer(id, source)
        assert self.editor.run(id).ok

    def passes(self, question):
        self.said = self.editor.run(f"check-{question}").text
        result = self._graded(bytes(self.book), only=[question, "iris-scatter", "iris-grid"])
        passed = "passed the self-check" in self.said
        assert passed == (result.questions[question].fraction == 1), self.said
        return passed


# `make test-platforms` adds the editors that are mixtures of the first two.
EDITORS = ["lab", "classic"]
if "STUDENT_PYTHON" in os.environ:
    EDITORS += ["lab-saving", "colab"]


@pytest.fixture(scope="module", params=EDITORS)
def editor(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("k")
    write_folder(folder / "labkit", released_kit(CLUSTERING))
    with Editor(Book({}), folder, request.param) as editor:
        for id in ("assign-setup-1", "assign-setup-2", "iris-scatter-setup-1"):
            assert editor.run(id).ok
        yield editor


@pytest.fixture
def student(editor, graded):
    student = Student(editor, graded)
    student.type("iris-scatter", FIT)
    yield student
    for id in list(student.added):
        student.delete(id)
    editor.save()


def test_a_plot_in_an_added_cell_counts_until_the_cell_is_deleted(student):
    student.type("iris-scatter", f"{FIT}\n{pair(0, 1)}")
    assert not student.passes("iris-scatter")
    added = student.add("iris-scatter", pair(2, 3))
    assert student.passes("iris-scatter")
    student.editor.run(added)
    assert "iris-scatter: passed" in student.editor.execute("check()").text
    student.type(added, pair(1, 0))
    assert not student.passes("iris-scatter")
    student.type(added, pair(1, 3))
    assert student.passes("iris-scatter")
    student.delete(added)
    assert not student.passes("iris-scatter")


def test_an_answer_or_a_helper_goes_with_its_cell(student):
    helper = student.add("means", "stack = np.array")
    student.type("means", SOLVED["means"].replace("np.array(", "stack("))
    assert student.passes("means")
    student.delete(helper)
    assert not student.passes("means")
    assert "`stack` was set by code that has since been deleted" in student.said
    assert student.editor.execute("stack").ok

    student.type("inertia", VARIANTS["inertia", "unsquared"])
    better = student.add("check-inertia", SOLVED["inertia"])
    assert student.passes("inertia")
    student.delete(better)
    assert not student.passes("inertia")
    assert "wrong-inertia" in student.said


def test_it_says_when_the_kernel_is_behind_the_notebook(student):
    helper = student.add("iris-scatter-setup-1", "columns = 2, 3")
    student.type("iris-scatter", f"{FIT}\n{pair(0, 1)}\n{pair('columns[0]', 'columns[1]')}")
    assert student.passes("iris-scatter")
    student.delete(helper)
    assert not student.passes("iris-scatter")
    assert "`columns` was set by code that has since been deleted" in student.said

    student.type("iris-scatter", f"{FIT}\n{pair(0, 1)}\n{pair(2, 3)}")
    student.book.prefix("iris-scatter", "# A comment changes nothing.")
    student.editor.save()
    assert student.passes("iris-scatter")
    student.book.answer("iris-scatter", f"{FIT}\n{pair(3, 1)}")
    student.editor.save()
    assert not student.passes("iris-scatter")
    assert student.said.startswith("iris-scatter: needs running again")


def test_a_cell_that_is_cut_and_pasted_keeps_its_plot(student):
    source = f"{pair(0, 1)}\n{pair(2, 3)}"
    student.delete(student.add("iris-scatter", source))
    student.add("check-iris-scatter", source, run=False)
    student.editor.save()
    assert student.passes("iris-scatter")


@pytest.mark.parametrize("seed", range(2))
def test_it_agrees_with_the_grader_whatever_is_added_moved_or_deleted(student, seed):
    rng = random.Random(seed)
    grid = SOLVED["iris-grid"]
    places = ["iris-scatter", "check-iris-scatter", "iris-grid", "check-iris-grid", "check-gmm"]
    plots = [pair(0, 1), pair(2, 3), pair(0, 2), f"{pair(1, 2)}\n{pair(1, 3)}", grid]
    rng.shuffle(plots)
    for _ in range(7):
        action = rng.choice(["add", "add", "move", "rerun", "delete"]) if student.added else "add"
        if action == "add" and plots:
            student.add(rng.choice(places), plots.pop())
        elif action == "move":
            student.move(rng.choice(student.added), rng.choice(places))
        elif action == "rerun":
            student.editor.run(rng.choice(student.added))
        elif action == "delete":
            student.delete(rng.choice(student.added))
        student.editor.save()  # only a saved notebook can tell a kernel where a cell is
        student.passes(rng.choice(["iris-scatter", "iris-grid"]))  # it compares the two


def test_validate_reads_on_below_a_check_and_shows_no_traceback(tmp_path):
    write_folder(tmp_path / "labkit", released_kit(CLUSTERING))
    book = Book({"iris-scatter": f"{FIT}\n{pair(0, 1)}"}).insert("check-iris-scatter", pair(2, 3))
    with Editor(book, tmp_path, "classic", NBGRADER_EXECUTION="validate") as editor:
        for id in START:
            editor.run(id)
        assert editor.run("check-iris-scatter").ok
        blank = editor.run("check-kmeans")
    assert not blank.ok
    assert blank.text.startswith("kmeans: not answered yet")
    assert "labkit" not in blank.text


def script(folder, *lines, ok=True):
    write_folder(folder / "labkit", released_kit(CLUSTERING))
    (folder / "work.py").write_text("\n".join(lines))
    done = run(
        STUDENT_PYTHON,
        "work.py",
        cwd=folder,
        env={"MPLBACKEND": "agg", "PYTHONPATH": ""},
        ok=ok,
    )
    return done.stdout + done.stderr


def test_with_no_threads_it_still_checks_and_still_stops_a_hang(tmp_path):
    said = script(
        tmp_path,
        "import threading, numpy as np",
        "def refuse(thread): raise RuntimeError('can not start new thread')",
        "threading.Thread.start = refuse",
        "from labkit import check, try_out",
        IMPATIENT,
        SOLVED["kmeans"],
        "def inertia(X, centroids, labels):\n    while True: pass",
        "def cluster_means(X, labels, k):\n    from sklearn.cluster import KMeans\n    KMeans(k).fit(X)",
        "check()",
        "try_out(lambda: inertia(0, 0, 0))",
    )
    assert "kmeans: passed" in said
    assert "`inertia` did not finish" in said
    assert "hands the work to `KMeans` from sklearn" in said
    assert "had to be stopped" in said
    assert "Written answers, to look over yourself: Questions 9, 15, 18 and 21." in said


def test_an_older_library_gets_one_sentence(tmp_path):
    (tmp_path / "pandas-1.5.3.dist-info").mkdir()
    (tmp_path / "pandas-1.5.3.dist-info/METADATA").write_text("Name: pandas\nVersion: 1.5.3\n")
    assert script(tmp_path, "import labkit", ok=False) == (
        "This worksheet needs pandas 2.0 or later (you have 1.5.3), so please upgrade, or open it "
        "in Google Colab.\n"
    )
