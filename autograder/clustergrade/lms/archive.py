"""The files of a download, zipped or unpacked. They are listed and vetted first, and read later."""

import os
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..core.errors import UserError
from ..intake.folder import MAX_BYTES, MAX_FOLDER_DEPTH, MB, is_clutter, may_be_work
from ..intake.zips import UnreadableMember, ZipMember, zip_members
from .encoding import decoded

MAX_FILES = 100_000
MAX_TOTAL = 4096 * MB
MAX_EXPANSION = 200  # times the zip's own size; honest notebooks shrink only about tenfold


@dataclass(frozen=True)
class Entry:
    """One file in a download. `parts` is its path, split into folders and name."""

    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]
    modified: int | None = None  # known only in a zip; a later version has a greater number

    @property
    def name(self) -> str:
        return "/".join(self.parts)


class _Refused(Exception):
    """The download is unsafe or damaged. The message ends a sentence that starts with its path."""


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """List the files in a zip or a folder. They can be read until the `with` block ends."""
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    try:
        if path.is_dir():
            yield _within_limits(_folder_entries(path, ()), MAX_TOTAL)
        else:
            with _open_zip(path) as archive:
                room = min(MAX_TOTAL, max(MAX_BYTES, MAX_EXPANSION * path.stat().st_size))
                yield _within_limits(_zip_entries(archive), room)
    except _Refused as cause:
        raise UserError(f"{path} {cause}. Nothing was imported.") from None


def _within_limits(entries: Iterable[Entry], room: int) -> list[Entry]:
    """Return the entries that may be work, in order. Together they must fit in `room` bytes."""
    accepted = []
    total_size = 0
    for entry in entries:
        if not may_be_work(entry.parts):
            continue
        accepted.append(entry)
        total_size += entry.size
        if entry.size > MAX_BYTES:
            raise _Refused(f"holds a file of over {MAX_BYTES // MB} MB, {entry.name}")
        if total_size > room:
            raise _Refused(f"expands to more than {room // MB} MB")
        if len(accepted) > MAX_FILES:
            raise _Refused(f"holds more than {MAX_FILES:,} files")
        if len(entry.parts) > MAX_FOLDER_DEPTH:
            raise _Refused(f"has folders more than {MAX_FOLDER_DEPTH} deep")
    return sorted(accepted, key=lambda entry: entry.parts)


def _folder_entries(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    for path in folder.iterdir():
        if is_clutter(path.name):
            continue
        parts = (*above, decoded(os.fsencode(path.name)).text)
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            yield from _folder_entries(path, parts)
        elif stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, path.read_bytes)
        else:
            raise _Refused(f"holds a link or a device, {'/'.join(parts)}")


def _open_zip(path: Path) -> zipfile.ZipFile:
    if path.stat().st_size > MAX_TOTAL:
        raise _Refused(f"is larger than {MAX_TOTAL // MB} MB")
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise _Refused("is neither a folder nor a whole zip") from None


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """Yield the zip's files. No LMS writes an unsafe member, so one of those refuses the whole."""
    for member in zip_members(archive):
        if member.leads_outside:
            raise _Refused(f"holds a path that leads out of it, {member.name}")
        if member.is_link_or_device:
            raise _Refused(f"holds a link or a device, {member.name}")
        if not member.can_be_expanded:
            raise _Refused(f"holds a locked or unusually packed file, {member.name}")
        if not member.is_folder:
            yield Entry(member.parts, member.size, partial(_read, member), member.modified)


def _read(member: ZipMember) -> bytes:
    try:
        return member.read()
    except UnreadableMember:
        raise _Refused(f"is damaged at {member.name}; download it again") from None
