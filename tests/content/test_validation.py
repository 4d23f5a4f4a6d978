"""The validation worksheet: its reference against the libraries, and every student's own numbers."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import binom
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

from assignments.validation.checks import density, rand, silhouettes, starts, wines
from clustergrade.kit import declare
from clustergrade.kit.freedoms import renamed
from clustergrade.kit.lab import validation_data as data
from reference import validation as reference

IDS = [f"s{number}" for number in range(200)]


def test_silhouettes_and_the_rand_index_are_scikit_learns():
    rng = np.random.default_rng(0)
    for _ in range(40):
        X, a, b = rng.normal(size=(12, 3)), rng.integers(-1, 5, 12), rng.integers(3, size=12)
        assert np.allclose(reference.silhouettes(X, a), silhouette_samples(X, a))
        assert np.allclose(silhouettes.worked(X, a), silhouette_samples(X, a))
        assert reference.adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_dbscan_is_scikit_learns():
    rng = np.random.default_rng(0)
    for _ in range(40):
        X, eps, least = rng.integers(14, size=(40, 2)), rng.integers(1, 4), rng.integers(1, 6)
        theirs = DBSCAN(eps, min_samples=least).fit_predict(X)
        assert reference.dbscan(X, eps, least).tolist() == theirs.tolist()


def test_wards_clusters_are_the_same_in_scipy_and_scikit_learn():
    for rows in (np.arange(178), *data.subsamples_for("ann")):
        theirs = AgglomerativeClustering(4).fit_predict(wines.SCALED[rows])
        assert np.array_equal(renamed(reference.ward(wines.SCALED[rows], 4)), renamed(theirs))


def test_the_chances_of_each_start_are_those_worked_by_hand():
    chances = {tuple(rows.flat): p for rows, p in starts.starts(3, np.array([[0], [1], [7], [10]]))}
    assert chances[0, 10, 1] == pytest.approx(1 / 4 * 100 / 150 * 0.1)
    assert chances[0, 10, 7] == pytest.approx(1 / 4 * 100 / 150 * 0.9)
    assert len(chances) == 24


def test_the_figures_in_the_text_are_true():
    line = np.array([[0], [2], [4], [7], [9], [20]])
    assert reference.silhouettes(line, np.array([0, 0, 0, 1, 1, 2]))[[2, 5]].tolist() == [0.25, 0]
    assert round(adjusted_rand_score([0, 0, 0, 1, 1, 1], [5, 5, 8, 8, 8, 8]), 3) == 0.324
    line = np.array([[0], [1], [2], [4], [9], [15], [16], [18]])
    assert reference.dbscan(line, 2, 3).tolist() == [0, 0, 0, 0, -1, 1, 1, 1]
    assert round(silhouette_score(load_iris().data, silhouettes.CLUSTERS), 2) == 0.55
    assert np.round([rand.KMEANS_ARI, rand.MIXTURE_ARI], 2).tolist() == [0.73, 0.9]
    moons = reference.moons(*make_moons(300, noise=0.06, random_state=1))
    assert np.round(moons, 2).tolist() == [[0.49, 0.33], [0.24, 1]]


def test_honest_starts_are_almost_never_taken_for_copies():
    """That needs 22 of 25 fits to repeat one of three earlier results."""
    middles = [[0, 0], [8, 0], [0, 8], [30, 0], [30, 8], [20, 25]]
    X, _ = make_blobs(120, centers=middles, cluster_std=0.5, random_state=0)
    fits = [KMeans(6, n_init=1, random_state=seed).fit(X) for seed in range(300)]
    centres = np.round([fit.cluster_centers_ for fit in fits], 6)
    counts = np.unique(centres, axis=0, return_counts=True)[1]
    assert binom.sf(21, 25, np.sort(counts)[-3:].sum() / len(fits)) < 1e-6


def test_draws_never_change():
    assert data.six_points_for("ann").to_numpy().sum(axis=0).tolist() == [93, 47]
    positions = data.clustered_line_for("ann").position
    assert positions.tolist() == [63, 76, 77, 89, 100, 107, 112, 118, 182]
    assert data.cross_table_for("ann").to_numpy().tolist() == [[2, 8, 4], [11, 1, 3]]
    assert data.crowded_line_for("ann").tolist() == [24, 25, 26, 29, 32, 33, 34, 35, 37, 39, 40, 45]
    assert data.hidden_groups_for("ann")[0, :2].tolist() == [-0.1728, -1.272]
    assert data.bands_for("ann")[0].tolist() == [76.76466666666667, 88.74859259259259]
    assert data.subsamples_for("ann").sum() == 73497


@pytest.mark.parametrize(
    ("numbers", "declarations"),
    [
        (data.six_points_for, starts.next_centre),
        (data.clustered_line_for, silhouettes.one_silhouette),
        (data.cross_table_for, rand.counting_pairs),
        (data.crowded_line_for, density.core_border_and_noise),
    ],
)
def test_by_hand_every_mistake_is_visibly_wrong_and_keys_differ(monkeypatch, numbers, declarations):
    keys = {id: [] for id in IDS}

    def answer(_, variable, key, *, mistakes, within=0, up_to=np.ravel, also_right=(), **options):
        keys[id].append(np.round(key, 2).tobytes())
        for mistake in mistakes:
            if variable == "line_labels" and mistake.credit:
                assert len(set(mistake.value)) > 1, (id, mistake.fault)
            for right in map(up_to, [key, *also_right]):
                wrong = up_to(mistake.value)
                differs = (
                    len(wrong) != len(right) or abs(np.subtract(wrong, right)).max() > 2 * within
                )
                assert differs, (id, variable, mistake.fault)

    monkeypatch.setattr(declare, "answer", answer)
    for id in IDS:
        declarations(numbers(id))
    assert len(set(map(tuple, keys.values()))) > 0.8 * len(IDS)


def test_every_crowded_line_has_noise_and_one_border_point_with_a_choice():
    for id in IDS:
        X = data.crowded_line_for(id)[:, None]
        left, right = reference.dbscan(X, 3, 4), 1 - density.backwards(X, 3, 4)
        assert set(left) == {-1, 0, 1}
        assert sum((left != right) & (left >= 0)) == 1


def test_every_students_groups_have_a_clear_best_k():
    best = []
    for id in IDS:
        X = data.hidden_groups_for(id)
        tree = reference.linkage(X, "ward")
        cuts = [reference.fcluster(tree, k, "maxclust") for k in range(2, 9)]
        means = [silhouette_score(X, cut) for cut in cuts]
        assert np.diff(sorted(means))[-1] > 0.02
        assert np.diff(tree[-9:, 2]).min() > 1e-9  # no tie decides a cut
        best.append(2 + np.argmax(means))
    assert set(best) == {3, 4, 5, 6}


def test_every_students_plot_has_a_clear_knee_that_sets_the_strays_apart():
    for id in IDS:
        X = data.bands_for(id)
        fifth = np.sort(np.sort(cdist(X, X), axis=1)[:, 4])
        rises = fifth[1:] / fifth[:-1]
        knee = rises.argmax()
        assert knee + 1 in (100, 150)
        assert rises[knee] > 1.6
        labels = reference.dbscan(X, fifth[knee], 5)
        assert np.bincount(labels[labels >= 0]).tolist() == [50] * ((knee + 1) // 50)
