"""A course that the release of format 1 made, edited, graded and marked opens whole."""

import json
import sqlite3
import sys
import tarfile
from contextlib import closing

import pytest

from clustergrade.commands.build import build
from clustergrade.commands.earlier import read_earlier_work
from clustergrade.commands.init import init
from clustergrade.commands.report import write_report
from clustergrade.content.edition_file import EDITION_FILE
from clustergrade.core.records import UNPLACED
from clustergrade.gradebook.tracking import FOUND
from clustergrade.pages.report.likeness import Author
from downloads import CANVAS, CANVAS_SHEET, Lms
from helpers import DATA, KMEANS, CourseFolder, run
from marking import opening_cards

STORED = DATA / "format-1"
RECORDED = json.loads((STORED / "recorded.json").read_text())
PEOPLES_WORK = [
    "select id, manual_score, extra_credit from grade",
    "select id, manual_comment from comment",
    "select id, timestamp, extension from submitted_assignment",
    "select * from clustergrade_rubric_item where assignment = 'clustering'",
    "select * from clustergrade_rubric_choice",
]


@pytest.fixture
def released(tmp_path, sandbox):
    with tarfile.open(STORED / "course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return CourseFolder(tmp_path / "stats101", sandbox)


def peoples_work(course):
    with closing(sqlite3.connect(course.path / "gradebook.db")) as db:
        rows = [set(db.execute(query)) for query in PEOPLES_WORK]
    kept = [path for top in ("assignments", "reference") for path in (course.path / top).rglob("*")]
    return rows, {path: path.read_bytes() for path in kept if path.is_file()}


def standing(course):
    return {
        student: {"score": score, "awaiting": sorted(course.awaiting(student))}
        for student, score in course.scores().items()
    }


def test_its_results_flags_and_rubrics_can_be_read_before_anything_is_regraded(released, tmp_path):
    course, assignment = released.opened
    with opening_cards(released) as open_card:
        card = open_card("blobs-elbow-why", "right")["card"]
        assert card["rubric"]["items"][0]["text"] == "My own item."
        assert (card["items"], card["score"], card["note"]) == ((0,), 1.5, "Well put.")
        assert "but the mean of its points is" in open_card("kmeans", "wrong")["work"]
        assert "labels = nearest" in open_card("kmeans", "script")["work"]
        for student, question, reason in [
            ("misspelt", "means", "under a misspelt name"),
            ("two-files", "assign", "v2.ipynb has different answers"),
            ("emptied", "assign", "clustering.ipynb is empty"),
            ("empty", "gmm", "clustering.ipynb is empty"),
        ]:
            assert reason in open_card(question, student)["work"]
    write_report(course, assignment, tmp_path / "report.html")
    assert "v2.ipynb has different answers" in (tmp_path / "report.html").read_text()
    assert standing(released) == RECORDED["clustering"]


def test_a_later_course_can_be_compared_with_it(released, course):
    stored = (released.path / "gradebook.db").read_bytes()
    work = read_earlier_work(*course.opened, [released.path])
    assert "labels = nearest" in work[Author("stats101", "script")][UNPLACED]
    assert (released.path / "gradebook.db").read_bytes() == stored


def test_upgrading_and_regrading_keep_every_mark_decision_and_edit(released):
    before = peoples_work(released)
    init(released.path, ["clustering", "hierarchical"])
    assert not (released.path / EDITION_FILE).exists()  # its students keep their numbers
    for name in ("clustering", "hierarchical"):
        course = CourseFolder(released.path, released.sandbox, name)
        assert "Marks that moved" not in course.regrade()
        assert standing(course) == RECORDED[name]
    assert peoples_work(released) == before
    recorded = released.history("right")
    assert {row["why"] for row in recorded if row["student"]} == {FOUND[1]}
    assert any("Well put." in row["to"] for row in recorded)
    assert float(recorded[-1]["total"]) == RECORDED["clustering"]["right"]["score"]
    page = released.page("right").read_text()
    assert all(words in page for words in ("My own title", "My own item.", "Well put."))
    assert "the marks shown are from the last time" in released.page("emptied").read_text()

    lms = Lms(released)
    assert lms.totals() == RECORDED["totals"]
    # The download that was imported then, which holds the worksheet as it was.
    as_imported = [
        released.path / f"submitted/{id}/clustering/clustering.ipynb"
        for id in ("aokafor", "0010204")
    ]
    download = CANVAS | dict(zip(CANVAS, [path.read_bytes() for path in as_imported], strict=False))
    assert "2 unchanged" in lms.take(download).headline
    assert "4.9" in lms.export(CANVAS_SHEET)  # 20 of 102, on a column out of 25


def test_its_own_checks_build_with_todays_kit(released):
    remarks = build(*released.opened, released.sandbox)
    assert len(remarks) == 2
    assert all("a typed number will not follow" in remark for remark in remarks)
    script = f"from labkit import check\n{KMEANS}\ncheck('kmeans')"
    said = run(sys.executable, "-c", script, cwd=released.path / "release/clustering").stdout
    assert "kmeans: passed the self-check" in said
