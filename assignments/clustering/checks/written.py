"""Hidden checks of the written questions' structured parts.

A message never states the key, since feedback may be released while others are still working.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Fault, Student, answers
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import Mixture
from reference import clustering as reference

from ..selfchecks import models
from ..selfchecks.written import (
    BENDS,
    DIRECTIONS,
    MEANINGS,
    SUPPORT,
    attributes,
    blobs_reading,
    gmm_means,
    gmm_weights,
    iris_reading,
    linkage,
)
from .optima import best_inertias, iris_centroids, unlucky_mixtures, unreachable_k, usual_mixtures

ALSO_LEARNED = {"nfeaturesin", "featurenamesin"}


def _american(name: str) -> str:
    return name.replace("centres", "centers")


def _names_attribute(student: Student, variable: str, hint: str) -> None:
    given = _american(answers.name(student, variable))
    answers.require(given == answers.spelling(getattr(reference, variable)), variable, given, hint)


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


@attributes.check(weight=2)
def knows_how_to_compare_runs(student: Student) -> None:
    """You know how to tell the better of two runs."""
    hint = "What quantity is k-means trying to improve, and in which direction?"
    _names_attribute(student, "compares_runs", hint)
    given = answers.choice(student, "better_run", DIRECTIONS)
    answers.require(given == reference.better_run, "better_run", given, hint)


def _unlucky_elbows(student: Student, data: str) -> set[int]:
    """Where the student's own curve levels off, if a poor optimum moved it: rerun, or as saved."""
    curves = []
    with suppress(Fault):
        curves.append(models.inertias_of(student, f"{data}_inertias"))
    saved = student.printed(f"{data}-elbow").rpartition("inertias:")[2]
    curves.append(np.array(re.findall(r"\d{1,9}\.\d+", saved), float))
    level = 1.15 * best_inertias(data)[2]
    valid = [each for each in curves if len(each) >= 10 and not unreachable_k(each, data)]
    return {int(np.argmax(each <= level)) + 1 for each in valid if each[2] > level}


@blobs_reading.check()
def sees_the_bend(student: Student) -> None:
    """You described the bend."""
    given = answers.choice(student, "blobs_bend", BENDS)
    right = given == reference.blobs_bend or (
        given == "gradual" and _unlucky_elbows(student, "blobs")
    )
    answers.require(
        bool(right), "blobs_bend", given, "Compare the falls just before and after each k."
    )


@blobs_reading.check(weight=2)
def finds_the_blobs_elbow(student: Student) -> None:
    """You found where the gains become small."""
    given = answers.number(student, "blobs_k")
    right = given == reference.blobs_k or given in _unlucky_elbows(student, "blobs")
    answers.require(right, "blobs_k", given, "Find the last k that brings a large fall.")


@iris_reading.check()
def finds_the_iris_elbow(student: Student) -> None:
    """Your elbow is one that the curve supports."""
    given = answers.number(student, "iris_k")
    right = given in (reference.iris_k, 3) or given in _unlucky_elbows(student, "iris")
    answers.require(right, "iris_k", given, "Look for where the curve turns from steep to shallow.")


@iris_reading.check(weight=2)
def weighs_the_support(student: Student) -> None:
    """You judged how far the curve supports three clusters."""
    given = answers.choice(student, "support_for_three", SUPPORT)
    right = given == reference.support_for_three or (
        given == "none" and _unlucky_elbows(student, "iris")
    )
    hint = "Set aside what you know of the species, and compare the first three falls."
    answers.require(bool(right), "support_for_three", given, hint)


@linkage.check()
def chooses_suitable_linkages(student: Student) -> None:
    """Every method that you listed suits three clusters."""
    given = answers.choices(student, "suitable_linkages", models.METHODS)
    right = given <= set(reference.suitable_linkages)
    answers.require(
        right, "suitable_linkages", ", ".join(sorted(given)), "Count each cluster's flowers."
    )


@linkage.check()
def finds_the_worst_linkage(student: Student) -> None:
    """You found the least suitable method."""
    given = answers.choice(student, "worst_linkage", models.METHODS)
    hint = "Which tree's third cluster is hardly a group at all?"
    answers.require(given == reference.worst_linkage, "worst_linkage", given, hint)


@linkage.check()
def counts_the_smallest_cluster(student: Student) -> None:
    """You counted that method's smallest cluster."""
    given = answers.number(student, "smallest_cluster")
    hint = "Cut the least suitable tree into three, and count each label."
    answers.require(given == reference.smallest_cluster, "smallest_cluster", given, hint)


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
        return [
            *iris_centroids()[:2],
            array_of(student, "iris_model.cluster_centers_", (3, 4)),
        ]
    return iris_centroids()[:2]


def _comparisons(student: Student) -> Iterator[tuple[int, float]]:
    """(matching means, largest difference) for each pair of models that the student may have had."""
    for centroids in _centroids(student):
        for mixture in _mixtures(student):
            nearest = centroids[cdist(mixture.means, centroids).argmin(axis=1)]
            differences = np.abs(mixture.means - nearest).max(axis=1)
            yield int((differences <= 0.01).sum()), float(differences.max())


@gmm_means.check()
def counts_matching_means(student: Student) -> None:
    """You counted the means that equal a centroid."""
    given = answers.number(student, "matching_means")
    # Another count is right only beside the difference that the same two models give.
    right = given == reference.matching_means
    with suppress(Fault):
        difference = answers.number(student, "largest_difference")
        right = right or any(
            count == given and abs(largest - difference) < 0.015
            for count, largest in _comparisons(student)
        )
    answers.require(
        right, "matching_means", given, "Pair the rows first: their order is arbitrary."
    )


@gmm_means.check()
def measures_the_difference(student: Student) -> None:
    """You found the largest difference."""
    given = abs(answers.number(student, "largest_difference"))
    right = abs(given - reference.largest_difference) < 0.015 or any(
        abs(largest - given) < 0.015 for _, largest in _comparisons(student)
    )
    hint = "Pair the rows first, and compare single features, not whole distances."
    answers.require(right, "largest_difference", given, hint)


@gmm_weights.check()
def interprets_a_weight(student: Student) -> None:
    """You know what a weight means."""
    given = answers.choice(student, "weight_meaning", MEANINGS)
    hint = "Add the three weights up, and see where they stand in the formula for p(x)."
    answers.require(given == reference.weight_meaning, "weight_meaning", given, hint)


@gmm_weights.check()
def reads_the_largest_weight(student: Student) -> None:
    """You read off the largest weight."""
    given = answers.number(student, "largest_weight")
    right = abs(given - reference.largest_weight) < 0.0051 or any(
        abs(mixture.weights.max() - given) < 0.0051 for mixture in _mixtures(student)
    )
    answers.require(
        right, "largest_weight", given, "Use the fitted weights, not the species' counts."
    )
