"""Two versions of an answer, side by side."""

from difflib import SequenceMatcher
from typing import NamedTuple

MAX_LINES = 500  # on each side, since comparing takes time that grows with the square


class Row(NamedTuple):
    left: str
    right: str
    differs: bool


def side_by_side(left: str, right: str) -> list[Row]:
    """Return runs of lines that are the same on both sides, between runs that are not."""
    lefts, rights = left.splitlines(), right.splitlines()
    matcher = SequenceMatcher(a=lefts[:MAX_LINES], b=rights[:MAX_LINES], autojunk=False)
    runs = [(lefts[a:b], rights[c:d]) for _kind, a, b, c, d in matcher.get_opcodes()]
    runs.append((lefts[MAX_LINES:], rights[MAX_LINES:]))
    return [Row("\n".join(old), "\n".join(new), old != new) for old, new in runs if old or new]
