"""A student's imported attempts that are not the one in `submitted/`. They lie in `attempts/`."""

from datetime import datetime
from pathlib import Path

from ..intake.choose import SetAside
from ..intake.folder import TIMESTAMP_FILE, read_receipts
from .course import Course, parse_timestamp

# A folder has this in its name if its attempt came after the marked one but had no answers.
LATER = "-later-"


def attempts_folder(course: Course, name: str, student: str) -> Path:
    return course.root / "attempts" / student / name


def set_aside(course: Course, name: str, student: str) -> list[SetAside]:
    """Return the student's other attempts, so that grading can point out work left in them."""
    folder = attempts_folder(course, name, student)
    paths = sorted(path for path in folder.glob("[0-9]*") if path.is_dir())
    if not paths:
        return []
    marked_time = _handed_in(course.folder("submitted", name, student))
    return [
        SetAside(path, path.relative_to(course.root).as_posix(), _is_later(path, marked_time))
        for path in paths
    ]


def _is_later(attempt: Path, marked_time: datetime | None) -> bool:
    """Whether the attempt came after the marked one, going by its name or its timestamp."""
    if LATER in attempt.name:
        return True
    if marked_time is None:
        return False
    time = _handed_in(attempt)
    return time is not None and time > marked_time


def _handed_in(folder: Path) -> datetime | None:
    try:
        return parse_timestamp(read_receipts(folder).get(TIMESTAMP_FILE))
    except ValueError:
        return None
