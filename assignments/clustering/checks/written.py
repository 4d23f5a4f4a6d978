"""Hidden checks of the written questions' structured parts.

A message never states the key, since feedback may be released while others are still working.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Fault, Skipped, Student, answers, declare
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import Mixture
from clustergrade.kit.plain import as_array
from reference import clustering as reference

from ..selfchecks import models
from ..selfchecks.elbows import KS, Curve, inertias_of
from ..selfchecks.written import DIRECTIONS, attributes
from .optima import best_inertias, iris_centroids, unlucky_mixtures, unreachable_ks, usual_mixtures

ALSO_LEARNED = {"nfeaturesin", "featurenamesin"}


def _american(name: str) -> str:
    return name.replace("centres", "centers")


def _names_attribute(student: Student, variable: str, hint: str) -> None:
    given, key = answers.name(student, variable), answers.spelling(getattr(reference, variable))
    answers.require(_american(given) == key, variable, given, hint)


def _typed(question: str, variable: str, hint: str, **options: Any) -> None:
    declare.answer(question, variable, getattr(reference, variable), hint=hint, **options)


@attributes.check(weight=2)
def names_the_learned_attributes(student: Student) -> None:
    """The list names the four attributes."""
    given = {_american(name) for name in answers.names(student, "learned_attributes")}
    key = {answers.spelling(name) for name in reference.learned_attributes}
    right, wrong = given & key, given - key - ALSO_LEARNED
    if right != key or wrong:
        seen = (
            f"Your list has {len(right)} of the four, and {len(wrong)} that `fit` does not learn."
        )
        hint = "Parameters are what you set and methods are what you call. Neither is learned."
        raise Fault("wrong-answer", seen, hint, credit=max(0, len(right) - len(wrong)) / len(key))


@attributes.check()
def finds_the_labels(student: Student) -> None:
    """You found the attribute with each point's cluster."""
    _names_attribute(student, "holds_labels", "It has one entry for each row of X.")


@attributes.check()
def finds_the_centroids(student: Student) -> None:
    """You found the attribute with the centroids."""
    _names_attribute(student, "holds_centroids", "It has one row for each cluster.")


@attributes.check()
def finds_what_compares_runs(student: Student) -> None:
    """You found the attribute by which to compare two runs."""
    _names_attribute(student, "compares_runs", "What quantity is k-means trying to improve?")


@attributes.check()
def knows_how_to_compare_runs(student: Student) -> None:
    """You know which way that attribute goes in the better run."""
    try:
        finds_what_compares_runs(student)
    except Fault:
        raise Skipped from None  # the direction of another attribute says nothing
    hint = "In which direction is k-means trying to move it?"
    given = answers.choice(student, "better_run", DIRECTIONS)
    answers.require(given == reference.better_run, "better_run", given, hint)


def _unlucky_elbows(student: Student, data: str) -> set[int]:
    """Where the student's own curve levels off, if a poor optimum moved it: rerun, or as saved."""
    curves = []
    with suppress(Fault):
        curves.append(inertias_of(student, data))
    saved = student.printed(f"{data}-elbow").rpartition("inertias:")[2]
    curves.append(np.array(re.findall(r"\d{1,9}\.\d+", saved), float))
    level = 1.15 * best_inertias(data)[2]
    whole = [each[: len(KS)] for each in curves if len(each) >= len(KS)]
    valid = [each for each in whole if not unreachable_ks(Curve(KS, each), data)]
    return {int(np.argmax(each <= level)) + 1 for each in valid if each[2] > level}


