"""Plots of sorted values, however they are drawn."""

import pytest

from clustergrade.grading.proof import grade_answers
from helpers import write_assignment

REFERENCE = """
import matplotlib.pyplot as plt
from clustergrade.kit import declare

def plot():
    plt.plot([1.1, 4.1, 4.1, 6.1, -2.1, 3.1, 5.1])

squares = declare.WrongAnswer([1.21, 16.81, 37.21, 4.41, 9.61, 26.01], "squared", "Do not square them.", 0.1)
declare.sorted_plot("plot", [4.1, 1.1, 6.1, 4.1, 5.1, -2.1, 3.1], groups=list("aaaabbb"), mistakes=[squares])
"""


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return write_assignment(tmp_path_factory.mktemp("sorted"), {"plot": "..."}, REFERENCE)


@pytest.mark.parametrize(
    ("source", "share", "fault"),
    [
        ("for y, x in enumerate(b[::-1] + a): plt.barh(y, x)", 1, ""),
        (
            "plt.fill_between(range(7), a + b, step='post'); plt.axhline(-2.1); plt.axhline(6.1)",
            1,
            "",
        ),
        ("import seaborn; seaborn.barplot(x=a + b, y=list('pqrstuv'))", 1, ""),
        ("plt.stem(a); plt.figure(); plt.stairs(b)", 1, ""),
        ("plt.plot(a); plt.plot(b)", 0.5, "groups-mixed"),
        ("plt.plot(sorted(a + b))", 0.5, "groups-mixed"),
        ("plt.plot(a + [3.1, 5.1, -2.1])", 0.25, "unsorted"),
        ("plt.scatter([0] * 7, a + b)", 0.25, "unsorted"),
        ("plt.plot(np.square(a + b))", 0.1, "squared"),
        ("plt.plot(a)", 0, "wrong-plot"),
    ],
)
def test_the_values_and_their_order_are_judged(sheet, sandbox, source, share, fault):
    answer = {"plot": f"a, b = [1.1, 4.1, 4.1, 6.1], [-2.1, 3.1, 5.1]\n{source}"}
    [outcome] = grade_answers(answer, ["plot"], sheet, sandbox.launcher).questions["plot"].outcomes
    assert (outcome.credit, outcome.fault, outcome.broke) == (share, fault, "")
