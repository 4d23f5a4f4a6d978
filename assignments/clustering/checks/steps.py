"""The steps of Lloyd's algorithm, each held against the reference."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from clustergrade.kit.declare import Mistake, function
from clustergrade.kit.judges import draw_labels, draw_means
from clustergrade.kit.libraries import ANY_CLUSTERING
from reference.clustering import assign_labels, cluster_means, inertia

from ..selfchecks.data import BLOBS, IRIS, noise

SHAPES = {"rows": [30, 8], "dimension": [2, 5, 1], "k": [3, 5, 2, 1]}


def clustered(rng: Generator, X: np.ndarray, k: int) -> dict[str, Any]:
    """Centroids among the data, and unrelated labels that use every cluster."""
    centroids = rng.uniform(X.min(axis=0), X.max(axis=0), (k, X.shape[1]))
    labels = np.concatenate([np.arange(k), rng.integers(k, size=len(X) - k)])
    return {"X": X, "centroids": centroids, "labels": rng.permutation(labels), "k": k}


def any_shape(rng: Generator, rows: int, dimension: int, k: int) -> dict[str, Any]:
    return clustered(rng, noise(rng, rows, dimension), k)


def real_data(rng: Generator) -> Iterator[dict[str, Any]]:
    for X, k in [(BLOBS, 3), (IRIS, 3), (IRIS, 6)]:
        yield clustered(rng, X, k)


def integers(rng: Generator) -> Iterator[dict[str, Any]]:
    for rows in (10, 30):
        yield clustered(rng, noise(rng, rows).astype(int), 3)


def step(question: str, model: Any, **options: Any) -> None:
    options |= {"forbidden": ANY_CLUSTERING, "gate": True}
    function(question, model, any_shape, shapes=SHAPES, on="data of any shape", weight=8, **options)
    function(question, model, real_data, on="the blobs and iris", hidden=True, **options)


def counts_from_one(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the centroid's position, counting from 0."""
    return assign_labels(X, centroids) + 1


hint = "Compare your distance with the one inside the formula for J, term by term."
slips = [Mistake(counts_from_one, "no-result")]
step(
    "assign", assign_labels, fault="wrong-distance", hint=hint, mistakes=slips, picture=draw_labels
)


def totals(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """These are each cluster's totals, and not yet its means."""
    return cluster_means(X, labels, k) * np.bincount(labels)[:, None]


slips = [Mistake(totals, "wrong-centre", credit=0.5)]
as_means: dict[str, Any] = {"within": 1e-3, "picture": draw_means}
hint = "Work one small cluster by hand, and compare it column by column."
step("means", cluster_means, fault="wrong-centre", hint=hint, mistakes=slips, **as_means)
hint = "An array made from X has X's dtype, and an integer array rounds what it stores."
as_means |= {"forbidden": ANY_CLUSTERING, "fault": "integer-centroids", "hint": hint}
function("means", cluster_means, integers, on="integers", edge=True, **as_means)


def ignores_labels(X: np.ndarray, centroids: np.ndarray, _: np.ndarray) -> float:
    """You measured to the nearest centroid, which need not be the one that the label names."""
    return float(cdist(X, centroids, "sqeuclidean").min(axis=1).sum())


hint = "Read the formula again: what is squared, which centroid is used, and is it a total?"
slips = [Mistake(ignores_labels, "wrong-inertia", credit=0.5)]
step("inertia", inertia, tolerance=1e-4, fault="wrong-inertia", hint=hint, mistakes=slips)
