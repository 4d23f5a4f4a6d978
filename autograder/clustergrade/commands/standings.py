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
    with course.lock(), MarkStore(course, assignment) as mark_store:
        with mark_store.engine.connect() as db:
            if not mark_store.students_with_marks(db):
                raise UserError(
                    f"Nothing has been graded yet; run `clustergrade grade {assignment.name}` first."
                )
        standings = read_standings(course, assignment, mark_store)
        yield Writer(course, assignment, mark_store), mark_store, standings


def read_standings(course: Course, assignment: Assignment, mark_store: MarkStore) -> list[Standing]:
    """Return the standing of each student. The caller holds the course's lock."""
    marks = mark_store.refresh_marks()
    students = course.students(assignment.name)
    with mark_store.engine.connect() as db:
        links = lms_ids.load(db).get(assignment.name, {})
        enrolled = lms_ids.enrolled(db)
    stale = Writer(course, assignment, mark_store).outdated(students)
    handed_in = {*students, *marks}
    return [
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
