"""Hidden checks that compare the student's code with the reference, on the blobs and on iris."""

from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice

import numpy as np
from scipy.spatial.distance import pdist

from clustergrade.kit import Fault, Skipped, Student
from clustergrade.kit.plots import Scatter
from clustergrade.trees import first_wrong_merge
from reference import clustering as reference

from ..selfchecks import elbows, lloyd, models, scatters
from ..selfchecks.data import BLOBS, IRIS
from ..selfchecks.trials import attempt
from .optima import unlucky_mixtures, unreachable_ks, usual_mixtures


@lloyd.kmeans.check(weight=2, gate=True)
def reference_would_not_move(student: Student) -> None:
    """On the blobs and on iris, a further round would change nothing."""
    if lloyd.findings(student).limit:
        return  # it cannot take these inputs, and has settled on those that it can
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
                lloyd.require_mostly_settled(student, trial)
        if judged >= student.affordable("kmeans", 8, at_least=2):
            return
    if not judged:
        raise trial.fault


def _require_reachable(curve: elbows.Curve, data: str, allowed: int = 0) -> None:
    if len(ks := unreachable_ks(curve, data)) > allowed:
        value = curve.values[curve.ks == ks[0]][0]
        seen = f"k-means does not end at an inertia of {value:.6g} for k={ks[0]} on these data."
        raise Fault("wrong-inertia", seen, "Does that value come from a fit with that k?")


@elbows.blobs_elbow.check(weight=0, gate=True, data=["blobs"])
@elbows.iris_elbow.check(weight=0, gate=True, data=["iris"])
def curve_is_real(student: Student, data: str) -> None:
    """The list, or else the plot, has inertias that k-means reaches."""
    try:
        curve = elbows.listed_curve(student, data)
    except Fault as fault:
        drawn = []
        with suppress(Fault):
            drawn = [each for _, each in elbows.plotted_curves(student, data)]
        has_a_real_plot = any(not unreachable_ks(each, data) for each in drawn)
        if not (has_a_real_plot or elbows.plots_a_slipped_list(student, data)):
            raise fault
        return
    _require_reachable(curve, data, allowed=len(curve.ks) // 5)


@elbows.blobs_elbow.check(data=["blobs"])
@elbows.iris_elbow.check(data=["iris"])
def inertias_are_reachable(student: Student, data: str) -> None:
    """Each value in the list is one that k-means reaches for its k."""
    curve = elbows.listed_curve(student, data)
    _require_reachable(curve, data)
    curve.require_all_ks()


@lru_cache(maxsize=64)  # most of a class has the very same trees
def _merges_are_closest(tree: bytes, method: str) -> bool:
    return first_wrong_merge(np.frombuffer(tree).reshape(-1, 4), pdist(IRIS), method) is None


@models.dendrograms.check(weight=0.25, method=models.METHODS)
def every_merge_is_closest(student: Student, method: str) -> None:
    """Every merge of the {method}-linkage tree joins two closest clusters."""
    if method not in student.notes.get("right", []):
        raise Skipped
    if not _merges_are_closest(student.notes["trees"][method].tobytes(), method):
        raise models.wrong_tree(method)


@scatters.gmm_scatter.check()
def two_pairs_by_component(student: Student) -> None:
    """Each flower has the colour of its most probable component."""
    own = scatters.own_model(student, "mixture")

    def right(scatter: Scatter) -> bool:
        fits = (fit for group in (usual_mixtures, unlucky_mixtures) for fit in group())
        return own(scatter) or any(scatter.shows(fit.predict(IRIS)) for fit in fits)

    scatters.require_pairs(student.panels(), 2, right, "mixture component", scatters.like_a_mixture)
