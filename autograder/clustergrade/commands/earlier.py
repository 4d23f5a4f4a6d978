"""Reading the work that was handed in to other courses, without changing them in any way."""

from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sql

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.records import UNPLACED
from ..gradebook.answers import read_answers
from ..gradebook.course import CONFIG_FILE, Course
from ..intake.choose import read_submission
from ..pages.report.likeness import Author


def read_earlier_work(
    course: Course, assignment: Assignment, folders: Sequence[Path]
) -> dict[Author, dict[str, str]]:
    """Return what each student of those courses wrote for the assignment, by question."""
    folders = list(dict.fromkeys(folder.resolve() for folder in folders))
    names_differ = len({folder.name for folder in folders}) == len(folders)
    work = {}
    for folder in folders:
        label = folder.name if names_differ else str(folder)
        for student, answers in _work_in(folder, course, assignment).items():
            work[Author(label, student)] = answers
    return work


def _work_in(folder: Path, course: Course, assignment: Assignment) -> dict[str, dict[str, str]]:
    name = assignment.name
    if not (folder / CONFIG_FILE).is_file():
        raise UserError(f"--earlier needs a course's folder, and {folder} has no {CONFIG_FILE}.")
    earlier = Course.open(folder)
    if earlier.directory.db_url == course.directory.db_url:
        raise UserError(
            f"--earlier needs another course, and {folder / CONFIG_FILE} names this one's gradebook."
        )
    work = _graded_work(earlier, name)
    for student in earlier.students(name):
        if student not in work:  # it was collected and never graded, so its files must be read
            submission = read_submission(earlier.folder("submitted", name, student), assignment)
            work[student] = {id: submission.answer(id) for id in [*submission.blocks, UNPLACED]}
    if not work:
        raise UserError(f"{folder} has no submissions of {name!r} to compare with.")
    return work


def _graded_work(course: Course, name: str) -> dict[str, dict[str, str]]:
    url = sql.make_url(course.directory.db_url)
    if file := course.gradebook_file:
        if not file.exists():
            return {}
        url = url.set(database=file.as_uri(), query={"mode": "ro", "uri": "true"})
    try:
        with sql.create_engine(url, poolclass=sql.NullPool).connect() as db:
            return read_answers(db, name)
    except sql.exc.DBAPIError as error:
        raise UserError(f"The gradebook of {course.root} cannot be read: {error.orig}.") from None
