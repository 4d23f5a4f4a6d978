"""Part A: k-means++."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clustergrade.kit import declare, freedoms
from clustergrade.kit.declare import Mistake
from clustergrade.kit.lab.validation_data import six_points_for
from clustergrade.kit.pictures import table_of
from reference import validation as reference

Starts = Iterator[tuple[np.ndarray, float]]

# Each mistake up to `WRONG_WEIGHTS` gives the points' weights, from their distances to the centres.


def not_squared(D: np.ndarray) -> Any:
    """A row's chance follows the square of its distance, not the distance itself."""
    return D.min(1)


def wrong_power(D: np.ndarray) -> Any:
    """A row's chance follows the square of its distance, and no higher power."""
    return D.min(1) ** 3


def squared_twice(D: np.ndarray) -> Any:
    """Far rows are picked too often. Were your distances squared before you squared them?"""
    return D.min(1) ** 4


def last_centre_only(D: np.ndarray) -> Any:
    """D is the distance to the nearest of all the centres so far, not to the newest."""
    return D[:, -1] ** 2


def first_centre_only(D: np.ndarray) -> Any:
    """D is the distance to the nearest of all the centres so far, so each new centre changes it."""
    return D[:, 0] ** 2


def all_centres(D: np.ndarray) -> Any:
    """Only the nearest centre counts towards D, so do not add up over the centres."""
    return (D**2).sum(1)


def farthest_centre(D: np.ndarray) -> Any:
    """D is the distance to the nearest centre, not to the farthest."""
    return D.max(1) ** 2


def always_the_farthest(D: np.ndarray) -> Any:
    """The farthest row is only the likeliest. Draw the next centre at random, with the chances."""
    return D.min(1) == D.min(1).max()


WRONG_WEIGHTS = [
    *(Mistake(way, credit=0.5) for way in (not_squared, wrong_power, squared_twice)),
    *(Mistake(way, credit=0.25) for way in (last_centre_only, first_centre_only, all_centres)),
    *(Mistake(way, credit=0.25) for way in (farthest_centre, always_the_farthest)),
    Mistake(lambda D: D.min(1) > 0, "uniform", "Far points should be likelier than near ones."),
    Mistake(lambda D: np.ones(len(D)), "ignores-distance", "The draw must use the chances."),
]


@declare.own(six_points_for, show=partial(table_of, "Your six points."))
def next_centre(points: pd.DataFrame) -> None:
    key, D = reference.plus_plus_by_hand(points), cdist(points[2:], points[:2])
    weights = [mistake.on(D) for mistake in WRONG_WEIGHTS]
    mistakes = [replace(each, value=each.value / each.value.sum()) for each in weights]
    hint = "Find each point's squared distance to the nearer of A and B, and divide by their total."
    ask = partial(declare.answer, within=0.0051, part_marks=True, tell_shape=True)
    ask("plus-plus-by-hand", "chances", key, mistakes=mistakes, or_percent=True, hint=hint)


def starts(
    k: int,
    X: np.ndarray,
    weights: Callable[[np.ndarray], np.ndarray] = lambda D: D.min(1) ** 2,
    first: slice = slice(None),
    metric: str = "euclidean",
    greedy: bool = False,
) -> Starts:
    """Each sequence of centres, with its chance. The options make the mistakes."""
    places, place_of, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    D = cdist(places, places, metric)

    def go_on(chosen: list[int], chance: float) -> Starts:
        if len(chosen) == k:
            yield places[chosen], chance
            return
        shares = counts * weights(D[:, chosen]) if chosen else np.bincount(place_of.ravel()[first])
        shares = shares / shares.sum()
        if chosen and greedy:
            inertias = counts @ np.minimum(D, D[:, chosen].min(1, keepdims=True)) ** 2
            shares = _best_of(2 + int(np.log(k)), shares, inertias.round(6))
        for place in np.flatnonzero(shares):
            yield from go_on([*chosen, int(place)], chance * shares[place])

    return go_on([], 1.0)


def _best_of(draws: int, shares: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Each place's chance of being the cheapest of several draws, as in scikit-learn's k-means++."""
    dearer, equal = (costs[:, None] < costs) @ shares, (costs[:, None] == costs) @ shares
    return np.array(((dearer + equal) ** draws - dearer**draws) * shares / equal.clip(min=1e-300))


def _crowds(k: int, rows: list[list[int]], copies: list[int]) -> dict[str, tuple[int, np.ndarray]]:
    """Repeated rows leave few possible results, whose chances can be set far from a mistake's."""
    X = np.random.default_rng(0).permutation(np.repeat(rows, copies, axis=0))
    told = ", ".join(f"{count} of {row}" for count, row in zip(copies, rows, strict=True))
    return {f"`k = {k}` and an `X` of repeated rows ({told})": (k, X * 1.0)}


IN_THE_PLANE = {
    **_crowds(2, [[0, 0], [1, 0], [0, 40]], [40, 40, 1]),
    "`k = 1` and the 30 rows [0, 1], [2, 3], [4, 5] and so on": (1, np.arange(60.0).reshape(30, 2)),
    "`k = 1` and `X = [[1, 2], [3, 5]]`": (1, np.array([[1.0, 2], [3, 5]])),
    **_crowds(1, [[0, 0], [1, 0]], [60, 1]),
    "`k = 2` and the nine points of a grid": (2, np.argwhere(np.ones((3, 3))) * 1.0),
    "`k = 4` and five points of a grid": (4, np.argwhere(np.ones((2, 3)))[:5] * 1.0),
    **_crowds(3, [[0, 0], [1, 0], [0, 7], [-200, 0]], [60, 60, 1, 1]),
}


def fixed_first(k: int, X: np.ndarray) -> Starts:
    """The first centre is drawn at random too, with the same chance for every row."""
    return starts(k, X, first=slice(1))


def never_the_last_row(k: int, X: np.ndarray) -> Starts:
    """The last row is never the first centre. NumPy's ranges already leave out their upper end."""
    return starts(k, X, first=slice(-1))


def best_of_several(k: int, X: np.ndarray) -> Starts:
    """Draw one row for each centre, and keep it. Do not take the best of several draws."""
    return starts(k, X, greedy=True)


def drops_repeats(k: int, X: np.ndarray) -> Starts:
    """Each copy of a repeated row has its own chance, so keep them all."""
    return starts(k, np.unique(X, axis=0))


def wrong_distance(k: int, X: np.ndarray) -> Starts:
    """The distance is Euclidean: square the difference in each column, and then add."""
    return starts(k, X, metric="cityblock")


MISTAKES = [
    *(each.made_by(partial(starts, weights=each.function)) for each in WRONG_WEIGHTS),
    Mistake(fixed_first, credit=0.5),
    *(Mistake(way, credit=0.6) for way in (never_the_last_row, best_of_several, drops_repeats)),
]
hint = "Print the chances before each draw, for the example in the text."
judge = partial(declare.distribution, "plus-plus", "kmeans_plus_plus", starts, hint=hint)
judge = partial(judge, up_to=freedoms.any_order, forbidden=["sklearn.cluster", "scipy.cluster"])
judge(IN_THE_PLANE, mistakes=MISTAKES, on="points in the plane", weight=6, gate=True)
WIDE = _crowds(2, [[0] * 8, [1] * 8, [0] * 7 + [5]], [40, 1, 1])
judge(WIDE, mistakes=[wrong_distance], on="eight columns", weight=3)
