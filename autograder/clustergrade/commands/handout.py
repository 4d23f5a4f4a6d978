"""`clustergrade handout`: the one zip that students need."""

from pathlib import Path

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.files import keep_foreign, write_zip
from ..core.notices import Notices
from ..gradebook.course import Course

_SIGNATURE = b"A handout written by clustergrade"


def write_handout(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    name, release = assignment.name, course.folder("release", assignment.name)
    if not (release / f"{name}.ipynb").is_file():
        raise UserError(f"{release} has no notebook; run `clustergrade build {name}` first.")
    path = path or course.root / f"{name}.zip"
    members = []
    for file in sorted(release.rglob("*")):
        inner = file.relative_to(release)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in inner.parts)
        is_the_handout = file.resolve() == path.resolve()
        if file.is_file() and not is_hidden and not is_the_handout:
            members.append((f"{name}/{inner.as_posix()}", file.read_bytes()))
    notices = Notices(f"Post {path} for your students.", remarks=keep_foreign(path, _SIGNATURE))
    write_zip(path, members, _SIGNATURE)
    return notices
