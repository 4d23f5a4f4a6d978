"""Choosing a mixture by BIC, and reading a fitted one."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from clustergrade.kit import Fault, Question, Student, declare
from clustergrade.kit.declare import WrongAnswer
from clustergrade.kit.expect import array_of
from clustergrade.kit.mixture_data import COVARIANCE_TYPES, fish_catch, fish_model, survey_points
from clustergrade.kit.personal import Dice
from reference import mixtures as reference

IRIS = load_iris().data
# With one or two components every run ends alike. With more there are many optima, and a component
# may collapse, so those BICs need only be plausible.
SETTLED = [GaussianMixture(k, random_state=0).fit(IRIS) for k in (1, 2)]
PLAUSIBLE = (400, 780)


@Question("iris-bic").check(weight=3)
def bics_are_those_of_fitted_mixtures(student: Student) -> None:
    """`iris_bics` holds the BICs for k = 1 to 5."""
    bics = array_of(student, "iris_bics", (5,))
    if np.allclose(bics[:2], [fit.aic(IRIS) for fit in SETTLED], atol=0.5):
        raise Fault(
            "aic-for-bic", "These are AICs.", "BIC charges more for a parameter.", credit=0.5
        )
    right = [abs(bic - fit.bic(IRIS)) < 1 for bic, fit in zip(bics, SETTLED, strict=False)]
    right += [PLAUSIBLE[0] < bic < PLAUSIBLE[1] for bic in bics[2:]]
    if not all(right):
        seen = f"No full mixture with k = {right.index(False) + 1} has the BIC that you give."
        raise Fault("wrong-bic", seen, "Start at k = 1, and use all of `X`, unscaled.")


def is_their_own_least(student: Student, k: Any) -> bool:
    with suppress(Fault):
        bics = array_of(student, "iris_bics", (5,))
        # A list that does not even start as a criterion's curve has no choice to follow from.
        starts = SETTLED[0].bic(IRIS), SETTLED[0].aic(IRIS)
        return bool(k == 1 + bics.argmin() and np.isclose(bics[0], starts, atol=1).any())
    return False


def are_right_by_name(_student: Student, given: Any) -> bool:
    by_name = dict(zip(COVARIANCE_TYPES, reference.parameter_counts, strict=True))
    return isinstance(given, dict) and given == by_name


declare.answer("iris-bic", "iris_k", 2, accept=is_their_own_least, hint="Lower is better.")
counts = np.array(reference.parameter_counts)
all_weights = WrongAnswer(counts + 1, "all-weights-free", "The last weight is not free.", 0.5)
declare.answer(
    "iris-bic", "parameter_counts", counts, part_marks=True, weight=2,
    mistakes=[all_weights], accept=are_right_by_name,
    hint="Count the weights, means and covariances. A symmetric matrix repeats some entries.",
)  # fmt: skip


def survey(student_id: str) -> tuple[np.ndarray, int, str]:
    """The points, and the two choices that `survey_points` draws first and keeps to itself."""
    dice = Dice(student_id, "survey")
    return survey_points(student_id), 2 + dice.below(3), COVARIANCE_TYPES[dice.below(4)]


@declare.own(survey)
def own_bic(X: np.ndarray, k: int, kind: str) -> None:
    fit = GaussianMixture(k, covariance_type=kind, n_init=3, random_state=0).fit(X)
    aic = WrongAnswer(fit.aic(X), "aic-for-bic", "This is the AIC. BIC charges more.", 0.5)
    hint = "Print all 20 BICs as a table, and look for the lowest. Do not scale `X`."
    part = partial(declare.answer, "own-bic", hint=hint)
    part("best_k", k)
    part("best_type", kind, options=COVARIANCE_TYPES)
    part("least_bic", fit.bic(X), within=0.6, mistakes=[aic], weight=2)


@declare.own(fish_catch)
def fish(lengths: np.ndarray, new_length: int) -> None:
    model = fish_model(lengths)
    share, chance = reference.fish(model, new_length)
    labelled = np.mean(model.predict(lengths) == model.means_.argmin())
    old = partial(
        WrongAnswer, fault="other-component", hint="That is for the old fish. See `means_`."
    )
    counted = (
        "Counting labels gives every doubtful fish wholly to one age. The weight shares it out."
    )
    slips = [old(1 - share), WrongAnswer(labelled, "counts-labels", counted, 0.5)]
    hint = "Which parameter is the probability of a component, before anything is measured?"
    declare.answer("fish", "share_young", share, within=0.008, mistakes=slips, hint=hint)
    hint = "Once the length is known, the probability is a responsibility."
    slips = [old(1 - chance), WrongAnswer(share, "weight-for-responsibility", hint)]
    declare.answer("fish", "chance_young", chance, within=0.008, mistakes=slips, hint=hint)
