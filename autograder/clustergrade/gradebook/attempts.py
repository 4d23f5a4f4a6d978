"""A student's imported attempts that are not the one in `submitted/`. They lie in `attempts/`."""

from datetime import datetime
from pathlib import Path

from ..intake.choose import SetAside
from ..intake.folder import RECEIPTS, read_receipts
from .course import Course, parse_timestamp

# In the name of an attempt that came after the one that is marked, and had no answers.
LATER = "-later-"


def attempts_folder(course: Course, name: str, student: str) -> Path:
    return course.root / "attempts" / student / name


def set_aside(course: Course, name: str, student: str) -> list[SetAside]:
    """The student's other attempts, which grading must account for too."""
    folder = attempts_folder(course, name, student)
    kept = sorted(path for path in folder.glob("[0-9]*") if path.is_dir())
    marked = _handed_in(course.folder("submitted", name, student)) if kept else None
    return [
        SetAside(
            path,
            path.relative_to(course.root).as_posix(),
            LATER in path.name or bool(marked and (_handed_in(path) or marked) > marked),
        )
        for path in kept
    ]


def _handed_in(folder: Path) -> datetime | None:
    try:
        return parse_timestamp(read_receipts(folder).get(RECEIPTS[0]))
    except ValueError:
        return None
