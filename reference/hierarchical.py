"""Solved algorithms and model answers for the hierarchical worksheet.

`build` fills each `...` of the worksheet from the name that it has here.
"""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import KMeans

from clustergrade.kit import cut_tree, plot_tree, suggest_k
from clustergrade.kit.personal import tree_for

poor_start = [[0, -0.5], [0, 0.5], [12, 0]]


def moons(X: np.ndarray) -> None:
    plt.scatter(X[:, 0], X[:, 1], c=KMeans(2, n_init=10, random_state=0).fit_predict(X))
    plt.show()


true_of_kmeans = ["settles", "convex", "needs_k"]
true_of_trees = ["nested", "distances", "final"]
kmeans_why = """\
Each point goes to its nearest centroid, so the border between two clusters is a straight line, and
no line separates the moons. More starts cannot help, because it is the best inertia itself that cuts
them. Single linkage needs only a chain of near neighbours, so it follows each curve."""

student_id = "model-answers"


def _merges(D: pd.DataFrame, method: str) -> list[tuple[str, float]]:
    clusters, Z = list(D), linkage(squareform(D), method)
    for a, b, _, _ in Z:
        clusters.append(clusters[int(a)] + clusters[int(b)])
    return list(zip(clusters[len(D) :], Z[:, 2].round(2).tolist(), strict=True))


def single_by_hand(D: pd.DataFrame) -> list[tuple[str, float]]:
    single_merges = _merges(D, "single")
    return single_merges


def complete_by_hand(D: pd.DataFrame) -> list[tuple[str, float]]:
    complete_merges = _merges(D, "complete")
    return complete_merges


def average_by_hand(D: pd.DataFrame) -> list[tuple[str, float]]:
    average_merges = _merges(D, "average")
    return average_merges


def read_a_tree(student_id: str) -> list[str]:
    below = cut_tree(tree_for(student_id), 4)  # four of the seven merges lie below 4.5
    groups = ["".join(np.array(list("ABCDEFGH"))[below == j]) for j in range(4)]
    return groups


def single_distance(A: np.ndarray, B: np.ndarray) -> float:
    return float(cdist(A, B).min())


def complete_distance(A: np.ndarray, B: np.ndarray) -> float:
    return float(cdist(A, B).max())


def average_distance(A: np.ndarray, B: np.ndarray) -> float:
    return float(cdist(A, B).mean())


def centroid_distance(A: np.ndarray, B: np.ndarray) -> float:
    return float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))


def agglomerative(X: np.ndarray, method: str) -> np.ndarray:
    def between(A: np.ndarray, B: np.ndarray) -> float:
        if method == "centroid":
            return float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))
        summary = {"single": "min", "complete": "max", "average": "mean"}[method]
        return float(getattr(cdist(A, B), summary)())

    clusters = {number: X[[number]] for number in range(len(X))}
    Z = []
    for new in range(len(X), 2 * len(X) - 1):
        gaps = {(a, b): between(clusters[a], clusters[b]) for a, b in combinations(clusters, 2)}
        a, b = min(gaps, key=lambda pair: gaps[pair])
        clusters[new] = np.vstack([clusters.pop(a), clusters.pop(b)])
        Z.append([a, b, gaps[a, b], len(clusters[new])])
    return np.array(Z)


def splinter(D: np.ndarray) -> list[int]:
    rest = list(range(len(D)))
    group = [rest.pop(D.sum(axis=1).argmax())]
    while len(rest) > 1:
        to_rest = D[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
        pull = to_rest - D[np.ix_(rest, group)].mean(axis=1)
        if pull.max() <= 0:
            break
        group.append(rest.pop(pull.argmax()))
    return group


def divisive(D: np.ndarray, k: int, split: Any) -> np.ndarray:
    labels = np.zeros(len(D), dtype=int)
    for new in range(1, k):
        clusters = [np.flatnonzero(labels == j) for j in range(new)]
        widest = max(clusters, key=lambda rows: D[np.ix_(rows, rows)].max())
        labels[widest[split(D[np.ix_(widest, widest)])]] = new
    return labels


def cereal_tree(cereals: pd.DataFrame) -> np.ndarray:
    cereal_distances = squareform(pdist(cereals))
    raw_tree = linkage(squareform(cereal_distances), "single")
    plot_tree(raw_tree, labels=list(cereals.index))
    plt.show()
    return raw_tree


def cereal_vote(cereals: pd.DataFrame) -> int:
    Z = linkage(cereals, "single")
    vote = suggest_k(cereals, Z, 3, 6)
    raw_k = vote.best_k
    vote.plot()
    plot_tree(Z, raw_k, labels=list(cereals.index))
    plt.show()
    return raw_k


dominant_columns = ["sodium", "potassium"]


def standardise(X: np.ndarray) -> np.ndarray:
    return np.array((X - X.mean(axis=0)) / X.std(axis=0))


def profiles(cereals: pd.DataFrame, scaled: np.ndarray) -> pd.DataFrame:
    Z = linkage(scaled, "single")
    scaled_labels = cut_tree(Z, suggest_k(scaled, Z, 3, 6).best_k)
    cluster_profiles = cereals.groupby(scaled_labels).mean()
    return cluster_profiles


profiles_why = """\
One cluster holds 39 ordinary cereals. The others are All-Bran, with far more fiber and potassium
than any other; the two puffed cereals, with very few calories and no sodium or sugar; and oatmeal,
with much protein and almost no carbohydrate. Single linkage has found outliers, not market segments."""


def linkages_compared(scaled: np.ndarray, methods: list[str]) -> pd.DataFrame:
    trees = {method: linkage(scaled, method) for method in methods}
    voted_k = {method: suggest_k(scaled, Z, 3, 6).best_k for method, Z in trees.items()}
    cuts = {method: cut_tree(Z, voted_k[method]) for method, Z in trees.items()}
    cross_table = pd.crosstab(cuts["single"], cuts["complete"])
    return cross_table


same_as_single = "centroid"
wide_range_k = 2
vote_why = """\
Not much. With the same data and the same tree, the winner moves from 4 to 2 when only the range
changes, and it moves again with the linkage and the scaling. Many indices favour an end of the range,
and they are not independent judges. The vote suggests candidates, to be checked against the profiles."""
