"""Where each student stands: the marks, or why there are none to send."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms import lms_ids
from ..lms.marks import Standing
from ..lms.match_students import Link
from ..lms.roster_index import Person
from .batch import Writer


@contextmanager
def open_standings(
    course: Course, assignment: Assignment
) -> Iterator[tuple[Writer, list[Standing]]]:
    name = assignment.name
    with course.lock(), MarkStore(course, assignment) as mark_store:
        writer = Writer(course, assignment, mark_store)
        marks, students = mark_store.marks(), course.students(name)
        if not marks:
            raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
        with mark_store.engine.connect() as db:
            linked, enrolled = lms_ids.load(db).get(name, {}), lms_ids.enrolled(db)
        stale, handed_in = writer.outdated(students), {*students, *marks}
        standings = [
            Standing(
                student,
                enrolled.get(student, Person("")),
                linked.get(student, Link()),
                student in handed_in,
                None if student in stale else marks.get(student),
                mark_store.due is not None,
            )
            for student in sorted(mark_store.enrolled() | handed_in)
        ]
        yield writer, standings
