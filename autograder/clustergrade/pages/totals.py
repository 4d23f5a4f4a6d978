"""How a class's totals are spread, for the class report and for the summary in the terminal."""

from collections.abc import Iterable

from ..core.records import Marks


def has_any_score(marks: Marks) -> bool:
    """Whether the total means anything. Work that could not be graded has a 0 that is no mark."""
    return any(mark.score is not None for mark in marks.questions.values())


def histogram(totals: Iterable[float], out_of: float, bands: int) -> list[int]:
    """Count the totals in equal bands, lowest first. Full marks and more go in the top band."""
    counts = [0] * bands
    for total in totals:
        band = int(bands * total / (out_of or 1))
        counts[min(band, bands - 1)] += 1
    return counts
