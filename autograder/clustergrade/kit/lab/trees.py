"""Cutting and drawing trees."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import dendrogram, is_valid_linkage


def cut_tree(Z: ArrayLike, k: int) -> np.ndarray:
    """Labels 0 to k - 1, of shape (n,), numbered in order of each cluster's first row.

    It replays the first n - k merges, so it gives exactly k clusters even where heights tie or
    fall, as they can under centroid linkage. SciPy's `cut_tree` and `fcluster` may give fewer.
    """
    Z = np.asarray(Z, float)
    is_valid_linkage(Z, throw=True, name="Z")
    n = len(Z) + 1
    if k not in range(1, n + 1):
        raise ValueError(f"k must be a whole number from 1 to {n}, not {k!r}.")
    root = np.arange(2 * n - 1)
    for row in reversed(range(n - int(k))):
        root[Z[row, :2].astype(int)] = root[n + row]
    _, first_rows, labels = np.unique(root[:n], return_index=True, return_inverse=True)
    return np.array(first_rows.argsort().argsort()[labels])


def plot_tree(
    Z: ArrayLike, k: int | None = None, labels: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a dendrogram with `labels` on its leaves and, given `k`, a box round each cluster."""
    Z = np.asarray(Z, float)
    n = len(Z) + 1
    clusters = None if k is None else cut_tree(Z, k)
    ax = ax or plt.subplots(figsize=(min(14, 4 + n / 5), 4.5))[1]
    leaves = dendrogram(
        Z,
        ax=ax,
        labels=None if labels is None else list(labels),
        link_color_func=lambda _: "0.25",
        leaf_rotation=90 if n > 12 else 0,
        leaf_font_size=9,
    )["leaves"]
    ax.set_ylabel("distance")
    if clusters is not None and k:
        # The boxes reach halfway from the last merge that is kept to the first that is cut. Under
        # centroid linkage an earlier merge may be higher than that, and must be inside too.
        heights, kept = np.r_[0, Z[:, 2], 1.06 * Z[:, 2].max()], n - int(k)
        top = max(heights[: kept + 1].max(), heights[kept : kept + 2].mean())
        for cluster in range(int(k)):
            places = np.flatnonzero(clusters[leaves] == cluster)  # leaf i is at 10 i + 5
            colour = f"C{cluster}"
            corner, width = (10 * int(places[0]) + 1, 0), 10 * len(places) - 2
            ax.add_patch(
                Rectangle(corner, width, top, edgecolor=colour, facecolor=to_rgba(colour, 0.12))
            )
    return ax


def split_by_poles(D: np.ndarray) -> np.ndarray:
    """A crude split: the rows of distance matrix `D` that side with one of its farthest pair."""
    D = np.asarray(D)
    one, other = np.unravel_index(D.argmax(), D.shape)
    return np.flatnonzero(D[one] < D[other])
