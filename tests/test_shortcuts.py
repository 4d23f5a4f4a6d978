"""The shortcuts change no value and no mark. A fresh process takes none of them."""

import pkgutil

import pytest

from clustergrade import patching
from clustergrade.sandbox.launcher import Sandbox
from clustergrade.sandbox.session import Session
from clustergrade.sandbox.shortcuts import SHORTCUTS
from helpers import SOLVED, VARIANTS, Book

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

USES_THE_LIBRARIES = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
from scipy import sparse, stats
from scipy.cluster import hierarchy, vq
from sklearn import cluster, datasets, decomposition, metrics, mixture, preprocessing

X, y = datasets.load_iris(return_X_y=True)
X[0] += 1
models = [
    cluster.KMeans(3, n_init=3),
    cluster.KMeans(4, algorithm="elkan", init="random"),
    cluster.MiniBatchKMeans(3),
    mixture.GaussianMixture(3, n_init=2),
    mixture.GaussianMixture(3, covariance_type="tied"),
    decomposition.PCA(2),
    preprocessing.StandardScaler(),
]
forms = [X, X.astype("f4"), X.astype(int), X.tolist(), pd.DataFrame(X), sparse.csr_array(X), X * np.inf]
values = []
for model in models:
    for form in forms:
        try:
            values.append({name: v for name, v in vars(model.fit(form)).items() if name[-1] == "_"})
        except (TypeError, ValueError) as error:
            values.append(str(error))
Z = hierarchy.linkage(X, "ward")
values += [metrics.silhouette_score(X, y), stats.zscore(X), vq.kmeans2(X, 3), hierarchy.cophenet(Z)]
values += [datasets.load_iris().data, hierarchy.dendrogram(Z), hierarchy.linkage.__doc__]
figure = plt.figure(figsize=(4, 3), dpi=50)
left = plt.subplot(131, title="spare axes")
left.scatter(*X.T[:2], c=y, clip_on=False)
plt.subplot(1, 3, 2, sharey=left).plot(y, label="shared")
plt.legend()
plt.subplot(133).set_xscale("log")
plt.plot(X[:, 0], y)
figure.canvas.draw()
values += [np.array(figure.canvas.buffer_rgba())[::2], left.get_ylim(), left.title.figure is figure]
values += [plt.subplot(1, 3, 2, sharey=left) is figure.axes[1]]
plt.rcParams.update(plt.rcParamsDefault)
sns.set_theme()
sns.heatmap(np.corrcoef(X.T), ax=plt.subplots()[1])
plt.colorbar(plt.subplots()[1].scatter(*X.T[:2], c=y))
plt.gcf().canvas.draw()
values += [plt.axis(), plt.get_backend(), plt.gca().get_facecolor()]
"""


@pytest.fixture(scope="module")
def fresh():
    with Sandbox(isolate=False, fork=False) as sandbox:
        yield sandbox.launcher


@pytest.mark.parametrize("grid", ["scatter-matrix", "pairplot"])
def test_marks_are_the_same_without_them(graded, fresh, grid):
    chosen = {
        "kmeans": "aliased",
        "plot-clusters": "seaborn",
        "blobs-elbow": "pandas-bars",
        "iris-scatter": "pandas-species-as-marker",
        "iris-grid": grid,
        "iris-elbow": "seaborn-points",
        "dendrograms": "with-leaf-labels",
    }
    book = Book(SOLVED | {id: VARIANTS[id, name] for id, name in chosen.items()})
    work = bytes(book.answer("inertia", READS_ITS_TICKS).prefix("assign", "import os; os._exit(1)"))
    plain = graded(work, launcher=fresh)
    assert plain == graded(work)
    assert "['zxy', 'xyz', '0246a'" in plain.questions["inertia"].outcomes[0].seen


def test_values_are_the_same_to_the_last_bit(sandbox, fresh):
    def computed(launcher):
        session = Session(launcher, {})
        try:
            run = session.run_cell(USES_THE_LIBRARIES, seed=1)
            assert not run.failures
            return session.probe({"name": "values", "seconds": 10})["value"], session.figures(
                [run.id]
            )
        finally:
            session.close()

    values, figures = computed(fresh)
    assert (len(values), len(figures)) == (7 * 7 + 14, 4)
    assert computed(sandbox.launcher) == (values, figures)


def test_each_finds_its_place_in_the_pinned_libraries():
    """One that does not is passed over in silence, and grading just slows down."""
    for place, names, stand_in in SHORTCUTS + patching.NO_HELP_TEXTS:
        for name in names.split():
            original = vars(pkgutil.resolve_name(place))[name]
            assert stand_in(original) is not original


def test_one_whose_place_has_gone_is_passed_over():
    places = ["no_such_library", "pkgutil:NoSuchClass", "pkgutil"]
    patching.apply([(place, "no_such_name", patching.skipped) for place in places])
    assert not hasattr(pkgutil, "no_such_name")
