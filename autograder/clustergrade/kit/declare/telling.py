"""Saying what a function was given, and what it returned."""

from typing import Any

import numpy as np

from ..expect import NO_RETURN
from ..plain import Opaque, describe
from .cases import Arguments, Case
from .comparing import Comparison, as_numbers, in_order, paired_arrays, same_shape

# A value with more characters or more entries than this is described, and not written out.
LONGEST_VALUE = 130
MOST_ENTRIES = 16


def written(value: Any) -> str:
    """The value as Python, with six significant digits."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(written, value[:LONGEST_VALUE]))}]"
    if isinstance(value, dict):
        entries = (f"{key!r}: {written(entry)}" for key, entry in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"  # adding 0 turns -0 into 0
    return describe(value)


def is_short(value: Any) -> bool:
    text = written(value)
    return len(text) <= LONGEST_VALUE and text.count(",") < MOST_ENTRIES


def brief(value: Any) -> str:
    return written(value) if is_short(value) else describe(value)


def given(arguments: Arguments) -> str:
    """Such as "Given `x = [4, 9]` and `X` of shape (30, 2),"."""
    parts = []
    for name, value in zip(arguments.names, arguments.values, strict=True):
        if is_short(value):
            parts.append(f"`{name} = {written(value)}`")
        elif isinstance(value, np.ndarray):
            parts.append(f"`{name}` of shape {value.shape}")
        else:
            parts.append(f"{describe(value)} as `{name}`")
    if len(parts) > 1:
        return f"Given {', '.join(parts[:-1])} and {parts[-1]},"
    return f"Given {parts[0] if parts else 'no arguments'},"


def wrong_result(name: str, case: Case, found: Any, comparison: Comparison) -> str:
    start, expected = f"{given(case.arguments)} `{name}` returned", case.right[0]
    if is_short(found) and is_short(expected):
        leeway = " or its equivalent" if comparison.up_to else ""
        return f"{start} {written(found)}, not {written(expected)}{leeway}."
    for place, (item, right) in enumerate(paired_arrays(found, expected), 1):
        if not (comparison.up_to or comparison.same(item, right)):
            which = f"{start} {len(found)} items, and item {place} has"
            return _first_difference(which, item, right, comparison)
    return _first_difference(start, found, expected, comparison)


def _first_difference(start: str, found: Any, expected: Any, comparison: Comparison) -> str:
    array, numbers = in_order(found), as_numbers(expected)
    if array is None or numbers is None:
        return f"{start} {brief(found)}, whose contents are not right."
    if not same_shape(array, numbers):
        return f"{start} shape {array.shape}, not {numbers.shape}."
    if comparison.up_to:  # no one entry is to blame
        return f"{start} the right shape, but the wrong values."
    array = array.reshape(numbers.shape)
    place = np.argwhere(comparison.wrong_entries(array, numbers))[0].tolist()
    entry, right = array[tuple(place)].item(), numbers[tuple(place)].item()
    return f"{start} {written(entry)} at {place}, not {written(right)}."


def no_result(name: str, case: Case, found: Any, shape_is_fixed: bool) -> tuple[str, str] | None:
    """What was seen and a hint, if the value is not even of the kind that was asked for."""
    start = f"{given(case.arguments)} `{name}` returned"
    if found is None:
        return f"{start} nothing.", NO_RETURN
    array, numbers = in_order(found), as_numbers(case.right[0])
    if numbers is None:
        return None
    if isinstance(found, Opaque):
        return f"{start} {describe(found)}.", "Return a number, a list or an array."
    if array is None and isinstance(found, dict):
        return f"{start} a dict.", "Return the values themselves, in the order that was asked for."
    if array is None and isinstance(found, list) and len(found) == numbers.size > 1:
        return f"{start} {brief(found)}, which are not all numbers.", "Print the type of each."
    if array is None or (shape_is_fixed and not same_shape(array, numbers)):
        wanted = f"shape {numbers.shape}" if numbers.shape else "one number"
        got = describe(found if array is None else array)
        return f"{start} {got}, not {wanted}.", "Print the shape of each step's result."
    if np.isfinite(numbers).all() and not np.isfinite(array).all():
        return f"{start} NaN or infinity.", "Look for a division by 0."
    return None


def is_only_rounded(found: Any, expected: Any) -> bool:
    array, numbers = in_order(found), as_numbers(expected)
    if array is None or numbers is None or not same_shape(array, numbers):
        return False
    roundings = (np.round(numbers.astype(float).ravel(), decimals) for decimals in range(1, 7))
    return any(np.allclose(array.ravel(), rounded, rtol=1e-12, atol=0) for rounded in roundings)
