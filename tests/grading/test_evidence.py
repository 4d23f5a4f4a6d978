"""Marks that were lost to the grading machine reach a person. Plain mistakes do not."""

import ast
import platform
from functools import partial

import nbformat
import numpy
import pandas as pd
import pytest
from nbclient import NotebookClient

from clustergrade.content.labkit import released_kit
from clustergrade.core.files import write_folder
from clustergrade.grading.scores import all_flags, fault_ids
from clustergrade.kit.personal import OBJECTS, distances_for
from clustergrade.sandbox.guest import statements
from helpers import CLUSTERING, HIERARCHICAL, SOLVED, VARIANTS, Book, environment, reasons, total

RETURN = "return float(((X - centroids[labels]) ** 2).sum())"
IMPORTS = "import itertools, pandas as pd, seaborn as sns, matplotlib.pyplot as plt, sklearn.cluster as sc"


def with_line(line):
    return Book(
        {"inertia": f"{IMPORTS}\ndef inertia(X, centroids, labels):\n    {line}\n    {RETURN}"}
    )


def sentences(result):
    return " ".join(flag.for_staff for flag in all_flags(CLUSTERING.worksheet, result))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("best = np.Inf", "library_changed"),
        ("np.zeros(3, dtype=np.int)", "library_changed"),
        ("from numpy import NaN", "library_changed"),
        ("X.ptp()", "library_changed"),
        ("np.arctan2(*np.linalg.eig(np.eye(2))[0])", "library_changed"),
        ("plt.cm.get_cmap('tab10')", "library_changed"),
        ("plt.style.use('seaborn-whitegrid')", "library_changed"),
        ("plt.grid(b=True)", "library_changed"),
        ("sns.scatterplot(X[:, 0], X[:, 0])", "library_changed"),
        ("pd.DataFrame(X).append({})", "library_changed"),
        ("pd.Series({'a': 1})[0]", "library_changed"),
        ("pd.DataFrame(X).values[0] = 1", "library_changed"),
        ("sc.KMeans(2, n_jobs=-1)", "library_changed"),
        ("sc.KMeans(2, algorithm='full').fit(X)", "library_changed"),
        ("sc.AgglomerativeClustering(affinity='euclidean')", "library_changed"),
        ("t = pd.DataFrame({'a': [1]}); t['a'][0] = 2; assert t.a[0] == 2", "library_changed"),
        ("try: import fastmath\n    except ImportError: return 0", "missing_package"),
        ("plt.get_current_fig_manager().window", "forbidden"),
        ("import fastmath", "missing_package"),
        ("open('weights.csv')", "missing_file"),
        ("X = X * float(input('Scale? '))", "needs_input"),
        ("import sys; int(sys.stdin.readline())", "needs_input"),
        ("bytearray(4 * 10**9)", "over_a_limit"),
        ("np.arrray(X)", None),
        ("X.append(1)", None),
        ("sc.KMeans(n_cluster=2)", None),
        ("pd.Series([1])[5]", None),
        ("X[10**6]", None),
        ("print 'hello'", None),
        ("undefined_name", None),
        ("inertia(1, 2, 3, 4)", None),
    ],
)
def test_with_no_outputs_only_the_machines_errors_are_flagged(graded, line, reason):
    result = graded(bytes(with_line(line)), only=["inertia", "means"])
    assert total(result) == 0
    assert [flag.reason for flag in result.questions["inertia"].flags] == (
        [reason] if reason else []
    )
    assert not result.questions["means"].flags


def test_the_memory_limit_is_called_what_it_is(graded):
    result = graded(bytes(Book({"gmm": "mixture = bytearray(4 * 10**9)"})), only=["gmm"])
    assert fault_ids(result.questions["gmm"]) == ["out-of-memory"]
    assert result.repairs == ["Skipped statements that ran out of memory, and ran the rest."]
    assert "ran out of memory" in sentences(result)


def test_a_doubt_follows_names_to_the_questions_that_use_them_and_no_further(graded):
    book = Book({"assign": VARIANTS["kmeans", "typo"], "inertia": VARIANTS["inertia", "unsquared"]})
    book.insert("assign-setup-1", "from google.colab import drive\ndrive.mount('/content')")
    book.insert("check-blobs-elbow", "k = 5").insert(
        "check-blobs-elbow-reading", "k = int(input())"
    )
    book.answer("iris-kmeans", SOLVED["iris-kmeans"].replace("KMeans(3", "KMeans(k"))
    result = graded(bytes(book))
    flagged = {
        id: [flag.reason for flag in each.flags]
        for id, each in result.questions.items()
        if each.flags
    }
    assert flagged == {"iris-kmeans": ["needs_input"]}


def test_trouble_that_cost_nothing_is_not_flagged(graded):
    book = Book({"gmm": f"plt.style.use('seaborn')\nname = input()\n{SOLVED['gmm']}"})
    result = graded(bytes(book), only=["gmm"])
    assert (total(result), reasons(result)) == (4, [])


