"""Copying a student's folder out of the exchange, taking nothing that is not their own.

The instructor can read the solutions and the student cannot, so a link would be followed with the
wrong person's rights. The student can still change the folder while it is being copied, so each
entry is opened through its open parent, and judged by what was opened rather than by its name.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

_MAX_DEPTH = 50


class _Refused(Exception):
    """The message completes a sentence about the file or folder."""


class OwnFiles:
    """One submission's copier. It keeps to the course's `ignore` and size limits."""

    def __init__(self, coursedir: CourseDirectory) -> None:
        self._ignore = coursedir.ignore
        self._room = 1000 * coursedir.max_dir_size
        self._largest = 1000 * coursedir.max_file_size or self._room
        self.left_out: dict[Path, str] = {}  # a path inside the submission -> why

    def copy(self, source: Path, target: Path) -> None:
        """`target` is made even if nothing can be copied into it."""
        target.mkdir()
        try:
            with _opened(str(source), None) as (folder, status):
                if not stat.S_ISDIR(status.st_mode):
                    raise _Refused("is not a folder")
                self._copy_entries(folder, status.st_uid, target, Path())
        except _Refused as reason:
            self.left_out[Path("submission")] = str(reason)

    def _copy_entries(self, folder: int, student: int, target: Path, inside: Path) -> None:
        if len(inside.parts) > _MAX_DEPTH:
            raise _Refused("is nested too deeply")
        (target / inside).mkdir(exist_ok=True)
        for name in sorted(os.listdir(folder)):
            if any(fnmatch(name, pattern) for pattern in self._ignore):
                continue
            try:
                with _opened(name, folder) as (entry, status):
                    if status.st_uid != student:
                        raise _Refused("belongs to someone else")
                    if stat.S_ISDIR(status.st_mode):
                        self._copy_entries(entry, student, target, inside / name)
                    else:
                        copy = target / inside / name
                        copy.write_bytes(self._read(entry, status))
                        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
            except _Refused as reason:
                self.left_out[inside / name] = str(reason)

    def _read(self, file: int, status: os.stat_result) -> bytes:
        # Where everyone shares one account, the owner does not tell a student's file from ours.
        if status.st_nlink > 1 and status.st_uid == os.geteuid():
            raise _Refused("is a hard link")
        if status.st_size > min(self._largest, self._room):
            raise _Refused("is over the course's size limit")
        self._room -= status.st_size
        with open(file, "rb", closefd=False) as stream:
            return stream.read(status.st_size)


@contextmanager
def _opened(name: str, parent: int | None) -> Iterator[tuple[int, os.stat_result]]:
    """A plain file or a folder. Opening a pipe neither waits nor reads from it."""
    try:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
    except OSError as error:
        linked = error.errno == errno.ELOOP
        raise _Refused("is a link" if linked else f"cannot be opened ({error.strerror})") from None
    try:
        status = os.fstat(descriptor)
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            raise _Refused("is a pipe or a device")
        yield descriptor, status
    finally:
        os.close(descriptor)
