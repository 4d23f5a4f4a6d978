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
    """The data, and its partition at each k, worked out once."""

    def __init__(self, X: np.ndarray, Z: np.ndarray, max_k: int) -> None:
        self.X, self.Z, self.max_k = X, Z, max_k
        self.n, self.p = X.shape
        self.pairs = pdist(X)
        self.square = squareform(self.pairs)
        self.pair_sd = self.pairs.std(ddof=1)
        self.uncentred = X.T @ X  # NbClust: in place of the centred total scatter
        self._cuts: dict[int, Cut] = {}

    def __getitem__(self, k: int) -> "Cut":
        if k not in self._cuts:
            self._cuts[k] = Cut(self, k)
        return self._cuts[k]


@dataclass(frozen=True)
class Pairs:
    """Distances between two rows of one cluster (within), and of two clusters (between)."""

    within: int
    between: int
    mean_within: float
    mean_between: float
    least_within: float
    most_within: float
    least_between: float


class Cut:
    def __init__(self, tree: Cuts, k: int) -> None:
        self.tree, self.k, self.n, self.p = tree, k, tree.n, tree.p
        self.labels = cut_tree(tree.Z, k)
        self.members = np.eye(k)[self.labels]  # (n, k)
        self.sizes = self.members.sum(axis=0)
        self.centres = lloyd_step(tree.X, np.zeros((k, self.p)), self.labels).means
        residuals = tree.X - self.centres[self.labels]
        self.W = residuals.T @ residuals
        self.w = np.trace(self.W)
        self.variances = self.members.T @ residuals**2 / self.sizes[:, None]

    @property
    def next(self) -> "Cut":
        return self.tree[self.k + 1]

    @cached_property
    def pairs(self) -> Pairs:
        same = squareform(self.labels[:, None] == self.labels, checks=False)
        within, between = self.tree.pairs[same], self.tree.pairs[~same]
        means = within.mean(), between.mean()
        return Pairs(len(within), len(between), *means, within.min(), within.max(), between.min())

    @cached_property
    def regular_W(self) -> np.ndarray:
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
        whole = X[self.labels == parent]
        first = X[finer.labels == finer.labels[self.labels == parent][0]]
        # NbClust: the other half is found by its size, and so is sometimes another cluster.
        second = X[finer.labels == 1 + np.flatnonzero(finer.sizes[1:] != self.sizes)[-1]]

        def scatter(rows: np.ndarray) -> np.float64:
            # NbClust: a lone row scatters round the mean of its own coordinates.
            return np.float64(((rows - rows.mean(axis=0 if len(rows) > 1 else 1)) ** 2).sum())

        spread = np.sqrt(2 * (1 - 8 / (np.pi**2 * self.p)) / (len(whole) * self.p))
        critical = 1 - 2 / (np.pi * self.p) - 3.2 * spread
        return Split(
            len(whole),
            len(first) + len(second) - 2,
            scatter(whole),
            scatter(first) + scatter(second),
            critical,
        )


@dataclass(frozen=True)
class Split:
    """The cluster that the next cut divides."""

    size: int
    freedom: int
    before: np.float64
    after: np.float64
    critical: float

    @property
    def gain(self) -> np.float64:
        return (self.before - self.after) / self.after


def kl(cut: Cut) -> float:
    before, now, after = (k ** (2 / cut.p) * cut.tree[k].w for k in range(cut.k - 1, cut.k + 2))
    return float(abs((before - now) / (now - after)))


def ch(cut: Cut) -> float:
    return float((cut.tree[1].w - cut.w) / (cut.k - 1) / (cut.w / (cut.n - cut.k)))


def ratkowsky(cut: Cut) -> float:
    explained = 1 - np.diag(cut.W) / np.diag(cut.tree[1].W)
    return float(np.sqrt(explained.clip(min=0)).mean() / np.sqrt(cut.k))


def scott(cut: Cut) -> float:
    return float(
        cut.n * (np.linalg.slogdet(cut.tree.uncentred)[1] - np.linalg.slogdet(cut.regular_W)[1])
    )


def friedman(cut: Cut) -> float:
    # NbClust: only the diagonals are multiplied.
    return float(np.diag(np.linalg.inv(cut.regular_W)) @ np.diag(cut.tree.uncentred - cut.W))


def ccc(cut: Cut) -> float:
    n, k, p = cut.n, cut.k, cut.p
    eigenvalues = np.linalg.eigvalsh(cut.tree.uncentred / (n - 1))[::-1]
    s = np.sqrt(np.where(eigenvalues > 1e-15 * eigenvalues[0], eigenvalues, 1))

    def side(q: int) -> float:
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
    extremes = [cut.pairs.least_within, cut.pairs.most_within] + [1.0] * bool(cut.sizes.min() == 1)
    return float((cut.pairs.mean_within - min(extremes)) / np.ptp(extremes))


