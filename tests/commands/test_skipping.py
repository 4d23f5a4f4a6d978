"""The grader proves itself first, and runs work again just when its result could differ."""

import ast
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
import sqlalchemy

from clustergrade.commands import batch, batch_jobs
from clustergrade.commands.report import write_report
from clustergrade.content import fingerprints
from clustergrade.content.assignment import Assignment
from clustergrade.content.fingerprints import PACKAGE
from clustergrade.core.errors import UserError
from clustergrade.gradebook.mark_store import MarkStore
from helpers import LATER, SOLVED, VARIANTS, Book, kmeans_only

FOLDER = "assignments/clustering"
WRITTEN, WORKSHEET = f"{FOLDER}/checks/written.py", f"{FOLDER}/worksheet.py"


@pytest.fixture
def calls(monkeypatch):
    """How often the class's work and the model answers have been run."""
    counts = {"grade": 0, "prove": 0}

    def count(module, name):
        real = getattr(module, name)

        def counted(*arguments):
            counts[name] += 1
            return real(*arguments)

        monkeypatch.setattr(module, name, counted)

    count(batch_jobs, "grade")
    count(batch, "prove")
    return counts


def test_the_proof_is_remembered_and_a_failed_one_grades_nothing(course, calls):
    course.hand_in("ann", kmeans_only())
    course.regrade()
    course.hand_in("bob", kmeans_only())
    course.regrade()
    assert calls == {"grade": 2, "prove": 1}

    course.edit("reference/clustering.py", "np.random.default_rng()", "np.random.old_rng()")
    course.hand_in("cat", kmeans_only())
    for _ in range(2):
        with pytest.raises(UserError, match=r"answers to kmeans do not .*old_rng.*numpy \d"):
            course.regrade()
    assert course.scores() == {"ann": 20, "bob": 20}

    course.edit(WORKSHEET, "points=20", "points=0")
    course.rebuild()
    assert "Graded 3 submissions" in course.regrade()


def test_the_key_follows_what_the_checks_use_and_nothing_else(course):
    used = ["assignments/common.py", "reference/shared.py", "policy.py", "assignments/key.csv"]
    used += [f"{FOLDER}/helper.py", f"{FOLDER}/checks/table.csv"]
    for name in used:
        (course.path / name).write_text("a = 1\n")
    course.edit(WRITTEN, "import re\n", "import re\nfrom ... import common\nKEY = 'key.csv'\n")
    course.edit(
        "assignments/common.py", "a = 1", "def f():\n    import policy, reference.shared\na = 1"
    )

    def changes_it(name, old="a = 1", new="a = 2"):
        before = Assignment(course.path, "clustering").fingerprint
        course.edit(name, old, new)
        return Assignment(course.path, "clustering").fingerprint != before

    assert [name for name in used if not changes_it(name)] == []
    assert changes_it(WORKSHEET, "cluster_std=2", "cluster_std=3")
    assert changes_it("reference/clustering.py", "blobs_k = 3", "blobs_k = 4")
    assert not changes_it(WRITTEN, "import re\n", "import re  # A comment.\n\n")
    assert not changes_it("reference/clustering.py", "Inertia keeps falling", "It falls")
    assert not changes_it("reference/hierarchical.py", "wide_range_k = 2", "wide_range_k = 3")
    assert not changes_it(f"{FOLDER}/rubrics.toml", "points = 1", "points = 0.5")
    assert not changes_it(f"{FOLDER}/variants/steps.py", "axis", "axes")
    assert not changes_it(WORKSHEET, "points=20", "points=21")


def test_only_the_engines_own_code_is_in_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "PACKAGE", shutil.copytree(PACKAGE, tmp_path / "copy"))

    def after_adding(name, line):
        with (fingerprints.PACKAGE / name).open("a") as file:
            file.write(f"{line}\n")
        return fingerprints.of_package.__wrapped__(*fingerprints.ENGINE)

    start = after_adding("lms/marks.py", "")
    assert after_adding("lms/marks.py", "a = 1") == after_adding("cli.py", "a = 1") == start
    assert after_adding("grading/grader.py", "# A comment.") == start
    assert after_adding("grading/grader.py", "a = 1") != start


