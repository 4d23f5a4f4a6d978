"""`clustergrade report`: from the gradebook to one file."""

from pathlib import Path

from ..assignment import Assignment
from ..errors import UserError
from ..files import keep_foreign, write_file
from ..lms.marks import STALE
from ..report.page import render_report
from ..terminal import Notices
from .batch import Writer
from .book import Book
from .course import Course


def write_report(course: Course, assignment: Assignment, path: Path | None = None) -> Notices:
    name = assignment.name
    with Book(course, assignment) as book:
        (marks, results), enrolled = book.snapshot(), book.enrolled()
        collected = set(course.students(name))
        outdated = sorted(
            Writer(course, assignment, book).outdated(sorted(collected & set(results)))
        )
    if not results:
        raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
    missing, ungraded = (
        sorted(enrolled - collected - set(results)),
        sorted(collected - set(results)),
    )
    page = render_report(assignment.worksheet, marks, results, missing, ungraded, outdated)
    path = path or course.root / f"{name}-report.html"
    kept = keep_foreign(path, b"<title>Class report: ")
    write_file(path, page.encode(errors="replace"), private=not course.directory.groupshared)
    notices = Notices(f"The class report is {path}", remarks=kept)
    for student in outdated:
        notices.add(f"Shown with old marks, as {STALE}", student)
    for student in ungraded:
        notices.add("Left out, as collected and not graded", student)
    return notices
