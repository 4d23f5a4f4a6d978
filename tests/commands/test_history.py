"""The history of the marks, and the comments in the plain export."""

import csv
import random

import pytest

from clustergrade.commands.export import export_marks
from clustergrade.commands.history import show_history
from clustergrade.core.errors import UserError
from clustergrade.gradebook.mark_store import MarkStore
from clustergrade.gradebook.tracking import OUTSIDE
from helpers import LATER, ON_TIME, SOLVED, Book

WHY = "linkage-why"
STUDENTS = [f"s{number}" for number in range(9)]  # more than the summary of `grade` names


@pytest.fixture(scope="module")
def graded_class(new_course):
    course = new_course()
    course.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-02 00:00 UTC")
    work = Book({"linkage": SOLVED["linkage"], WHY: "It chains."})
    for student in STUDENTS:
        course.hand_in(student, work, LATER if student == "s0" else ON_TIME)
    course.regrade()
    return course


@pytest.fixture
def course(graded_class, tmp_path):
    return graded_class.copied_into(tmp_path)


def mark_by_hand(course, student, score, comment=None, why="marked by hand"):
    with MarkStore(*course.opened) as store, store.transaction() as db:
        store.write_manual(db, WHY, student, score, comment, score is None, "ann", why)


def test_each_change_says_who_made_it_and_why_and_an_undo_is_a_new_entry(course):
    so_far = course.history("s0")
    course.mark("s0", WHY, 1)
    mark_by_hand(course, "s0", 3, "=1+1")
    mark_by_hand(course, "s0", 1, why="undo")
    with course.gradebook() as gradebook:
        gradebook.grant_extension("clustering", "s0", days=7)
    rows = course.history("s0")
    assert rows[: len(so_far)] == so_far
    assert so_far[0]["to"] == "2027-03-02 00:00 UTC"
    columns = ("what", "from", "to", "who", "why", "total")
    assert [tuple(map(row.get, columns)) for row in rows[len(so_far) :]] == [
        ("marker's mark", "", "1", *OUTSIDE, "1"),
        ("late penalty", "3", "4", "the late policy", "3 days and 10 hours late", "0"),
        ("marker's mark", "1", "3", "ann", "marked by hand", "0"),
        ("comment", "", "'=1+1", "ann", "marked by hand", "0"),
        ("late penalty", "4", "6", "ann", "marked by hand", "0"),
        ("marker's mark", "3", "1", "ann", "undo", "0"),
        ("late penalty", "6", "4", "ann", "undo", "0"),
        ("comment", "'=1+1", "", "ann", "undo", "0"),
        ("extension", "", "7 days", *OUTSIDE, "0"),
        ("late penalty", "4", "", "the late policy", "not late", "4"),
    ]
    assert course.history("s0") == rows
    assert (course.path.parent / "history.csv").stat().st_mode & 0o077 == 0


def test_whatever_happens_the_history_replays_to_nbgraders_marks(course):
    rng = random.Random(1)
    with MarkStore(*course.opened) as store:
        for _ in range(25):
            student, score = rng.choice(STUDENTS[:3]), rng.choice([None, 0, 0.1, 2.25])
            action = rng.choice(["page", "formgrader", "extension", "extra", "interrupted"])
            with store.engine.connect() as db:
                if action in ("page", "interrupted"):
                    store.write_manual(db, WHY, student, score, f"{score}", False, "ann", action)
                if action == "page":
                    db.commit()
            with course.gradebook() as gradebook:
                grade = gradebook.find_grade(WHY, "clustering", "clustering", student)
                if action == "formgrader":
                    grade.manual_score = score
                elif action == "extra" and grade.manual_score is not None:
                    grade.extra_credit = score
                elif action == "extension":
                    gradebook.grant_extension("clustering", student, days=rng.choice([1, 9]))
    with course.gradebook() as gradebook:
        gradebook.remove_student("s8")
    values, totals = {}, {}
    for row in course.history():
        place = row["student"], row["question"], row["what"]
        assert row["from"] == values.get(place, "") != row["to"]
        assert row["why"] != "interrupted"
        values[place], totals[row["student"]] = row["to"], row["total"]
    with course.gradebook() as gradebook:
        for each in gradebook.assignment_submissions("clustering"):
            expected = each.score - each.late_submission_penalty
            assert float(totals[each.student.id]) == pytest.approx(expected)
    assert totals["s8"] == ""


def test_it_lists_everyone_whose_mark_a_regrade_moved(course, capsys):
    mark_by_hand(course, "s1", 1, "Red\x1b[31m\ntext")
    course.edit("assignments/clustering/worksheet.py", '"linkage" points=3', '"linkage" points=6')
    course.rebuild()
    moved = course.regrade().partition("Marks that moved")[2].partition("says why")[0]
    assert "more" not in moved
    assert "`clustergrade history clustering`" in moved
    show_history(*course.opened, None, None)
    said, _, moved = capsys.readouterr().out.partition("Marks that a regrade moved (9):\n")
    assert f'{WHY}, comment: "Red?[31m text"' in said
    assert [line.partition(" (changed points")[0] for line in moved.splitlines()] == [
        "  s0: 0 -> 0",
        "  s1: 4 -> 7",
        *(f"  {student}: 3 -> 6" for student in STUDENTS[2:]),
    ]
    with pytest.raises(UserError, match="No work by 'nobody'"):
        show_history(*course.opened, "nobody", None)


def test_the_plain_export_can_have_the_comments(course, tmp_path):
    mark_by_hand(course, "s1", 1, "- Chaining. (+1)\n\nSay more.")
    mark_by_hand(course, "s2", None, "Not sure yet.")
    export_marks(*course.opened, tmp_path / "marks.csv", with_comments=True)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        comments = {row["student"]: row[f"{WHY}_comment"] for row in csv.DictReader(file)}
    assert comments == dict.fromkeys(STUDENTS, "") | {"s1": "'- Chaining. (+1)  Say more."}
    with pytest.raises(UserError, match="leave out --into"):
        export_marks(*course.opened, tmp_path / "a.csv", tmp_path / "marks.csv", with_comments=True)
