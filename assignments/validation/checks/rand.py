"""Part C: the adjusted Rand index."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics.cluster import contingency_matrix
from sklearn.mixture import GaussianMixture

from clustergrade.kit import Student, declare, expect
from clustergrade.kit.declare import Mistake, WrongAnswer
from clustergrade.kit.lab.validation_data import cross_table_for
from clustergrade.kit.pictures import table_of
from reference import validation as reference

from .silhouettes import CLUSTERS, IRIS, SPECIES

Inputs = tuple[np.ndarray, np.ndarray]


def _counts(table: np.ndarray, pairs: Callable[..., Any] = lambda m: m * (m - 1) / 2) -> list[Any]:
    """T, A, B and the number of all pairs."""
    return [pairs(each).sum() for each in (table, table.sum(1), table.sum(0), table.sum())]


def _index(T: float, A: float, B: float, N: float) -> float:
    return (T - A * B / N) / ((A + B) / 2 - A * B / N)


def not_adjusted(table: np.ndarray) -> float:
    """That is the plain Rand index, the share of pairs that agree. Allow for chance."""
    T, A, B, N = _counts(table)
    return (N + 2 * T - A - B) / N


def squares_for_pairs(table: np.ndarray) -> float:
    """No object is paired with itself, so m objects make m (m - 1) / 2 pairs."""
    return _index(*_counts(table, np.square))


def objects_for_pairs(table: np.ndarray) -> float:
    """To find E, divide by the number of all pairs, not of objects."""
    T, A, B, _ = _counts(table)
    return _index(T, A, B, table.sum())


def no_half(table: np.ndarray) -> float:
    """Full agreement is the mean of A and B, not their sum."""
    T, A, B, N = _counts(table)
    return (T - A * B / N) / (A + B - A * B / N)


WRONG = [Mistake(way) for way in (not_adjusted, squares_for_pairs, objects_for_pairs, no_half)]


@declare.own(cross_table_for, show=partial(table_of, "Your table."))
def counting_pairs(table: pd.DataFrame) -> None:
    (T, A, B), ari = reference.rand_by_hand(table)

    def follows_from_one_slip(student: Student, given: float) -> bool:
        theirs, N = expect.array_of(student, "pair_counts", (3,)), _counts(table.to_numpy())[3]
        return sum(theirs == [T, A, B]) == 2 and abs(given - _index(*np.append(theirs, N))) < 0.0051

    hint = "Count the pairs in each cell, each row total and each column total. Then find E."
    ask = partial(declare.answer, "rand-by-hand", within=0.0051, tell_shape=True, hint=hint)
    doubled = WrongAnswer([2 * T, 2 * A, 2 * B], "ordered-pairs", "Each pair counts once.", 0.5)
    ask("pair_counts", [T, A, B], also_right=[[T, B, A]], part_marks=True, mistakes=[doubled])
    mistakes = [each.on(table.to_numpy()) for each in WRONG]
    ask("table_ari", ari, mistakes=mistakes, accept=follows_from_one_slip)


def labellings(rng: np.random.Generator, clusters: int = 3) -> Inputs:
    """The second has three clusters, and agrees with the first more or less often."""
    n = 3 * clusters + rng.integers(3, 9)
    a, b = rng.permutation(n) % clusters, rng.permutation(n) % 3
    return a, np.where(rng.random(n) < rng.random(), a % 3, b)


def oddly_named(rng: np.random.Generator) -> Iterator[Inputs]:
    a, b = labellings(rng)
    yield from [(a - 1, 1 - b), (a - 3, -2 * b), (np.array([5, 40, 8])[a], b + 1)]


def extremes(rng: np.random.Generator) -> Iterator[Inputs]:
    a, eight = labellings(rng)[0], np.arange(8)
    yield from [(a, 2 - a), (a, a * 0), (np.arange(len(a)), a), (eight % 2, eight // 4)]


def matches_labels(a: np.ndarray, b: np.ndarray) -> float:
    """Cluster numbers are arbitrary, so count the pairs that are together, not equal labels."""
    return float(np.mean(a == b))


def _of_labels(mistake: Mistake) -> Mistake:
    return mistake.made_by(lambda a, b: mistake.function(contingency_matrix(a, b)), credit=0)


MISTAKES = [replace(_of_labels(each), credit=0.3) for each in WRONG]
MISTAKES += [Mistake(matches_labels)]
TINY = np.array([0, 0, 1, 1, 2, 2]), np.array([0, 0, 0, 1, 1, 2])
# A library's cross-tabulation is allowed, and its counts of pairs are not.
SCORES = ["adjusted_rand_score", "rand_score", "pair_confusion_matrix"]
judge = partial(declare.function, "rand", reference.adjusted_rand, hint="Print T, A, B and E.")
judge = partial(judge, forbidden=[f"sklearn.metrics.{name}" for name in SCORES])
judge(labellings, shapes={"clusters": [3, 2, 5]}, mistakes=MISTAKES, start_small=TINY, weight=6)
hint = "Labels may be negative or have gaps, so they cannot number the rows of a table."
judge(oddly_named, on="any labels", edge=True, fault="assumes-labels", hint=hint)
judge(extremes, on="equal, trivial and opposed labellings", edge=True)

BY_MIXTURE = GaussianMixture(3, random_state=0).fit_predict(IRIS)
TABLE, KMEANS_ARI, MIXTURE_ARI = reference.species_table(SPECIES, CLUSTERS, BY_MIXTURE)


def _cells(table: np.ndarray) -> np.ndarray:
    """Rows and columns may come in any order, or be swapped. pandas may leave an empty cell NaN."""
    return np.sort(np.nan_to_num(table), axis=None)


hint = "Count the flowers for each pair of a cluster in `by_kmeans` and a species."
declare.answer("species-table", "kmeans_table", TABLE, tell_shape=True, up_to=_cells, hint=hint)
hint = "Give `adjusted_rand_score` the species and that method's labels."
ask = partial(declare.answer, "species-table", within=0.0051, hint=hint)
ask("kmeans_ari", KMEANS_ARI, mistakes=[_of_labels(WRONG[0]).on(SPECIES, CLUSTERS)])
ask("mixture_ari", MIXTURE_ARI, mistakes=[_of_labels(WRONG[0]).on(SPECIES, BY_MIXTURE)])
