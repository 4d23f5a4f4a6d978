"""The functions that have one right result, and the usual ways of getting each wrong."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from scipy.stats import multivariate_normal

from clustergrade.kit.declare import Mistake, function
from clustergrade.kit.declare.comparing import Comparison
from clustergrade.kit.ellipses import draw_components
from reference.mixtures import Parameters, log_density, log_likelihood, m_step, responsibilities

SHAPES = {"columns": [2, 3, 1], "k": [3, 2, 1]}
NO_MIXTURES = ["sklearn.mixture."]


def mixture(rng: Generator, columns: int, k: int = 3, reach: float = 1.5) -> dict[str, Any]:
    """Round numbers. At the usual `reach`, no density is small enough for a guard like 1e-10 to matter."""
    roots = rng.uniform(-1, 1, (k, columns, columns))
    covariances = np.round(roots @ roots.transpose(0, 2, 1) + 0.6 * np.eye(columns), 1)
    means = rng.uniform(-1, 1, (k, columns)).round(1)
    X = rng.uniform(-reach, reach, (rng.integers(5, 12), columns)).round(1)
    R = (1 + rng.multinomial(10 - k, np.ones(k) / k, len(X))) / 10
    one = {"mean": means[0], "covariance": covariances[0]}
    return one | {"X": X, "R": R, "weights": R[0], "means": means, "covariances": covariances}


def far_points(rng: Generator) -> Iterator[dict[str, Any]]:
    for _ in range(3):
        yield mixture(rng, 2, reach=300)


def worth_half(*mistakes: Callable[..., Any]) -> list[Mistake]:
    """Each of these gets one part of a formula wrong, and the rest right."""
    return [Mistake(each, credit=0.5) for each in mistakes]


def _offset(X: Array, mean: Array, covariance: Array) -> Array:
    """The log-density without its constant terms: minus half the squared distance."""
    return log_density(X, mean, covariance) - log_density(mean[None], mean, covariance)


def no_factor_d(X: Array, mean: Array, covariance: Array) -> Array:
    """Each of the d columns brings its own log 2π."""
    return log_density(X, mean, covariance) + (len(mean) - 1) * np.log(2 * np.pi) / 2


def no_inverse(X: Array, mean: Array, covariance: Array) -> Array:
    """The distance needs the inverse of the covariance: a wide Gaussian makes a point nearer."""
    return log_density(mean[None], mean, covariance) + _offset(X, mean, np.linalg.inv(covariance))


def no_determinant(X: Array, mean: Array, covariance: Array) -> Array:
    """A term is missing: the one that makes a wide Gaussian lower."""
    return log_density(X, mean, covariance) + np.log(np.linalg.det(covariance)) / 2


def determinant_not_logged(X: Array, mean: Array, covariance: Array) -> Array:
    """You added the determinant itself. Add its logarithm."""
    return no_determinant(X, mean, covariance) - np.linalg.det(covariance) / 2


def diagonal_only(X: Array, mean: Array, covariance: Array) -> Array:
    """The entries off the diagonal matter too, since they tilt the Gaussian."""
    return log_density(X, mean, np.diag(np.diag(covariance)))


def no_logarithm(X: Array, mean: Array, covariance: Array) -> Array:
    """This is the density itself, and not its logarithm."""
    return np.exp(log_density(X, mean, covariance))


def underflow(X: Array, mean: Array, covariance: Array) -> Array:
    """The density underflows to 0 before you take its logarithm. You need no `exp` at all."""
    return np.log(no_logarithm(X, mean, covariance))


rules: dict[str, Any] = {"forbidden": ["scipy.stats.", "sklearn."], "tolerance": 1e-4}
edge: dict[str, Any] = {"on": "far points", "edge": True, "fault": "underflow"}
function(
    "log-density",
    log_density,
    mixture,
    shapes={"columns": SHAPES["columns"]},
    weight=9,
    mistakes=worth_half(
        no_factor_d, no_inverse, no_determinant, determinant_not_logged, diagonal_only, no_logarithm
    ),
    hint="Print your three terms for the worked example, and then try a tilted covariance.",
    **rules,
)
hint = "Stay in logarithms throughout, and put no floor under the result."
function("log-density", log_density, far_points, mistakes=[underflow], hint=hint, **edge, **rules)


def not_normalised(X: Array, weights: Array, means: Array, covariances: Array) -> Array:
    """These are the claims. Each point's responsibilities must add up to 1."""
    densities = [multivariate_normal.pdf(X, *each) for each in zip(means, covariances, strict=True)]
    return weights * np.column_stack(densities)


def wrong_axis(X: Array, *parameters: Array) -> Array:
    """Your columns add up to 1. It is each point that is shared out, so each row should."""
    claims = not_normalised(X, *parameters)
    return claims / claims.sum(axis=0)


def no_weights(X: Array, weights: Array, *components: Array) -> Array:
    """The weights are missing: a common component has more claim on a point than a rare one."""
    return responsibilities(X, np.ones_like(weights), *components)


def weights_not_logged(X: Array, weights: Array, *components: Array) -> Array:
    """You added each weight to a logarithm. Add the weight's logarithm."""
    return responsibilities(X, np.exp(weights), *components)


def hard_assignments(X: Array, *parameters: Array) -> Array:
    """Each point goes wholly to one component here. EM shares it out."""
    R = responsibilities(X, *parameters)
    return np.eye(R.shape[1])[R.argmax(axis=1)]


def zero_over_zero(X: Array, *parameters: Array) -> Array:
    """Every claim on a far point underflows, which leaves 0 / 0. Use the log-sum-exp trick."""
    claims = not_normalised(X, *parameters)
    return claims / claims.sum(axis=1, keepdims=True)


