"""Solved algorithms and model answers for the mixtures worksheet.

`build` fills each `...` of the worksheet from the name that it has here. No answer calls another,
so that each can be marked alone.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Ellipse
from scipy.stats import multivariate_normal, norm
from sklearn.mixture import GaussianMixture

Parameters = tuple[np.ndarray, np.ndarray, np.ndarray]  # weights, means and covariances


def log_density(X: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    offsets = X - mean
    squared = (offsets * np.linalg.solve(covariance, offsets.T).T).sum(axis=1)
    log_determinant = np.linalg.slogdet(covariance)[1]
    return -(len(mean) * np.log(2 * np.pi) + log_determinant + squared) / 2


student_id = "model-answers"


def e_by_hand(
    x: np.ndarray, weights: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    claims = weights * norm.pdf(x[:, None], means, np.sqrt(variances))
    first_shares = claims[:, 0] / claims.sum(axis=1)
    return first_shares


def m_by_hand(x: np.ndarray, R: np.ndarray) -> Parameters:
    counts = R.sum(axis=0)
    new_weights = counts / len(x)
    new_means = x @ R / counts
    new_variances = (R * (x[:, None] - new_means) ** 2).sum(axis=0) / counts
    return new_weights, new_means, new_variances


def responsibilities(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    logs = [multivariate_normal.logpdf(X, means[j], covariances[j]) for j in range(len(weights))]
    claims = np.log(weights) + np.column_stack(logs)
    shares = np.exp(claims - claims.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def m_step(X: np.ndarray, R: np.ndarray) -> Parameters:
    counts = R.sum(axis=0)
    means = R.T @ X / counts[:, None]
    offsets = X - means[:, None]  # (k, n, d)
    scatters = np.einsum("ij,jia,jib->jab", R, offsets, offsets)
    return counts / len(X), means, scatters / counts[:, None, None]


def log_likelihood(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> float:
    logs = [multivariate_normal.logpdf(X, means[j], covariances[j]) for j in range(len(weights))]
    return float(np.logaddexp.reduce(np.log(weights) + np.column_stack(logs), axis=1).sum())


def em(k: int, X: np.ndarray) -> Parameters:
    R = np.random.default_rng().dirichlet(np.ones(k), size=len(X))
    ridge, previous = 1e-6 * np.eye(X.shape[1]), -np.inf
    while True:
        weights, means = R.mean(axis=0), R.T @ X / R.sum(axis=0)[:, None]
        covariances = np.array([np.cov(X.T, aweights=r, bias=True) + ridge for r in R.T])

        logs = [multivariate_normal.logpdf(X, means[j], covariances[j]) for j in range(k)]
        claims = np.log(weights) + np.column_stack(logs)
        totals = np.logaddexp.reduce(claims, axis=1, keepdims=True)
        R = np.exp(claims - totals)

        if totals.sum() - previous < 0.001:
            return weights, means, covariances
        previous = totals.sum()


def climb(X: np.ndarray, history: list[GaussianMixture]) -> None:
    plt.plot(range(1, 16), [len(X) * model.score(X) for model in history], marker="o")
    plt.gca().set(xlabel="round", ylabel="log-likelihood")
    plt.show()


def limit(x: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nearest = np.abs(x[:, None] - means).argmin(axis=1)
    limit_weights = np.bincount(nearest) / len(x)
    limit_means = np.bincount(nearest, weights=x) / np.bincount(nearest)
    return limit_weights, limit_means


collapsing_means = [5, 17]
rise = np.log(100) / 2
collapse_why = """\
A component that sits on one point has a density there that grows without limit as its variance
shrinks, while the other component keeps every other point's density above zero. So the likelihood
has no maximum, and the highest values belong to fits that describe one point and predict nothing.
A ridge puts a floor under each variance; one can also discard such runs and start again."""

parameter_counts = [17, 26, 24, 44]


def iris_bic(X: np.ndarray) -> tuple[list[float], int]:
    iris_bics = [GaussianMixture(k, random_state=0).fit(X).bic(X) for k in range(1, 6)]
    iris_k = 1 + int(np.argmin(iris_bics))
    return iris_bics, iris_k


iris_why = """\
No. BIC asks how many Gaussians describe the measurements economically, and knows nothing of species.
Versicolor and virginica overlap, so one Gaussian covers both nearly as well as two, and the better
fit of a third does not quite pay for its 15 parameters. The gap is only about 7, so 3 is a
reasonable choice too, and the botanist has evidence that is not in these four columns."""


def own_bic(X: np.ndarray, covariance_types: list[str]) -> tuple[int, str, float]:
    bics = {}
    for kind in covariance_types:
        for k in range(1, 6):
            model = GaussianMixture(k, covariance_type=kind, n_init=2, random_state=0)
            bics[k, kind] = model.fit(X).bic(X)
    best_k, best_type = min(bics, key=lambda choice: bics[choice])
    least_bic = bics[best_k, best_type]
    return best_k, best_type, least_bic


def draw_ellipses(means: np.ndarray, covariances: np.ndarray) -> None:
    for j, centre in enumerate(means):
        variances, directions = np.linalg.eigh(covariances[j])
        width, height = 4 * np.sqrt(variances)
        angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
        plt.gca().add_patch(Ellipse(centre, width, height, angle=angle, fill=False))
    plt.autoscale()


def fish(lake_model: GaussianMixture, new_length: float) -> tuple[float, float]:
    young = lake_model.means_.argmin()
    share_young = lake_model.weights_[young]
    chance_young = lake_model.predict_proba([[new_length]])[0, young]
    return share_young, chance_young
