"""Making a failing input small and round enough to work through by hand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..runtime.temporary import warnings_as
from .cases import Arguments, Case, Key, or_none, within_steps
from .comparing import Comparison, as_numbers

FEWEST_ROWS = 2  # with one row, too many wrong functions fail for a different reason
MAX_CANDIDATES = 200


def shrink(
    case: Case, key: Key, comparison: Comparison, still_fails: Callable[[Case], bool]
) -> Case:
    """Drop rows and then round the numbers, for as long as the case `still_fails`."""
    candidates_left = MAX_CANDIDATES
    smaller = _with_fewer_rows(case, key)
    while candidates_left and (values := next(smaller, None)):
        candidates_left -= 1
        if (candidate := _remade(case, values, key)) and still_fails(candidate):
            case, smaller = candidate, _with_fewer_rows(candidate, key)
    for digits in (2, 3, 4):
        candidate = _remade(case, [_rounded(each, digits) for each in case.arguments.values], key)
        if candidate and not _has_a_tie(candidate, key, comparison) and still_fails(candidate):
            return candidate
    return case


def _remade(case: Case, values: list[Any], key: Key) -> Case | None:
    """The case with other values, unless the reference shows that they make no sense."""
    arguments = replace(case.arguments, values=values)
    with warnings_as("error"):  # such as for the mean of nothing
        made = or_none(lambda: key.allows(arguments) and key.case(arguments))
    if not made or made.right[0] is None:
        return None
    numbers = as_numbers(made.right[0])
    return made if numbers is None or np.isfinite(numbers).all() else None


def _with_fewer_rows(case: Case, key: Key) -> Iterator[list[Any]]:
    """Large cuts come first. Arguments of one length lose the same rows, and so stay in step."""
    values = case.arguments.values
    lengths = {len(value) for value in values if isinstance(value, list | np.ndarray)}
    for length in sorted(lengths, reverse=True):
        cut = min(length // 2, length - FEWEST_ROWS)
        while cut > 0:
            for start in range(0, length, cut):
                kept = [row for row in range(length) if not start <= row < start + cut]
                fewer = [_keeping(value, kept, length) for value in values]
                if _points_past_the_end(replace(case.arguments, values=fewer), key):
                    fewer = [_renumbered(value, kept) for value in fewer]
                yield fewer
            cut //= 2


def _points_past_the_end(arguments: Arguments, key: Key) -> bool:
    """Whether an argument is the number of a row, which is now too large."""
    if not any(type(value) is int and value >= arguments.size for value in arguments.values):
        return False
    try:
        with warnings_as("ignore"):
            within_steps(lambda: arguments.apply(key.right[0]))
    except Exception as error:
        return isinstance(error, IndexError)
    return False


def _renumbered(value: Any, kept: list[int]) -> Any:
    is_too_large = type(value) is int and value >= len(kept)
    return kept.index(value) if is_too_large and value in kept else value


def _keeping(value: Any, rows: list[int], length: int) -> Any:
    if not isinstance(value, list | np.ndarray) or len(value) != length:
        return value
    if isinstance(value, list):
        return [value[row] for row in rows]
    # A symmetric matrix, such as one of distances, has a column for each row as well.
    if value.shape == (length, length) and np.allclose(value, value.T):
        return value[np.ix_(rows, rows)]
    return value[rows]


def _changing_floats(value: Any, change: Callable[[np.ndarray], np.ndarray]) -> Any:
    numbers = as_numbers(value)
    if numbers is None or numbers.dtype.kind != "f":
        return value
    return change(numbers) if isinstance(value, np.ndarray) else change(numbers).tolist()


def _rounded(value: Any, digits: int) -> Any:
    """With `digits` significant digits in the largest number, and as many decimals in the rest."""

    def round_all(numbers: np.ndarray) -> np.ndarray:
        largest = np.abs(numbers[np.isfinite(numbers)]).max(initial=0) or 1
        return np.round(numbers, digits - 1 - int(np.floor(np.log10(largest))))

    return _changing_floats(value, round_all)


def _has_a_tie(case: Case, key: Key, comparison: Comparison) -> bool:
    """Rounding can make a tie, where the reference's result would be only one of the right ones."""
    rng = np.random.default_rng(0)

    def nudge(numbers: np.ndarray) -> np.ndarray:
        return numbers * (1 + 1e-13 * rng.normal(size=numbers.shape))

    for _ in range(8):
        nudged = _remade(
            case, [_changing_floats(each, nudge) for each in case.arguments.values], key
        )
        if nudged and not case.is_right(comparison, nudged.right[0]):
            return True
    return False
