"""`check()` from the released folder, in a Python that cannot import clustergrade."""

import sys

import pytest

from clustergrade.content.labkit import released_kit
from clustergrade.core.files import write_folder
from helpers import CLUSTERING, KMEANS, SOLVED, VARIANTS, run

PRELUDE = """\
import sys
sys.modules.update(dict.fromkeys(["clustergrade", "nbgrader", "IPython", "msgspec", "psutil"]))
from labkit import check
import matplotlib.pyplot as plt, numpy as np, random
"""


@pytest.fixture
def script(tmp_path):
    write_folder(tmp_path / "labkit", released_kit(CLUSTERING))

    def output(*parts, **options):
        (tmp_path / "work.py").write_text("\n".join([PRELUDE, *parts]))
        done = run(sys.executable, "work.py", cwd=tmp_path, env={"MPLBACKEND": "agg"}, **options)
        return done.stdout + done.stderr

    return output


def test_verdicts_are_plain_text(script):
    text = script(
        KMEANS, VARIANTS["inertia", "unsquared"], "assert check('kmeans') is None", "check()"
    )
    assert text.startswith("kmeans: passed the self-check\n  ok: Your own code returns")
    assert "Marked after hand-in: the same checks on other data." in text
    assert "inertia: not right yet (Question 3)\n  wrong-inertia: Given `X = [[" in text
    assert "assign: not answered yet" in text
    assert "1 of 19 passed. This is not a mark.\nNot right yet: Question 3.\n" in text


def test_it_disturbs_no_variable_figure_or_random_state(script):
    text = script(
        KMEANS.replace("def kmeans", "def quiet"),
        """
rng, history, data, calls = np.random.default_rng(1), [], np.arange(5), 0
def kmeans(k, X):
    global calls, leaked
    calls, leaked = calls + 1, True
    history.append(rng.random() + np.random.rand() + random.random())
    data[0] += 1
    print("noise")
    if calls < 4:
        plt.rcParams["lines.linewidth"] = 9
        plt.plot([1, 2])
        plt.show()
    return quiet(k, X)

def draws():
    return rng.random(), np.random.rand(), random.random()

def seed():
    global rng
    rng = np.random.default_rng(1)
    np.random.seed(2)
    random.seed(3)

seed(); expected = draws(); seed()
figure = plt.figure()
check("kmeans")
assert draws() == expected
assert (history, data.tolist(), calls, "leaked" in globals()) == ([], [0, 1, 2, 3, 4], 0, False)
assert plt.get_fignums() == [1] and not figure.axes and plt.rcParams["lines.linewidth"] != 9
assert np.random.default_rng().random() != np.random.default_rng().random()
""",
    )
    assert "kmeans: passed" in text
    assert "noise" not in text


def test_an_endless_loop_with_a_bare_except_is_stopped(script):
    loop = "def kmeans(k, X):\n  while True:\n    try:\n      while True: k += 1\n    except:\n      pass"
    impatient = (
        "import labkit.runtime.selfcheck.judging as s\ns.Patience = lambda real=s.Patience: real(1)"
    )
    assert "timeout: With k=2" in script(loop, impatient, "check('kmeans')")


def test_trying_every_option_reveals_nothing(script):
    text = script(
        """
for worst_linkage in ["single", "average", "complete", "centroid"]:
    for smallest_cluster in [1, 2, 28]:
        suitable_linkages = [worst_linkage]
        check("linkage")
        print("----")
"""
    )
    verdicts = text.split("----\n")[:-1]
    assert len(verdicts) == 12
    assert len(set(verdicts)) == 1
    assert "Marked after hand-in: whether your answers are right." in verdicts[0]


def test_it_sees_figures_that_were_shown_and_closed(script):
    setup = next(c.source for c in CLUSTERING.worksheet.cells if c.id == "iris-scatter-setup-1")
    text = script(setup, SOLVED["iris-scatter"].replace("show", "close"), "check('iris-scatter')")
    assert "iris-scatter: passed" in text


def test_a_wrong_name_lists_the_right_ones(script):
    assert "Give one of these names, in quotes: assign, means" in script(
        "check('k-means')", ok=False
    )
