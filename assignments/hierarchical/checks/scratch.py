"""Hidden checks of the distances between clusters, and of agglomerative clustering."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist, pdist

from clustergrade.kit import Fault, Skipped, Student, declare
from clustergrade.kit.declare import Mistake
from clustergrade.kit.expect import example
from clustergrade.kit.judges import is_tree
from clustergrade.kit.libraries import ANY_CLUSTERING
from clustergrade.trees import first_wrong_merge
from reference import hierarchical as reference

from ..selfchecks import scratch
from ..selfchecks.scratch import METHODS, NOT_SQUARED

DISTANCES = {method: getattr(reference, f"{method}_distance") for method in METHODS}


def apart(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for rows_a, rows_b, columns in [(3, 4, 2), (1, 3, 2), (4, 4, 5), (2, 1, 1), (1, 1, 3)]:
        yield rng.uniform(0, 10, (rows_a, columns)), rng.uniform(30, 40, (rows_b, columns))


def overlapping(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for columns in (1, 2, 4):
        A, B = rng.uniform(-50, 50, (6, columns)), rng.uniform(-50, 50, (4, columns))
        yield A, B
        yield A.astype(int), np.vstack([B, A[:1]]).astype(int)


def _squared(method: str, A: np.ndarray, B: np.ndarray) -> float:
    if method == "average":
        return float(cdist(A, B, "sqeuclidean").mean())
    return float(DISTANCES[method](A, B) ** 2)


for method, distance in DISTANCES.items():
    mistakes = [Mistake(partial(_squared, method), "squared-distances", NOT_SQUARED)]
    for other in sorted(DISTANCES.keys() - {method}):
        mistakes.append(
            Mistake(DISTANCES[other], "wrong-linkage", f"That is the {other} distance.")
        )
    hint = "Work a small case with two columns by hand, and compare each step."
    require = partial(declare.function, "cluster-distances", distance, forbidden=ANY_CLUSTERING)
    require = partial(require, mistakes=mistakes, fault="wrong-distance", hint=hint)
    require(apart, on="clusters that lie apart", weight=3)
    require(overlapping, on="clusters that overlap or hold integers", hidden=True)


@scratch.agglomerative.check(edge=True)
def any_tie_break_will_do(student: Student) -> None:
    """It copes with ties, repeated points and integers."""
    runs = scratch.judged_runs(student)
    # A method that is wrong without ties has been charged for that already.
    unsound = {
        run.method
        for run in student.notes["runs"]
        if not (is_tree(run.Z, len(run.X)) and run.heights_are_right)
    }
    sound = {run.method for run in runs} - unsound
    if not (methods := [method for method in METHODS if method in sound]):
        raise Skipped
    for method in methods:
        for rows in (8, 12):
            X = student.rng.integers(4, size=(rows, 2)).astype(float)
            X[-1] = X[0]
            example(_require_closest_merges, student, X, method, _TIES)
        X = student.rng.integers(100, size=(7, 2))
        example(_require_closest_merges, student, X, method, _INTEGERS)


_TIES = (
    "ties",
    "Where distances tie or points repeat, a merge does not join two closest clusters.",
    "A distance of 0 is a real distance, and two pairs can share one.",
)
_INTEGERS = (
    "integer-centroids",
    "Where X holds integers, a merge does not join two closest clusters at their true distance.",
    "An array made from X has X's dtype, and an integer array cannot hold fractions.",
)


def _require_closest_merges(
    student: Student, X: np.ndarray, method: str, fault: tuple[str, str, str]
) -> None:
    Z = scratch.tree_of(student, X, method)
    if not is_tree(Z, len(X)) or first_wrong_merge(Z, pdist(X), method) is not None:
        raise Fault(*fault)
