"""The file that holds a course's edition.

It lies at the top of the course. So it is not among the files that `upgrade` merges, and it does
not come along when `assignments/` is copied into next year's course.
"""

import secrets
from pathlib import Path

from ..core.errors import UserError
from ..core.files import write_file
from ..kit.runtime.editions import RELEASED_FILE
from .worksheet import KIT

EDITION_FILE = "clustergrade_edition.txt"
_HEADING = """\
# This course's edition, which enters each student's own numbers, so that other years' answers are
# of no use. Keep it with the course, and never change it once a worksheet is out.
"""


def new_edition() -> str:
    return secrets.token_hex(8)


def write_edition(root: Path, edition: str) -> None:
    write_file(root / EDITION_FILE, f"{_HEADING}{edition}\n".encode())


def _word_in(path: Path) -> str:
    """A missing file counts as an empty one."""
    text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    return "".join(word for line in text.splitlines() for word in line.partition("#")[0].split())


def read_edition(root: Path) -> str:
    return _word_in(root / EDITION_FILE)


def refuse_another_edition(root: Path, name: str, edition: str) -> None:
    """Right answers would be marked wrong, on other numbers than those that students were given."""
    for kit in (root / step / name / KIT for step in ("release", "source")):
        if kit.is_dir() and (built_with := _word_in(kit / RELEASED_FILE)) != edition:
            remedy = f"Make it say {built_with}" if built_with else "Delete it"
            raise UserError(
                f"{root / EDITION_FILE} does not have the edition that {name!r} was built with, so "
                f"students' own numbers would change. {remedy} or, if no student has the worksheet "
                f"yet, delete source/{name} and release/{name} and build again."
            )
