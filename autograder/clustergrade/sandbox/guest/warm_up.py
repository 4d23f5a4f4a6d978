"""Paying once, before any fork, for the imports and caches that most submissions need."""

import matplotlib.pyplot as plt
import pandas as pd
import seaborn
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.mixture import GaussianMixture

from ...kit import load_cereals
from ...kit.runtime.artists import read_figure


def warm_up() -> None:
    plt.style.use("default")  # not the instructor's matplotlibrc
    make_blobs(), load_iris()
    table = load_cereals().iloc[:8, :2]
    X = table.to_numpy()
    # Safe only because OMP_NUM_THREADS is 1: a fork of a process with OpenMP threads hangs.
    labels = KMeans(2, n_init=1).fit_predict(table)
    GaussianMixture(2).fit(X)
    pd.crosstab(labels, fcluster(linkage(X), 2, "maxclust"))
    figure, (left, _) = plt.subplots(1, 2)
    left.scatter(X[:, 0], X[:, 1], c=labels, label="warm")
    left.plot(X[:, 0], "o-", label="line")
    seaborn.scatterplot(x=X[:, 0], y=X[:, 1], hue=labels, ax=left)
    left.legend()
    dendrogram(linkage(X))
    read_figure(figure)
    plt.close("all")
