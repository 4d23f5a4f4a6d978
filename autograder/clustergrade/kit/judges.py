"""Judges of clusterings, up to the freedoms that the mathematics leaves.

Students get this file, so each step is left to a clustering routine of SciPy or scikit-learn:
pasted into a from-scratch question, it would be named as a library call.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cophenet, is_valid_linkage
from scipy.cluster.vq import kmeans2, vq
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from .pictures import Line, Marks, Picture, as_points
from .runtime.temporary import warnings_as

MAX_RINGED = 6  # more misplaced points than this would clutter a picture
_OFF_CENTRE = "Crosses are your centroids. Rings are the true means of their points."
_MISPLACED = (
    "Crosses are the centroids. A ringed point was given the one along the dashed line, "
    "but the solid line is shorter."
)


def same_partition(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two label vectors of shape (n,) make the same groups, whatever they call them."""
    return len(a) == len(b) and len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


@dataclass(frozen=True)
class LloydStep:
    """What one more step of Lloyd's algorithm would do to a clustering."""

    X: np.ndarray  # (n, d)
    centroids: np.ndarray  # (k, d)
    labels: np.ndarray  # (n,)
    means: np.ndarray  # (k, d); an empty cluster's is its centroid
    nearest: np.ndarray  # (n,) the nearest centroid that has points
    off_centre: np.ndarray  # the clusters whose centroid is not their mean
    misplaced: np.ndarray  # the rows that have a strictly nearer centroid
    inertia: float

    @property
    def is_fixed_point(self) -> bool:
        return not (len(self.off_centre) or len(self.misplaced))

    def picture(self) -> Picture | None:
        """The centroids beside their true means or, if those agree, the misplaced points."""
        shown = (self.X, self.centroids, self.labels)
        if len(self.off_centre):
            return draw(*shown, means={j: self.means[j] for j in self.off_centre})
        return draw(*shown, nearer={row: self.nearest[row] for row in self.misplaced})


def draw(
    X: np.ndarray,
    centroids: np.ndarray,
    labels: np.ndarray,
    means: dict[Any, np.ndarray] | None = None,
    nearer: dict[Any, Any] | None = None,
) -> Picture | None:
    """A counterexample for the feedback page, if the data have two columns.

    `means` maps a cluster to where its centroid should be, and `nearer` maps a row of `X` to the
    cluster that it should be in.
    """
    if X.shape[1] != 2:
        return None
    # Far-flung centroids are drawn at the edge, so that the points stay readable.
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    centroids = np.clip(centroids, low - span, low + 2 * span)
    lines, rings = [], []
    for cluster, mean in (means or {}).items():
        lines.append(Line(as_points([centroids[cluster], mean]), int(cluster), dashed=True))
        rings.append(Marks(as_points([mean]), [int(cluster)], "ring"))
    for row, right in list((nearer or {}).items())[:MAX_RINGED]:
        given = int(labels[row])
        lines.append(Line(as_points([X[row], centroids[given]]), given, dashed=True))
        lines.append(Line(as_points([X[row], centroids[right]]), int(right)))
        rings.append(Marks(as_points([X[row]]), shape="ring"))
    dots = Marks(as_points(X), [int(label) for label in labels])
    crosses = Marks(as_points(centroids), list(range(len(centroids))), "cross")
    caption = _OFF_CENTRE if means else _MISPLACED
    return Picture(caption, [dots, *rings, crosses], lines, to_scale=True)


def draw_labels(
    found: np.ndarray, nearest: np.ndarray, X: np.ndarray, centroids: np.ndarray
) -> Picture | None:
    """A `picture=` for a function that gives each row of `X` its nearest centroid."""
    if not np.isin(found, range(len(centroids))).all():
        return None
    nearer = {row: nearest[row] for row in np.flatnonzero(found != nearest)}
    return draw(X, centroids, found, nearer=nearer)


def draw_means(
    found: np.ndarray, means: np.ndarray, X: np.ndarray, labels: np.ndarray, *_: object
) -> Picture | None:
    """A `picture=` for a function that finds the mean of each cluster."""
    off_centre = np.flatnonzero(~np.isclose(found, means).all(axis=1))
    return draw(X, found, labels, means={cluster: means[cluster] for cluster in off_centre})


