"""The public judges: a hand-worked case of each, and the freedoms that each must allow."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from clustergrade.kit.judges import (
    Mixture,
    em_gain,
    is_tree,
    lloyd_step,
    same_mixture,
    same_partition,
    same_tree,
)
from clustergrade.trees import first_wrong_merge

IRIS = load_iris().data
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
methods = st.sampled_from(["single", "complete", "average", "centroid"])


@given(generators)
def test_partitions_are_equal_up_to_renaming(rng):
    labels = rng.permutation(np.arange(20) % 4)
    assert same_partition(labels, rng.permutation(9)[labels])
    assert not same_partition(labels, np.minimum(labels, 2))
    assert not same_partition(labels, np.r_[(labels[0] + 1) % 4, labels[1:]])


def test_a_lloyd_step_by_hand():
    X = np.array([[0.0], [2], [9], [13]])
    step = lloyd_step(X, np.array([[0.0], [8]]), np.array([0, 1, 1, 1]))
    assert (step.misplaced.tolist(), step.off_centre.tolist(), step.inertia) == ([1], [], 62)
    step = lloyd_step(X, np.array([[1.0], [9]]), np.array([0, 0, 1, 1]))
    assert (step.misplaced.tolist(), step.off_centre.tolist(), step.means.tolist()) == (
        [],
        [1],
        [[1], [11]],
    )
    assert lloyd_step(X, np.array([[1.0], [2], [11]]), np.array([0, 0, 2, 2])).is_fixed_point


@given(generators, st.integers(1, 6), st.integers(1, 8), st.sampled_from([0, 1e6]))
def test_scikit_learns_end_points_are_fixed_points_and_nudged_ones_are_not(rng, k, columns, offset):
    X = rng.normal(size=(40, columns)) + offset
    model = KMeans(k, tol=0, n_init=1, random_state=0).fit(X)
    step = lloyd_step(X, model.cluster_centers_, model.labels_)
    assert step.is_fixed_point
    assert step.inertia == pytest.approx(model.inertia_)
    assert not lloyd_step(X, model.cluster_centers_ + 0.01, model.labels_).is_fixed_point


@given(generators, st.integers(1, 6), st.integers(1, 8), st.sampled_from([1e-6, 1, 1e6]))
def test_a_lloyd_step_from_any_labels_follows_the_definitions(rng, k, columns, scale):
    X, centroids = (scale * rng.normal(size=(rows, columns)) for rows in (12, k))
    labels = rng.integers(k, size=12)
    step = lloyd_step(X, centroids, labels, tolerance=1e-9)
    used = np.unique(labels)
    means = [X[labels == j].mean(axis=0) if j in used else centroids[j] for j in range(k)]
    nearest = used[np.linalg.norm(X[:, None] - centroids[used], axis=2).argmin(axis=1)]
    np.testing.assert_allclose(step.means, means, atol=1e-12 * scale)
    assert step.nearest.tolist() == nearest.tolist()
    assert step.misplaced.tolist() == np.flatnonzero(nearest != labels).tolist()
    assert step.inertia == pytest.approx(((X - centroids[labels]) ** 2).sum(), rel=1e-9, abs=0)


def test_the_classic_five_objects():
    distances = np.array([9, 3, 6, 11, 7, 5, 10, 9, 2, 8.0])
    Z = np.array([[2, 4, 2, 2], [1, 3, 5, 2], [0, 5, 7, 3], [6, 7, 49 / 6, 5]])
    assert is_tree(Z, 5)
    assert first_wrong_merge(Z, distances, "average") is None
    assert first_wrong_merge(Z, distances, "single") == 1
    assert first_wrong_merge(Z, distances, "complete") == 2
    Z[2, 3] = 2
    assert not is_tree(Z, 5)


@given(generators, methods)
def test_any_tie_break_and_any_flip_is_a_right_tree(rng, method):
    X = rng.integers(4, size=(14, 2)).astype(float)  # ties everywhere
    order = rng.permutation(len(X))
    Z = linkage(X[order], method)
    Z[:, :2] = np.r_[order, 14:27][Z[:, :2].astype(int)]
    flipped = Z.copy()
    flipped[:, :2] = rng.permuted(Z[:, :2], axis=1)
    assert is_tree(flipped, len(X))
    assert first_wrong_merge(flipped, pdist(X), method) is None
    assert same_tree(Z, flipped)
    flipped[-1, 2] *= 1.01
    assert first_wrong_merge(flipped, pdist(X), method) == len(Z) - 1
    assert not same_tree(Z, flipped)


def test_the_tree_of_a_square_matrix_taken_as_points_is_wrong():
    with pytest.warns(UserWarning):
        Z = linkage(squareform(pdist(IRIS)), "average")
    assert first_wrong_merge(Z, pdist(IRIS), "average") is not None


def test_mixtures_are_equal_up_to_order():
    fit = GaussianMixture(3, random_state=1).fit(IRIS)
    mixture = Mixture(fit.weights_, fit.means_, fit.covariances_)
    assert same_mixture(mixture, Mixture(*(each[[2, 0, 1]] for each in mixture)))
    mismatched = mixture._replace(covariances=fit.covariances_[[2, 0, 1]])
    assert not same_mixture(mixture, mismatched)
    assert em_gain(IRIS, mixture) < 0.002 < 0.5 < em_gain(IRIS, mismatched)
