"""The reference and the key, against scikit-learn, SciPy and published figures."""

import matplotlib
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.cluster.vq import vq
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from assignments.clustering.checks.optima import unlucky_mixtures, unreachable_ks, usual_mixtures
from assignments.clustering.selfchecks.data import BLOBS, IRIS
from assignments.clustering.selfchecks.elbows import KS, Curve
from reference import clustering as reference

matplotlib.use("agg")
BEST = {
    "blobs": [6113.36, 2524.96, 781.60, 634.67, 538.33, 446.20, 377.72, 324.51, 283.53, 249.62],
    "iris": [681.37, 152.35, 78.85, 57.23, 46.45, 39.04, 34.30, 29.99, 27.79, 25.83],
}


def test_the_worksheets_worked_example():
    X, labels = np.array([[0.0], [2], [9], [13]]), np.array([0, 1, 1, 1])
    means = reference.cluster_means(X, labels, 2)
    assert means.tolist() == [[0], [8]]
    assert reference.inertia(X, means, labels) == 62
    assert reference.assign_labels(X, means).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("X", [BLOBS, IRIS], ids=["blobs", "iris"])
def test_steps_agree_with_the_libraries(X):
    model = KMeans(4, tol=0, random_state=0).fit(X)
    centroids, labels = model.cluster_centers_, model.labels_
    np.testing.assert_array_equal(reference.assign_labels(X, centroids), vq(X, centroids)[0])
    np.testing.assert_allclose(reference.cluster_means(X, labels, 4), centroids)
    assert reference.inertia(X, centroids, labels) == pytest.approx(model.inertia_)


@pytest.mark.parametrize("X", [BLOBS, IRIS], ids=["blobs", "iris"])
def test_scikit_learn_does_not_move_from_where_kmeans_ends(X, monkeypatch):
    rng = np.random.default_rng(0)
    monkeypatch.setattr(np.random, "default_rng", lambda: rng)
    for _ in range(30):
        centroids, labels = reference.kmeans(3, X)
        model = KMeans(3, init=centroids).fit(X)
        np.testing.assert_allclose(model.cluster_centers_, centroids)
        np.testing.assert_array_equal(model.labels_, labels)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_elbow_curves_are_near_the_best_known():
    np.testing.assert_allclose(reference.blobs_elbow(BLOBS), BEST["blobs"], rtol=0.07)
    np.testing.assert_allclose(reference.iris_elbow(IRIS), BEST["iris"], rtol=0.07)


@pytest.mark.parametrize(("name", "X"), [("blobs", BLOBS), ("iris", IRIS)])
def test_the_best_and_the_unlucky_curves_are_both_reachable(name, X):
    assert unreachable_ks(Curve(KS, np.array(BEST[name])), name) == []
    curves = [
        [
            KMeans(k, init="random", n_init=1, random_state=10 * seed + k).fit(X).inertia_
            for k in range(1, 11)
        ]
        for seed in range(30)
    ]
    assert any((np.diff(curve) > 0).any() for curve in curves)
    assert [unreachable_ks(Curve(KS, np.array(curve)), name) for curve in curves] == [[]] * 30
    without_two = np.array(BEST[name][:1] + BEST[name][2:] + [20])
    assert unreachable_ks(Curve(KS, without_two), name)[0] == 2


def test_the_linkage_key():
    def sizes(method):
        return sorted(np.bincount(fcluster(linkage(IRIS, method), 3, "maxclust"))[1:])

    assert sizes(reference.worst_linkage) == [reference.smallest_cluster, 50, 98]
    assert [sizes(each) for each in reference.suitable_linkages] == [
        [28, 50, 72],
        [36, 50, 64],
        [36, 50, 64],
    ]


def test_the_attribute_and_mixture_keys():
    model = KMeans(3, n_init=10, random_state=0).fit(IRIS)
    learned = {name for name in vars(model) if name.endswith("_") and not name.startswith("_")}
    assert learned == {*reference.learned_attributes, "n_features_in_"}
    mixture = GaussianMixture(3, n_init=5, random_state=0).fit(IRIS)
    np.testing.assert_allclose(sorted(mixture.weights_), [0.301, 0.333, 0.365], atol=0.005)
    assert mixture.weights_.max() == pytest.approx(reference.largest_weight, abs=0.001)
    gaps = np.abs(mixture.means_[:, None] - model.cluster_centers_).max(axis=2).min(axis=1)
    assert (gaps < 0.01).sum() == reference.matching_means
    assert gaps.max() == pytest.approx(reference.largest_difference, abs=0.005)


def test_every_unseeded_mixture_ends_at_a_known_optimum():
    known = np.array([fit.weights_.max() for fit in usual_mixtures() + unlucky_mixtures()])
    seen = np.array(
        [GaussianMixture(3, random_state=seed).fit(IRIS).weights_.max() for seed in range(190, 230)]
    )
    assert np.ptp(seen) > 0.05
    assert np.abs(seen[:, None] - known).min(axis=1).max() < 0.5 / 150
