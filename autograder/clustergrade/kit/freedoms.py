"""Ways in which a right result may differ from the reference's, for `up_to=`.

Each puts a result into a standard form. Both results go through it before they are compared.
"""

from typing import Any

import numpy as np


def renamed(labels: Any) -> np.ndarray:
    """Groups may have any names. They are numbered in the order in which they first appear."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in np.ravel(labels)], int)


def renamed_except_noise(labels: Any) -> np.ndarray:
    """As `renamed`, but -1 marks a point that is in no group, and must stay -1."""
    labels = np.ravel(labels)
    # Among names that are text, NumPy turns -1 into text too.
    in_a_group = ~np.isin(labels.astype(str), ["-1", "-1.0"])
    standard = np.full(len(labels), -1)
    standard[in_a_group] = renamed(labels[in_a_group])
    return standard


def any_order(items: Any) -> list[Any]:
    """The entries of a list, or the rows of an array, may come in any order."""

    def place(item: Any) -> list[Any]:
        # Rounded, so that two rows which start alike are not ordered by a rounding error.
        return [float(f"{x:.6g}") if isinstance(x, float) else x for x in np.ravel(item).tolist()]

    return sorted(items, key=place)


def either_sign(vectors: Any) -> np.ndarray:
    """A vector, or each row of an array, may point either way, as an eigenvector may."""
    rows = np.atleast_2d(np.asarray(vectors, float))
    sizes = np.abs(rows)
    # Not the largest entry, since two may be equal but for rounding, and differ in sign.
    first_large = (sizes > 0.37 * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    signs = np.sign(rows[np.arange(len(rows)), first_large])
    return (rows * signs[:, None]).reshape(np.shape(vectors))
