"""One set of files that a student handed in."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from ..core.files import digest
from ..intake.folder import READ_BY_CODE, RECEIPTS
from .archive import Entry
from .roster_index import Sender


@dataclass
class Attempt:
    sender: Sender
    files: list[tuple[tuple[str, ...], Entry]] = field(default_factory=list)
    order: int | None = None  # of two attempts in one system, the later has the greater
    time: datetime | None = None  # in the LMS's own time zone
    late: bool = False
    reply_to: str = ""  # how a file's name must start, for the LMS to give it to the sender
    uploads: list[int] = field(default_factory=list)  # Canvas's ids, which outlast anonymity
    # Canvas adds -1, -2 to a name that the student has used before: its name -> the one without.
    unnumbered: dict[str, str] = field(default_factory=dict)

    def digest(self, assignment: str) -> str:
        """The same for the same files sent again, although Canvas numbers them anew."""
        files = [
            ((self.unnumbered.get(top, top), *below), entry) for (top, *below), entry in self.files
        ]
        contents = replace(self, files=files, unnumbered={}).contents(assignment)
        return digest(part for file in sorted(contents.items()) for part in file)[:12]

    def contents(self, assignment: str) -> dict[str, bytes]:
        """By names that any system can store. A lone notebook gets the name that nbgrader expects."""
        files = self.files + self._copies_for_code()
        shared = len(shared_start([parts[:-1] for parts, _ in files]))
        paths = [list(map(_storable, parts[shared:])) for parts, _ in files]
        notebooks = [path for path in paths if path[0].lower().endswith(".ipynb")]
        if len(notebooks) == 1 and len(notebooks[0]) == 1:
            notebooks[0][0] = f"{assignment}.ipynb"
        # A student's file must not pass for nbgrader's own, or replace another.
        taken = {*RECEIPTS, *("/".join(p[:n]).lower() for p in paths for n in range(1, len(p)))}
        contents = {}
        for path, (_, entry) in zip(paths, files, strict=True):
            if len(path) > 1 and path[0].lower() in RECEIPTS:
                path[0] += "-folder"
            name = wanted = PurePosixPath(*path)
            while str(name).lower() in taken:
                name = wanted.with_stem(f"{wanted.stem}-{len(taken)}-{len(name.name)}")
            taken.add(str(name).lower())
            contents[str(name)] = entry.read()
        return contents

    def _copies_for_code(self) -> list[tuple[tuple[str, ...], Entry]]:
        """The code may ask for data-1.csv or for data.csv, depending on who added the number."""
        if len(self.files) == 1:
            return []
        return [
            ((self.unnumbered[top], *below), entry)
            for (top, *below), entry in self.files
            if top in self.unnumbered and top.lower().endswith(READ_BY_CODE)
        ]


def shared_start(paths: Sequence[Sequence[str]]) -> tuple[str, ...]:
    alike = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    return tuple(names[0] for names in alike)


def _storable(name: str) -> str:
    name = re.sub(r'[\0-\x1f<>:"/\\|?*]', "_", unicodedata.normalize("NFC", name)).rstrip(". ")
    return name.encode()[-150:].decode(errors="ignore") or "_"
