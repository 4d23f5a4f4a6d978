"""Solved algorithms and model answers for the clustering worksheet.

`build` fills each `...` of the worksheet from the name that it has here.
"""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import dendrogram, linkage
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture


def assign_labels(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    squared_distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return squared_distances.argmin(axis=1)


def cluster_means(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


def inertia(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> float:
    return float(((X - centroids[labels]) ** 2).sum())


def kmeans(k: int, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng()
    labels = rng.integers(k, size=len(X))
    while True:
        # An empty cluster has no mean, so it starts again from a random point.
        groups = [X[labels == j] for j in range(k)]
        centroids = np.array([g.mean(axis=0) if len(g) else rng.choice(X) for g in groups])
        nearest = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if np.array_equal(nearest, labels):
            return centroids, labels
        labels = nearest


def plot_clusters(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> None:
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.scatter(centroids[:, 0], centroids[:, 1], c="red", marker="X", s=200)
    plt.show()


learned_attributes = ["cluster_centers_", "labels_", "inertia_", "n_iter_"]
holds_labels = "labels_"
holds_centroids = "cluster_centers_"
compares_runs = "inertia_"
better_run = "lower"


def blobs_elbow(X: np.ndarray) -> list[float]:
    blobs_inertias = [KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in range(1, 11)]
    plt.plot(range(1, 11), blobs_inertias, marker="o")
    plt.gca().set(xlabel="k", ylabel="inertia", title="Blobs")
    plt.show()
    return blobs_inertias


blobs_bend = "sharp"
blobs_k = 3
blobs_elbow_why = """\
Inertia keeps falling as k grows, down to zero when every point has a centroid of its own, so the
lowest value always points to the largest k. We look for where the gain collapses: the third cluster
removes about 1,740 and the fourth only about 150, because it merely splits a real group."""


def iris_kmeans(X: np.ndarray) -> np.ndarray:
    iris_model = KMeans(3, n_init=10, random_state=0).fit(X)
    iris_centroids = iris_model.cluster_centers_
    return iris_centroids


def iris_scatter(X: np.ndarray, features: list[str]) -> None:
    labels = KMeans(3, n_init=10, random_state=0).fit_predict(X)
    _, axes = plt.subplots(1, 2, figsize=(10, 4))
    for ax, (i, j) in zip(axes, [(0, 1), (2, 3)], strict=True):
        ax.scatter(X[:, i], X[:, j], c=labels)
        ax.set(xlabel=features[i], ylabel=features[j])
    plt.show()


def iris_grid(X: np.ndarray, features: list[str]) -> None:
    labels = KMeans(3, n_init=10, random_state=0).fit_predict(X)
    _, axes = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
    for ax, (i, j) in zip(axes.flat, combinations(range(4), 2), strict=True):
        ax.scatter(X[:, i], X[:, j], c=labels, s=15)
        ax.set(xlabel=features[i], ylabel=features[j])
    plt.show()


def iris_elbow(X: np.ndarray) -> list[float]:
    iris_inertias = [KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in range(1, 11)]
    plt.plot(range(1, 11), iris_inertias, marker="o")
    plt.gca().set(xlabel="k", ylabel="inertia", title="Iris")
    plt.show()
    return iris_inertias


iris_k = 2
support_for_three = "weak"
iris_elbow_why = """\
Nearly all of the fall, from 681 to 152, comes with the second cluster, which separates setosa. The
third still halves what is left, so 3 is defensible, but the curve does not single it out. Versicolor
and virginica overlap, and k-means sees only distances, so it need not find one group per species."""


def dendrograms(X: np.ndarray, methods: list[str]) -> dict[str, np.ndarray]:
    trees = {method: linkage(X, method) for method in methods}
    _, axes = plt.subplots(2, 2, figsize=(12, 7))
    for ax, method in zip(axes.flat, methods, strict=True):
        dendrogram(trees[method], ax=ax, no_labels=True)
        ax.set_title(method)
    plt.show()
    return trees


suitable_linkages = ["complete", "average", "centroid"]
worst_linkage = "single"
smallest_cluster = 2
linkage_why = """\
Complete, average and centroid linkage each give three sizeable branches, and complete has the
largest gap above its cut. Single linkage joins two groups as soon as any two of their points are
close, so it chains the overlapping species together and spends its third cluster on two outliers."""


def gmm(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mixture = GaussianMixture(3, n_init=5, random_state=0).fit(X)
    mixture_means = mixture.means_
    mixture_covariances = mixture.covariances_
    return mixture_means, mixture_covariances


matching_means = 1
largest_difference = 0.30
gmm_means_why = """\
Setosa lies far from the rest, so its flowers belong to one component with probability 1 and the
weighted mean is the plain mean. The other two species overlap. There the mixture shares flowers
between stretched, tilted components, while k-means gives each wholly to the nearest centroid."""

weight_meaning = "share"
largest_weight = 0.365


def gmm_scatter(X: np.ndarray, features: list[str]) -> None:
    components = GaussianMixture(3, n_init=5, random_state=0).fit_predict(X)
    _, axes = plt.subplots(1, 2, figsize=(10, 4))
    for ax, (i, j) in zip(axes, [(0, 1), (2, 3)], strict=True):
        ax.scatter(X[:, i], X[:, j], c=components)
        ax.set(xlabel=features[i], ylabel=features[j])
    plt.show()
