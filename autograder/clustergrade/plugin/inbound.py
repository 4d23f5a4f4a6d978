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
    """A file or folder is not copied. The message is a sentence's ending, such as "is a link"."""


class OwnFiles:
    """Copies one submission, keeping to the course's `ignore` patterns and size limits."""

    def __init__(self, coursedir: CourseDirectory) -> None:
        self._ignore = coursedir.ignore
        # nbgrader's limits are in kilobytes, and a `max_file_size` of 0 means that there is none.
        self._bytes_left = 1000 * coursedir.max_dir_size
        self._max_file_bytes = 1000 * coursedir.max_file_size or self._bytes_left
        self.left_out: dict[Path, str] = {}  # the reason, by path inside the submission

    def copy(self, source: Path, target: Path) -> None:
        """Copy the student's own files to `target`, which is made even if there are none."""
        target.mkdir()
        try:
            with _opened(str(source), None) as (folder, status):
                if not stat.S_ISDIR(status.st_mode):
                    raise _Refused("is not a folder")
                self._copy_entries(folder, status.st_uid, target, Path())
        except _Refused as reason:
            self.left_out[Path("submission")] = str(reason)

    def _copy_entries(self, folder: int, owner: int, target: Path, inside: Path) -> None:
        """Copy from the open descriptor `folder`, which is at the path `inside` the submission."""
        if len(inside.parts) > _MAX_DEPTH:
            raise _Refused("is nested too deeply")
        (target / inside).mkdir(exist_ok=True)
        for name in sorted(os.listdir(folder)):
            if any(fnmatch(name, pattern) for pattern in self._ignore):
                continue
            try:
                with _opened(name, folder) as (entry, status):
                    if status.st_uid != owner:
                        raise _Refused("belongs to someone else")
                    if stat.S_ISDIR(status.st_mode):
                        self._copy_entries(entry, owner, target, inside / name)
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
        if status.st_size > min(self._max_file_bytes, self._bytes_left):
            raise _Refused("is over the course's size limit")
        self._bytes_left -= status.st_size
        with open(file, "rb", closefd=False) as stream:
            return stream.read(status.st_size)


@contextmanager
def _opened(name: str, parent: int | None) -> Iterator[tuple[int, os.stat_result]]:
    """Open a plain file or a folder, and yield its descriptor and status. Refuse anything else.

    The flags ensure that a link is not followed, and that opening a pipe does not block.
    """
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
