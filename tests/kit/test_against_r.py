"""The hierarchical reference and the kit's helpers, against SciPy and R."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.datasets import load_iris

from clustergrade.kit import cut_tree, load_cereals, plot_tree, suggest_k
from clustergrade.kit.figures import Panel
from clustergrade.kit.judges import same_partition, same_tree
from clustergrade.kit.plots import boxed_leaves, leaf_labels
from clustergrade.kit.runtime.artists import read_figure
from helpers import DATA
from reference import hierarchical as reference

R = json.loads((DATA / "r_values.json").read_bytes())
RAW = load_cereals().to_numpy()
DATA = {"cereals_raw": RAW, "cereals_scaled": zscore(RAW, ddof=1), "iris": load_iris().data}
METHODS = ["single", "complete", "average", "centroid"]


def r_tree(data, method):
    tree = R[data]["trees"][method]
    merges, n = np.array(tree["merge"]), len(tree["merge"]) + 1
    children, sizes = np.where(merges < 0, -merges - 1, merges + n - 1), [1] * n
    for a, b in children:
        sizes.append(sizes[a] + sizes[b])
    return np.column_stack([children, tree["height"], sizes[n:]])


@pytest.mark.parametrize("method", METHODS)
def test_agglomerative_agrees_with_scipy_and_r(method):
    X = DATA["cereals_scaled"]
    Z = reference.agglomerative(X, method)
    assert same_tree(Z, linkage(X, method))
    assert same_tree(Z, r_tree("cereals_scaled", method.replace("centroid", "centroid_true")))
    distance = getattr(reference, f"{method}_distance")
    labels = cut_tree(Z, 2)
    assert distance(X[labels == 0], X[labels == 1]) == pytest.approx(Z[-1, 2])


@pytest.mark.parametrize("data", DATA)
def test_diana_agrees_with_r(data):
    D = squareform(pdist(DATA[data]))
    for k, labels in R[data]["diana"]["cutree"].items():
        assert same_partition(reference.divisive(D, int(k), reference.splinter), labels)


@pytest.mark.parametrize("data", DATA)
def test_cuts_agree_with_r_even_with_inversions(data):
    assert (np.diff(r_tree(data, "centroid_true")[:, 2]) < 0).any()
    for method, tree in R[data]["trees"].items():
        for k, labels in tree["cutree"].items():
            assert (cut_tree(r_tree(data, method), int(k)) + 1).tolist() == labels


@pytest.mark.parametrize(
    ("data", "span", "method"),
    [
        (data, span, method)
        for data in DATA
        for span, runs in R[data]["votes"].items()
        for method in runs
    ],
)
def test_every_index_and_vote_agrees_with_r(data, span, method):
    expected = R[data]["votes"][span][method]
    vote = suggest_k(DATA[data], r_tree(data, method), *map(int, span.split("-")))
    columns = {name.lower(): values for name, values in expected["All.index"].items()}
    for name, values in vote.values.items():
        theirs = np.array(
            [np.nan if each == "NA" else float(each) for each in columns[name.lower()]]
        )
        np.testing.assert_allclose(values, theirs, rtol=1e-6, atol=1e-9, err_msg=name)
    assert len(vote.values) == 24
    assert vote.choices == {
        name: k for name, k in expected["Best.nc"].items() if isinstance(k, int) and k
    }
    assert vote.votes == {int(k): count for k, count in expected["votes"].items() if count}
    assert vote.best_k == expected["majority"]


@pytest.mark.parametrize("ddof", [0, 1])
def test_the_lectures_votes_on_scipys_trees(ddof):
    runs = [(RAW, "single"), *((zscore(RAW, ddof=ddof), method) for method in METHODS)]
    assert [suggest_k(X, linkage(X, method), 3, 6).best_k for X, method in runs] == [5, 4, 4, 6, 4]
    assert [suggest_k(X, linkage(X, method), 2, 15).best_k for X, method in runs] == [3, 2, 2, 2, 2]


def test_the_cereal_keys():
    scaled = zscore(RAW)
    assert set(load_cereals().var().nlargest(2).index) == set(reference.dominant_columns)
    single = cut_tree(linkage(scaled), 4)
    agreeing = [
        m
        for m in METHODS[1:]
        if same_partition(
            single, cut_tree(Z := linkage(scaled, m), suggest_k(scaled, Z, 3, 6).best_k)
        )
    ]
    assert agreeing == [reference.same_as_single]
    assert suggest_k(scaled, linkage(scaled)).best_k == reference.wide_range_k


@pytest.mark.parametrize(
    "extra", [np.ones(43), RAW[:, 0] + RAW[:, 1]], ids=["constant", "collinear"]
)
def test_an_undefined_index_abstains_and_says_why(extra):
    X = np.column_stack([RAW, extra])
    vote = suggest_k(X, linkage(X), 3, 6)
    for name in ("Scott", "Marriot", "Friedman"):
        assert "singular" in vote.table.note[name]
    assert sum(vote.votes.values()) == 24 - len(vote.abstentions) >= 17
    assert [bar.get_height() for bar in vote.plot(Figure().subplots()).patches] == [
        vote.votes[k] for k in range(3, 7)
    ]


@pytest.mark.parametrize(
    ("X", "ks", "complaint"),
    [
        (RAW[:, :1], (2, 6), "two columns"),
        (RAW[1:], (2, 6), "linkage matrix for X"),
        (RAW, (3, 4), "three values"),
        (RAW, (2, 42), "within 2 to 41"),
    ],
)
def test_bad_arguments_are_explained(X, ks, complaint):
    with pytest.raises(ValueError, match=complaint):
        suggest_k(X, linkage(RAW), *ks)


def test_boxes_and_labels():
    figure, brands = Figure(), list(load_cereals().index)
    plot_tree(linkage(RAW), 5, brands, figure.subplots())
    panel = Panel.from_plain(read_figure(figure)[0])
    assert sorted(boxed_leaves(panel)) == [1, 2, 2, 3, 35]
    assert sorted(leaf_labels(panel)) == sorted(brands)
