"""Where each student stands: the marks, or why there are none to send."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms import lms_ids
from ..lms.match_students import Link
from ..lms.roster_index import Person
from ..lms.standing import Standing
from .batch import Writer


@contextmanager
def open_standings(
    course: Course, assignment: Assignment
) -> Iterator[tuple[Writer, MarkStore, list[Standing]]]:
    """Lock the course, and yield its writer, its marks and the standing of each student."""
    name = assignment.name
    with course.lock(), MarkStore(course, assignment) as mark_store:
        writer = Writer(course, assignment, mark_store)
        marks = mark_store.refresh_marks()
        students = course.students(name)
        if not marks:
            raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
        with mark_store.engine.connect() as db:
            links = lms_ids.load(db).get(name, {})
            enrolled = lms_ids.enrolled(db)
        stale = writer.outdated(students)
        handed_in = {*students, *marks}
        standings = [
            Standing(
                student=student,
                person=enrolled.get(student, Person(system="")),
                link=links.get(student, Link()),
                handed_in=student in handed_in,
                marks=None if student in stale else marks.get(student),
                has_deadline=mark_store.due is not None,
            )
            for student in sorted(mark_store.enrolled() | handed_in)
        ]
        yield writer, mark_store, standings
