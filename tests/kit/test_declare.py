"""Declared questions, graded in the sandbox, and the self-checks that stand in for them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustergrade.content.labkit import released_kit
from clustergrade.grading.proof import grade_answers
from clustergrade.kit import freedoms
from clustergrade.kit.declare.cases import Arguments, Key
from clustergrade.kit.declare.comparing import Comparison, as_sent
from clustergrade.kit.declare.shrinking import shrink
from clustergrade.kit.plain import encode
from helpers import write_assignment

STUBS = {
    "fit": "def fit(x, y): ...",
    "centre": "def centre(X, *, by=1): ...",
    "spread": "def spread(x): ...",
    "above": "def above(x, level): ...",
    "bands": "def bands(x): ...",
    "shares": "def shares(x): ...",
    "total": "def total(x): ...",
    "nearest": "def nearest(x, i): ...",
    "root": "def root(a): ...",
    "zero": "...",
    "cloud": "...",
    "typed": "slope = ...\nkind = ...",
    "ticks": "robust = ...",
    "vector": "weights = ...",
    "points": "...",
    "line": "...",
    "groups": "...",
}
REFERENCE = '''
import matplotlib.pyplot as plt
import numpy as np
from clustergrade.kit import declare, freedoms

SURVEY = np.linspace(3, 90, 40) ** 1.5

def fit(x, y):
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return slope, y.mean() - slope * x.mean()

def through_the_origin(x, y):
    """The line need not pass through (0, 0)."""
    return x @ y / (x @ x), 0

swapped = declare.Mistake(lambda x, y: fit(x, y)[::-1], "swapped", "Slope first.", credit=0.5)
pairs = lambda rng: (rng.normal(3, 1, 12), rng.normal(size=12))
declare.function("fit", fit, pairs, mistakes=[through_the_origin, swapped])

def centre(X, *, by=1):
    return (X - X.mean(axis=0)) * by

table = lambda rng, rows, columns: {"X": rng.normal(size=(rows, columns)), "by": 3, "spare": 0}
integers = lambda rng: rng.integers(9, size=(4, 2))
declare.function("centre", centre, table, shapes={"rows": [9], "columns": [2, 4]}, weight=3)
declare.function("centre", centre, integers, on="integers", edge=True, hint="Look at the dtype.")

def spread(x):
    return (((x - x.sum() / len(x)) ** 2).sum() / len(x)) ** 0.5

def samples(rng):
    yield SURVEY
    for _ in range(5):
        yield rng.normal(size=8)

forbidden = ["numpy.std", "statistics", "scipy.stats"]
also = [lambda x: x.std(ddof=1)]
declare.function("spread", spread, samples, forbidden=forbidden, also_right=also)

def above(x, level):
    return np.flatnonzero(x > level)

declare.function("above", above, lambda rng: (rng.normal(size=9), 0.8), up_to=freedoms.any_order)

def bands(x):
    return np.where(x < 0, -1, x // 1).astype(int)

declare.function("bands", bands, lambda rng: rng.normal(1, 2, 15), up_to=freedoms.renamed_except_noise)

def shares(x):
    return x / x.sum()

declare.function("shares", shares, lambda rng: rng.random(5), up_to=lambda p: p / p.sum())

def total(x):
    return np.nansum(x)

gappy = lambda rng: np.append(rng.normal(size=5), np.nan)
declare.function("total", total, gappy, start_small=(np.array([1, 2, np.nan]),))

def nearest(x, i):
    return (np.abs(x - x[i]) > 2).astype(int)

tied = lambda x, i: np.abs(x - x[i]) == 2
declare.function("nearest", nearest, lambda rng: (rng.integers(9, size=30), 29), ignore=tied)

def root(a):
    return a**0.5

declare.function("root", root, lambda rng: rng.random(), accept=lambda r, _, a: np.isclose(r * r, a))

def zero():
    plt.plot([200, 900], [0, 0])

declare.plot("zero", [200, 900], [0, 0], line=True)

def cloud():
    plt.scatter([3, 1, 2], [4, 9, 5])

from_zero = declare.WrongAnswer(([0, 1, 2], [4, 9, 5]), "no-x-values", "Give x too.", 0.5)
declare.plot("cloud", [3, 1, 2], [4, 9, 5], mistakes=[from_zero])

slope = 1234.56
kind = "linear"
declare.answer("typed", "slope", slope, within=0.1, mistakes={-slope: "Look at the sign."})
declare.answer("typed", "kind", kind, options=["linear", "curved"])
robust = ["median", "mode"]
declare.answer("ticks", "robust", robust, options=["median", "mode", "mean", "range"], part_marks=True)
weights = [0.25, 0.75]
declare.answer("vector", "weights", weights, within=0.01)

def points():
    plt.plot(np.arange(300), np.arange(300) ** 2)
    plt.gca().set(xlabel="k", ylabel="square")

declare.plot("points", np.arange(300), np.arange(300) ** 2, labelled=True)

def line():
    plt.plot([0, 10], [1, 21])

declare.plot("line", [0, 4, 10], [1, 9, 21], line=True)

def groups():
    plt.scatter([1, 2, 3, 4], [7, 5, 8, 6], c=[0, 0, 1, 1])

declare.plot("groups", [1, 2, 3, 4, 5], [7, 5, 8, 6, 0], colours=[0, 0, 1, 1, 0], ignore=[0, 0, 0, 0, 1])
'''


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return write_assignment(tmp_path_factory.mktemp("declared"), STUBS, REFERENCE)


@pytest.fixture(scope="module")
def marked(sheet, sandbox):
    """What an answer gets from the grader, and from the self-check."""
    released = replace(sheet, checks="selfchecks")

    def mark(question, source):
        return [
            grade_answers({question: source}, [question], each, sandbox.launcher).questions[
                question
            ]
            for each in (sheet, released)
        ]

    return mark


def faults(result):
    assert not [outcome.broke for outcome in result.outcomes if outcome.broke]
    return " ".join(dict.fromkeys(outcome.fault for outcome in result.outcomes if outcome.fault))


def told(result):
    return " ".join(f"{outcome.seen} {outcome.hint}" for outcome in result.outcomes)


FIT = "def fit(x, y):\n    m, c = np.polyfit(x, y, 1)\n    return "
CENTRE = "def centre(data, *, by=1):\n    "
SPREAD = "def spread(x):\n    "


@pytest.mark.parametrize(
    ("question", "source", "share", "fault"),
    [
        ("fit", FIT + "m, c", 1, ""),
        ("fit", FIT + "np.float32([[m], [c]])", 1, ""),
        ("fit", "from fractions import Fraction\n" + FIT + "Fraction(m), c", 1, ""),
        ("fit", "from decimal import Decimal\n" + FIT + "m, Decimal(c)", 1, ""),
        ("fit", FIT + "c, m", 0.5, "swapped"),
        ("fit", FIT + "m * 1.001, c", 0, "wrong-result"),
        ("fit", FIT + "{'b': m, 'a': c}", 0, "no-result"),
        ("fit", FIT + "{'slope': c, 'intercept': m}", 0, "no-result"),
        ("nearest", "def nearest(x, i): return abs(x - x[i]) >= 2", 1, ""),
        ("nearest", "def nearest(x, i): return abs(x - x[i]) > 3", 0, "wrong-result"),
        ("bands", "def bands(x): return [-1 if a < 0 else chr(65 + int(a)) for a in x]", 1, ""),
        ("zero", "plt.axhline(0); plt.scatter([200, 900], [-3, 3])", 1, ""),
        ("zero", "plt.hlines(0, 200, 900)", 1, ""),
        ("zero", "plt.scatter([200, 900], [0, 0])", 0, "wrong-plot"),
        ("cloud", "plt.plot([1, 2, 3], [9, 5, 4], 'o-')", 1, ""),
        ("cloud", "plt.plot([3, 1, 2], [4, 9, 5])", 0, "wrong-plot"),
        ("fit", FIT + "m", 0, "no-result"),
        ("fit", FIT + "print(m, c)", 0, "no-result"),
        ("fit", FIT + "m, np.nan", 0, "no-result"),
        ("fit", FIT + "np.linalg.lstsq(x[:, None], y)[0][0], 0", 0, "through-the-origin"),
        ("fit", FIT + "(c, m) if x[0] > 3 else (0, 0)", 0, "wrong-result"),
        ("fit", "def fit(x, y):\n    x -= x.mean()", 0, "changes-input"),
        ("centre", CENTRE + "return ((data - data.mean(0)) * by).tolist()", 1, ""),
        ("centre", CENTRE + "return data - data.mean(0)", 0, "wrong-result"),
        (
            "centre",
            CENTRE + "return (data[:, :2] - data[:, :2].mean(0)) * by",
            0.45,
            "fixed-columns",
        ),
        ("centre", CENTRE + "return (data - data.mean(0) @ np.eye(2)) * by", 0.45, "fixed-columns"),
        (
            "centre",
            CENTRE + "return ((data - data.mean(0)) * by).astype(data.dtype)",
            0.75,
            "wrong-result",
        ),
        ("spread", SPREAD + "return np.var(x, ddof=1) ** 0.5", 1, ""),
        ("spread", SPREAD + "import statistics\n    return np.var(x) ** 0.5", 1, ""),
        ("spread", SPREAD + "import scipy.stats.sampling\n    return np.var(x) ** 0.5", 1, ""),
        ("spread", SPREAD + "return np.std(x)", 0, "library-call"),
        ("spread", SPREAD + "return x.std()", 0, "library-call"),
        ("spread", "from statistics import pstdev as spread", 0, "library-call"),
        ("above", "def above(x, t): return {i for i in range(9) if x[i] > t}", 1, ""),
        ("above", "def above(x, t): return np.flatnonzero(x > t)[::-1]", 1, ""),
        ("above", "def above(x, t): return np.flatnonzero(x > 0)", 0, "wrong-result"),
        ("bands", "def bands(x): return [-1 if a < 0 else 50 - int(a) for a in x]", 1, ""),
        ("bands", "def bands(x): return [99 if a < 0 else int(a) for a in x]", 0, "wrong-result"),
        ("total", "def total(x): return np.nansum(x)", 1, ""),
        ("total", "def total(x): return x.sum()", 0, "no-result"),
        ("points", "plt.plot([1, 2, 3])", 0, "wrong-plot"),
        ("points", "k = np.arange(300); plt.scatter(k, k**2)", 0.75, "no-axis-labels"),
    ],
)
def test_the_grader_and_the_self_check_agree(marked, question, source, share, fault):
    for result in marked(question, source):
        assert (result.fraction, faults(result)) == (share, fault)


def test_the_model_answers_earn_everything(sheet, sandbox):
    result = grade_answers(sheet.solved, list(STUBS), sheet, sandbox.launcher)
    assert {id: each.fraction for id, each in result.questions.items()} == dict.fromkeys(STUBS, 1)


@pytest.mark.parametrize(
    ("question", "source", "share", "fault"),
    [
        ("typed", 'slope = "1,234.5"\nkind = "It is Linear."', 1, ""),
        ("typed", 'slope = 1234.66\nkind = "curved"', 0.5, "wrong-answer"),
        ("typed", 'slope = 1234.7\nkind = "curved"', 0, "wrong-answer"),
        ("ticks", 'robust = "Mode and median"', 1, ""),
        ("ticks", 'robust = ["mode"]', 0.5, "wrong-answer"),
        ("ticks", 'robust = ["median", "mode", "mean", "range"]', 0, "wrong-answer"),
        ("vector", "weights = np.array([[0.255], [0.745]])", 1, ""),
        ("vector", "weights = 0.75, 0.25", 0, "wrong-answer"),
        ("root", "def root(a): return -(a**0.5)", 1, ""),
        ("root", "def root(a): return a / 2", 0, "wrong-result"),
        ("cloud", "plt.scatter([4, 9, 5], [3, 1, 2])", 0, "swapped-axes"),
        ("cloud", "plt.plot([4, 9, 5], 'o')", 0.5, "no-x-values"),
        ("vector", "weights = np.array([0.25, 0.75], complex)", 1, ""),
        ("root", "def root(a): return np.sqrt(a + 0j)", 1, ""),
        ("shares", "def shares(x): return list(x)", 1, ""),
        ("shares", "def shares(x): return x**2", 0, "wrong-result"),
        ("line", "plt.scatter([0, 10], [3, 19]); plt.axline((0, 1), slope=2)", 1, ""),
        ("line", "k = np.linspace(-5, 9, 500); plt.plot(k, 2 * k + 1)", 1, ""),
        ("line", "plt.plot([0, 10], [0, 20])", 0, "wrong-plot"),
        ("line", "plt.plot([0, 4, 5, 10], [1, 9, 0, 21])", 0, "wrong-plot"),
        ("groups", "plt.plot([1, 2], [7, 5], 'o'); plt.plot([3, 4], [8, 6], 'x')", 1, ""),
        ("groups", "plt.scatter([1, 2, 3, 4], [7, 5, 8, 6], c=[0, 1, 1, 1])", 0, "wrong-colours"),
        ("groups", "plt.scatter([1, 2, 3, 4], [7, 5, 8, 6]); plt.scatter([1, 2], [7, 5])", 1, ""),
        ("groups", "plt.scatter([1, 2, 3, 4], [7, 5, 8, 9], c=[0, 0, 1, 1])", 0, "wrong-plot"),
    ],
)
def test_what_would_give_the_key_away_is_left_to_the_grader(marked, question, source, share, fault):
    graded, self_checked = marked(question, source)
    assert (graded.fraction, faults(graded)) == (share, fault)
    assert self_checked.fraction == 1


def test_a_failing_input_is_shown_small_and_round(marked):
    for result in marked("fit", FIT + "x @ y / (x @ x), 0"):
        _, x, _, y, *_ = told(result).split("`")
        for values in (json.loads(x[4:]), json.loads(y[4:])):
            assert len(values) == 2
            assert values == np.round(values, 3).tolist()
        assert "The line need not pass through (0, 0)." in told(result)


def test_an_argument_that_numbers_a_row_follows_it_as_the_input_shrinks(marked):
    graded, _ = marked("nearest", "def nearest(x, i): return abs(x - x[i]) > 3")
    assert "and `i = 1`" in told(graded)


def test_the_tiny_input_is_tried_first(marked):
    for result in marked("total", "def total(x): return x.sum()"):
        assert "Given `x = [1, 2, nan]`" in told(result)


def test_an_error_on_a_special_case_gets_its_hint(marked):
    source = CENTRE + "data = data.copy()\n    data -= data.mean(0)\n    return data * by"
    for result in marked("centre", source):
        assert faults(result) == "error"
        assert "Look at the dtype." in told(result)


def test_rounding_is_named(marked):
    assert "without rounding it" in told(marked("fit", FIT + "round(m, 3), round(c, 3)")[0])


def test_a_known_wrong_answer_gets_its_own_hint_and_never_the_key(marked):
    said = told(marked("typed", 'slope = -1234.6\nkind = "curved"')[0])
    assert "You gave -1234.6 for `slope`, which is not right. Look at the sign." in said
    assert "1234.56" not in said
    assert "linear" not in said


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.linear_model import LinearRegression\n"
        "def fit(x, y):\n    m = LinearRegression().fit(x[:, None], y)\n    return m.coef_[0], m.intercept_",
        "from sklearn.metrics import silhouette_score\n"
        + FIT
        + "m, c + 0 * silhouette_score(x[:, None], np.arange(12) % 2)",
    ],
)
def test_by_default_a_ready_made_answer_earns_nothing_and_reaches_a_person(marked, source):
    graded, _ = marked("fit", source)
    assert (graded.fraction, faults(graded)) == (0, "library-call")
    assert "forbidden only by default" in graded.flags[0].for_staff


def test_a_plot_too_large_to_read_is_flagged(marked):
    graded, _ = marked("line", "k = np.linspace(0, 10, 50_000); plt.plot(k, 2 * k + 1)")
    assert "more points than the grader reads" in graded.flags[0].for_staff


def test_the_release_holds_no_key_and_none_of_the_authors_code(sheet):
    release = released_kit(sheet)["release.py"].decode()
    survey = np.linspace(3, 90, 40) ** 1.5
    assert "through-the-origin" in release
    for secret in ("1234.5", "x.mean()", "0.75", f"{survey.std():.8f}"[:-2]):
        assert secret not in release
    for secret in (survey, np.arange(300.0), np.arange(300.0) ** 2, np.array([7.0, 5, 8, 6])):
        assert encode(secret)["array"][2] not in release


def arguments(*values):
    return Arguments(list("abc")[: len(values)], list(values), len(values))


def test_shrinking_keeps_rows_in_step_and_a_symmetric_matrix_square():
    rng = np.random.default_rng(0)
    x = rng.random(20)
    key = Key([lambda x, D: (x @ D).sum()], [])
    small = shrink(key.case(arguments(x, np.add.outer(x, x))), key, Comparison(), lambda _: True)
    x, D = small.arguments.values
    assert D.shape == (2, 2)
    assert np.allclose(D, np.add.outer(x, x), atol=0.1)


def test_shrinking_stays_where_the_reference_makes_sense():
    def hangs_on_few(x):
        while len(x) < 5:
            pass
        return x[1::3].mean()

    key = Key([hangs_on_few], [], valid=lambda x: x.max() == 39)
    small = shrink(key.case(arguments(np.arange(40))), key, Comparison(), lambda _: True)
    assert len(small.arguments.values[0]) == 5
    assert 39 in small.arguments.values[0]


def test_rounding_never_makes_a_tie():
    key = Key([lambda x: np.argmin(x)], [])
    case = key.case(arguments(np.array([5.0031, 5.0012])))
    [x] = shrink(case, key, Comparison(), lambda _: True).arguments.values
    assert x.tolist() == [5.003, 5.001]


VALUES = st.recursive(
    st.floats(-1e6, 1e6) | st.integers(-9, 9) | st.text("ab", min_size=1, max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("k"), inner, max_size=2),
    max_leaves=8,
)


@given(VALUES, VALUES)
def test_any_value_equals_itself_and_no_comparison_raises(one, other):
    one, other = as_sent(one), as_sent(other)
    assert Comparison().same(one, one)
    assert not Comparison().same(None, one)
    assert not Comparison().same([one, other, "extra"], [one, other])


@given(st.lists(st.integers(-1, 4), min_size=2, max_size=12), st.permutations(range(5)), st.data())
def test_each_freedom_allows_what_it_says(labels, names, data):
    labels = np.array(labels)
    other_names = np.where(labels < 0, -1, np.array(names)[labels] + 10)
    assert Comparison(up_to=freedoms.renamed_except_noise).same(other_names.tolist(), labels)
    assert Comparison(up_to=freedoms.renamed).same(other_names - 30.0, labels)
    assert Comparison(up_to=freedoms.either_sign).same(-labels, labels * 1.0)
    shuffled = data.draw(st.permutations(labels.tolist()))
    assert Comparison(up_to=freedoms.any_order).same(shuffled, labels)
    assert not Comparison(up_to=freedoms.any_order).same(shuffled[1:], labels)