_typed(
    "blobs-elbow-reading",
    "blobs_bend",
    "Compare the falls just before and after each k.",
    options=["sharp", "gradual", "absent"],
    accept=lambda student, bend: bend == "gradual" and _unlucky_elbows(student, "blobs"),
)
_typed(
    "blobs-elbow-reading",
    "blobs_k",
    "Find the last k that brings a large fall.",
    accept=lambda student, k: k in _unlucky_elbows(student, "blobs"),
    weight=2,
)
_typed(
    "iris-elbow-reading",
    "iris_k",
    "Look for where the curve turns from steep to shallow.",
    accept=lambda student, k: k == 3 or k in _unlucky_elbows(student, "iris"),
)
_typed(
    "iris-elbow-reading",
    "support_for_three",
    "Set aside what you know of the species, and compare the first three falls.",
    options=["strong", "weak", "none"],
    accept=lambda student, support: support == "none" and _unlucky_elbows(student, "iris"),
    weight=2,
)
_typed(
    "linkage",
    "suitable_linkages",
    "How many flowers does each of the three clusters have?",
    options=models.METHODS,
    accept=lambda _, methods: methods <= set(reference.suitable_linkages),
)
hint = "Which tree's third cluster is hardly a group at all?"
_typed("linkage", "worst_linkage", hint, options=models.METHODS)
hint = "Which tree did you cut, and into how many clusters?"
_typed("linkage", "smallest_cluster", hint)


def _mixtures(student: Student) -> Iterator[Mixture]:
    """The usual fits, the student's own, and, if theirs is unseeded, any that they may have seen."""
    fits = usual_mixtures()
    with suppress(Fault):
        models.mixture_fits_iris(student)
        yield models.mixture_of(student)
        if _unseeded(student, "mixture"):
            fits = fits + unlucky_mixtures()
    yield from (Mixture(fit.weights_, fit.means_, fit.covariances_) for fit in fits)


def _unseeded(student: Student, model: str) -> bool:
    with suppress(Fault):
        return not isinstance(student.value(f"{model}.random_state"), int)
    return True


def _centroids(student: Student) -> list[np.ndarray]:
    with suppress(Fault):
        models.model_clusters_iris(student)
        if _unseeded(student, "iris_model"):
            return iris_centroids()
        return [*iris_centroids()[:2], array_of(student, "iris_model.cluster_centers_", (3, 4))]
    return iris_centroids()[:2]


def _comparisons(student: Student) -> Iterator[tuple[int, float]]:
    """(matching means, largest difference) for each pair of models that the student may have had."""
    for centroids in _centroids(student):
        for mixture in _mixtures(student):
            nearest = centroids[cdist(mixture.means, centroids).argmin(axis=1)]
            differences = np.abs(mixture.means - nearest).max(axis=1)
            yield int((differences <= 0.01).sum()), float(differences.max())


def _is_their_count(student: Student, given: float) -> bool:
    """Another count is right only beside the difference that the same two models give."""
    with suppress(Fault):
        difference = answers.number(student, "largest_difference")
        pairs = _comparisons(student)
        return any(count == given and abs(size - difference) < 0.015 for count, size in pairs)
    return False


def _is_their_difference(student: Student, given: float) -> bool:
    sizes = chain([reference.largest_difference], (size for _, size in _comparisons(student)))
    return any(abs(size - abs(given)) < 0.015 for size in sizes)


def _is_their_weight(student: Student, given: float) -> bool:
    with suppress(Fault):  # a mistake in their own mixture has been charged for
        own = as_array(student.value("mixture.weights_"))
        if own is not None and own.size > 1 and abs(own.max() - given) < 0.0051:
            return True
    return any(abs(mixture.weights.max() - given) < 0.0051 for mixture in _mixtures(student))


hint = "Is each mean paired with its own centroid? The order of the rows is arbitrary."
_typed("gmm-means", "matching_means", hint, accept=_is_their_count)
hint = "Are the rows paired, and is this one feature's difference, and not a whole distance?"
_typed("gmm-means", "largest_difference", hint, within=0.01, accept=_is_their_difference)
hint = "Add the three weights up, and see where they stand in the formula for p(x)."
_typed("gmm-weights", "weight_meaning", hint, options=["spread", "importance", "share", "accuracy"])
hint = "Does your number come from the fitted mixture's `weights_`?"
_typed("gmm-weights", "largest_weight", hint, within=0.0051, accept=_is_their_weight)
