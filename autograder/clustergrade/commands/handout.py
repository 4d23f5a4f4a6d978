"""`clustergrade handout`: the one zip that students need."""

from pathlib import Path

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.files import keep_foreign, write_zip
from ..core.notices import Notices
from ..gradebook.course import Course

_HANDOUT = b"A handout written by clustergrade"


def write_handout(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    name, release = assignment.name, course.folder("release", assignment.name)
    if not (release / f"{name}.ipynb").is_file():
        raise UserError(f"{release} has no notebook; run `clustergrade build {name}` first.")
    path = path or course.root / f"{name}.zip"
    files = [file for file in sorted(release.rglob("*")) if file.is_file()]
    wanted = (
        (f"{name}/{file.relative_to(release).as_posix()}", file.read_bytes())
        for file in files
        if file.resolve() != path.resolve()
        and not any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(release).parts
        )
    )
    notices = Notices(f"Post {path} for your students.", remarks=keep_foreign(path, _HANDOUT))
    write_zip(path, wanted, _HANDOUT)
    return notices
