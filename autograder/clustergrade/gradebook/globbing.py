"""nbgrader reads its names and paths as glob patterns, even those that were not meant as one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path


def matching(names: list[str], pattern: str) -> list[str]:
    """The names that an assignment or student id on nbgrader's command line stands for."""
    if pattern in names:
        return [pattern]
    return [name for name in names if fnmatchcase(name, pattern or "*")]


@contextmanager
def plain_path(folder: Path) -> Iterator[Path]:
    """Yield a path to `folder` that has no glob characters, making a temporary link if need be."""
    if escape(str(folder)) == str(folder):
        yield folder
        return
    with tempfile.TemporaryDirectory(prefix="clustergrade-") as scratch:
        link = Path(scratch, "folder")
        link.symlink_to(folder.resolve(), target_is_directory=True)
        yield link
