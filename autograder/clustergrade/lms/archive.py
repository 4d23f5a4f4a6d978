"""The files of a download, zipped or unpacked. They are listed and vetted first, and read later."""

import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..core.errors import UserError
from ..intake.folder import (
    BOUNDED_PACKING,
    MAX_BYTES,
    MAX_FOLDER_DEPTH,
    MB,
    is_clutter,
    may_be_work,
)
from .encoding import decoded

MAX_FILES = 100_000
MAX_TOTAL = 4096 * MB
MAX_EXPANSION = 200  # notebooks shrink about tenfold
_UTF8_NAME, _LOCKED = 0x800, 0x1


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]
    age: int | None = None  # in a zip, orders the versions of one file

    @property
    def name(self) -> str:
        return "/".join(self.parts)


class _Refused(Exception):
    """The message completes a sentence about the download."""


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    try:
        if path.is_dir():
            yield _within_limits(_walk(path, ()), MAX_TOTAL)
        else:
            with _open_zip(path) as archive:
                room = min(MAX_TOTAL, max(MAX_BYTES, MAX_EXPANSION * path.stat().st_size))
                yield _within_limits(_members(archive), room)
    except _Refused as cause:
        raise UserError(f"{path} {cause}. Nothing was imported.") from None


def _within_limits(entries: Iterable[Entry], room: int) -> list[Entry]:
    found, total = [], 0
    for entry in (each for each in entries if may_be_work(each.parts)):
        found.append(entry)
        total += entry.size
        if entry.size > MAX_BYTES:
            raise _Refused(f"holds a file of over {MAX_BYTES // MB} MB, {entry.name}")
        if total > room:
            raise _Refused(f"expands to more than {room // MB} MB")
        if len(found) > MAX_FILES:
            raise _Refused(f"holds more than {MAX_FILES:,} files")
        if len(entry.parts) > MAX_FOLDER_DEPTH:
            raise _Refused(f"has folders more than {MAX_FOLDER_DEPTH} deep")
    return sorted(found, key=lambda entry: entry.parts)


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    for path in folder.iterdir():
        if is_clutter(path.name):
            continue
        parts, status = (*above, decoded(os.fsencode(path.name))[0]), path.lstat()
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(path, parts)
        elif stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, path.read_bytes)
        else:
            raise _Refused(f"holds a link or a device, {'/'.join(parts)}")


def _open_zip(path: Path) -> zipfile.ZipFile:
    if path.stat().st_size > MAX_TOTAL:
        raise _Refused(f"is larger than {MAX_TOTAL // MB} MB")
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _Refused("is neither a folder nor a whole zip") from None


def _members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:  # macOS and Linux write UTF-8 without saying so
            name = decoded(name.encode("cp437", "replace"), "cp437")[0]
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
            raise _Refused(f"holds a path that leads out of it, {name}")
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise _Refused(f"holds a link or a device, {name}")
        if member.flag_bits & _LOCKED or member.compress_type not in BOUNDED_PACKING:
            raise _Refused(f"holds a locked or unusually packed file, {name}")
        if parts and not name.endswith(("/", "\\")):
            yield Entry(parts, member.file_size, partial(_read, archive, member), _age(member))


def _age(member: zipfile.ZipInfo) -> int:
    return int("".join(f"{field:02}" for field in member.date_time))


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # reaching the end checks the CRC
    except Exception:  # zipfile and zlib have no common exception
        raise _Refused(f"is damaged at {member.filename}; download it again") from None
