"""Grading again: what is skipped, what is kept, and what is flagged."""

import shutil
from datetime import datetime

from helpers import AUTOMATIC, LATER, SOLVED, VARIANTS, Book, kmeans_only, run

WORKSHEET = "assignments/clustering/worksheet.py"


def causes(course, student, question):
    return [row["why"] for row in course.history(student) if row["question"] == question]


def test_marks_and_pages_do_not_depend_on_order_or_jobs(course):
    unseeded = ["seven-rounds", "signed-stop", "chatty-plotting", "divides-by-zero"]
    for name in unseeded:
        for twin in "az":
            course.hand_in(f"{twin}-{name}", kmeans_only(name))

    def pages():
        students = sorted(course.scores())
        return [course.page(each).read_text().partition("<main>")[2] for each in students]

    course.grade("--jobs", "1")
    first = pages()
    assert first[:4] == first[4:]
    course.grade("--jobs", "3", "--force")
    assert pages() == first


def test_a_persons_marks_survive_and_only_changed_answers_are_flagged(course):
    for student in ("ann", "bob"):
        course.hand_in(student, Book())
    course.regrade()
    for cell, score in [("blobs-elbow-why", 2), ("linkage-why", 1), ("check-inertia", 3)]:
        course.mark("ann", cell, score, f"On {cell}.")
    untouched = course.page("bob").stat().st_mtime_ns
    assert "Graded 0 submissions" in course.regrade()
    assert course.page("bob").stat().st_mtime_ns == untouched
    assert "On linkage-why." in course.page("ann").read_text()

    course.hand_in("ann", Book().answer("linkage-why", "New thoughts.").answer("assign", ""), LATER)
    shutil.rmtree(course.path / "autograded/bob/clustering")
    summary = course.regrade()
    assert "ann: the answer to linkage-why changed after it was marked by hand" in summary
    assert "92 -> 87: ann" in summary
    assert course.awaiting("ann") == {"linkage-why", "iris-elbow-why", "gmm-means-why"}
    assert causes(course, "ann", "assign") == ["first grading", "a resubmission"]
    assert "On check-inertia." in course.page("ann").read_text()
    assert (course.path / "autograded/bob/clustering/clustering.ipynb").exists()


def test_an_unreadable_resubmission_keeps_the_earlier_marks_and_says_so(course):
    course.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-02 00:00 UTC")
    course.hand_in("ann", kmeans_only())
    course.regrade()
    course.hand_in("ann", b"", LATER)
    for force in (False, True):
        assert (
            "ann: clustering.ipynb is empty; the marks shown are from the last time"
            in course.regrade(force)
        )
        assert "<b>20</b> / 100" in course.page("ann").read_text()
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission("clustering", "ann")
        assert (submission.timestamp.date(), submission.needs_manual_grade) == (
            datetime(2027, 3, 1).date(),
            True,
        )


def test_the_late_policy_follows_extensions_and_manual_marks(course):
    (course.path / "policy.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Half(BasePlugin):\n"
        "    def late_submission_penalty(self, student, score, seconds):\n"
        "        return score / 2\n"
    )
    course.configure("c.AssignLatePenalties.plugin_class = 'policy.Half'")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-02 00:00 UTC")
    course.hand_in("prompt", kmeans_only())
    for student in ("late", "excused"):
        course.hand_in(student, kmeans_only(), LATER)
    assert "Late (2, 2 with a penalty): excused, late" in course.regrade()
    with course.gradebook() as gradebook:
        gradebook.grant_extension("clustering", "excused", days=7)
    course.mark("late", "linkage-why", 2)
    course.regrade()
    with course.gradebook() as gradebook:
        penalties = {
            each.student.id: each.late_submission_penalty
            for each in gradebook.assignment_submissions("clustering")
        }
    assert penalties == {"prompt": 0, "excused": 0, "late": 11}
    assert (
        "3 days and 10 hours late, which cost 11 of your 22 points"
        in course.page("late").read_text()
    )


def test_changing_checks_and_points_after_grading(course):
    course.hand_in("ann", Book())
    course.hand_in(
        "bob", Book({"linkage": SOLVED["linkage"], "inertia": VARIANTS["inertia", "norms"]})
    )
    course.regrade()
    course.mark("ann", "linkage-why", 3)
    course.edit(WORKSHEET, 'question="linkage-why" points=3', 'question="linkage-why" points=1')
    course.edit(WORKSHEET, 'question="inertia" points=4', 'question="inertia" points=6')
    refusal = run("clustergrade", "grade", "clustering", cwd=course.path, ok=False).stderr
    assert "run `clustergrade build clustering` first" in refusal
    course.rebuild()
    assert "ann: the manual mark for linkage-why is above its 1 points" in course.regrade()
    assert course.scores() == {"ann": AUTOMATIC + 5, "bob": 9}

    course.edit("reference/clustering.py", "smallest_cluster = 2", "smallest_cluster = 3")
    assert "9 -> 8: bob" in course.regrade()
    assert causes(course, "bob", "inertia")[1:] == ["changed points or wording"]
    assert causes(course, "bob", "linkage")[1:] == ["changed checks, grader or libraries"]
    # It breaks on these answers and not on the model's, so the grader's proof of itself passes.
    breaks = '"smallest_cluster", hint, accept=lambda *_: 1 / 0'
    course.edit("assignments/clustering/checks/written.py", '"smallest_cluster", hint', breaks)
    assert "ZeroDivisionError: division by zero); the earlier mark was kept" in course.regrade()
    assert course.scores()["bob"] == 8

    released = (course.path / "release/clustering/clustering.ipynb").read_bytes()
    course.edit(WORKSHEET, 'question="linkage-why"', 'question="linkage_why"')
    refusal = run("clustergrade", "build", "clustering", cwd=course.path, ok=False).stderr
    assert "cannot be added or removed (linkage-why, linkage_why)" in refusal
    assert (course.path / "release/clustering/clustering.ipynb").read_bytes() == released
