"""The from-scratch EM question. It judges where runs end, and never how they got there.

Right code can stall near a saddle, collapse, or stop just before a climb, so no one run decides.
"""

from collections import Counter
from functools import partial

import numpy as np

from clustergrade.kit import Fault, Question, Student
from clustergrade.kit.expect import example

from .fits import Fit, attempt, overlapping

em = Question("em", later="the same checks on other data")

# A settled run scores 1, and runs go on until the total reaches one of these. Right code is unsettled
# on one run in twenty at worst, and wrong code on two in three or more.
ACCEPT, REJECT = 6, -21
UNSETTLED, HUNG, UNLUCKY = -3, -4, -1
MOST_RUNS = 60


@em.check(weight=6, gate=True)
def settles_on_a_fixed_point(student: Student) -> None:
    """It settles where one more round of EM would change next to nothing."""
    fits: list[Fit] = []
    while REJECT < _total(fits) < student.affordable("em", ACCEPT, at_least=3):
        # Watching for library calls is slow, so it waits until one run has shown the code's speed.
        watch = sum(fit.mixture is not None for fit in fits) == 1
        X = overlapping(student.rng, 2, 2, layout=len(fits) % 2)
        fits.append(attempt(student, 2, X, watch))
        # After two hangs at the outset, each further try would only be another long wait.
        # Neither wait can be cut short, since right code may be as slow on a tiny input.
        if len(fits) == MOST_RUNS or list(map(_score, fits)) == [HUNG, HUNG]:
            break
    if _total(fits) <= 0:
        raise _commonest_fault(student, fits)


def _total(fits: list[Fit]) -> int:
    """Once any run has settled, a stall at the saddle says nothing against the code."""
    forgiven = "" if all(fit.problem for fit in fits) else "stalled"
    return sum(_score(fit) for fit in fits if not (fit.problem and fit.problem.id == forgiven))


def _score(fit: Fit) -> int:
    if not fit.problem:
        return 1
    if fit.problem.id in ("timeout", "out-of-memory"):
        return HUNG
    return UNSETTLED if fit.is_unsettled else UNLUCKY


def _commonest_fault(student: Student, fits: list[Fit]) -> Fault:
    [(id, _)] = Counter(fit.problem.id for fit in fits if fit.problem).most_common(1)
    examples = [fit for fit in fits if fit.problem and fit.problem.id == id]
    fault = examples[0].fault()
    fault.retry = partial(_require_most_settled, student, examples[:3])
    # After any true M step, the mixture has the same mean as the data.
    mixtures = [(fit.X, fit.mixture) for fit in examples if fit.mixture and fit.is_unsettled]
    if mixtures and all(np.allclose(m.weights @ m.means, X.mean(axis=0)) for X, m in mixtures):
        fault.credit = 1 / 3
    return fault


def _require_most_settled(student: Student, examples: list[Fit]) -> None:
    """On these inputs again, one run may stall or collapse, but each must give a mixture."""
    stalled = 0
    for earlier in examples:
        again = attempt(student, earlier.k, earlier.X)
        stalled += again.problem is not None
        if again.is_unsettled or not again.mixture or stalled > 1:
            raise again.fault()


@em.check()
def works_for_any_size(student: Student) -> None:
    """It works for other k, and for other numbers of columns."""
    for k, columns, id, hint in [
        (3, 2, "fixed-k", "It works for k=2. Look for a 2 that should be `k`."),
        (2, 3, "fixed-columns", "It works on two columns. Look for a 2 that should be d."),
        (2, 1, "fixed-columns", "It works on two columns. Print each array's shape with only one."),
    ]:
        example(_require_one_settled, student, k, columns, id, hint)


def _require_one_settled(student: Student, k: int, columns: int, id: str, hint: str) -> None:
    """The method is known to be right by now, so one settled run shows that it suits this size."""
    total = 0
    while (fit := attempt(student, k, overlapping(student.rng, k, columns))).problem:
        if columns == 1 and fit.problem.id == "error" and student.notes.get("draws"):
            return  # a plot of progress needs a second column, and plotting is allowed
        total += HUNG if _score(fit) == HUNG else UNLUCKY
        if total <= REJECT:
            raise fit.fault(id, hint)


@em.check()
def one_component_is_the_datas_gaussian(student: Student) -> None:
    """With k=1 it gives the mean and the covariance of the data."""
    example(_require_their_gaussian, student, overlapping(student.rng, 1, 2)[:10])


def _require_their_gaussian(student: Student, X: np.ndarray) -> None:
    fit = attempt(student, 1, X)
    if not fit.mixture:
        raise fit.fault(hint="One component settles at once. Can your loop cope?")
    mean, covariance = fit.mixture.means[0], fit.mixture.covariances[0]
    is_close = partial(np.allclose, rtol=1e-4, atol=0.0011)
    right = np.cov(X.T, ddof=0)
    if is_close(mean, X.mean(axis=0)) and is_close(covariance, right):
        return
    seen = (
        f"With k=1 and 10 points, the mean is {mean.round(3).tolist()} and the covariance is "
        f"{covariance.round(3).tolist()}, not {X.mean(axis=0).round(3).tolist()} and "
        f"{right.round(3).tolist()}."
    )
    if is_close(covariance, np.cov(X.T)):
        raise Fault("divides-by-one-less", seen, "Divide by N. By default, `np.cov` does not.")
    excess = covariance - right
    if excess[0, 0] > 0.001 and is_close(excess, excess[0, 0] * np.eye(2)):
        raise Fault("large-ridge", seen, "The ridge may be at most 0.001.")
    raise Fault("one-component", seen, "Does your loop always make at least one whole M step?")
