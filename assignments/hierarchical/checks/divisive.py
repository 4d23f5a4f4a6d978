"""Hidden checks of the splinter group and of splitting from the top down."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustergrade.kit import Fault, Student, split_by_poles
from clustergrade.kit.expect import example, mostly_right
from clustergrade.kit.judges import same_partition
from reference import hierarchical as reference

from ..selfchecks.cereals import SCALED
from ..selfchecks.divisive import (
    divisive,
    judge_splinter,
    labels_of,
    splinter,
    splinter_of,
    splits_the_worked_cases,
)


def _distances(student: Student, count: int) -> np.ndarray:
    return np.array(squareform(pdist(student.rng.uniform(0, 100, (count, 3)))))


@splinter.check(gate=True)
def splinter_matches_the_reference(student: Student) -> None:
    """It finds the splinter group of any distances."""
    tables = [_distances(student, count) for count in [2, 3, *range(5, 20)] * 2]
    tables.append(squareform(pdist(SCALED)))
    try:
        splits_the_worked_cases(student)  # first, as they make the clearest examples
        for D in tables:
            example(judge_splinter, student, D, reference.splinter(D))
    except Fault as fault:
        if fault.id not in ("timeout", "library-call", "changes-input", "not-attempted"):
            _weigh(fault, student, [D for D in tables if len(D) > 4])
        raise


def _weigh(fault: Fault, student: Student, tables: list[np.ndarray]) -> None:
    """Give the fault the credit for the tables that are split rightly, and any hint that fits."""
    found = []
    with suppress(Fault):
        for D in tables:
            found.append(splinter_of(student, D))

    def agreeing(split: Callable[[np.ndarray], list[int]]) -> int:
        groups = (np.isin(range(len(D)), split(D)) for D in tables)
        return sum(map(same_partition, found, groups, strict=False))

    fault.credit = mostly_right(agreeing(reference.splinter), len(tables))
    if fault.credit and agreeing(reference.splinter) == len(tables):
        return  # it is wrong only on a special case, which no such mistake explains
    for hint, options in _SPLINTER_MISTAKES:
        if agreeing(partial(_splinter_with, **options)) == len(tables):
            fault.hint = hint
            return


def _splinter_with(
    D: np.ndarray, movers: slice | None = None, counts_itself: bool = False, most_moves: int = 99
) -> list[int]:
    """The algorithm with one mistake. `movers` picks from all whose difference is above zero."""
    is_out = np.arange(len(D)) == D.sum(axis=1).argmax()
    while (~is_out).sum() > 1 and is_out.sum() <= most_moves:
        others = (~is_out).sum() - (not counts_itself)
        gains = np.where(is_out, 0, D @ ~is_out / others - D @ is_out / is_out.sum())
        if gains.max() <= 0:
            break
        is_out[np.flatnonzero(gains > 0)[movers] if movers else gains.argmax()] = True
    return list(np.flatnonzero(is_out))


_THE_GREATEST = "Several objects may have a difference above zero. Move only the greatest."
_SPLINTER_MISTAKES: list[tuple[str, dict[str, Any]]] = [
    (_THE_GREATEST, {"movers": slice(1)}),
    (_THE_GREATEST, {"movers": slice(-1, None)}),
    (_THE_GREATEST, {"movers": slice(None)}),
    ("Leave an object out of its own mean distance.", {"counts_itself": True}),
    ("After a move, go back to step 2.", {"most_moves": 1}),
]


@divisive.check()
def divisive_matches_the_reference(student: Student) -> None:
    """It gives the right clusters of the cereals."""
    D = squareform(pdist(SCALED))
    for k in (3, 8):
        if not same_partition(labels_of(student, D, k), reference.divisive(D, k, split_by_poles)):
            raise Fault("wrong-split", f"The {k} clusters of the cereals are not right.")
