"""`clustergrade report`: from the gradebook to one file."""

from collections.abc import Sequence
from pathlib import Path

from ..content.assignment import Assignment
from ..content.edition_file import read_edition
from ..core.errors import UserError
from ..core.files import keep_foreign, write_file
from ..core.notices import Notices
from ..gradebook.answers import by_question
from ..gradebook.course import Course
from ..gradebook.manual import ManualMarks
from ..gradebook.mark_store import MarkStore
from ..gradebook.second_marking import SecondMarks
from ..grading.identity import ids_in
from ..lms.standing import Obstacle
from ..pages.report.exhibits import exhibits
from ..pages.report.leads import LeadFinder
from ..pages.report.likeness import Author
from ..pages.report.markers import team_figures
from ..pages.report.page import render_report
from .batch import Writer
from .earlier import read_earlier_work
from .leads import LEADS_HEADING, lead_lines


def write_report(
    course: Course, assignment: Assignment, path: Path | None = None, earlier: Sequence[Path] = ()
) -> Notices:
    """`earlier` has the folders of other courses, whose work is compared with this one's."""
    name = assignment.name
    earlier_work = read_earlier_work(course, assignment, earlier)
    with MarkStore(course, assignment) as mark_store:
        marks, results = mark_store.refresh_marks_with_results()
        enrolled = mark_store.enrolled()
        collected = set(course.students(name))
        graded = set(results)
        writer = Writer(course, assignment, mark_store)
        outdated = sorted(writer.outdated(sorted(collected & graded)))
        manual = ManualMarks(mark_store, assignment)
        with mark_store.engine.connect() as db:
            given, sample = manual.given(db), SecondMarks(mark_store, manual, name).sample(db)
    if not results:
        raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
    missing = sorted(enrolled - collected - graded)
    ungraded = sorted(collected - graded)
    team = team_figures(assignment.worksheet, marks, given, sample)
    finder = LeadFinder(assignment)
    work = {Author("", student): by_question(result) for student, result in results.items()}
    leads = finder.leads(work | earlier_work)
    shown = exhibits(leads, finder.cutter, earlier_work)
    page = render_report(
        assignment.worksheet, marks, results, missing, ungraded, outdated, team, shown
    )
    path = path or course.root / f"{name}-report.html"
    backup_remarks = keep_foreign(path, b"<title>Class report: ")
    write_file(path, page.encode(errors="replace"), private=not course.directory.groupshared)
    notices = Notices(f"The class report is {path}", remarks=backup_remarks)
    for line in lead_lines(leads):
        notices.add(LEADS_HEADING, line)
    has_own_numbers = bool(ids_in(assignment.solved.values()))
    for folder in earlier:
        if has_own_numbers and read_edition(Course.open(folder).root) == assignment.edition:
            notices.remarks.append(
                f"{folder} has this course's edition, so its by-hand answers fit."
            )
    for student in outdated:
        notices.add(f"Shown with old marks, as {Obstacle.STALE.explanation}", student)
    for student in ungraded:
        notices.add("Left out, as collected and not graded", student)
    return notices
