"""Twenty-four measures of a cut of a tree, in the forms that R's NbClust 3.0.1 computes.

Several of those forms differ from the textbooks'. Each such place is marked "NbClust".
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.special import fdtrc

from ..judges import lloyd_step
from .trees import cut_tree


class Undefined(Exception):
    """Why an index cannot vote."""


class Cuts:
    """The data `X`, of shape (n, p), and its tree `Z`. `cuts[k]` is the cut into k clusters."""

    def __init__(self, X: np.ndarray, Z: np.ndarray, max_k: int) -> None:
        self.X, self.Z, self.max_k = X, Z, max_k
        self.n, self.p = X.shape
        self.pairs = pdist(X)  # the distance between each two rows
        self.distance_matrix = squareform(self.pairs)
        self.pair_sd = self.pairs.std(ddof=1)
        self.uncentred = X.T @ X  # NbClust: in place of the centred total scatter
        self._cuts: dict[int, Cut] = {}

    def __getitem__(self, k: int) -> "Cut":
        if k not in self._cuts:
            self._cuts[k] = Cut(self, k)
        return self._cuts[k]


@dataclass(frozen=True)
class Pairs:
    """A summary of the distances between two rows of one cluster (within) and of two (between)."""

    within: int  # how many such pairs there are
    between: int
    mean_within: float
    mean_between: float
    least_within: float
    most_within: float
    least_between: float


class Cut:
    """The partition into k clusters.

    As in the literature, `W` is the within-cluster scatter matrix, of shape (p, p), and `w` is its
    trace, the within-cluster sum of squares.
    """

    def __init__(self, tree: Cuts, k: int) -> None:
        self.tree, self.k, self.n, self.p = tree, k, tree.n, tree.p
        self.labels = cut_tree(tree.Z, k)
        self.members = np.eye(k)[self.labels]  # (n, k): 1 where a row is in a cluster
        self.sizes = self.members.sum(axis=0)
        self.centres = lloyd_step(tree.X, np.zeros((k, self.p)), self.labels).means
        residuals = tree.X - self.centres[self.labels]
        self.W = residuals.T @ residuals
        self.w = np.trace(self.W)
        self.variances = self.members.T @ residuals**2 / self.sizes[:, None]  # (k, p)

    @property
    def next(self) -> "Cut":
        return self.tree[self.k + 1]

    @cached_property
    def pairs(self) -> Pairs:
        same = squareform(self.labels[:, None] == self.labels, checks=False)
        within, between = self.tree.pairs[same], self.tree.pairs[~same]
        return Pairs(
            within=len(within),
            between=len(between),
            mean_within=within.mean(),
            mean_between=between.mean(),
            least_within=within.min(),
            most_within=within.max(),
            least_between=between.min(),
        )

    @cached_property
    def invertible_W(self) -> np.ndarray:
        """`W`, for the indices that need its inverse or determinant. They abstain if it is
        singular.
        """
        spread = np.sqrt(np.diag(self.W))
        constant = spread <= 1e-12 * np.sqrt(np.diag(self.tree.uncentred))
        if (
            constant.any()
            or np.linalg.matrix_rank(self.W / np.outer(spread, spread), 1e-12) < self.p
        ):
            raise Undefined(f"the within-cluster scatter matrix is singular at k={self.k}")
        return np.array(self.W)

    @cached_property
    def split(self) -> "Split":
        X, finer = self.tree.X, self.next
        parent = next(c for c in range(self.k) if len(set(finer.labels[self.labels == c])) > 1)
        in_parent = self.labels == parent
        whole = X[in_parent]
        first_label = finer.labels[in_parent][0]
        first = X[finer.labels == first_label]
        # NbClust: the other half is found by its size, and so is sometimes another cluster.
        second_label = 1 + np.flatnonzero(finer.sizes[1:] != self.sizes)[-1]
        second = X[finer.labels == second_label]

        def scatter(rows: np.ndarray) -> np.float64:
            # NbClust: a lone row scatters round the mean of its own coordinates.
            centre = rows.mean(axis=0) if len(rows) > 1 else rows.mean(axis=1)
            return np.float64(((rows - centre) ** 2).sum())

        spread = np.sqrt(2 * (1 - 8 / (np.pi**2 * self.p)) / (len(whole) * self.p))
        critical = 1 - 2 / (np.pi * self.p) - 3.2 * spread
        return Split(
            size=len(whole),
            freedom=len(first) + len(second) - 2,
            before=scatter(whole),
            after=scatter(first) + scatter(second),
            critical=critical,
        )


@dataclass(frozen=True)
class Split:
    """The cluster that the next cut divides."""

    size: int
    freedom: int  # degrees of freedom
    before: np.float64  # its sum of squares
    after: np.float64  # the total of its two halves' sums of squares
    critical: float  # Duda and Hart's threshold for after / before

    @property
    def gain(self) -> np.float64:
        return (self.before - self.after) / self.after


def krzanowski_lai(cut: Cut) -> float:
    def scaled_w(k: int) -> float:
        return k ** (2 / cut.p) * cut.tree[k].w

    before, now, after = scaled_w(cut.k - 1), scaled_w(cut.k), scaled_w(cut.k + 1)
    return float(abs((before - now) / (now - after)))


def calinski_harabasz(cut: Cut) -> float:
    return float((cut.tree[1].w - cut.w) / (cut.k - 1) / (cut.w / (cut.n - cut.k)))


def ratkowsky(cut: Cut) -> float:
    explained = 1 - np.diag(cut.W) / np.diag(cut.tree[1].W)
    return float(np.sqrt(explained.clip(min=0)).mean() / np.sqrt(cut.k))


def scott(cut: Cut) -> float:
    return float(
        cut.n * (np.linalg.slogdet(cut.tree.uncentred)[1] - np.linalg.slogdet(cut.invertible_W)[1])
    )


def friedman(cut: Cut) -> float:
    # NbClust: only the diagonals are multiplied.
    return float(np.diag(np.linalg.inv(cut.invertible_W)) @ np.diag(cut.tree.uncentred - cut.W))


def cubic_clustering_criterion(cut: Cut) -> float:
    """Compare the variance explained with what k clusters would explain in a uniform box.

    `s` has the sides of the box, `q` is how many of its dimensions the clusters divide, and `u` is
    how many clusters fit along each side.
    """
    n, k, p = cut.n, cut.k, cut.p
    eigenvalues = np.linalg.eigvalsh(cut.tree.uncentred / (n - 1))[::-1]
    s = np.sqrt(np.where(eigenvalues > 1e-15 * eigenvalues[0], eigenvalues, 1))

    def side(q: int) -> float:
        """The side of each of k equal cubes that fill the first q dimensions."""
        return float(np.exp((np.log(s[:q]).sum() - np.log(k)) / q))

    q = min(k - 1, int((s >= side(p)).sum())) or p
    u = s / side(q)
    share = ((1 / (n + u[:q])).sum() + (u[q:] ** 2 / (n + u[q:])).sum()) / (u**2).sum()
    expected = 1 - share * (n - k) ** 2 / n * (1 + 4 / n)
    unexplained = cut.w / np.trace(cut.tree.uncentred)
    return float(
        np.log((1 - expected) / unexplained) * np.sqrt(n * q / 2) / (0.001 + expected) ** 1.2
    )


def beale(cut: Cut) -> float:
    size = np.float64(cut.split.size)
    # NbClust: the textbook subtracts the 1 after multiplying.
    return float(cut.split.gain / ((size - 1) / (size - 2) * (2 ** (2 / cut.p) - 1)))


def cindex(cut: Cut) -> float:
    # NbClust: the extremes within clusters, with a 1 among them if any row is alone.
    extremes = [cut.pairs.least_within, cut.pairs.most_within]
    if cut.sizes.min() == 1:
        extremes.append(1.0)
    return float((cut.pairs.mean_within - min(extremes)) / np.ptp(extremes))


def silhouette(cut: Cut) -> float:
    sums = cut.tree.distance_matrix @ cut.members  # (n, k): from each row to all of each cluster
    own = cut.members.astype(bool)
    sizes = cut.sizes[cut.labels]
    to_own = sums[own] / (sizes - 1)
    to_nearest = np.where(own, np.inf, sums / cut.sizes).min(axis=1)
    widths = (to_nearest - to_own) / np.maximum(to_own, to_nearest)
    # NbClust: a row that is alone in its cluster scores 1, where the textbook gives it 0.
    return float(np.where(sizes == 1, 1, widths).mean())


def point_biserial(cut: Cut) -> float:
    pairs = cut.pairs
    balance = np.sqrt(float(pairs.within) * pairs.between) / len(cut.tree.pairs)
    return float((pairs.mean_between - pairs.mean_within) * balance / cut.tree.pair_sd)


def mcclain(cut: Cut) -> float:
    pairs = cut.pairs  # NbClust: the means are divided by the counts again.
    return (pairs.mean_within / pairs.within) / (pairs.mean_between / pairs.between)


def frey(cut: Cut) -> float:
    now, after = cut.pairs, cut.next.pairs
    return (after.mean_between - now.mean_between) / (after.mean_within - now.mean_within)


def davies_bouldin(cut: Cut) -> float:
    radii = np.sqrt(cut.variances.sum(axis=1))  # NbClust: root mean square, not mean
    apart = cdist(cut.centres, cut.centres)
    return float(np.where(apart > 0, (radii[:, None] + radii) / apart, -np.inf).max(axis=1).mean())


def _scattering(cut: Cut) -> float:
    return float(
        np.linalg.norm(cut.variances, axis=1).mean() / np.linalg.norm(cut.tree[1].variances)
    )


def _separation(cut: Cut) -> float:
    apart = pdist(cut.centres)
    return float(apart.max() / apart.min() * (1 / squareform(apart).sum(axis=1)).sum())


def sd_index(cut: Cut) -> float:
    return _separation(cut.tree[cut.tree.max_k]) * _scattering(cut) + _separation(cut)


def sd_bw(cut: Cut) -> float:
    radius = np.sqrt(np.linalg.norm(cut.variances, axis=1).sum()) / cut.k
    # near[c, e]: the rows of c that are near the midpoint of c and e, which for e = c is its centre
    midpoints = (cut.centres[:, None] + cut.centres) / 2
    near = np.array(
        [
            (cdist(cut.tree.X[cut.labels == c], midpoints[c]) <= radius).sum(axis=0)
            for c in range(cut.k)
        ]
    )
    denser = np.maximum.outer(np.diag(near), np.diag(near))
    density_between = np.where(denser > 0, (near + near.T) / denser, 0)
    return _scattering(cut) + float(squareform(density_between, checks=False).mean())


Rule = Callable[[np.ndarray, list[Cut]], int]  # values and their cuts -> the chosen k


def _greatest(scores: np.ndarray, cuts: list[Cut]) -> int:
    if np.isnan(scores).all():
        raise Undefined("its value is 0/0 for every k")
    return cuts[int(np.nanargmax(scores))].k


def _least(values: np.ndarray, cuts: list[Cut]) -> int:
    return _greatest(-values, cuts)


def _jump(values: np.ndarray, cuts: list[Cut]) -> int:
    """Choose the k whose value differs most from the one before."""
    return _greatest(np.abs(np.diff(values)), cuts[1:])


def _bend_up(values: np.ndarray, cuts: list[Cut]) -> int:
    """Choose the k with the greatest second difference."""
    return _greatest(np.diff(values, 2), cuts[1:])


def _bend_down(values: np.ndarray, cuts: list[Cut]) -> int:
    return _bend_up(-values, cuts)


def _first_to_pass(margin: Callable[[float, Cut], float]) -> Rule:
    """Make a rule that chooses the first k at which `margin(value, cut)` is at least 0."""

    def rule(values: np.ndarray, cuts: list[Cut]) -> int:
        for value, cut in zip(values, cuts, strict=True):
            passes_by = margin(value, cut)
            if np.isnan(passes_by):
                raise Undefined(
                    f"its test is undefined at k={cut.k}, where {cut.split.size} rows are split"
                )
            if passes_by >= 0:
                return cut.k
        raise Undefined("no k in the range passes its test")

    return rule


def _beale_margin(value: float, cut: Cut) -> float:
    """How far the p-value of Beale's F-test is above 0.1."""
    if cut.split.size <= 2:
        return np.nan
    p_value = fdtrc(cut.p, (cut.split.size - 2) * cut.p, max(value, 0))
    return float(p_value - 0.1)


