"""Paying once, before any fork, for the imports and caches that most submissions need."""

import matplotlib.pyplot as plt
import seaborn
from scipy.cluster.hierarchy import dendrogram, linkage
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture


def warm_up() -> None:
    plt.style.use("default")  # not the instructor's matplotlibrc
    X = load_iris().data[::10]
    # Safe only because OMP_NUM_THREADS is 1: a fork of a process with OpenMP threads hangs.
    labels = KMeans(2, n_init=1).fit_predict(X)
    GaussianMixture(2).fit(X)
    _, (left, right) = plt.subplots(1, 2)
    left.scatter(X[:, 0], X[:, 1], c=labels, label="warm")
    seaborn.scatterplot(x=X[:, 0], y=X[:, 1], hue=labels, ax=left)
    left.legend().get_window_extent()
    dendrogram(linkage(X), ax=right)
    plt.close("all")
