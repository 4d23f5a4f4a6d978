"""Part A: k-means++."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clustergrade.kit import declare, freedoms
from clustergrade.kit.declare import Mistake
from clustergrade.kit.lab.validation_data import six_points_for
from clustergrade.kit.pictures import table_of
from reference import validation as reference

# Each gives the points' weights, from their distances to the centres so far.
WRONG_WEIGHTS = [
    Mistake(lambda D: D.min(1), "not-squared", "Chances follow the square of the distance.", 0.5),
    Mistake(lambda D: D.min(1) ** 3, "wrong-power", "Look at the power of the distance.", 0.5),
    Mistake(lambda D: D.min(1) ** 4, "squared-twice", "Were they squared already?", 0.5),
    Mistake(lambda D: D[:, -1] ** 2, "last-centre-only", "The earlier centres count too.", 0.25),
    Mistake(lambda D: D[:, 0] ** 2, "first-centre-only", "Each new centre changes D.", 0.25),
    Mistake(lambda D: (D**2).sum(1), "all-centres", "Only the nearest centre counts.", 0.25),
    Mistake(lambda D: D.max(1) ** 2, "farthest-centre", "The nearest centre counts.", 0.25),
    Mistake(lambda D: D.min(1) == D.min(1).max(), "always-the-farthest", "Draw at random.", 0.25),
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
    ask("plus-plus-by-hand", "chances", key, mistakes=mistakes, hint=hint)


def starts(
    k: int,
    X: np.ndarray,
    weights: Callable[[np.ndarray], np.ndarray] = lambda D: D.min(1) ** 2,
    first: slice = slice(None),
    metric: str = "euclidean",
    greedy: bool = False,
) -> Iterator[tuple[np.ndarray, float]]:
    """Each sequence of centres, with its chance. The options make the mistakes."""
    places, place_of, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    D = cdist(places, places, metric)

    def go_on(chosen: list[int], chance: float) -> Iterator[tuple[np.ndarray, float]]:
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
    return {f"`k = {k}`, and {copies} copies of the rows {rows}": (k, X * 1.0)}


IN_THE_PLANE = {
    **_crowds(2, [[0, 0], [1, 0], [0, 40]], [40, 40, 1]),
    "`k = 1` and the 30 rows [0, 1], [2, 3], [4, 5] and so on": (1, np.arange(60.0).reshape(30, 2)),
    "`k = 1` and `X = [[1, 2], [3, 5]]`": (1, np.array([[1.0, 2], [3, 5]])),
    "`k = 2` and the nine points of a grid": (2, np.argwhere(np.ones((3, 3))) * 1.0),
    "`k = 4` and five points of a grid": (4, np.argwhere(np.ones((2, 3)))[:5] * 1.0),
    **_crowds(3, [[0, 0], [1, 0], [0, 7], [-200, 0]], [60, 60, 1, 1]),
}
MISTAKES = [
    *(replace(each, function=partial(starts, weights=each.function)) for each in WRONG_WEIGHTS),
    Mistake(partial(starts, first=slice(1)), "fixed-first", "Draw the first centre too.", 0.5),
    Mistake(partial(starts, first=slice(-1)), "never-the-last-row", "Look at the range.", 0.6),
    Mistake(partial(starts, greedy=True), "best-of-several", "Draw once for each centre.", 0.6),
]
manhattan = Mistake(partial(starts, metric="cityblock"), "wrong-distance", "Square, and then add.")
hint = "Print the chances before each draw, for the example in the text."
judge = partial(declare.distribution, "plus-plus", "kmeans_plus_plus", starts, hint=hint)
judge = partial(judge, up_to=freedoms.any_order, forbidden=["sklearn.cluster", "scipy.cluster"])
judge(IN_THE_PLANE, mistakes=MISTAKES, on="points in the plane", weight=6, gate=True)
WIDE = _crowds(2, [[0] * 8, [1] * 8, [0] * 7 + [5]], [40, 1, 1])
judge(WIDE, mistakes=[manhattan], on="eight columns", weight=3)
