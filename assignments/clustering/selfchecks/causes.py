"""Why a run of `kmeans` has not settled, as far as its results show."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Student
from clustergrade.kit.judges import LloydStep

from .data import noise
from .trials import Trial, attempt

_OTHER_DISTANCES: list[Callable[[np.ndarray, np.ndarray], np.ndarray]] = [
    lambda X, centroids: cdist(X, centroids, "cityblock"),
    lambda X, centroids: cdist(X, centroids, "chebyshev"),
    lambda X, centroids: cdist(X, centroids, "cosine"),
    lambda X, centroids: cdist(X, centroids, "minkowski", p=3),
    lambda X, centroids: cdist(X, centroids, "minkowski", p=4),
    lambda X, centroids: cdist(X, centroids, "seuclidean", V=X.var(axis=0)),
    lambda X, centroids: cdist(X[:, :1], centroids[:, :1]),
    lambda X, centroids: cdist(X[:, -1:], centroids[:, -1:]),
    lambda X, centroids: cdist(X.sum(axis=1)[:, None], centroids.sum(axis=1)[:, None]),
    lambda X, centroids: cdist(*(np.linalg.norm(a, axis=1)[:, None] for a in (X, centroids))),
    lambda X, centroids: -cdist(X, centroids),
]


def cause_of(student: Student, trials: list[Trial]) -> tuple[str, str]:
    """The likeliest fault's id, and a hint."""
    steps = [trial.step for trial in trials if trial.step]
    if _wrong_centre(student, steps):
        hint = "Work one small cluster by hand, from the X that was passed in, and compare."
        return "wrong-centre", hint
    if _other_distance(steps):
        hint = "Your labels fit another distance. Compare yours with the one in J, term by term."
        return "wrong-distance", hint
    hint = (
        "One more round would change the result. Does your stopping test compare two separate "
        "arrays, treat every direction alike, and allow enough rounds of both steps?"
    )
    return "not-converged", hint


def _wrong_centre(student: Student, steps: list[LloydStep]) -> bool:
    """Centroids that lag behind the labels are still means of something, as k=1 shows."""
    if sum(len(step.off_centre) > 0 for step in steps) < 0.6 * len(steps):
        return False
    reordered = (cdist(step.means, step.centroids).min(axis=0).max() < 1e-6 for step in steps)
    return all(reordered) or not attempt(student, 1, noise(student.rng, 10) ** 2 / 100).settled


def _other_distance(steps: list[LloydStep]) -> bool:
    def fits(distance: Callable[[np.ndarray, np.ndarray], np.ndarray], step: LloydStep) -> bool:
        used = np.unique(step.labels)
        return np.array_equal(used[distance(step.X, step.centroids[used]).argmin(1)], step.labels)

    best = max(sum(fits(distance, step) for step in steps) for distance in _OTHER_DISTANCES)
    euclidean = sum(not len(step.misplaced) for step in steps)
    return best > euclidean and best >= 0.75 * len(steps)