def lloyd_step(
    X: np.ndarray, centroids: np.ndarray, labels: np.ndarray, tolerance: float = 1e-4
) -> LloydStep:
    """Judge finite `centroids` (k, d) and integer `labels` (n,) on `X` (n, d).

    `tolerance` is a share of the data's range; the default admits float32. Ties may go either
    way, and an empty cluster's centroid may be anywhere.
    """
    X, centroids = np.asarray(X, float), np.asarray(centroids, float)
    spread = np.ptp(X, axis=0).max() or 1.0
    slack = tolerance * spread
    points, centres = X - X[0], centroids - X[0]  # vq loses digits far from the origin
    used = np.unique(labels)
    # With each cluster moved off along a further axis, a round of kmeans2 keeps the labels.
    apart = np.column_stack([labels * spread, points])
    start = np.column_stack([used * spread, np.zeros_like(centres[used])])
    means = centroids.copy()
    means[used] = kmeans2(apart, start, 1, minit="matrix", check_finite=False)[0][:, 1:] + X[0]
    position, least = vq(points, centres[used], check_finite=False)
    nearest, own = used[position], least.copy()
    for cluster in set(labels[labels != nearest].tolist()):
        rows = labels == cluster
        own[rows] = vq(points[rows], centres[[cluster]], check_finite=False)[1]
    off_centre = np.flatnonzero(np.abs(means - centroids).max(axis=1) > slack)
    misplaced = np.flatnonzero(own > least + slack)
    return LloydStep(X, centroids, labels, means, nearest, off_centre, misplaced, float(own @ own))


def is_tree(Z: np.ndarray, n: int) -> bool:
    """Whether `Z` is a well-formed SciPy linkage matrix on `n` objects, sizes included."""
    if Z.shape != (n - 1, 4) or not np.isfinite(Z).all() or not is_valid_linkage(Z):
        return False
    if sorted(Z[:, :2].ravel()) != list(range(2 * n - 2)):
        return False
    sizes = np.concatenate([np.ones(n), Z[:, 3]])
    return bool((sizes[Z[:, :2].astype(int)].sum(axis=1) == Z[:, 3]).all())


def same_tree(Z1: np.ndarray, Z2: np.ndarray) -> bool:
    """Whether every two objects join at the same height in both trees.

    Branches may be flipped, and merges of equal height reordered. Where breaking a tie changes
    the tree itself, use `clustergrade.trees.first_wrong_merge`.
    """
    return Z1.shape == Z2.shape and bool(np.allclose(cophenet(Z1), cophenet(Z2), rtol=1e-5))


class Mixture(NamedTuple):
    weights: np.ndarray  # (k,)
    means: np.ndarray  # (k, d)
    covariances: np.ndarray  # (k, d, d)


def same_mixture(a: Mixture, b: Mixture, tolerance: float = 0.01) -> bool:
    """Whether every parameter agrees within `tolerance`, in some order of the components."""
    if any(mine.shape != theirs.shape for mine, theirs in zip(a, b, strict=True)):
        return False
    rows_a, rows_b = (np.hstack([each.reshape(len(each), -1) for each in m]) for m in (a, b))
    apart = cdist(rows_a, rows_b, "chebyshev") > tolerance
    return not apart[linear_sum_assignment(apart)].any()


class EmRun(NamedTuple):
    """Where some more rounds of EM lead. The last two fields are about the last of those rounds."""

    mixture: Mixture
    score: float  # the log-likelihood per point before it
    gain: float  # what it added to that


def run_em(X: np.ndarray, start: Mixture, rounds: int = 1) -> EmRun:
    """Go on from `start`, whose covariances must be positive definite, with a ridge of 1e-6."""
    from sklearn.mixture import GaussianMixture

    model = GaussianMixture(
        len(start.weights),
        weights_init=start.weights / start.weights.sum(),
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
        init_params="random",
        max_iter=rounds,
        tol=0,
        random_state=0,
    )
    with warnings_as("ignore"):
        gain = model.fit(X).score(X) - model.lower_bound_
    reached = Mixture(model.weights_, model.means_, model.covariances_)
    return EmRun(reached, float(model.lower_bound_), float(gain))


def em_gain(X: np.ndarray, mixture: Mixture) -> float:
    """The log-likelihood per point that one more EM step would add: near 0 at any optimum."""
    return run_em(X, mixture).gain
