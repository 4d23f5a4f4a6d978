"""Solved algorithms and model answers for the validation worksheet.

`build` fills each `...` of the worksheet from the name that it has here.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

student_id = "model-answers"


def plus_plus_by_hand(points: pd.DataFrame) -> np.ndarray:
    squares = cdist(points[2:], points[:2], "sqeuclidean").min(axis=1)
    chances = squares / squares.sum()
    return chances


def kmeans_plus_plus(k: int, X: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng()
    chosen = [rng.choice(len(X))]
    while len(chosen) < k:
        squares = cdist(X, X[chosen], "sqeuclidean").min(axis=1)
        chosen.append(rng.choice(len(X), p=squares / squares.sum()))
    return X[chosen]


def starts_compared(X: np.ndarray) -> tuple[list[KMeans], list[KMeans]]:
    random_fits = [KMeans(6, init="random", n_init=1).fit(X) for _ in range(25)]
    plus_fits = [KMeans(6, init="k-means++", n_init=1).fit(X) for _ in range(25)]
    return random_fits, plus_fits


def silhouette_by_hand(line: pd.DataFrame) -> tuple[float, float, float]:
    others, own = line.drop("P"), line.cluster["P"]
    means = (others.position - line.position["P"]).abs().groupby(others.cluster).mean()
    a_of_p, b_of_p = means[own], means.drop(own).min()
    s_of_p = (b_of_p - a_of_p) / max(a_of_p, b_of_p)
    return a_of_p, b_of_p, s_of_p


def silhouettes(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(X))
    for i, distances in enumerate(cdist(X, X)):
        own = labels == labels[i]
        if own.sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == other].mean() for other in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


def silhouette_plot(X: np.ndarray, labels: np.ndarray) -> None:
    flower_scores = silhouette_samples(X, labels)
    bottom = 0
    for cluster in np.unique(labels):
        ordered = np.sort(flower_scores[labels == cluster])
        plt.fill_betweenx(bottom + np.arange(len(ordered)), ordered)
        bottom += len(ordered)
    plt.gca().set(xlabel="silhouette", ylabel="flowers, by cluster")
    plt.show()


def ward(X: np.ndarray, k: int) -> np.ndarray:
    return np.array(fcluster(linkage(X, "ward"), k, "maxclust"))


def choose_k(X: np.ndarray) -> int:
    by_k = {k: silhouette_score(X, ward(X, k)) for k in range(2, 9)}
    best_k = max(by_k, key=lambda k: by_k[k])
    plt.plot(list(by_k), list(by_k.values()), "o-")
    plt.gca().set(xlabel="k", ylabel="mean silhouette")
    plt.show()
    return best_k


def _pairs(counts: np.ndarray) -> float:
    return float((counts * (counts - 1) / 2).sum())


def rand_by_hand(table: pd.DataFrame) -> tuple[list[float], float]:
    counts = table.to_numpy()
    T, A, B = _pairs(counts), _pairs(counts.sum(axis=1)), _pairs(counts.sum(axis=0))
    E = A * B / _pairs(counts.sum())
    pair_counts, table_ari = [T, A, B], (T - E) / ((A + B) / 2 - E)
    return pair_counts, table_ari


def adjusted_rand(a: np.ndarray, b: np.ndarray) -> float:
    each_pair = np.triu_indices(len(a), 1)
    in_a, in_b = (a[:, None] == a)[each_pair], (b[:, None] == b)[each_pair]
    by_chance = in_a.sum() * in_b.mean()
    return float(((in_a & in_b).sum() - by_chance) / ((in_a.sum() + in_b.sum()) / 2 - by_chance))


def species_table(
    species: np.ndarray, by_kmeans: np.ndarray, by_mixture: np.ndarray
) -> tuple[pd.DataFrame, float, float]:
    kmeans_table = pd.crosstab(by_kmeans, species)
    kmeans_ari = adjusted_rand_score(species, by_kmeans)
    mixture_ari = adjusted_rand_score(species, by_mixture)
    return kmeans_table, kmeans_ari, mixture_ari


def dbscan_by_hand(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    fitted = DBSCAN(eps=3, min_samples=4).fit(positions[:, None])
    core_points, line_labels = positions[fitted.core_sample_indices_], fitted.labels_
    return core_points, line_labels


def dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    near = cdist(X, X) <= eps
    is_core = near.sum(axis=1) >= min_samples
    labels = np.full(len(X), -1)
    for seed in np.flatnonzero(is_core):
        if labels[seed] == -1:
            cluster, waiting = labels.max() + 1, [seed]
            while waiting:
                reached = np.flatnonzero(near[waiting.pop()] & (labels == -1))
                labels[reached] = cluster
                waiting.extend(reached[is_core[reached]])
    return labels


def choose_eps(X: np.ndarray) -> float:
    k_distances = np.sort(np.sort(cdist(X, X), axis=1)[:, 4])
    knee = (k_distances[1:] / k_distances[:-1]).argmax()
    chosen_eps = k_distances[knee] * 1.1
    plt.plot(k_distances)
    plt.gca().set(xlabel="points, in order", ylabel="5-distance")
    plt.show()
    return float(chosen_eps)


def moons(X: np.ndarray, truth: np.ndarray) -> tuple[list[float], list[float]]:
    fits = [KMeans(2, n_init=3).fit_predict(X), DBSCAN(eps=0.2, min_samples=5).fit_predict(X)]
    moon_silhouettes = [silhouette_score(X, found) for found in fits]
    moon_aris = [adjusted_rand_score(truth, found) for found in fits]
    return moon_silhouettes, moon_aris


moons_why = """\
The silhouette prefers k-means (0.49 against 0.33), though DBSCAN finds the moons exactly (an ARI of
1 against 0.24). It rewards compact, round clusters: the tip of a moon is far from most of its own
moon and near the other, so the true clusters score badly. An index defines what a good cluster is,
so without labels I would look at the points, and use one only to compare methods that share its idea."""


def wine_scaling(wines: np.ndarray, scaled: np.ndarray) -> list[np.ndarray]:
    raw_labels = KMeans(3, n_init=3).fit_predict(wines)
    scaled_labels = KMeans(3, n_init=3).fit_predict(scaled)
    ward_labels = ward(scaled, 3)
    return [raw_labels, scaled_labels, ward_labels]


def wine_picture(scaled: np.ndarray) -> None:
    across, up = PCA(2).fit_transform(scaled).T
    plt.scatter(across, up, c=ward(scaled, 3))
    plt.gca().set(xlabel="first component", ylabel="second component")
    plt.show()


def stability(scaled: np.ndarray, subsamples: np.ndarray) -> list[float]:
    stabilities = []
    for k in (2, 3, 4):
        whole = ward(scaled, k)
        repeats = [adjusted_rand_score(whole[rows], ward(scaled[rows], k)) for rows in subsamples]
        stabilities.append(float(np.mean(repeats)))
    return stabilities


recommendation = """\
Standardise the columns, since otherwise proline alone decides the clusters, and use three. Ward's
three are about the most stable under subsampling, they lie apart in the PCA picture, and k-means
finds much the same groups. The groups touch, so wines near a border could go either way, and the
picture shows only 55% of the variance. Stable clusters need not be useful ones: have them tasted."""
