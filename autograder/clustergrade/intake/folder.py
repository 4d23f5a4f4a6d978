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
from .zips import zip_members

MB = 2**20
MAX_BYTES = 200 * MB  # in all, with archives expanded
MAX_FILES = 2000
MAX_FOLDER_DEPTH = 20
MAX_ARCHIVE_DEPTH = 3
# The receipts are the two files that nbgrader itself adds to a submitted folder.
TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"
RECEIPTS = (TIMESTAMP_FILE, SECRET_FILE)
_RECEIPT_SIZE_LIMIT = 4096
DATA = (".csv", ".tsv", ".data", ".json", ".npy", ".npz")
READ_BY_CODE = (*DATA, ".py", ".txt", ".xlsx")  # what a student's code may open or import
_NOT_A_FILE = "is a link or a device, not a file"
_CLUTTER = {"__MACOSX", "__pycache__", ".git", ".venv", "venv", ".DS_Store"}
_SENT_FOLDERS = {KIT, "feedback"}  # folders that the student was sent
_ZIP_SIGNATURE = b"PK\x03\x04"
_ZIP_ENTRY_SIGNATURE = b"PK\x01\x02"  # starts each entry in a zip's table of contents
# How to open a compressed file, by the bytes that it starts with.
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_ARCHIVES = (b"Rar!\x1a", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")  # RAR, 7-Zip and Zstandard
_DOCUMENTS_IN_ZIPS = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".npz")


class Unreadable(Exception):
    """A file or folder cannot be read. The message is a sentence's ending, such as "is a link"."""


@dataclass(frozen=True)
class File:
    name: str  # relative, with "/"
    data: bytes
    problem: str = ""  # why there is no data


class _Reader:
    """Reads one submission, counting its files and bytes against the limits as it goes."""

    def __init__(self) -> None:
        self._bytes_left = MAX_BYTES
        self._files_left = MAX_FILES

    def count_file(self, size: int = 0) -> None:
        self._bytes_left -= size
        self._files_left -= 1
        if self._bytes_left < 0:
            raise Unreadable(f"holds more than {MAX_BYTES // MB} MB")
        if self._files_left < 0:
            raise Unreadable(f"holds more than {MAX_FILES} files")

    def walk(self, folder: Path, prefix: str = "") -> Iterator[File]:
        if prefix.count("/") > MAX_FOLDER_DEPTH:
            raise Unreadable(f"has folders more than {MAX_FOLDER_DEPTH} deep")
        for path in sorted(folder.iterdir()):
            if is_clutter(path.name) or prefix + path.name in RECEIPTS:
                continue
            if path.is_dir() and not path.is_symlink():
                self.count_file()
                yield from self.walk(path, f"{prefix}{path.name}/")
            elif may_be_work((prefix + path.name).split("/")):
                yield self.read(path, prefix + path.name)

    def read(self, path: Path, name: str) -> File:
        name = os.fsencode(name).decode(errors="replace")
        status = path.lstat()
        self.count_file(status.st_size)
        if not stat.S_ISREG(status.st_mode):
            return File(name, b"", _NOT_A_FILE)
        try:
            with open(path, "rb", opener=_without_following) as file:
                return File(name, file.read(status.st_size))
        except OSError as error:
            return File(name, b"", f"cannot be opened ({error.strerror})")

    def expand(self, file: File, depth: int = 0) -> list[File]:
        """Return the files in an archive and in any archives inside it, or else the file itself."""
        is_document = file.name.lower().endswith(_DOCUMENTS_IN_ZIPS)
        if file.data.startswith(_ZIP_SIGNATURE) and not is_document:
            unpack = self._unzip
        elif file.data.startswith(tuple(_DECOMPRESSORS)) or _is_tar(file.data):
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
        return self.expand_all(members, depth + 1)

    def expand_all(self, files: list[File], depth: int = 0) -> list[File]:
        return [inner for file in files for inner in self.expand(file, depth)]

    def _unzip(self, file: File) -> Iterator[File]:
        # zipfile loads the whole table of contents at once, so a huge one is refused unopened.
        # The margin is for clutter, such as a virtual environment, which does not count as files.
        if file.data.count(_ZIP_ENTRY_SIGNATURE) > 50 * MAX_FILES:
            raise Unreadable(f"holds more than {MAX_FILES} files")
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            for member in zip_members(archive):
                if member.is_folder or not may_be_work(member.parts):
                    continue
                self.count_file(member.size)
                yield File("/".join([file.name, *member.parts]), member.read())

    def _untar(self, file: File) -> Iterator[File]:
        """Yield the files in a tar, which may be compressed, or the content of a compressed file."""
        data = self._decompress(file.data)
        if not _is_tar(data):
            without_extension = file.name.rpartition(".")[0]
            yield File(without_extension or file.name, data)
            return
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for entry in archive:
                parts = PurePosixPath(entry.name).parts
                if entry.isdir() or not may_be_work(parts):
                    continue
                # The tar's bytes are counted already. Only a sparse file grows when it is read.
                self.count_file(entry.size if entry.issparse() else 0)
                name = "/".join([file.name, *parts])
                content = archive.extractfile(entry) if entry.isfile() else None
                if content is None:
                    yield File(name, b"", _NOT_A_FILE)
                else:
                    yield File(name, content.read())

    def _decompress(self, data: bytes) -> bytes:
        """Undo gzip, bzip2 or xz compression. Any other data is returned as it is."""
        for signature, open_compressed in _DECOMPRESSORS.items():
            if data.startswith(signature):
                # These formats do not declare their size, so reading stops just past the limit.
                with open_compressed(io.BytesIO(data)) as compressed:
                    expanded: bytes = compressed.read(self._bytes_left + 1)
                self.count_file(len(expanded))
                return expanded
        return data


def _is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def may_be_work(parts: Sequence[str]) -> bool:
    """Whether the file at this path could be the student's own work.

    Students often hand back the folders that they were sent. In those, only a notebook counts.
    """
    if any(is_clutter(part) for part in parts):
        return False
    if any(folder in _SENT_FOLDERS for folder in parts[:-1]):
        return parts[-1].lower().endswith(".ipynb")
    return True


def _without_following(path: str, flags: int) -> int:
    """Open a file without following a link or waiting on a pipe, where the system allows that."""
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
    return reader.expand_all(files) if expand else files


def unpacked(contents: Mapping[str, bytes]) -> list[File]:
    """Return files that are already in memory, with their archives expanded."""
    return _Reader().expand_all([File(name, data) for name, data in contents.items()])


def read_receipts(folder: Path) -> dict[str, bytes]:
    """Return nbgrader's timestamp and secret by file name, leaving out any that cannot be read."""
    if folder.is_symlink():
        return {}
    receipts = {}
    for name in RECEIPTS:
        path = folder / name
        if os.path.lexists(path) and path.lstat().st_size < _RECEIPT_SIZE_LIMIT:
            file = _Reader().read(path, name)
            if not file.problem:
                receipts[name] = file.data
    return receipts


def fingerprint(folder: Path) -> str:
    """Return a digest that changes whenever the files in a submitted folder do."""
    try:
        files = read_files(folder, expand=False)
    except Unreadable as reason:
        return digest([str(reason)])
    return digest(part for file in files for part in (file.name, file.problem, file.data))
