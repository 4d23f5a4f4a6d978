"""Judges of plots, by what is drawn and not by the call that drew it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
from scipy.spatial import KDTree

from .figures import Panel
from .judges import lloyd_step


@dataclass(frozen=True)
class Scatter:
    """A panel that shows two columns of a data set."""

    columns: tuple[int, int]
    spots: np.ndarray  # (n,) where each row is; rows that coincide share a spot
    styles: list[list[frozenset[int]]]  # the spots of each colour, of each shape, and of both
    colours: np.ndarray  # (n, 3) the red, green and blue of the last mark on each row

    def shows(self, labels: np.ndarray) -> bool:
        """Whether each cluster has a colour or a marker to itself."""
        clusters = {frozenset(self.spots[labels == label].tolist()) for label in np.unique(labels)}
        return any(clusters <= set(groups) for groups in self.styles)

    def groupings(self, k: int) -> Iterator[np.ndarray]:
        """Each split of the rows into `k` styles, with -1 where a spot has several."""
        for groups in self.styles:
            # A style that every point has, such as a grey layer underneath, splits nothing.
            groups = [group for group in groups if len(group) < len(set(self.spots))]
            if len(groups) == k:
                member = np.array([np.isin(self.spots, list(group)) for group in groups])
                yield np.where(member.sum(axis=0) == 1, member.argmax(axis=0), -1)

    def blends(self, k: int) -> Iterator[np.ndarray]:
        """If most rows have one of `k` colours and the rest lie between, each row's nearest."""
        shades, counts = np.unique(self.colours // 16, axis=0, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:k]
        if len(shades) > k and counts[commonest].sum() > 0.6 * len(self.spots):
            yield KDTree(shades[commonest]).query(self.colours // 16)[1]


def marks_at(panel: Panel, points: np.ndarray, slack: float) -> np.ndarray:
    """For each mark, the index of the point that it is on, or -1."""
    distance, index = KDTree(points).query(np.nan_to_num(panel.marks[:, :2]))
    return np.where(distance <= slack, index, -1)


def scatter_of(panel: Panel, X: np.ndarray) -> Scatter | None:
    """Which two columns of `X` the panel shows in full. It may show other things too."""
    if len(panel.marks) < 2:
        return None
    slack = 1e-5 * np.abs(X).max()
    xs, ys = np.sort(panel.marks[:, 0]), np.sort(panel.marks[:, 1])
    # Ruling columns out one axis at a time is much quicker than trying every pair in full.
    may_be_across = [_among(column, xs, slack) for column in X.T]
    may_be_up = [_among(column, ys, slack) for column in X.T]
    for across, up in permutations(range(X.shape[1]), 2):
        if not (may_be_across[across] and may_be_up[up]):
            continue
        # Holding each pair as one complex number lets `unique` find the rows that coincide.
        points, spots = np.unique(X[:, across] + 1j * X[:, up], return_inverse=True)
        at = marks_at(panel, np.column_stack([points.real, points.imag]), slack)
        on_a_point = at >= 0
        if len(np.unique(at[on_a_point])) == len(points):
            marks, packed = panel.marks[on_a_point], np.zeros(len(points))
            packed[at[on_a_point]] = np.nan_to_num(marks[:, 2])
            colours = packed[spots, None] // [65536, 256, 1] % 256
            return Scatter((across, up), spots, _styles(marks, at[on_a_point]), colours)
    return None


def _styles(marks: np.ndarray, spots: np.ndarray) -> list[list[frozenset[int]]]:
    """The spots that the marks are on, grouped by colour, by shape, and by both together."""
    colour, shape = marks[:, 2], marks[:, 3]
    return [
        [frozenset(spots[style == value].tolist()) for value in np.unique(style)]
        for style in (colour, shape, colour + 1j * shape)
    ]


def shows_k_means(scatter: Scatter, X: np.ndarray, k: int) -> bool:
    """Whether the colours are any fixed point of Lloyd's algorithm on `X`, however poor."""
    rng, nowhere = np.random.default_rng(0), np.zeros((k, X.shape[1]))
    for drawn in scatter.groupings(k):
        known = drawn >= 0
        if len(set(drawn[known])) < k or known.mean() < 0.5:
            continue
        means = lloyd_step(X[known], nowhere, drawn[known]).means
        # Rows that share a spot have no single colour. Let them settle, from several guesses.
        for blur in np.linspace(0, 0.3, 1 if known.all() else 40):
            guess = means + blur * X.std(axis=0) * rng.normal(size=means.shape)
            step = lloyd_step(X, guess, np.arange(len(X)) % k)
            for _ in range(4):
                labels = np.where(known, drawn, step.nearest)
                step = lloyd_step(X, lloyd_step(X, nowhere, labels).means, labels)
            # KMeans stops at a tolerance, which can leave one row a step behind.
            if len(step.misplaced) <= 1:
                return True
            if len(step.misplaced) > 0.06 * len(X) and not blur:
                break
    return False


def shows_other_k_means(scatter: Scatter, X: np.ndarray, k: int) -> bool:
    """Whether the colours are k-means with one thing changed: the scale, the columns or k."""
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    others = [(scaled, k), *((X[:, pair], k) for pair in combinations(range(X.shape[1]), 2))]
    others += [(X, other) for other in range(2, 9) if other != k]
    return any(shows_k_means(scatter, *other) for other in others)


def _among(wanted: np.ndarray, ordered: np.ndarray, slack: float) -> bool:
    """Whether each `wanted` value is within `slack` of one in the sorted array `ordered`."""
    index = np.searchsorted(ordered, wanted - slack).clip(max=len(ordered) - 1)
    return bool((np.abs(ordered[index] - wanted) <= slack).all())


def curves(panel: Panel) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each series as (x, y), left to right, with x as its tick labels read."""
    for curve in [*panel.curves, panel.marks[:, :2]]:
        x, y = curve[np.argsort(curve[:, 0], kind="stable")].T
        labels = [panel.x_labels.get(round(at, 6), "").rpartition("=")[2].strip() for at in x]
        if all(label.replace(".", "", 1).isdecimal() for label in labels):
            x = np.array(labels, float)
        yield x, y


def _leaf_axis(panel: Panel) -> int | None:
    """0 for a dendrogram whose leaves run across, and 1 for one on its side."""
    for across in (0, 1):
        along, legs = panel.links[:, :, 1 - across], panel.links[:, :, across]
        if np.allclose(along[:, 1], along[:, 2]) and np.allclose(legs[:, ::2], legs[:, 1::2]):
            return across
    return None


def merge_heights(panel: Panel) -> np.ndarray:
    """The heights of a dendrogram's brackets, highest first, whichever way it faces."""
    across = _leaf_axis(panel)
    return np.empty(0) if across is None else np.sort(panel.links[:, 1, 1 - across])[::-1]


def leaf_labels(panel: Panel) -> list[str]:
    """The text at a dendrogram's leaves, in order."""
    labels = panel.y_labels if _leaf_axis(panel) else panel.x_labels
    return [labels[at] for at in sorted(labels)]


def boxed_leaves(panel: Panel) -> list[int]:
    """How many leaves each box on a dendrogram holds."""
    leaves = 10 * np.arange(len(panel.links) + 1) + 5  # where SciPy puts them
    spans = np.sort(panel.boxes[:, :, _leaf_axis(panel) or 0], axis=1)
    return [int(((low <= leaves) & (leaves <= high)).sum()) for low, high in spans]


def shows_tree(panel: Panel, Z: np.ndarray) -> bool:
    """Whether the panel is the dendrogram of `Z`, whole or cut short to its top few merges."""
    drawn, heights = merge_heights(panel), np.sort(Z[:, 2])
    slack = 1e-5 * heights[-1]
    if not min(2, len(Z)) <= len(drawn) <= len(Z):
        return False
    return bool(abs(drawn[0] - heights[-1]) <= slack) and _among(drawn, heights, slack)
