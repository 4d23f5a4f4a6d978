"""`clustergrade report`: from the gradebook to one file."""

from pathlib import Path

from ..assignment import Assignment
from ..errors import UserError
from ..files import keep_foreign, write_file
from ..report.page import render_report
from ..terminal import Notices
from .book import Book
from .course import Course


def write_report(course: Course, assignment: Assignment, path: Path | None = None) -> Notices:
    name = assignment.name
    with Book(course, assignment) as book:
        marks, enrolled = book.marks(), book.enrolled()
        results = {student: stored.result for student in marks if (stored := book.stored(student))}
    if not results:
        raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
    collected = set(course.students(name))
    missing, ungraded = (
        sorted(enrolled - collected - set(results)),
        sorted(collected - set(results)),
    )
    page = render_report(
        assignment.worksheet,
        {student: marks[student] for student in results},
        results,
        missing,
        ungraded,
    )
    path = path or course.root / f"{name}-report.html"
    kept = keep_foreign(path, b"<title>Class report: ")
    write_file(path, page.encode(errors="replace"), private=not course.directory.groupshared)
    return Notices(f"The class report is {path}", remarks=kept)