def silhouette(cut: Cut) -> float:
    sums, own = cut.tree.square @ cut.members, cut.members.astype(bool)
    sizes = cut.sizes[cut.labels]
    a, b = sums[own] / (sizes - 1), np.where(own, np.inf, sums / cut.sizes).min(axis=1)
    return float(np.where(sizes == 1, 1, (b - a) / np.maximum(a, b)).mean())  # NbClust: not 0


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
    return _scattering(cut) + float(
        squareform(np.where(denser > 0, (near + near.T) / denser, 0), checks=False).mean()
    )


Rule = Callable[[np.ndarray, list[Cut]], int]  # values and their cuts -> the chosen k


def _greatest(scores: np.ndarray, cuts: list[Cut]) -> int:
    if np.isnan(scores).all():
        raise Undefined("its value is 0/0 for every k")
    return cuts[int(np.nanargmax(scores))].k


def _least(values: np.ndarray, cuts: list[Cut]) -> int:
    return _greatest(-values, cuts)


def _jump(values: np.ndarray, cuts: list[Cut]) -> int:
    return _greatest(np.abs(np.diff(values)), cuts[1:])


def _bend_up(values: np.ndarray, cuts: list[Cut]) -> int:
    return _greatest(np.diff(values, 2), cuts[1:])


def _bend_down(values: np.ndarray, cuts: list[Cut]) -> int:
    return _bend_up(-values, cuts)


def _first(margin: Callable[[float, Cut], float]) -> Rule:
    """The first k whose test has a margin of at least 0."""

    def rule(values: np.ndarray, cuts: list[Cut]) -> int:
        for value, cut in zip(values, cuts, strict=True):
            if np.isnan(passes_by := margin(value, cut)):
                raise Undefined(
                    f"its test is undefined at k={cut.k}, where {cut.split.size} rows are split"
                )
            if passes_by >= 0:
                return cut.k
        raise Undefined("no k in the range passes its test")

    return rule


def _beale_margin(value: float, cut: Cut) -> float:
    return (
        float(fdtrc(cut.p, (cut.split.size - 2) * cut.p, max(value, 0)) - 0.1)
        if cut.split.size > 2
        else np.nan
    )


def _frey_rule(values: np.ndarray, cuts: list[Cut]) -> int:
    if np.isnan(values).any():
        raise Undefined("its value is 0/0 for some k")
    if not (values < 1).any():
        raise Undefined("no value in the range is below 1")
    return cuts[int(np.argmax(values < 1))].k - 1


INDICES: dict[str, tuple[Callable[[Cut], float], Rule]] = {
    "KL": (kl, _greatest),
    "CH": (ch, _greatest),
    "Hartigan": (lambda cut: (cut.w / cut.next.w - 1) * (cut.n - cut.k), _jump),
    "CCC": (ccc, _greatest),
    "Scott": (scott, _jump),
    "Marriot": (lambda cut: cut.k**2 * np.linalg.det(cut.regular_W), _bend_up),
    "TrCovW": (lambda cut: cut.W.var(axis=0, ddof=1).sum(), _jump),
    "TraceW": (lambda cut: cut.w, _bend_up),
    "Friedman": (friedman, _jump),
    "Rubin": (lambda cut: np.trace(cut.tree.uncentred) / cut.w, _bend_down),
    "Cindex": (cindex, _least),
    "DB": (davies_bouldin, _least),
    "Silhouette": (silhouette, _greatest),
    "Duda": (
        lambda cut: float(cut.split.after / cut.split.before),
        _first(lambda value, cut: value - cut.split.critical),
    ),
    "PseudoT2": (
        lambda cut: float(cut.split.freedom * cut.split.gain),
        _first(lambda value, cut: cut.split.freedom * (1 / cut.split.critical - 1) - value),
    ),
    "Beale": (beale, _first(_beale_margin)),
    "Ratkowsky": (ratkowsky, _greatest),
    "Ball": (lambda cut: cut.w / cut.k, _jump),
    "PtBiserial": (point_biserial, _greatest),
    "Frey": (frey, _frey_rule),
    "McClain": (mcclain, _least),
    "Dunn": (lambda cut: cut.pairs.least_between / cut.pairs.most_within, _greatest),
    "SDindex": (sd_index, _least),
    "SDbw": (sd_bw, _least),
}
