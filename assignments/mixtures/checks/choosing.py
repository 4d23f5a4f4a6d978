"""Choosing a mixture by BIC, and reading a fitted one."""

from contextlib import suppress
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from clustergrade.kit import Fault, Question, Student, declare
from clustergrade.kit.declare import WrongAnswer
from clustergrade.kit.expect import array_of
from clustergrade.kit.lab.mixture_data import (
    COVARIANCE_TYPES,
    fish_catch,
    fish_model,
    survey_points,
)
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
        hint = "BIC charges more for a parameter."
        raise Fault("aic-for-bic", "These are AICs.", hint, credit=0.5)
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


hint = "Lower is better. Places in a list start at 0, and k starts at 1."
declare.answer("iris-bic", "iris_k", 2, accept=is_their_own_least, hint=hint)


@Question("iris-bic").check(weight=2)
def parameter_counts_are_right(student: Student) -> None:
    """`parameter_counts` is right."""
    given = student.value("parameter_counts")
    if isinstance(given, dict) and given.keys() == set(COVARIANCE_TYPES):
        counts = np.array([given[kind] for kind in COVARIANCE_TYPES])
    else:
        counts = array_of(student, "parameter_counts", (4,))
    key = np.array(reference.parameter_counts)
    if np.array_equal(counts, key + 1):
        seen = "Each of `parameter_counts` is one too many."
        raise Fault("all-weights-free", seen, "The last weight is not free.", credit=0.5)
    if wrong := [f'"{kind}"' for kind in compress(COVARIANCE_TYPES, counts != key)]:
        seen = f"`parameter_counts` is not right for {', '.join(wrong)}."
        hint = "Count the weights, means and covariances. A symmetric matrix repeats some entries."
        raise Fault("wrong-answer", seen, hint, credit=1 - len(wrong) / 4)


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
    # The picture gives k away, and hints at the type, so most of the marks need the fits.
    part("best_k", k)
    part("best_type", kind, options=COVARIANCE_TYPES, weight=2)
    part("least_bic", fit.bic(X), within=0.6, mistakes=[aic], weight=5)


@declare.own(fish_catch)
def share_and_chance(lengths: np.ndarray, new_length: float) -> None:
    def answer(variable: str, key: float, slip: WrongAnswer, hint: str) -> None:
        old = WrongAnswer(1 - key, "other-component", "That is for the old fish. See `means_`.")
        slips = [slip, old]
        declare.answer(
            "fish", variable, key, within=0.008, or_percent=True, mistakes=slips, hint=hint
        )

    model = fish_model(lengths)
    share, chance = reference.fish(model, new_length)
    labelled = np.mean(model.predict(lengths) == model.means_.argmin())
    told = "Counting labels gives every doubtful fish wholly to one age. The weight shares it out."
    hint = "Which parameter is the probability of a component, before anything is measured?"
    answer("share_young", share, WrongAnswer(labelled, "counts-labels", told, 0.5), hint)
    hint = "Once the length is known, the probability is a responsibility."
    answer("chance_young", chance, WrongAnswer(share, "weight-for-responsibility", hint), hint)
