"""The tree judge that stays with the grader, since it spells out agglomerative clustering."""

import numpy as np
from scipy.spatial.distance import squareform


def first_wrong_merge(Z: np.ndarray, distances: np.ndarray, method: str) -> int | None:
    """The first row of `Z` that does not join two closest clusters at their distance, if any.

    Any way of breaking ties passes. `Z` must pass `is_tree`; `distances` is condensed, as from
    `pdist`; `method` is "single", "complete", "average" or "centroid".
    """
    between = squareform(np.asarray(distances, float))
    slack = 1e-5 * between.max()
    np.fill_diagonal(between, np.inf)
    slots = list(range(len(between)))  # a merged cluster takes over its first child's row
    sizes = np.ones(len(between))
    for row, (first, second, height, _) in enumerate(Z):
        a, b = slots[int(first)], slots[int(second)]
        gap = between[a, b]
        if gap > between.min() + slack or abs(gap - height) > slack:
            return row
        share = sizes[a] / (sizes[a] + sizes[b])
        merged = _lance_williams(method, between[a], between[b], gap, share)
        between[a] = between[:, a] = merged
        between[b] = between[:, b] = between[a, a] = np.inf
        sizes[a] += sizes[b]
        slots.append(a)
    return None


def _lance_williams(
    method: str, a: np.ndarray, b: np.ndarray, gap: float, share: float
) -> np.ndarray:
    match method:
        case "single":
            return np.minimum(a, b)
        case "complete":
            return np.maximum(a, b)
        case "average":
            return share * a + (1 - share) * b
        case "centroid":
            squared = share * a**2 + (1 - share) * b**2 - share * (1 - share) * gap**2
            return np.sqrt(squared.clip(min=0))
    raise ValueError(f"unknown linkage {method!r}")
