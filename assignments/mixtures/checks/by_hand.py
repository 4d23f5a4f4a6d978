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
from clustergrade.kit.mixture_data import e_step_numbers, limit_numbers, m_step_numbers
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
    shares, sds = partial(reference.e_by_hand, x), np.sqrt(variances)
    slips = {
        "other-component": (1 - shares(weights, means, variances), "These are the second component's."),
        "no-weights": (shares(np.ones(2), means, variances), "A claim is a density times a weight."),
        "no-determinant": (shares(weights * sds, means, variances), "Each density has its own divisor."),
        "variance-for-sd": (shares(weights, means, variances**2), "The variances are squared already."),
    }  # fmt: skip
    return [WrongAnswer(value, fault, hint, 0.4) for fault, (value, hint) in slips.items()]


@declare.own(e_step_numbers, show=table_of("points", "weights", "means", "variances"))
def e_by_hand(*numbers: Array) -> None:
    hint = "Work out both claims on that point, and divide the first by their sum."
    key, slips = reference.e_by_hand(*numbers), e_step_slips(*numbers)
    answer("e-by-hand", "first_shares", key, mistakes=slips, hint=hint)


def variance_slips(x: Array, R: Array) -> list[WrongAnswer]:
    counts, variances = R.sum(axis=0), reference.m_by_hand(x, R)[2]
    slips = {
        "divides-by-n": (variances * counts / len(x), "Divide by the component's own N."),
        "divides-by-one-less": (variances * counts / (counts - 1), "Divide by N, not by N - 1."),
        "sd-for-variance": (np.sqrt(variances), "These are the standard deviations."),
    }
    return [WrongAnswer(value, fault, hint, 0.5) for fault, (value, hint) in slips.items()]


@declare.own(m_step_numbers, show=table_of("points", "responsibilities"))
def m_by_hand(x: Array, R: Array) -> None:
    def follow_from_their_means(student: Student, given: Any) -> bool:
        with suppress(Fault):
            squares = (x[:, None] - array_of(student, "new_means", (2,))) ** 2
            theirs = array_of(student, "new_variances", (2,))
            return np.allclose(theirs, np.average(squares, 0, R), rtol=0, atol=0.02)
        return False

    weights, means, variances = reference.m_by_hand(x, R)
    counts = WrongAnswer(R.sum(axis=0), "counts-for-weights", "The weights must add up to 1.", 0.5)
    over_n = WrongAnswer(means * weights, "divides-by-n", "Divide by the component's own N.")
    hint = "Every point counts towards both components, in proportion to its responsibilities."
    part = partial(answer, "m-by-hand", hint=hint)
    part("new_weights", weights, mistakes=[counts])
    part("new_means", means, mistakes=[over_n], weight=3)
    slips, accept = variance_slips(x, R), follow_from_their_means
    part("new_variances", variances, within=0.02, mistakes=slips, accept=accept, weight=3)


@declare.own(limit_numbers, show=table_of("points", "weights", "means"))
def limit(x: Array, _weights: Array, means: Array) -> None:
    keys = reference.limit(x, means)
    with_the_border_moved = reference.limit(x, means - 1)
    hint = "As the variance shrinks, what becomes of each point's responsibilities?"
    told = "You gave the heavier component a point that is nearer the other. Which term wins?"
    for place, variable in enumerate(["limit_weights", "limit_means"]):
        slip = WrongAnswer(with_the_border_moved[place], "weights-still-count", told)
        answer("limit", variable, keys[place], mistakes=[slip], hint=hint, weight=1 + 2 * place)


hint = "Only one point's density changes. How does the top of a Gaussian depend on its variance?"
no_root = WrongAnswer(2 * reference.rise, "variance-for-sd", "The density has a square root.", 0.5)
declare.answer("collapse", "rise", reference.rise, within=0.01, mistakes=[no_root], hint=hint)
