"""Writing files and folders so that an interruption leaves the old one or the new, never half."""

import hashlib
import itertools
import os
import shutil
import stat
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from .errors import UserError


@contextmanager
def _draft_of(path: Path, private: bool) -> Iterator[Path]:
    """Give a temporary file to write, which replaces `path` once the block ends without error."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; give a file name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    # A draft that an interrupted run left behind may have another mode or owner.
    draft.unlink(missing_ok=True)
    draft.touch(0o600 if private else 0o666)
    yield draft
    if path.exists() and not private:
        shutil.copymode(path, draft)
    try:
        draft.replace(path)
    except PermissionError as error:
        # Windows replaces no file that is open or read-only, and deletes no read-only draft.
        draft.chmod(0o600)
        draft.unlink()
        raise PermissionError(error.errno, error.strerror, str(path)) from None


def write_file(path: Path, data: bytes, private: bool = False) -> None:
    with _draft_of(path, private) as draft:
        draft.write_bytes(data)


def write_zip(
    path: Path, files: Iterable[tuple[str, bytes]], comment: bytes = b"", private: bool = False
) -> None:
    """Write a zip, holding only one member in memory at a time. Scripts are made executable."""
    now = datetime.now().timetuple()[:6]
    with _draft_of(path, private) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.comment = comment
        for name, data in files:
            member = zipfile.ZipInfo(name, now)
            mode = 0o755 if data.startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16  # where zip keeps a Unix mode
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)


def keep_foreign(path: Path, signature: bytes) -> list[str]:
    """Back up the file at `path`, unless `signature` near one end shows it to be our own output.

    `-o` may name the instructor's sheet or download by mistake. The file itself stays until the
    caller replaces it, so an interruption never leaves `path` missing. Returns what to tell them.
    """
    if not path.is_file() or not path.stat().st_size or has_signature(path, signature):
        return []
    return back_up(path)


def has_signature(path: Path, signature: bytes) -> bool:
    """Whether there is a file at `path` with `signature` near one end."""
    if not path.is_file():
        return False
    size = path.stat().st_size
    reach = min(size, 1000 + len(signature))
    with path.open("rb") as file:
        start = file.read(reach)
        file.seek(size - reach)
        return signature in start or signature in file.read()


def back_up_unless_same(path: Path, data: bytes) -> list[str]:
    """Back up the file at `path` unless it is empty or holds `data`. Returns what to tell the user.

    Even a file that we wrote is backed up, since somebody may have typed in it since.
    """
    size = path.stat().st_size if path.is_file() else 0
    if not size or (size == len(data) and path.read_bytes() == data):
        return []
    return back_up(path)


def back_up(path: Path) -> list[str]:
    """Copy the file to a new `.bak` beside it. Returns what to tell the user."""
    backups = (path.with_name(f"{path.name}.{n}.bak") for n in itertools.count(1))
    kept = next(backup for backup in backups if not backup.exists())
    with _draft_of(kept, private=True) as draft:
        shutil.copy2(path, draft)
    return [f"The file that was there is now {kept}."]


def write_folder(folder: Path, files: Mapping[str, bytes], mode: int = 0o644) -> None:
    """Replace `folder` with one that holds `files`.

    Between two renames the folder is missing. If the run stops just then, the next one writes it
    again.
    """
    draft = folder.with_name(f".{folder.name}.new")
    old = folder.with_name(f".{folder.name}.old")
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir(parents=True)
    for name, data in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(data)
        (draft / name).chmod(mode)
    if mode & stat.S_IWGRP:  # the course uses nbgrader's `groupshared` setting
        draft.chmod(0o2775)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def is_device_name(name: str) -> bool:
    """Whether Windows takes this file name for a device, as it may "con" or "aux.py".

    Which names it takes depends on its version, so the system is asked.
    """
    return os.path.abspath(name).startswith("\\\\.\\")


def not_a_device(name: str) -> str:
    """Return the file name, with "_" in front if this system would take it for a device."""
    return f"_{name}" if is_device_name(name) else name


@contextmanager
def umask(allow: int = 0, deny: int = 0) -> Iterator[None]:
    """Change which permission bits new files and folders may have."""
    usual = os.umask(0o077)  # the only way to read it is to set it
    os.umask(usual & ~allow | deny)
    try:
        yield
    finally:
        os.umask(usual)


def digest(parts: Iterable[object]) -> str:
    """Return a short hash of the parts. Anything but bytes is hashed by its `repr`."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:32]
