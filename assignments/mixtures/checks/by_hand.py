"""The pencil-and-paper questions, marked on each student's own numbers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray as Array

from clustergrade.kit import Fault, Student, declare
from clustergrade.kit.declare import WrongAnswer
from clustergrade.kit.expect import array_of
from clustergrade.kit.lab.mixture_data import e_step_numbers, limit_numbers, m_step_numbers
from clustergrade.kit.pictures import Table
from reference import mixtures as reference

declare.student_id("student-id")
answer = partial(declare.answer, within=0.01, part_marks=True)


def table_of(*names: str) -> Callable[..., Table]:
    def table(*arrays: Array) -> Table:
        rows = [[name, str(each.tolist())] for name, each in zip(names, arrays, strict=True)]
        return Table("Your numbers.", [["", "values"], *rows])

    return table


def e_step_slips(x: Array, weights: Array, means: Array, variances: Array) -> list[WrongAnswer]:
    shares, slip = partial(reference.e_by_hand, x), partial(WrongAnswer, credit=0.4)
    second = 1 - shares(weights, means, variances)
    unweighted = shares(np.ones(2), means, variances)
    undivided = shares(weights * np.sqrt(variances), means, variances)
    squared_again = shares(weights, means, variances**2)
    return [
        slip(second, "other-component", "These are the second component's."),
        slip(unweighted, "no-weights", "A claim is a density times a weight."),
        slip(undivided, "no-determinant", "Each density has its own divisor."),
        slip(squared_again, "variance-for-sd", "The variances are squared already."),
    ]


@declare.own(e_step_numbers, show=table_of("points", "weights", "means", "variances"))
def e_by_hand(*numbers: Array) -> None:
    hint = "Work out both claims on that point, and divide the first by their sum."
    key, slips = reference.e_by_hand(*numbers), e_step_slips(*numbers)
    answer("e-by-hand", "first_shares", key, mistakes=slips, or_percent=True, hint=hint)


def pair(question: str, variable: str, key: Array, *slips: WrongAnswer, **options: Any) -> None:
    """Declare a list that has a number for each of two components."""
    swapped = WrongAnswer(key[::-1], "other-component", "Give the first component's first.", 0.5)
    answer(question, variable, key, mistakes=[*slips, swapped], **options)


def weights_from(question: str, variable: str, key: Array, n: int, *slips: WrongAnswer) -> None:
    counts = WrongAnswer(n * key, "counts-for-weights", "The weights must add up to 1.", 0.5)
    hint = "A new weight is the sum of the component's responsibilities, divided by n."
    pair(question, variable, key, counts, *slips, or_percent=True, hint=hint)


def variance_slips(x: Array, R: Array) -> list[WrongAnswer]:
    counts, variances = R.sum(axis=0), reference.m_by_hand(x, R)[2]
    sums, slip = variances * counts, partial(WrongAnswer, credit=0.5)
    return [
        slip(sums / len(x), "divides-by-n", "Divide by the component's own N."),
        slip(sums / (counts - 1), "divides-by-one-less", "Divide by N, not by N - 1."),
        slip(np.sqrt(variances), "sd-for-variance", "These are the standard deviations."),
    ]


@declare.own(m_step_numbers, show=table_of("points", "responsibilities"))
def m_by_hand(x: Array, R: Array) -> None:
    def follow_from_their_means(student: Student, given: Any) -> bool:
        with suppress(Fault):
            squares = (x[:, None] - array_of(student, "new_means", (2,))) ** 2
            theirs = array_of(student, "new_variances", (2,))
            return np.allclose(theirs, np.average(squares, 0, R), rtol=0, atol=0.02)
        return False

    weights, means, variances = reference.m_by_hand(x, R)
    weights_from("m-by-hand", "new_weights", weights, len(x))
    over_n = WrongAnswer(means * weights, "divides-by-n", "Divide by the component's own N.")
    hint = "Every point counts towards both components, in proportion to its responsibilities."
    pair("m-by-hand", "new_means", means, over_n, hint=hint, weight=3)
    pair(
        "m-by-hand",
        "new_variances",
        variances,
        *variance_slips(x, R),
        within=0.02,
        accept=follow_from_their_means,
        hint="Square each distance from the new mean, and only then multiply by the responsibility.",
        weight=3,
    )


@declare.own(limit_numbers, show=table_of("points", "weights", "means"))
def limit_by_hand(x: Array, _weights: Array, means: Array) -> None:
    new_weights, new_means = reference.limit(x, means)
    told = "You gave the heavier component a point that is nearer the other. Which term wins?"
    with_the_border_moved = reference.limit(x, means - 1)
    slips = [WrongAnswer(each, "weights-still-count", told) for each in with_the_border_moved]
    weights_from("limit", "limit_weights", new_weights, len(x), slips[0])
    hint = "As the variance shrinks, what becomes of each point's responsibilities?"
    pair("limit", "limit_means", new_means, slips[1], hint=hint, weight=3)


hint = "Only one point's density changes. How does the top of a Gaussian depend on its variance?"
rise_slips = [
    WrongAnswer(2 * reference.rise, "variance-for-sd", "The density has a square root.", 0.5),
    WrongAnswer(10, "no-logarithm", "The density is 10 times as high. And its logarithm?", 0.5),
]
declare.answer("collapse", "rise", reference.rise, within=0.01, mistakes=rise_slips, hint=hint)
