"""Listing and reading the files that were handed in, within limits and without following links."""

import bz2
import gzip
import io
import lzma
import os
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ..content.worksheet import KIT
from ..core.files import digest

MB = 2**20
MAX_BYTES = 200 * MB  # in all, with archives expanded
MAX_FILES = 2000
MAX_FOLDER_DEPTH = 20
MAX_ARCHIVE_DEPTH = 3
# Only for these does zipfile stop expanding at the size that was declared.
BOUNDED_PACKING = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # nbgrader's own
DATA = (".csv", ".tsv", ".data", ".json", ".npy", ".npz")
READ_BY_CODE = (*DATA, ".py", ".txt", ".xlsx")  # what a student's code may open or import
_NOT_A_FILE = "is a link or a device, not a file"
_CLUTTER = {"__MACOSX", "__pycache__", ".git", ".venv", "venv", ".DS_Store"}
_OURS = {KIT, "feedback"}  # folders that the student was sent
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_ARCHIVES = (b"Rar!\x1a", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")  # RAR, 7-Zip and Zstandard
_DOCUMENTS_IN_ZIPS = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".npz")


class Unreadable(Exception):
    """The message completes a sentence about the file or folder."""


@dataclass(frozen=True)
class File:
    name: str  # relative, with "/"
    data: bytes
    problem: str = ""  # why there is no data


class _Reader:
    def __init__(self) -> None:
        self._bytes, self._files = MAX_BYTES, MAX_FILES

    def spend(self, size: int = 0) -> None:
        self._bytes -= size
        self._files -= 1
        if self._bytes < 0:
            raise Unreadable(f"holds more than {MAX_BYTES // MB} MB")
        if self._files < 0:
            raise Unreadable(f"holds more than {MAX_FILES} files")

    def walk(self, folder: Path, prefix: str = "") -> Iterator[File]:
        if prefix.count("/") > MAX_FOLDER_DEPTH:
            raise Unreadable(f"has folders more than {MAX_FOLDER_DEPTH} deep")
        for path in sorted(folder.iterdir()):
            if is_clutter(path.name) or prefix + path.name in RECEIPTS:
                continue
            if path.is_dir() and not path.is_symlink():
                self.spend()
                yield from self.walk(path, f"{prefix}{path.name}/")
            elif may_be_work((prefix + path.name).split("/")):
                yield self.read(path, prefix + path.name)

    def read(self, path: Path, name: str) -> File:
        name = os.fsencode(name).decode(errors="replace")
        status = path.lstat()
        self.spend(status.st_size)
        if not stat.S_ISREG(status.st_mode):
            return File(name, b"", _NOT_A_FILE)
        try:
            with open(path, "rb", opener=_without_following) as file:
                return File(name, file.read(status.st_size))
        except OSError as error:
            return File(name, b"", f"cannot be opened ({error.strerror})")

    def expand(self, file: File, depth: int = 0) -> list[File]:
        if file.data.startswith(b"PK\x03\x04") and not file.name.lower().endswith(
            _DOCUMENTS_IN_ZIPS
        ):
            unpack = self._unzip
        elif file.data.startswith(tuple(_UNPACKERS)) or _is_tar(file.data):
            unpack = self._untar
        elif file.data.startswith(_OTHER_ARCHIVES):
            return [File(file.name, b"", "is a kind of archive that the grader cannot open")]
        else:
            return [file]
        if depth == MAX_ARCHIVE_DEPTH:
            raise Unreadable(f"has archives more than {MAX_ARCHIVE_DEPTH} deep")
        try:
            members = list(unpack(file))
        except Unreadable:
            raise
        except Exception:  # the unpackers have no common exception
            return [File(file.name, b"", "is a damaged, locked or unusual archive")]
        return [inner for member in members for inner in self.expand(member, depth + 1)]

    def _unzip(self, file: File) -> Iterator[File]:
        if file.data.count(b"PK\x01\x02") > 50 * MAX_FILES:
            raise Unreadable(f"holds more than {MAX_FILES} files")
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            for entry in archive.infolist():
                parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
                if entry.is_dir() or not may_be_work(parts):
                    continue
                self.spend(entry.file_size)
                if entry.compress_type not in BOUNDED_PACKING:
                    raise NotImplementedError
                with archive.open(entry) as member:
                    yield File("/".join([file.name, *parts]), member.read(entry.file_size))

    def _untar(self, file: File) -> Iterator[File]:
        """A tar file, packed or not, or one packed file. Nothing says how large it will be."""
        data = file.data
        for start, open_packed in _UNPACKERS.items():
            if file.data.startswith(start):
                with open_packed(io.BytesIO(file.data)) as packed:
                    data = packed.read(self._bytes + 1)
                self.spend(len(data))
        if not _is_tar(data):
            yield File(file.name.rpartition(".")[0] or file.name, data)
            return
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for entry in archive:
                parts = PurePosixPath(entry.name).parts
                if entry.isdir() or not may_be_work(parts):
                    continue
                self.spend(entry.size if entry.issparse() else 0)
                name, member = (
                    "/".join([file.name, *parts]),
                    entry.isfile() and archive.extractfile(entry),
                )
                yield File(name, member.read()) if member else File(name, b"", _NOT_A_FILE)


def _is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def may_be_work(parts: Sequence[str]) -> bool:
    """Of a file's path. In a folder that we sent, only a notebook can be the student's."""
    is_ours = not _OURS.isdisjoint(parts[:-1]) and not parts[-1].lower().endswith(".ipynb")
    return not is_ours and not any(map(is_clutter, parts))


def _without_following(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def read_files(path: Path, expand: bool = True) -> list[File]:
    """The files of a submitted folder, or one loose file."""
    reader = _Reader()
    if path.is_symlink():
        raise Unreadable("is a link")
    try:
        files = list(reader.walk(path)) if path.is_dir() else [reader.read(path, path.name)]
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from None
    return [inner for file in files for inner in reader.expand(file)] if expand else files


def unpacked(contents: Mapping[str, bytes]) -> list[File]:
    """Files that are already in memory, with their archives expanded."""
    reader = _Reader()
    return [inner for name, data in contents.items() for inner in reader.expand(File(name, data))]


def read_receipts(folder: Path) -> dict[str, bytes]:
    """nbgrader's timestamp and secret, byte for byte."""
    paths = [] if folder.is_symlink() else [folder / name for name in RECEIPTS]
    files = [
        _Reader().read(path, path.name)
        for path in paths
        if os.path.lexists(path) and path.lstat().st_size < 4096
    ]
    return {file.name: file.data for file in files if not file.problem}


def fingerprint(folder: Path) -> str:
    try:
        files = read_files(folder, expand=False)
    except Unreadable as reason:
        return digest([str(reason)])
    return digest(part for file in files for part in (file.name, file.problem, file.data))
