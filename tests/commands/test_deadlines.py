"""Extensions and the late policy, and that everything which shows them agrees."""

import shutil
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from nbgrader.apps.api import NbGraderAPI

from clustergrade.content.rubrics import Late
from clustergrade.core.errors import UserError
from clustergrade.core.records import Mark, Marks
from clustergrade.gradebook.lateness import LatePolicy
from clustergrade.gradebook.tracking import OUTSIDE
from downloads import Lms
from small_course import FOUR, SIX, add_lab, clustergrade, exported, set_deadline, set_settings

CANVAS = {
    "okaforada_LATE_48213_9917342_answers.py": SIX["answers.py"],
    "leesam_48400_9917343_answers.py": FOUR["answers.py"],
}
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab (771204)
    Points Possible,,,,,10.00
"Okafor, Ada",48213,0010203,aokafor,A,
"Lee, Sam",48400,0010205,slee,A,
"""


@pytest.fixture(scope="module")
def graded_lab(new_course):
    lab = add_lab(new_course())
    set_settings(lab, late='timezone = "Europe/London"\npercent_per_day = 10')
    Lms(lab).take(CANVAS, ROSTER)
    lab.hand_in("ann", SIX, "2001-06-02 17:00:00 UTC")
    assert "Late (2, 1 with a penalty): ann, aokafor" in lab.regrade()
    return lab


@pytest.fixture
def lab(graded_lab, tmp_path):
    return replace(graded_lab, path=shutil.copytree(graded_lab.path, tmp_path / "stats101"))


def extend(lab, *words):
    return clustergrade(lab.path, "extend", "lab", *words)


def in_nbgrader(lab, student):
    with lab.gradebook() as gradebook:
        submission = gradebook.find_submission("lab", student)
        return submission.extension, submission.late_submission_penalty


@pytest.mark.parametrize(
    ("late_by", "penalty", "rule"),
    [
        (timedelta(0), None, ""),
        (timedelta(minutes=15), 0, "within the grace period of 15 minutes"),
        (timedelta(minutes=15, seconds=1), 5, "counts as 1 day."),
        (timedelta(days=1), 5, "costs 10% of the 50 points"),
        (timedelta(days=1, seconds=1), 10, "counts as 2 days"),
        (timedelta(days=3), 15, "counts as 3 days"),
        (timedelta(days=3, seconds=1), 40, "more than 3 days late earns nothing"),
    ],
)
def test_the_penalty_is_a_share_of_the_points_for_each_day_begun(
    graded_lab, late_by, penalty, rule
):
    settings = Late(percent_per_day=10, grace_minutes=15, last_day=3)
    policy, due = LatePolicy(graded_lab.opened[0], settings, points=50), datetime(2027, 3, 1)
    marks = policy.with_penalty(Marks("ann", {"q": Mark(40)}, due + late_by), due, False)
    assert (marks.penalty, marks.is_late) == (penalty, bool(late_by))
    assert rule in marks.late_rule
    weak = policy.with_penalty(Marks("bob", {"q": Mark(2)}, due + late_by), due, False)
    assert weak.penalty == (penalty and 2)


def test_the_page_the_report_and_the_exports_agree_before_and_after_an_extension(lab):
    def report():
        clustergrade(lab.path, "report", "lab")
        return (lab.path / "lab-report.html").read_text()

    rows = exported(lab, "lab")
    outcome = {id: (row["late"], row["late_by"], row["total"]) for id, row in rows.items()}
    assert outcome == {
        "ann": ("yes", "1 day and 1 hour", "4"),
        "aokafor": ("yes", "says the LMS", "6"),
        "slee": ("", "", "4"),
    }
    assert "1 day and 1 hour late, which cost 2 of your 6" in lab.page("ann").read_text()
    assert "Due 2001-06-01 17:00 BST" in lab.page("ann").read_text()
    assert "Handed in late, says the LMS" in lab.page("aokafor").read_text()
    assert "<b>ann</b>: 1 day and 1 hour, penalty 2" in report()
    assert "<b>aokafor</b>: says the LMS" in report()
    assert in_nbgrader(lab, "ann") == (None, 2)

    said = extend(lab, "ANN", "--until", "2 June 5pm")
    assert "ann: until 2001-06-02 17:00 BST, by 1 day" in said
    assert "ann: 4 -> 5" in said
    assert "Still late (1):\n  ann: 1 hour" in said
    # A spreadsheet has dropped the zeros from a student number, and uses semicolons.
    (lab.path / "many.csv").write_text(
        "Granted\n\nStudent ID;Until\nann;2001-06-02\n10203;3 June\n"
    )
    assert "the LMS gave no time, so check it there (1):\n  aokafor" in extend(
        lab, "--csv=many.csv"
    )
    assert 'id="late"' not in lab.page("ann").read_text() + lab.page("aokafor").read_text()
    assert {(row["late"], row["late_penalty"]) for row in exported(lab, "lab").values()} == {
        ("", "")
    }
    assert "Late (0)" in report()
    assert in_nbgrader(lab, "ann") == (timedelta(days=1, hours=6, minutes=59, seconds=59), 0)

    assert "ann: 6 -> 4" in extend(lab, "ann", "--until", "none")
    granted = [row for row in lab.history("ann") if row["what"] == "end of the extension"]
    assert [(row["to"], row["total"]) for row in granted] == [
        ("2001-06-02 16:00 UTC", "5"),
        ("2001-06-02 22:59:59 UTC", "6"),
        ("", "4"),
    ]
    assert {row["why"] for row in granted} == {"clustergrade extend"}


def test_an_extension_is_a_moment_and_the_last_decision_stands(lab):
    said = extend(lab, "sle", "--until", "2001-06-05 17:00")
    assert "sle (did you mean slee?)" in said
    assert "sle: had it already" in extend(lab, "sle", "--until", "5 June 5pm")
    extend(lab, "NEW", "--until", "2001-06-05 17:00")
    lab.hand_in("new", FOUR, "2001-06-05 16:00:00 UTC")
    assert "With an extension, and no work under that id (1): sle" in lab.regrade()
    assert in_nbgrader(lab, "new") == (timedelta(days=4), 0)
    set_deadline(lab, "2001-05-30 16:00 UTC")
    assert exported(lab, "lab")["new"]["late"] == ""
    assert in_nbgrader(lab, "new") == (timedelta(days=6), 0)
    assert OUTSIDE[0] not in {row["who"] for row in lab.history("new") if row["student"]}

    with lab.gradebook() as gradebook:
        gradebook.grant_extension("lab", "new", days=5)
    assert exported(lab, "lab")["new"]["late_by"] == "1 day"
    assert in_nbgrader(lab, "new") == (timedelta(days=5), 1)


def test_one_mistake_in_a_sheet_changes_nothing_and_each_is_listed(lab):
    rows = [
        "student,until",
        "ann,5 June",
        "bob,6/7/2001",
        "Sam Lee,5 June",
        "ann,6 June",
        "cy,1 May",
    ]
    (lab.path / "many.csv").write_text("\n".join(rows))
    with pytest.raises(UserError) as refusal:
        extend(lab, "--csv", "many.csv")
    causes = [
        "row 3: '6/7/2001' could be",
        "row 4: 'Sam Lee' is not an id",
        "row 5: ann is listed already",
    ]
    for line, cause in zip(refusal.value.args, [*causes, "not after", "Nothing"], strict=True):
        assert cause in line
    assert in_nbgrader(lab, "ann") == (None, 2)
    with pytest.raises(UserError, match="no deadline to extend"):
        clustergrade(lab.path, "extend", "clustering", "ann", "--until", "5 June")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("nbgrader_config.py", "course =", "c.LateSubmissionPlugin.penalty_method = 'zero'\ncourse =", "two late policies"),
        ("assignments/settings.toml", '\ntimezone = "Europe/', '\ntimezone = "', "not a time zone"),
        ("assignments/settings.toml", "\npercent_per_day = 10", "\npercent_per_day = -1", "percent_per_day"),
        ("assignments/settings.toml", "\n[weights]", "\n[weights]\nlabs = 1", "names 'labs'"),
        ("assignments/settings.toml", "\n[weights]", "\n[weights]\nclustering = 1", "lacks lab"),
    ],
)  # fmt: skip
def test_a_mistake_in_the_settings_gives_no_marks(lab, file, old, new, cause):
    lab.edit(file, old, new)
    with pytest.raises(UserError, match=cause):
        exported(lab)


def test_no_route_sends_feedback_while_an_extension_runs(lab):
    def released(pattern):
        course = lab.opened[0]
        log = NbGraderAPI(course.directory, config=course.config).release_feedback(pattern)["log"]
        return log, "".join(page.read_text() for page in lab.path.glob("exchange/*/feedback/*"))

    clustergrade(lab.path, "feedback", "lab")
    assert (lab.path / "lab-feedback/ann.html").exists()
    with lab.gradebook() as gradebook:
        gradebook.grant_extension("lab", "ann", weeks=10_000)
    assert "so check: aokafor" in extend(lab, "aokafor", "--until", "1 June 2999")
    said = clustergrade(lab.path, "feedback", "lab")
    assert "still running; run this again after it (2):\n  ann, until" in said
    assert not (lab.path / "lab-feedback/ann.html").exists()
    with zipfile.ZipFile(lab.path / "lab-feedback.zip") as archive:
        assert archive.namelist() == ["leesam_48400_9917343_feedback.html"]
    for pattern in ("lab", "l*"):
        log, pages = released(pattern)
        assert "'aokafor, until 2999-06-01" in log
        assert [id for id in ("ann", "aokafor", "slee") if f"Feedback for {id}" in pages] == [
            "slee"
        ]


def test_collect_before_the_deadline_goes_by_the_students_own(lab):
    extend(lab, "bob", "--until", "2001-06-05 17:00")
    for student in ("bob", "cy"):
        for day in (1, 4, 6):
            inbound = lab.path / "exchange/stats101/inbound"
            (inbound / f"{student}+lab+2001-06-0{day} 10:00:00.000001 UTC+x").mkdir(parents=True)
    lab.configure("c.ExchangeCollect.before_duedate = True")
    course = lab.opened[0]
    assert NbGraderAPI(course.directory, config=course.config).collect("lab")["success"]
    for student, day in [("bob", "06-04"), ("cy", "06-01")]:
        assert day in (lab.path / "submitted" / student / "lab/timestamp.txt").read_text()


def test_a_groups_mark_enters_the_total_of_each_member(lab):
    project = add_lab(lab, "project")
    clustergrade(lab.path, "extend", "project", "slee", "--until", "5 June")
    groups = "Username,Group\naokafor,Team Red\nslee,Team Red\n"
    Lms(project).take({"Team Red/answers.py": SIX["answers.py"], "ann/a.py": b""}, groups)
    assert {row["total"] for row in exported(lab).values()} == {""}
    assert "No total, because of project: not graded since" in lab.said
    project.regrade()
    [group] = project.scores().keys() - {"ann"}
    assert "Due 2001-06-05 23:59:59 BST, with your extension" in project.page(group).read_text()
    totals = {id: (row["lab"], row["project"], row["total"]) for id, row in exported(lab).items()}
    assert totals == {"ann": ("4", "", ""), "aokafor": ("6", "6", "60"), "slee": ("4", "6", "50")}
    assert "They count equally" in lab.said
