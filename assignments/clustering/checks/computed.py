"""Hidden checks that compare the student's code with the reference, on the blobs and on iris."""

from functools import lru_cache
from itertools import cycle, islice

import numpy as np
from scipy.spatial.distance import pdist

from clustergrade.kit import Fault, Student
from clustergrade.kit.plots import Scatter
from clustergrade.trees import first_wrong_merge
from reference import clustering as reference

from ..selfchecks import lloyd, models, scatters
from ..selfchecks.data import BLOBS, IRIS
from ..selfchecks.trials import attempt
from .optima import unlucky_mixtures, unreachable_k, usual_mixtures


@lloyd.kmeans.check(weight=6, gate=True)
def reference_would_not_move(student: Student) -> None:
    """On the blobs and on iris, a further round would change nothing."""
    judged = 0
    # Scaled up, so that stopping at an accepted tolerance leaves no stale label.
    for X in islice(cycle([IRIS * 20, BLOBS * 5]), 20):
        trial = attempt(student, 3, student.rng.permutation(X))
        if step := trial.step:
            judged += 1
            used, labels = np.unique(step.labels, return_inverse=True)
            means = reference.cluster_means(step.X, labels, len(used))
            again = reference.inertia(step.X, means, reference.assign_labels(step.X, means))
            if not np.isclose(again, step.inertia, rtol=1e-7):
                lloyd.require_settled(student, trial)
        if judged >= student.affordable("kmeans", 8, at_least=2):
            return
    if not judged:
        raise trial.fault


@models.blobs_elbow.check(weight=2, gate=True, data=["blobs"])
@models.iris_elbow.check(weight=2, gate=True, data=["iris"])
def inertias_are_reachable(student: Student, data: str) -> None:
    """Each value is one that k-means reaches for its k."""
    values = models.inertias_of(student, data)
    if k := unreachable_k(values, data):
        seen = f"k-means does not end at an inertia of {values[k - 1]:.6g} for k={k} on these data."
        raise Fault("wrong-inertia", seen, "Fit a new model for each k from 1 to 10, in order.")


@lru_cache(maxsize=64)  # most of a class has the very same trees
def _merges_are_closest(tree: bytes, method: str) -> bool:
    return first_wrong_merge(np.frombuffer(tree).reshape(-1, 4), pdist(IRIS), method) is None


@models.dendrograms.check(gate=True)
def every_merge_is_closest(student: Student) -> None:
    """Every merge joins two closest clusters."""
    for method, Z in student.notes["trees"].items():
        if not _merges_are_closest(Z.tobytes(), method):
            raise models.wrong_tree(method)


@scatters.gmm_scatter.check()
def two_pairs_by_component(student: Student) -> None:
    """Each flower has the colour of its most probable component."""
    own = scatters.own_model(student, "mixture")

    def right(scatter: Scatter) -> bool:
        fits = (fit for group in (usual_mixtures, unlucky_mixtures) for fit in group())
        return own(scatter) or any(scatter.shows(fit.predict(IRIS)) for fit in fits)

    scatters.require_pairs(student.panels(), 2, right, "mixture component")
