"""The edition: a word of the course's own, which enters each student's own numbers.

A released kit has its course's edition in a file. The grader may serve several courses, so it says
which edition it is using. The empty edition is that of the public template.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

RELEASED_FILE = "edition.txt"  # at the top of the kit
_released = Path(__file__).parents[1] / RELEASED_FILE
_current = _released.read_text("utf-8").strip() if _released.is_file() else ""


def current() -> str:
    return _current


def switch_to(edition: str) -> None:
    global _current
    _current = edition


@contextmanager
def using(edition: str) -> Iterator[None]:
    before = current()
    switch_to(edition)
    try:
        yield
    finally:
        switch_to(before)
