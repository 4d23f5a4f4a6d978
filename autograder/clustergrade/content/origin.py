"""What a course's copy of a shipped assignment was, before the instructor edited it.

A merge needs that to tell their edits from ours. `init` and `upgrade` keep it beside the copy.
"""

import importlib.metadata
import re
import tarfile
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..core.errors import UserError
from ..core.files import write_zip
from .assignment import Assignment

Files = dict[str, bytes]  # by their paths from the course's root
RECORD = ".as-shipped.zip"
# All that was shipped before courses had a record, as VERSION/PATH.
UNRECORDED = Path(__file__).with_name("unrecorded.tar.xz")
# A course's own account of what its students were given, which is not ours to merge.
_WORDING = "earlier-wording.json"


@dataclass(frozen=True)
class Origin:
    files: Files
    version: str = ""  # of the clustergrade that recorded it, if one did

    @property
    def is_from_a_newer_release(self) -> bool:
        return _numbers(self.version) > _numbers(installed_version())


def installed_version() -> str:
    return importlib.metadata.version("clustergrade")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def is_content(path: str, assignment: Assignment) -> bool:
    """Whether the file at this path from the root is one that an upgrade may change."""
    file = PurePosixPath(path)
    is_own = path.startswith(f"assignments/{assignment.name}/")
    is_litter = any(part.startswith((".", "__pycache__")) for part in file.parts)
    is_reference = path == f"reference/{assignment.reference.name}"
    return is_reference or (is_own and not is_litter and file.name != _WORDING)


def is_what_is_asked(path: str) -> bool:
    """Whether the file is the worksheet or its data, which students get as their questions."""
    return PurePosixPath(path).parts[2:3] in [("worksheet.py",), ("files",)]


def content_of(assignment: Assignment) -> Files:
    """Return its files with Unix line ends, since an editor may have changed every one."""
    files = {}
    for path in [*assignment.folder.rglob("*"), assignment.reference]:
        name = path.relative_to(assignment.root).as_posix()
        if path.is_file() and is_content(name, assignment):
            data = path.read_bytes()
            is_source = path.suffix in (".py", ".toml")
            files[name] = data.replace(b"\r\n", b"\n") if is_source else data
    return files


def record_origin(assignment: Assignment, files: Files) -> None:
    write_zip(assignment.folder / RECORD, sorted(files.items()), installed_version().encode())


def find_origin(assignment: Assignment, shipped: Assignment) -> Origin | None:
    """Return None if the assignment is not a copy of `shipped`, though it may share its name."""
    if not (shipped.folder / "worksheet.py").exists():
        return None
    if (record := assignment.folder / RECORD).exists():
        try:
            with zipfile.ZipFile(record) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
                return Origin(files, archive.comment.decode())
        except zipfile.BadZipFile:
            pass  # the closest version serves as well as it does where there is no record
    own = _lines(content_of(assignment))
    versions = [(_lines(files), files) for files in [*_unrecorded(assignment), content_of(shipped)]]
    lines, files = min(versions, key=lambda each: ((own - each[0]) + (each[0] - own)).total())
    return Origin(files) if (own & lines).total() > own.total() / 2 else None


def _lines(files: Files) -> Counter[tuple[str, bytes]]:
    return Counter((name, line) for name, data in files.items() for line in data.splitlines())


def _unrecorded(assignment: Assignment) -> list[Files]:
    versions: dict[str, Files] = {}
    with tarfile.open(UNRECORDED) as archive:
        for member in archive:
            version, _, path = member.name.partition("/")
            if is_content(path, assignment) and (file := archive.extractfile(member)):
                versions.setdefault(version, {})[path] = file.read()
    return list(versions.values())


def has_newer_checks(assignment: Assignment, shipped: Assignment) -> bool:
    origin = find_origin(assignment, shipped)
    if origin is None or origin.is_from_a_newer_release:
        return False
    return any(not is_what_is_asked(path) for path in differing(origin.files, content_of(shipped)))


def differing(one: Files, other: Files) -> list[str]:
    return sorted(path for path in {*one, *other} if one.get(path) != other.get(path))


def unfinished_marker(assignment: Assignment) -> Path:
    """This file exists while an upgrade is replacing the others."""
    return assignment.folder / ".upgrading"


def refuse_half_upgraded(assignment: Assignment) -> None:
    if unfinished_marker(assignment).exists():
        raise UserError(
            f"An upgrade was interrupted, so {assignment.name} has a mix of old and new checks; "
            f"run `clustergrade upgrade {assignment.name}` again."
        )
