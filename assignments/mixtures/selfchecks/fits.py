"""One run of a student's `em`: its data, and what is to be made of its result."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import multivariate_normal

from clustergrade.kit import Failed, Fault, Student
from clustergrade.kit.ellipses import draw_mixtures
from clustergrade.kit.expect import NO_RETURN, from_scratch
from clustergrade.kit.judges import Mixture, run_em
from clustergrade.kit.plain import as_array, describe

# These are log-likelihoods per point. The first is just above the loosest stop that is allowed. As EM
# leaves the saddle its gains grow, so the round after such a stop may gain up to the second.
SETTLED, LEAVING_THE_SADDLE, BETTER_THAN_ONE = 0.0012, 0.02, 0.05
_COLLAPSED = 0.01  # a variance: ten times the largest ridge, and far below any group's
# Each group's size, spreads and shift. The small group is the wider in one layout and the tighter in
# the other, so that a wrong weight and a wrong determinant cannot cancel in both.
_LAYOUTS = [
    [(24, (5, 1), 0), (56, (0.8, 2.4), 2), (26, (0.8, 2.4), -3)],
    [(22, (0.5, 4), 1), (58, (3, 1.2), 0)],
]
_ORDER = "Return the weights, the means and the covariances, in that order."


def overlapping(rng: np.random.Generator, k: int, columns: int, layout: int = 0) -> np.ndarray:
    """A small, long group that larger ones cross.

    k-means is a poor start here, no two groups are alike, and the heavy tails soon push EM off the
    saddle at which all components are the same.
    """
    groups = []
    for size, spreads, shift in _LAYOUTS[layout][:k]:
        noise = rng.normal(size=(size, columns))
        noise = (noise - noise.mean(axis=0)) / noise.std(axis=0)
        groups.append(noise * np.linspace(*spreads, columns) + shift * np.eye(columns)[0])
    turn = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
    return rng.permutation(np.vstack(groups) @ turn + rng.uniform(-1, 1, columns))


@dataclass(frozen=True)
class Fit:
    k: int
    X: np.ndarray
    mixture: Mixture | None = None
    problem: Fault | None = None
    is_unsettled: bool = False  # its problem is one that bad luck hardly ever causes

    def fault(self, id: str = "", hint: str = "") -> Fault:
        """The problem, told with its input, and perhaps under another name."""
        assert self.problem
        seen, picture = f"With k={self.k} and X of shape {self.X.shape}, {self.problem.seen}", None
        if self.mixture and self.is_unsettled:
            caption = (
                "Solid ellipses are your components. EM goes on from there to the dashed ones."
            )
            picture = draw_mixtures(
                caption, self.X, self.mixture, run_em(self.X, self.mixture, 30).mixture
            )
        return Fault(id or self.problem.id, seen, hint or self.problem.hint, picture=picture)


def attempt(student: Student, k: int, X: np.ndarray, watch: bool = False) -> Fit:
    try:
        call = student.call("em", k, X, size=k * len(X), watch=watch, by_line=False)
    except Failed as failure:
        return Fit(k, X, problem=failure)
    student.notes["draws"] = call.drew
    value = from_scratch("em", call, ("sklearn.mixture.",))
    try:
        mixture = _read(value, k, X.shape[1])
    except Fault as fault:
        return Fit(k, X, problem=fault)
    return Fit(k, X, mixture) if k == 1 else _judged(X, mixture)


def _read(value: Any, k: int, d: int) -> Mixture:
    if not isinstance(value, list) or len(value) != 3:
        seen = f"`em` returned {describe(value)}, not three arrays."
        raise Fault("no-result", seen, NO_RETURN if value is None else _ORDER)
    arrays = []
    for name, item, shape in zip(Mixture._fields, value, [(k,), (k, d), (k, d, d)], strict=True):
        array = as_array(item)
        if array is None or array.squeeze().shape != np.empty(shape).squeeze().shape:
            seen = f"the {name} are {describe(item if array is None else array)}, not of shape {shape}."
            raise Fault("no-result", seen, _ORDER)
        if not np.isfinite(array).all():
            hint = "Look for a division by 0, or the logarithm of 0."
            raise Fault("no-result", f"the {name} hold NaN or infinity.", hint)
        arrays.append(array.reshape(shape))
    weights, means, covariances = arrays
    if weights.min() < 0 or abs(weights.sum() - 1) > 0.002:
        seen = f"the weights are {weights.round(3).tolist()}."
        raise Fault("wrong-weights", seen, "They are probabilities, which add up to 1.")
    mirrored = covariances.transpose(0, 2, 1)
    if not np.allclose(covariances, mirrored, atol=1e-4):
        hint = "Each is a weighted mean of outer products of a vector with itself."
        raise Fault("no-result", "a covariance is not symmetric.", hint)
    return Mixture(weights, means, (covariances + mirrored) / 2)


def _judged(X: np.ndarray, mixture: Mixture) -> Fit:
    def fit(id: str, seen: str, hint: str, is_unsettled: bool = False) -> Fit:
        return Fit(len(mixture.weights), X, mixture, Fault(id, seen, hint), is_unsettled)

    variances = np.linalg.eigvalsh(mixture.covariances)
    if variances.min() < _COLLAPSED or mixture.weights.min() * len(X) < 2:
        hint = "That may happen now and then, but not on most runs. Check the start and both steps."
        return fit("degenerate", "a component has collapsed, or has next to no points.", hint)
    _, score, gain = run_em(X, mixture)
    one_gaussian = -multivariate_normal(cov=np.cov(X.T, ddof=0)).entropy()
    if gain <= LEAVING_THE_SADDLE and score < one_gaussian + BETTER_THAN_ONE:
        hint = "Components that start alike stay alike. Do yours differ, and does the loop go on?"
        return fit("stalled", "the mixture fits no better than one Gaussian.", hint)
    if shortcut := _shortcut(mixture, len(X)):
        return fit(*shortcut, is_unsettled=True)
    if not gain <= SETTLED:
        seen = f"one more round of EM would raise the log-likelihood by {gain * len(X):.2f}."
        hint = "Either the loop stops too soon, or one of its two steps differs from Part B's."
        return fit("not-converged", seen, hint, is_unsettled=True)
    return Fit(len(mixture.weights), X, mixture)


def _shortcut(mixture: Mixture, n: int) -> tuple[str, str, str] | None:
    """A pattern in the result that EM itself would not leave, with its name and its hint."""
    weights, _, covariances = mixture
    if np.ptp(weights) < 1e-9:
        return "fixed-weights", "the weights are all equal.", "The M step updates the weights too."
    if np.ptp(covariances, axis=0).max() < 1e-9:
        hint = "In each M step, every component gets a covariance of its own."
        return "shared-covariance", "the covariances are all the same.", hint
    if covariances.shape[1] > 1 and not np.triu(covariances, 1).any():
        hint = "Without the entries off the diagonal, a component cannot tilt."
        return "diagonal-covariances", "every covariance is diagonal.", hint
    if np.abs(weights * n - np.round(weights * n)).max() < 1e-6:
        hint = "EM shares each point out. Is there an `argmax`, or does your loop end at its start?"
        return "hard-assignments", "each component has a whole number of points.", hint
    return None
