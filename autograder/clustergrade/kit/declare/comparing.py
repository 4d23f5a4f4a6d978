"""Whether a student's value is the expected one, whatever container it came in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..plain import as_array, decode, encode


def as_sent(value: object) -> Any:
    """The value as it would arrive from a student's process: tuples as lists, and so on."""
    return decode(encode(value))


def as_numbers(value: object) -> np.ndarray | None:
    """An array with the value's own dtype, unless it is ragged or holds anything but numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def in_order(found: object) -> np.ndarray | None:
    """A student's numbers as an array. A dict counts only if its keys say what the order is."""
    if isinstance(found, dict) and any(isinstance(key, str) for key in found):
        keys = list(map(str, found))
        are_numbered = len({re.sub(r"\d+", "0", key) for key in keys}) == 1
        if not (are_numbered and keys == sorted(keys)):
            return None
    return as_array(found)


def paired_arrays(found: object, expected: object) -> list[tuple[Any, np.ndarray]]:
    """For a result of several arrays, such as `(means, labels)`, each one found beside the right one.

    It is empty if the right result is not of that kind, or if the lengths differ.
    """
    if not (isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected)):
        return []
    if as_numbers(expected) is not None or not all(isinstance(e, np.ndarray) for e in expected):
        return []
    return list(zip(found, expected, strict=True))


def same_shape(found: np.ndarray, expected: np.ndarray) -> bool:
    """A column counts as a vector, and all empty arrays are alike."""
    return found.squeeze().shape == expected.squeeze().shape or found.size == expected.size == 0


@dataclass(frozen=True)
class Comparison:
    tolerance: float = 1e-5  # as a share of the expected value
    within: float = 0.0  # in the value's own units, on top of that
    up_to: Callable[[Any], Any] | None = None
    accept: Callable[..., bool] | None = None  # needs the arguments, so only a `Case` can use it

    def same(self, found: Any, expected: Any) -> bool:
        if self.up_to is None:
            return self._close(found, expected)
        standard = as_sent(self.up_to(expected))
        try:
            found = as_sent(self.up_to(in_the_form_of(expected, found)))
        except Exception:  # it is not even the kind of value that `up_to` was written for
            return False
        return self._close(found, standard)

    def wrong_entries(self, found: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """True where two arrays of one shape differ by more than is allowed."""
        sizes = np.abs(np.nan_to_num(expected.astype(float), posinf=0, neginf=0))
        # An entry that should be 0 gets its share of the others' size, for rounding errors.
        largest = sizes.max(initial=0)
        floor = largest if 1e-12 < largest < 1 else 1.0
        slack = self.tolerance * (sizes + floor)
        if expected.dtype.kind != "f":
            slack = np.minimum(slack, 0.1)  # however large a count is, one more is wrong
        slack = slack + self.within * (1 + 1e-9)
        with np.errstate(invalid="ignore"):
            is_close = np.abs(found - expected) <= slack
        return ~(is_close | (found == expected) | (np.isnan(found) & np.isnan(expected)))

    def _close(self, found: Any, expected: Any) -> bool:
        if isinstance(expected, dict):
            if not isinstance(found, dict) or found.keys() != expected.keys():
                return False
            return all(self._close(found[key], expected[key]) for key in expected)
        if (numbers := as_numbers(expected)) is not None:
            array = in_order(found)
            if array is None or not same_shape(array, numbers):
                return False
            return not self.wrong_entries(array.reshape(numbers.shape), numbers).any()
        if isinstance(expected, list):
            if not isinstance(found, list) or len(found) != len(expected):
                return False
            return all(map(self._close, found, expected))
        return type(found) is type(expected) and found == expected


def in_the_form_of(expected: Any, found: Any) -> Any:
    """So that an author's code need cope only with the containers that the reference itself returns."""
    if isinstance(expected, np.ndarray) and (array := in_order(found)) is not None:
        if same_shape(array, expected):
            array = array.reshape(expected.shape)
        holds_the_same = np.isfinite(array).all() and (array.astype(expected.dtype) == array).all()
        return array.astype(expected.dtype) if holds_the_same else array
    if isinstance(expected, list) and isinstance(found, list | np.ndarray):
        if len(found) == len(expected):
            return list(map(in_the_form_of, expected, found))
        return list(found)
    return found
