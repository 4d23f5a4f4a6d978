"""Where correct code can end up, lucky or not. Each is worked out once, when first needed."""

from functools import cache

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from ..selfchecks.data import DATA, IRIS
from ..selfchecks.elbows import KS, Curve, total_scatter


@cache
def best_inertias(data: str) -> np.ndarray:
    return np.array([KMeans(k, n_init=8, random_state=0).fit(DATA[data]).inertia_ for k in KS])


def unreachable_ks(curve: Curve, data: str) -> list[int]:
    """Each k whose value no run of k-means gives."""
    ks, values, best = curve.ks, curve.values, best_inertias(data)
    # A poor optimum can waste clusters, so one value proves little: most must beat k=3's best.
    ceiling = np.where(ks > 2, 1.3 * best[1], 1.001 * total_scatter(DATA[data]))
    wrong = (values < np.where(ks > 3, 0.88, 0.995) * best[ks - 1]) | (values > ceiling)
    poor = (ks > 3) & (values > 1.01 * best[2])
    if poor.sum() > 3:
        wrong |= poor
    return [int(k) for k in ks[wrong]]


@cache
def iris_centroids() -> list[np.ndarray]:
    """The two near-equal optima, then the poor ones."""
    fits = [KMeans(3, init="random", n_init=1, random_state=seed).fit(IRIS) for seed in range(40)]
    distinct = {round(fit.inertia_, 3): fit.cluster_centers_ for fit in fits}
    return [distinct[inertia] for inertia in sorted(distinct)]


@cache
def usual_mixtures() -> list[GaussianMixture]:
    """The best optimum as default settings leave it, and fully converged."""
    fits = [GaussianMixture(3, random_state=seed).fit(IRIS) for seed in range(1, 7)]
    best = max(fit.lower_bound_ for fit in fits)
    exact = GaussianMixture(3, tol=1e-8, n_init=2, random_state=1).fit(IRIS)
    return [*(fit for fit in fits if fit.lower_bound_ > best - 0.01), exact]


@cache
def unlucky_mixtures() -> list[GaussianMixture]:
    """Where EM ends when the k-means run that starts it was poor."""
    mixtures = []
    for centroids in iris_centroids()[2:]:
        labels = KMeans(3, init=centroids).fit_predict(IRIS)
        groups = [IRIS[labels == j] for j in range(3)]
        start = GaussianMixture(
            3,
            weights_init=[len(group) / len(IRIS) for group in groups],
            means_init=centroids,
            precisions_init=np.linalg.inv([np.cov(group.T, bias=True) for group in groups]),
            random_state=0,
        )
        mixtures.append(start.fit(IRIS))
    return mixtures
