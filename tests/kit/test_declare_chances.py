"""Functions that are judged by their distribution."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from clustergrade.grading.proof import grade_answers
from clustergrade.kit import declare
from clustergrade.kit.declare import chances
from clustergrade.kit.runtime.student import Student
from helpers import write_assignment

REFERENCE = '''
import itertools
import numpy as np
from clustergrade.kit import declare

def roll_two(sides):
    return np.random.randint(1, sides + 1, 2).sum()

def two_dice(sides):
    for a, b in itertools.product(range(1, sides + 1), repeat=2):
        yield a + b, 1 / sides**2

def one_die_twice(sides):
    """Each die needs a draw of its own."""
    return [(2 * a, 1 / sides) for a in range(1, sides + 1)]

inputs = {"`sides = 2`": 2, "`sides = 30`": 30}
mistakes = [declare.Mistake(one_die_twice, credit=0.25)]
declare.distribution("dice", "roll_two", two_dice, inputs, mistakes=mistakes, forbidden=["scipy"])
'''


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    stubs = {"dice": "def roll_two(sides): ..."}
    return write_assignment(tmp_path_factory.mktemp("chances"), stubs, REFERENCE)


@pytest.mark.parametrize(
    ("result", "share", "fault"),
    [
        ("random.randint(1, n) + np.random.default_rng().integers(n) + 1.0", 1, ""),
        ("2 * random.randint(1, n)", 0.25, "one-die-twice"),
        ("random.randint(0, n) + random.randint(0, n)", 0, "wrong-chances"),
        ("random.randint(2, 3) + (n > 2)", 0, "wrong-chances"),
        ("np.random.default_rng(0).integers(1, n + 1, 2).sum()", 0, "never-varies"),
        ("None if random.random() < 0.5 else (1, 2)", 0, "no-result"),
        ("scipy.stats.randint.rvs(1, n + 1, size=2).sum()", 0, "library-call"),
    ],
)
def test_the_grader_and_the_self_check_agree(sheet, sandbox, result, share, fault):
    answer = {"dice": f"import random, scipy.stats\ndef roll_two(n): return {result}"}
    for each in (sheet, replace(sheet, checks="selfchecks")):
        [outcome] = (
            grade_answers(answer, ["dice"], each, sandbox.launcher).questions["dice"].outcomes
        )
        assert (outcome.credit, outcome.fault, outcome.broke) == (share, fault, "")


def coin(heads):
    return lambda: [(1, heads), (0, 1 - heads)]


class Tosses:
    """Work that gives these results in turn, for ever."""

    def __init__(self, results):
        self.results, self.calls = results, 0

    def probe(self, _):
        self.calls += 1
        return {"value": self.results[self.calls % len(self.results)]}


def test_false_alarms_are_within_the_bound_over_every_possible_run(monkeypatch):
    """With a bound that is loose enough to be reached, and runs short enough to list."""
    monkeypatch.setattr(chances, "FALSE_ALARM", 0.1)
    monkeypatch.setattr(chances, "MOST_CALLS", 8)
    biased = declare.Mistake(coin(0.9), "biased", "It is a fair coin.")
    question = declare.distribution("coin", "toss", coin(0.4), {"nothing": ()}, mistakes=[biased])
    failing = [
        run for run in product([0, 1], repeat=8) if question.run(Student(Tosses(run)))[0].fault
    ]
    assert 0.01 < sum(0.4 ** sum(run) * 0.6 ** (8 - sum(run)) for run in failing) <= 0.1


def test_each_rivals_ratio_has_a_mean_of_one_for_right_work():
    right = {(0.0,): 0.2, (1.0,): 0.3, (2.0,): 0.5}
    given = chances._Input("", [], right, [{(0.0,): 0.9, (2.0,): 0.1}])
    runs = {run: math.prod(map(right.get, run)) for run in product(right, repeat=5)}
    learnt = sum(p * math.exp(given.surprise(Counter(run))) for run, p in runs.items())
    named = sum(p * math.exp(given.log_ratio(0, result)) for result, p in right.items())
    assert [learnt, named] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("model", "mistake", "said"),
    [
        (coin(0.5), coin(0.6), "nearly the right chances"),
        (lambda: [(1, 0.5), (0, 0.4)], coin(1), "add up to 0.9"),
    ],
)
def test_chances_that_cannot_mark_are_refused(model, mistake, said):
    mistakes = [declare.Mistake(mistake, "biased", "It is a fair coin.")]
    with pytest.raises(ValueError, match=said):
        declare.distribution("coin", "toss", model, {"nothing": ()}, mistakes=mistakes).stand_in()