def makes_sense(X: Array, shares: Array, *_: Array) -> bool:
    """Shrinking an input must leave shares that add up to 1, and points enough for a covariance."""
    return np.allclose(shares.sum(axis=-1), 1) and len(X) > X.shape[1]


rules = {"forbidden": NO_MIXTURES, "tolerance": 1e-4, "valid": makes_sense}
function(
    "e-step",
    responsibilities,
    mixture,
    shapes=SHAPES,
    weight=9,
    mistakes=worth_half(
        not_normalised, wrong_axis, no_weights, weights_not_logged, hard_assignments
    ),
    hint="Try the worked example of Part B, and print the claims before you divide.",
    **rules,
)
hint = "Take each row's own largest logarithm out before `exp`, and add nothing to the divisor."
slips = [Mistake(zero_over_zero, "underflow")]
function("e-step", responsibilities, far_points, mistakes=slips, hint=hint, **edge, **rules)


def mean_not_total(X: Array, *parameters: Array) -> float:
    """This is the mean over the points. The log-likelihood is their total."""
    return log_likelihood(X, *parameters) / len(X)


def wrong_sign(X: Array, *parameters: Array) -> float:
    """This is minus the log-likelihood. A better fit should give a higher number."""
    return -log_likelihood(X, *parameters)


def unweighted(X: Array, weights: Array, *components: Array) -> float:
    """The weights are missing: each component's density counts only in proportion to its weight."""
    return log_likelihood(X, np.ones_like(weights), *components)


def best_component_only(X: Array, *parameters: Array) -> float:
    """A point's density is the sum of all the claims on it, and not only the largest."""
    return float(np.log(not_normalised(X, *parameters).max(axis=1)).sum())


def sum_of_logarithms(X: Array, *parameters: Array) -> float:
    """Add up the claims on a point first, and only then take the logarithm."""
    return float(np.log(not_normalised(X, *parameters)).sum())


function(
    "log-likelihood",
    log_likelihood,
    mixture,
    shapes=SHAPES,
    mistakes=worth_half(
        mean_not_total, wrong_sign, unweighted, best_component_only, sum_of_logarithms
    ),
    hint="For each point, take the logarithm of the sum of the claims on it, weights included.",
    **rules,
)


def _with_divisor(X: Array, R: Array, divisors: Array) -> Parameters:
    weights, means, covariances = m_step(X, R)
    return weights, means, covariances * (R.sum(axis=0) / divisors)[:, None, None]


def divides_by_n(X: Array, R: Array) -> Parameters:
    """A covariance is an average over the component's own share of the points, not over all n."""
    return _with_divisor(X, R, np.array(len(X)))


def divides_by_one_less(X: Array, R: Array) -> Parameters:
    """Maximum likelihood divides by N, and not by N - 1."""
    return _with_divisor(X, R, R.sum(axis=0) - 1)


def unbiased_covariance(X: Array, R: Array) -> Parameters:
    """`np.cov` corrects its divisor unless you tell it not to. Maximum likelihood divides by N."""
    return _with_divisor(X, R, R.sum(axis=0) - (R**2).sum(axis=0) / R.sum(axis=0))


def squared_responsibilities(X: Array, R: Array) -> Parameters:
    """Both factors of your product carry the responsibility, so it counts twice."""
    weights, means, _ = m_step(X, R)
    scaled = R.T[:, :, None] * (X - means[:, None])
    return weights, means, scaled.transpose(0, 2, 1) @ scaled / R.sum(axis=0)[:, None, None]


def wrong_centre(X: Array, R: Array) -> Parameters:
    """You measured from the mean of all the data. Measure from the component's own new mean."""
    weights, means, covariances = m_step(X, R)
    shifts = means - X.mean(axis=0)
    return weights, means, covariances + shifts[:, :, None] * shifts[:, None]


def diagonal_covariances(X: Array, R: Array) -> Parameters:
    """You have the variances, but not the entries off the diagonal. Use the outer product."""
    weights, means, covariances = m_step(X, R)
    return weights, means, covariances * np.eye(X.shape[1])


def counts_for_weights(X: Array, R: Array) -> Parameters:
    """These are the counts N. The weights must add up to 1."""
    return R.sum(axis=0), *m_step(X, R)[1:]


def starts_right(found: Any, expected: Parameters, _X: Array, R: Array) -> bool:
    """Whether the weights and the means are right. The counts may stand for the weights."""
    if not isinstance(found, list) or len(found) != 3:
        return False
    same = Comparison(within=0.001).same
    has_the_weights = same(found[0], expected[0]) or same(found[0], R.sum(axis=0))
    return has_the_weights and same(found[1], expected[1])


def large_ridge(X: Array, R: Array) -> Parameters:
    """Your ridge is 0.01, and it may be at most 0.001."""
    weights, means, covariances = m_step(X, R)
    return weights, means, covariances + 0.01 * np.eye(X.shape[1])


# The weights and the means earn a third whatever the covariances are. A named mistake earns a
# quarter of the rest, which makes half in all.
rules |= {"shapes": SHAPES, "within": 0.001, "picture": draw_components}
hint = "The items are the weights, the means and the covariances. Try Part B's worked example."
m_step_slips = [
    divides_by_n,
    divides_by_one_less,
    unbiased_covariance,
    squared_responsibilities,
    wrong_centre,
    diagonal_covariances,
    counts_for_weights,
    large_ridge,
]
slips = [Mistake(each, credit=0.25) for each in m_step_slips]
on = "random inputs, as to its weights and means"
function("m-step", m_step, mixture, accept=starts_right, on=on, hidden=True, hint=hint, **rules)
function("m-step", m_step, mixture, mistakes=slips, hint=hint, weight=2, **rules)
