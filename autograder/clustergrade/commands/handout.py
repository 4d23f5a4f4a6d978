"""`clustergrade handout`: the one file that students need, as a notebook or a zip."""

import json
from pathlib import Path

from ..content.assignment import Assignment
from ..content.labkit import released_kit
from ..content.notebooks import to_bytes
from ..content.one_file import MAX_PACKED, pack, with_set_up
from ..content.worksheet import KIT
from ..core.errors import UserError
from ..core.files import back_up_unless_same, keep_foreign, write_file, write_zip
from ..core.notices import Notices
from ..gradebook.course import Course

_SIGNATURE = b"A handout written by clustergrade"


def write_handout(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    name, release = assignment.name, course.folder("release", assignment.name)
    if not (release / f"{name}.ipynb").is_file():
        raise UserError(f"{release} has no notebook; run `clustergrade build {name}` first.")
    path = path or course.root / f"{name}.zip"
    files = _files_in(release, other_than=path)
    if path.suffix.lower() == ".ipynb":
        _refuse_to_put_among_notebooks(course, name, path)
        notebook = _one_notebook(assignment, files)
        remarks = back_up_unless_same(path, notebook)
        write_file(path, notebook)
    else:
        remarks = keep_foreign(path, _SIGNATURE)
        write_zip(path, [(f"{name}/{file}", data) for file, data in files.items()], _SIGNATURE)
    return Notices(f"Post {path} for your students.", remarks=remarks)


def _files_in(release: Path, other_than: Path) -> dict[str, bytes]:
    files = {}
    for file in sorted(release.rglob("*")):
        inner = file.relative_to(release)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in inner.parts)
        if file.is_file() and not is_hidden and file.resolve() != other_than.resolve():
            files[inner.as_posix()] = file.read_bytes()
    return files


def _refuse_to_put_among_notebooks(course: Course, name: str, path: Path) -> None:
    for step in ("source", "release"):
        if path.resolve().is_relative_to(course.folder(step, name).resolve()):
            raise UserError(
                f"nbgrader would take {path} for part of the assignment; put it elsewhere."
            )


def _one_notebook(assignment: Assignment, files: dict[str, bytes]) -> bytes:
    name = assignment.name
    # An older kit would not keep the notebook's promises, such as running on Colab.
    if any(files.get(f"{KIT}/{file}") != data for file, data in released_kit(assignment).items()):
        raise UserError(f"The released kit is out of date; run `clustergrade build {name}` first.")
    book = json.loads(files.pop(f"{name}.ipynb"))
    packed = pack(files)
    if len(packed) > MAX_PACKED:
        raise UserError(
            f"The data files come to over {MAX_PACKED // 2**20} MB, which is too much for one "
            f"notebook; use `-o {name}.zip`."
        )
    return to_bytes(with_set_up(book, packed))
