"""A rehearsal of the library routines that the worksheets use, whose first call is slow."""

import numpy as np


def rehearse(X: np.ndarray) -> None:
    """The grader runs this once, before it forks for each student. `X` has shape (n, 2)."""
    from scipy.cluster import hierarchy
    from sklearn import cluster, datasets, mixture

    datasets.make_blobs()
    datasets.load_iris()
    for model in (cluster.KMeans(n_init=1), mixture.GaussianMixture(2)):
        model.fit(X)
    tree = hierarchy.linkage(X)
    hierarchy.fcluster(tree, 2, "maxclust")
    hierarchy.dendrogram(tree)
