"""Ordinary ways of typing a written answer count the same, and hedging does not count."""

import numpy as np
import pytest

from clustergrade.kit import Fault, Student, answers
from clustergrade.kit.plain import encode

METHODS = ["single", "average", "complete"]


class Holding:
    def __init__(self, value):
        self.probe = lambda _: {"value": encode(value)}


def read(reader, value, *options):
    return reader(Student(Holding(value)), "answer", *options)


@pytest.mark.parametrize(
    "typed",
    [
        "labels_",
        "labels",
        " Labels_ ",
        "km.labels_",
        "`labels_`",
        ["labels_"],
        {"KMeans().fit(X).labels_"},
    ],
)
def test_names(typed):
    assert read(answers.name, typed) == "labels"


@pytest.mark.parametrize(
    "typed",
    [
        3,
        3.0,
        "3",
        " 3.0 ",
        "k=3",
        "Three",
        [3],
        (3,),
        {3},
        np.int64(3),
        np.array([3.0]),
        "3 clusters",
    ],
)
def test_numbers(typed):
    assert read(answers.number, typed) == 3


@pytest.mark.parametrize(
    "typed",
    [
        ["single", "average"],
        ("Average", "SINGLE"),
        {"single linkage", "average"},
        "single, average",
        "single and average",
    ],
)
def test_choices(typed):
    assert read(answers.choices, typed, METHODS) == {"single", "average"}


@pytest.mark.parametrize(
    ("reader", "typed", "fault"),
    [
        ("number", [2, 3], "wrong-form"),
        ("number", "2-3", "wrong-form"),
        ("number", "two or 3", "wrong-form"),
        ("number", True, "wrong-form"),
        ("number", float("nan"), "wrong-form"),
        ("number", ..., "not-attempted"),
        ("number", "", "not-attempted"),
        ("name", "labels_, inertia_", "wrong-form"),
        ("name", "inertia_ km.labels_", "wrong-form"),
        ("name", np.arange(3), "wrong-form"),
        ("choice", METHODS, "wrong-form"),
        ("choice", "not single", "wrong-form"),
        ("choice", "single.average", "wrong-form"),
        ("choices", "all except single", "wrong-form"),
        ("choices", ["single", "ward"], "wrong-form"),
        ("choices", [], "not-attempted"),
    ],
)
def test_hedged_and_empty_answers(reader, typed, fault):
    with pytest.raises(Fault) as raised:
        read(getattr(answers, reader), typed, *[METHODS] * reader.startswith("choice"))
    assert raised.value.id == fault


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("1,000", 1000),
        ("12 500", 12500),
        ("1,234,567", 1234567),
        ("-1,234.5", -1234.5),
        ("0,365", 0.365),
        ("3,14", 3.14),
        ("3,1416", 3.1416),
        ("\N{MINUS SIGN}2", -2),
    ],
)
def test_separators(typed, number):
    assert read(answers.number, typed) == number


def test_a_comma_that_could_be_either_is_put_to_a_person():
    with pytest.raises(Fault, match=r"could be 3141 or 3\.141") as raised:
        read(answers.number, "3,141")
    assert raised.value.review


def test_a_wrong_name_is_quoted_as_it_was_typed():
    with pytest.raises(Fault, match='You gave "n_iter_" for'):
        answers.require(False, "answer", read(answers.name, "km.n_iter_"), "")


@pytest.mark.parametrize("typed", ["It rises.", "rising", "RISE", "it will rise"])
def test_an_option_may_have_another_ending(typed):
    assert read(answers.choice, typed, ["rise", "fall"]) == "rise"


@pytest.mark.parametrize(
    ("reader", "typed"),
    [
        *[("number", text) for text in ("not 11", "> 11", "at least eleven", "11 or more")],
        *[("choice", text) for text in ("It cannot rise", "rise or go down", "rise, then drop")],
    ],
)
def test_a_qualified_answer_earns_nothing_and_is_put_to_a_person(reader, typed):
    options = [["rise", "fall"]] if reader == "choice" else []
    with pytest.raises(Fault) as raised:
        read(getattr(answers, reader), typed, *options)
    assert raised.value.review