def _frey_rule(values: np.ndarray, cuts: list[Cut]) -> int:
    """Choose the k just before the first value below 1."""
    if np.isnan(values).any():
        raise Undefined("its value is 0/0 for some k")
    if not (values < 1).any():
        raise Undefined("no value in the range is below 1")
    return cuts[int(np.argmax(values < 1))].k - 1


# Each index's measure of a cut, and the rule by which it chooses k from those measures.
INDICES: dict[str, tuple[Callable[[Cut], float], Rule]] = {
    "KL": (krzanowski_lai, _greatest),
    "CH": (calinski_harabasz, _greatest),
    "Hartigan": (lambda cut: (cut.w / cut.next.w - 1) * (cut.n - cut.k), _jump),
    "CCC": (cubic_clustering_criterion, _greatest),
    "Scott": (scott, _jump),
    "Marriot": (lambda cut: cut.k**2 * np.linalg.det(cut.invertible_W), _bend_up),
    "TrCovW": (lambda cut: cut.W.var(axis=0, ddof=1).sum(), _jump),
    "TraceW": (lambda cut: cut.w, _bend_up),
    "Friedman": (friedman, _jump),
    "Rubin": (lambda cut: np.trace(cut.tree.uncentred) / cut.w, _bend_down),
    "Cindex": (cindex, _least),
    "DB": (davies_bouldin, _least),
    "Silhouette": (silhouette, _greatest),
    "Duda": (
        lambda cut: float(cut.split.after / cut.split.before),
        _first_to_pass(lambda value, cut: value - cut.split.critical),
    ),
    "PseudoT2": (
        lambda cut: float(cut.split.freedom * cut.split.gain),
        _first_to_pass(lambda value, cut: cut.split.freedom * (1 / cut.split.critical - 1) - value),
    ),
    "Beale": (beale, _first_to_pass(_beale_margin)),
    "Ratkowsky": (ratkowsky, _greatest),
    "Ball": (lambda cut: cut.w / cut.k, _jump),
    "PtBiserial": (point_biserial, _greatest),
    "Frey": (frey, _frey_rule),
    "McClain": (mcclain, _least),
    "Dunn": (lambda cut: cut.pairs.least_between / cut.pairs.most_within, _greatest),
    "SDindex": (sd_index, _least),
    "SDbw": (sd_bw, _least),
}