def test_the_engine_imports_nothing_that_the_key_leaves_out():
    parts = [PACKAGE / part for part in fingerprints.ENGINE]
    engine = {path for part in parts for path in ([part] if part.is_file() else part.rglob("*.py"))}
    imported = set()
    for path in engine:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level and node.module:
                imported.add(path.parents[node.level - 1] / f"{node.module.replace('.', '/')}.py")
    outside = {path.relative_to(PACKAGE).as_posix() for path in imported - engine if path.exists()}
    # These load, save and word things. What they load is in the key itself.
    assert outside == {
        "content/assignment.py",
        "content/labkit.py",
        "content/notebooks.py",
        "content/variants.py",
        "core/errors.py",
        "core/files.py",
        "core/flags.py",
        "core/notices.py",
    }


def test_installing_a_package_regrades_only_those_who_import_one(
    course, calls, tmp_path, monkeypatch
):
    course.hand_in("ann", kmeans_only())
    course.hand_in("bob", Book({"inertia": "import fastmath\n" + SOLVED["inertia"]}))
    course.regrade()
    assert "2 unchanged" in course.regrade()
    (tmp_path / "site-packages/fastmath-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    fingerprints.of_installed_packages.cache_clear()
    try:
        assert "Graded 1 submission" in course.regrade()
    finally:
        fingerprints.of_installed_packages.cache_clear()
    assert calls == {"grade": 3, "prove": 1}


def test_a_withdrawn_question_counts_for_nothing_until_it_has_points_again(lms, course, calls):
    course.hand_in("ann", Book({"linkage-why": "It chains.", "inertia": SOLVED["inertia"]}))
    course.regrade()
    course.mark("ann", "linkage-why", 2)
    for old, new, score, out_of in [(3, 0, 4, 97), (0, 3, 6, 100)]:
        course.edit(WORKSHEET, f'"linkage-why" points={old}', f'"linkage-why" points={new}')
        course.rebuild()
        assert "Needs a look" not in course.regrade()
        assert course.scores() == lms.totals() == {"ann": score}
        assert f"<b>{score}</b> / {out_of}" in course.page("ann").read_text()
    assert calls["grade"] == 1


def test_only_staff_see_how_a_check_broke(course):
    secret = "def secret(student, given):\n    assert given == 2, 'expected 2'\n\n\ndef _typed("
    course.edit(WRITTEN, "def _typed(", secret)
    course.edit(WRITTEN, '"smallest_cluster", hint', '"smallest_cluster", hint, accept=secret')
    course.hand_in("ann", Book({"linkage": SOLVED["linkage"].replace("= 2", "= 5")}))
    assert "written.py, line" in (summary := course.regrade())
    assert "AssertionError: expected 2" in summary
    with course.gradebook() as gradebook:
        hint = gradebook.find_comment("linkage", "clustering", "clustering", "ann").auto_comment
    notebook = course.path / "autograded/ann/clustering/clustering.ipynb"
    for shown in (course.page("ann").read_text(), notebook.read_text(), hint):
        assert "one of the checks could not be run" in shown
        assert "expected 2" not in shown
        assert str(course.path) not in shown


def test_no_student_can_be_added_between_a_readers_queries(course):
    course.hand_in("ann", kmeans_only())
    course.regrade()
    refused = []

    def try_to_write(_connection, _cursor, statement, *_):
        if statement.startswith("SELECT"):
            with closing(sqlite3.connect(course.path / "gradebook.db", timeout=0)) as other:
                with pytest.raises(sqlite3.OperationalError, match="locked"):
                    other.execute("BEGIN IMMEDIATE")
                refused.append(statement)

    with MarkStore(*course.opened) as store:
        sqlalchemy.event.listen(store.engine, "after_cursor_execute", try_to_write)
        marks, results = store.refresh_marks_with_results()
        assert marks.keys() == results.keys() == store.refresh_marks().keys() == {"ann"}
    assert len(refused) > 4


def test_the_report_says_whose_marks_are_old(course, tmp_path):
    for student in ("ann", "bob"):
        course.hand_in(student, kmeans_only())
    course.regrade()
    course.hand_in("bob", Book({"kmeans": VARIANTS["kmeans", "medians"]}), LATER)
    notices = write_report(*course.opened, tmp_path / "report.html")
    assert [lines for heading, lines in notices.lists.items() if "old marks" in heading] == [
        ["bob"]
    ]
    assert "this shows the old marks of bob." in (tmp_path / "report.html").read_text()
