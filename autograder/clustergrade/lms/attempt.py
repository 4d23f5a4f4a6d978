"""One set of files that a student handed in."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from pathlib import PurePosixPath

from ..core.files import digest, not_a_device
from ..intake.folder import READ_BY_CODE, RECEIPTS
from .archive import Entry
from .roster_index import Sender

DIGEST_LENGTH = 12
_MAX_NAME_BYTES = 150


@dataclass
class Attempt:
    sender: Sender
    # Each file's path as the student named it, and its entry in the download.
    files: list[tuple[tuple[str, ...], Entry]] = field(default_factory=list)
    order: int | None = None  # within one LMS, a later attempt has a greater number
    time: datetime | None = None  # in the LMS's own time zone
    late: bool = False
    reply_to: str = ""  # how a feedback file's name must start for the LMS to deliver it
    # Canvas's ids for the files, which stay the same when anonymous students are given names.
    uploads: list[int] = field(default_factory=list)
    # Canvas adds -1 or -2 to a file name that the student has used before. This maps each such
    # name to the one without the number.
    unnumbered: dict[str, str] = field(default_factory=dict)

    def digest(self, assignment: str) -> str:
        """Return a digest of the files, ignoring the numbers that Canvas adds to their names."""
        files = [
            ((self.unnumbered.get(top, top), *below), entry) for (top, *below), entry in self.files
        ]
        contents = replace(self, files=files, unnumbered={}).contents(assignment)
        names_and_data = chain.from_iterable(sorted(contents.items()))
        return digest(names_and_data)[:DIGEST_LENGTH]

    def contents(self, assignment: str) -> dict[str, bytes]:
        """Read the files, and return them under distinct names that any file system can store.

        Folders that enclose all the files are dropped. A lone notebook at the top is given the
        name that nbgrader expects.
        """
        files = self.files + self._copies_for_code()
        enclosing = shared_start([parts[:-1] for parts, _ in files])
        paths = [[_storable(part) for part in parts[len(enclosing) :]] for parts, _ in files]
        notebooks = [path for path in paths if path[0].lower().endswith(".ipynb")]
        if len(notebooks) == 1 and len(notebooks[0]) == 1:
            [lone_notebook] = notebooks
            lone_notebook[0] = f"{assignment}.ipynb"
        names = _distinct_names(paths)
        return {name: entry.read() for name, (_, entry) in zip(names, files, strict=True)}

    def _copies_for_code(self) -> list[tuple[tuple[str, ...], Entry]]:
        """Return a second copy of each numbered data file or module, named without the number.

        The code may ask for data-1.csv or for data.csv, depending on whether the student or Canvas
        added the number.
        """
        if len(self.files) == 1:
            return []
        return [
            ((self.unnumbered[top], *below), entry)
            for (top, *below), entry in self.files
            if top in self.unnumbered and top.lower().endswith(READ_BY_CODE)
        ]


def _distinct_names(paths: list[list[str]]) -> list[str]:
    """Name each file so that it clashes with no other file, no folder and no receipt of nbgrader's.

    Letter case is ignored, as it is on some file systems.
    """
    taken = set(RECEIPTS)
    for path in paths:
        folders = ("/".join(path[:depth]) for depth in range(1, len(path)))
        taken.update(folder.lower() for folder in folders)
    names = []
    for top, *below in paths:
        if below and top.lower() in RECEIPTS:
            top += "-folder"
        name = wanted = PurePosixPath(top, *below)
        while str(name).lower() in taken:
            # The length of the name that was just tried makes the next try differ from it.
            name = wanted.with_stem(f"{wanted.stem}-{len(taken)}-{len(name.name)}")
        taken.add(str(name).lower())
        names.append(str(name))
    return names


def shared_start(paths: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Return the leading parts that all the paths have in common."""
    shared = []
    for parts in zip(*paths, strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return tuple(shared)


def _storable(name: str) -> str:
    """Return a name with only characters that every system accepts. A long name keeps its end."""
    name = re.sub(r'[\0-\x1f<>:"/\\|?*]', "_", unicodedata.normalize("NFC", name)).rstrip(". ")
    return not_a_device(name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore") or "_")