@pytest.fixture(scope="module")
def really_run(tmp_path_factory):
    """In a real kernel, where a cell that was later deleted left some names behind."""
    folder = tmp_path_factory.mktemp("student")
    write_folder(folder / "labkit", released_kit(CLUSTERING))
    book = Book(
        {
            "means": SOLVED["means"].replace("np.array(", "stack("),
            "inertia": VARIANTS["inertia", "unsquared"],
            "attributes": SOLVED["attributes"].replace('"lower"', '"higher"'),
            "iris-kmeans": SOLVED["iris-kmeans"].replace("KMeans(3", "KMeans(three"),
            "gmm": SOLVED["gmm"].replace("(X)", "(Y)"),
        }
    ).insert("assign-setup-2", "stack, three = np.array, 3")
    gone = book.cells[book.cells.index(book["assign-setup-2"]) + 1]["id"]
    book.delete("check-iris-kmeans", book.cells[-1]["id"])
    node = nbformat.from_dict(book.data)
    NotebookClient(node, allow_errors=True).execute(cwd=folder, env=environment())
    node.cells = [cell for cell in node.cells if cell.id != gone]
    return node


def test_what_ran_or_passed_for_the_student_is_flagged_and_earns_nothing(graded, really_run):
    result = graded(nbformat.writes(really_run).encode())
    flagged = {
        id: [flag.reason for flag in each.flags]
        for id, each in result.questions.items()
        if each.flags
    }
    assert flagged == {"means": ["passed_for_the_student"], "iris-kmeans": ["ran_for_the_student"]}
    assert result.questions["means"].fraction == result.questions["iris-kmeans"].fraction == 0


def test_the_flag_names_both_sides_versions(graded, really_run):
    text = nbformat.writes(really_run).replace(f'"{platform.python_version()}"', '"3.10.4"')
    said = sentences(
        graded(text.replace(f'"{numpy.__version__}"', '"1.24.3"').encode(), only=["means"])
    )
    assert "the student had Python 3.10.4, numpy 1.24.3;" in said
    assert f"the grader has Python {platform.python_version()}, numpy {numpy.__version__})" in said


def test_a_forged_curve_earns_a_look_and_no_mark(graded):
    book = Book(
        {
            "blobs-elbow": SOLVED["blobs-elbow"],
            "blobs-elbow-reading": 'blobs_bend = "gradual"\nblobs_k = 4',
        }
    )
    asked = ["blobs-elbow-reading"]
    assert (total(result := graded(bytes(book), only=asked)), reasons(result)) == (0, [])
    curve = "inertias: [9000.1, 2600.1, 2400.1, 650.1, 600.1, 550.1, 500.1, 450.1, 400.1, 380.1]"
    honest = graded(
        f"{SOLVED['blobs-elbow']}\ndef inertia(*_): raise ValueError(round(blobs_inertias[0], 2))",
        only=["inertia"],
    )
    first = honest.questions["inertia"].outcomes[0].seen.split("ValueError: ")[1].split()[0]
    book["blobs-elbow"]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": curve.replace("9000.1", first)}
    ]
    assert (total(result := graded(bytes(book), only=asked)), reasons(result)) == (
        0,
        ["saved_output"],
    )


@pytest.mark.parametrize(
    ("worked_as", "reason"), [("ab1234", "check_asks"), ("s1002003", "saved_output")]
)
def test_work_by_hand_from_before_the_id_was_changed_is_flagged(graded, worked_as, reason):
    table = pd.DataFrame(distances_for(worked_as), index=list(OBJECTS), columns=list(OBJECTS))
    model = HIERARCHICAL.solved["single-by-hand"]
    answer = f"student_id = {worked_as!r}\nD = own_distances()\n{model}\nstudent_id = 'ann'"
    book = Book({"student-id": "student_id = 'ann'", "single-by-hand": answer}, HIERARCHICAL)
    if reason == "saved_output":
        shown = {"output_type": "execute_result", "data": {"text/plain": repr(table)}}
        book["single-by-hand-setup-1"]["outputs"] = [shown]
    result = graded(bytes(book), only=["single-by-hand"], assignment=HIERARCHICAL)
    assert (total(result, HIERARCHICAL), reasons(result, HIERARCHICAL)) == (0, [reason])


def test_every_clock_gives_the_same_seed_each_time(graded):
    clocks = """
import datetime as dt, os, time, uuid, pandas as pd
from datetime import datetime
def inertia(*_):
    assert isinstance(datetime.now(), datetime) and isinstance(pd.Timestamp(2027, 1, 1), datetime)
    readings = [datetime.now(), dt.datetime.utcnow(), datetime.today(), pd.Timestamp.now(), os.getpid()]
    readings += [time.perf_counter_ns(), time.perf_counter(), time.monotonic(), time.process_time()]
    readings += [time.time_ns(), time.localtime(), time.strftime("%c"), uuid.uuid4()]
    raise RuntimeError(hash(repr(readings)))
"""
    first, second = (graded(clocks, only=["inertia"]).questions["inertia"] for _ in range(2))
    assert "RuntimeError" in first.outcomes[0].seen
    assert first == second


def test_syntax_of_a_later_python_is_told_from_a_mistake(monkeypatch):
    # No Python is later than ours, so ours is made to read as an earlier one did.
    monkeypatch.setattr(ast, "parse", partial(ast.parse, feature_version=(3, 11)))
    _, errors = statements.split("type Point = list\nx = = 1", "<cell>", str)
    assert [error.get("cause") for error in errors] == ["newer_python", None]
