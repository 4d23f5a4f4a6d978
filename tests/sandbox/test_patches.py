"""A patch can never cost a mark."""

import pkgutil
from dataclasses import replace

import pytest

from clustergrade.content.variants import read_variants
from clustergrade.sandbox.guest import layout
from clustergrade.sandbox.guest.patching import Patches
from clustergrade.sandbox.host.session import Session
from helpers import CLUSTERING, SOLVED, VARIANTS, Book, reasons, total

READS_ITS_TICKS = """
import matplotlib.pyplot as plt, pandas as pd, seaborn as sns
from scipy.cluster.hierarchy import dendrogram, linkage
table = pd.DataFrame({"a": [1.0, 2, 4], "b": [3.0, 1, 2]}, index=list("xyz"))
def inertia(*_):
    _, axes = plt.subplots(1, 3)
    dendrogram(linkage(table), labels=list(table.index), ax=axes[0])
    table.plot.bar(ax=axes[1])
    sns.scatterplot(table, x="a", y="b", ax=axes[2]).grid()
    seen = []
    for ax in [*axes, pd.plotting.scatter_matrix(table)[1, 0], sns.pairplot(table).axes[1, 0]]:
        ax.set_xticklabels(ax.get_xticklabels())
        seen.append("".join(label.get_text() for label in ax.get_xticklabels()) + ax.get_xlabel())
    raise RuntimeError(seen)
"""

# As a later release of a library might, it cannot do with what a patch hands it.
NEEDS_REAL_TICKS = """
import matplotlib.axes
def clear(self, usual=matplotlib.axes.Axes.clear):
    usual(self)
    self.xaxis.majorTicks[0]
matplotlib.axes.Axes.clear = clear
"""


@pytest.fixture(scope="module")
def unpatched(sandbox):
    return replace(sandbox.launcher, unpatched=True)


def test_every_plot_reads_the_same_without_them(sandbox, unpatched):
    setups = {
        cell.question: cell.source for cell in CLUSTERING.worksheet.cells if cell.kind == "setup"
    }
    plots = [
        each for each in read_variants(CLUSTERING) if each.question in setups and not each.faults
    ]

    def figures(launcher):
        session = Session(launcher, {})
        try:
            runs = [
                session.run_cell(f"{setups[each.question]}\n{each.source}", 1) for each in plots
            ]
            return [session.figures([run.id]) for run in runs]
        finally:
            session.close()

    expected = figures(unpatched)
    assert sum(map(bool, expected)) > 10
    assert figures(sandbox.launcher) == expected


def test_code_that_reads_its_ticks_finds_them(graded):
    result = graded(bytes(Book({"inertia": READS_ITS_TICKS})), only=["inertia"])
    assert "['zxy', 'xyz', '0246a'" in result.questions["inertia"].outcomes[0].seen


@pytest.mark.parametrize("caught", [False, True])
def test_work_that_fails_inside_one_is_graded_again_without(graded, sandbox, caught):
    plot = SOLVED["iris-scatter"]
    if caught:
        plot = "try:\n    " + plot.replace("\n", "\n    ") + "\nexcept IndexError:\n    pass"
    session = Session(sandbox.launcher, {})
    assert session.run_cell(
        f"{NEEDS_REAL_TICKS}\nimport matplotlib.pyplot as p\np.subplots()", 1
    ).failures
    session.close()
    result = graded(bytes(Book({"iris-scatter": NEEDS_REAL_TICKS + plot})), only=["iris-scatter"])
    assert (total(result), reasons(result), result.repairs) == (4, [], [])


def test_a_mistake_in_a_plot_is_still_a_mistake(graded):
    book = Book(
        {
            "iris-scatter": "plt.scatter(X[:, 0], X[:5, 1])",
            "iris-grid": VARIANTS["iris-grid", "pairplot"],
        }
    )
    result = graded(bytes(book), only=["iris-scatter", "iris-grid"])
    assert (total(result), reasons(result)) == (3, [])


def test_each_finds_its_place_in_the_pinned_libraries():
    """One that does not is passed over in silence, and grading just slows down."""
    for places in layout.patches().values():
        for place, names, _ in places:
            assert set(names.split()) <= vars(pkgutil.resolve_name(place)).keys()


def test_one_whose_place_has_gone_is_passed_over():
    places = ["no_such_library", "pkgutil:NoSuchClass", "pkgutil"]
    Patches().apply({"gone": [(place, "no_such_name", str) for place in places]})
    assert not hasattr(pkgutil, "no_such_name")


def test_a_package_that_was_hidden_from_the_libraries_is_there_for_students(graded):
    book = Book({"inertia": "from pytest import approx\nassert approx\n" + SOLVED["inertia"]})
    result = graded(bytes(book), only=["inertia"])
    assert (total(result), result.repairs) == (4, [])
