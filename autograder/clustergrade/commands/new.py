"""`clustergrade new`: a small assignment that works, for an author to edit."""

import re
from pathlib import Path

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.files import write_file
from ..gradebook import permissions
from ..gradebook.course import Course
from .build import refuse_to_overwrite
from .terminal import note, say

STARTER = Path(__file__).with_name("starter")


def new(folder: Path, name: str) -> None:
    # It becomes the name of a folder, of a notebook and of a Python module.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,47}", name):
        raise UserError(
            f'{name!r} should start with a letter, and have only letters, digits and "-".'
        )
    course = Course.open(folder)
    assignment = Assignment(course.root, name)
    with course.lock():
        for path in (assignment.folder, assignment.reference):
            if path.exists():
                raise UserError(f"{path} is there already; choose another name.")
        refuse_to_overwrite(course, name)
        title = re.sub("[-_]", " ", name).capitalize()
        worksheet = (STARTER / "worksheet.py").read_text("utf-8").replace("Spread", title, 1)
        write_file(assignment.reference, (STARTER / "reference.py").read_bytes())
        write_file(assignment.folder / "worksheet.py", worksheet.encode())
        for warning in permissions.put_right(course):
            note(warning)
    say(f"Wrote {assignment.folder / 'worksheet.py'} and {assignment.reference}.", "bold")
    say(f"Edit them, and then run `clustergrade build {name}`.")
