"""Part F: the wines."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import zscore
from sklearn.datasets import load_wine

from clustergrade.kit import Fault, Student, declare, freedoms
from clustergrade.kit.declare import WrongAnswer
from clustergrade.kit.judges import lloyd_step
from clustergrade.kit.lab.validation_data import subsamples_for
from reference import validation as reference
from reference.validation import adjusted_rand

from ..selfchecks import scatters_of_components, wine_picture

WINES, CULTIVARS = load_wine(return_X_y=True)
SCALED = zscore(WINES)
RAW_LABELS, SCALED_LABELS, WARD = reference.wine_scaling(WINES, SCALED)
CUTS = {k: reference.ward(SCALED, k) for k in (2, 3, 4)}


def is_k_means(X: np.ndarray, _student: Student, given: Any) -> bool:
    """Any optimum is right. `KMeans` stops at a tolerance, which can leave one row a step behind."""
    labels = freedoms.renamed(given)
    if labels.max() != 2:
        return False
    means = np.array([X[labels == j].mean(axis=0) for j in range(3)])
    return len(lloyd_step(X, means, labels).misplaced) <= 1


truth = WrongAnswer(CULTIVARS, "true-labels", "A clustering never sees the cultivars.")
ask = partial(declare.answer, "wine-scaling", up_to=freedoms.renamed, tell_shape=True)
hint = "These should be three clusters that k-means finds in `wines`."
ask("raw_labels", RAW_LABELS, accept=partial(is_k_means, WINES), mistakes=[truth], hint=hint)
hint = "These should be three clusters that k-means finds in `scaled`."
ask("scaled_labels", SCALED_LABELS, accept=partial(is_k_means, SCALED), mistakes=[truth], hint=hint)
unscaled = WrongAnswer(reference.ward(WINES, 3), "not-scaled", "Give Ward the scaled data.")
hint = "These should be the three clusters that Ward's method finds in `scaled`."
ask("ward_labels", WARD, mistakes=[truth, unscaled], hint=hint)


@wine_picture.check(weight=2)
def colours_are_wards(student: Student) -> None:
    """The colours are Ward's three clusters."""
    scatters = scatters_of_components(student)
    if any(scatter.shows(WARD) for scatter in scatters):
        return
    if any(scatter.shows(CULTIVARS) for scatter in scatters):
        raise Fault("coloured-by-truth", "The colours are the cultivars.", truth.hint)
    hint = "Cluster all 13 scaled columns, not the two components."
    raise Fault("wrong-colours", "The colours are not Ward's three clusters.", hint)


def _agreements(subsamples: np.ndarray, prepare: Callable[..., Any] = np.asarray) -> np.ndarray:
    """The ARIs, with a row for each k. One tree for all three is five times as quick as the model."""
    trees = [(rows, linkage(prepare(SCALED[rows]), "ward")) for rows in subsamples]
    return np.array(
        [
            [adjusted_rand(cut[rows], fcluster(Z, k, "maxclust")) for rows, Z in trees]
            for k, cut in CUTS.items()
        ]
    )


@declare.own(subsamples_for)
def stability_of_each_k(subsamples: np.ndarray) -> None:
    aris = _agreements(subsamples)
    key, rescaled = aris.mean(axis=1), _agreements(subsamples, zscore).mean(axis=1)
    running = key.cumsum() / [1, 2, 3]
    mistakes = [
        WrongAnswer(running, "carries-over", "Start a new list of ARIs for each k.", 0.5),
        WrongAnswer(aris[:, -1], "last-only", "Take the mean over all six subsamples.", 0.5),
        WrongAnswer(rescaled, "scales-again", "Take the rows of `scaled` just as they are.", 0.5),
    ]
    hint = "Compare each subsample's labels with those that the same 140 wines have among all 178."
    ask = partial(declare.answer, within=0.001, part_marks=True, tell_shape=True, hint=hint)
    ask("stability", "stabilities", key, also_right=[key.round(2)], mistakes=mistakes)
