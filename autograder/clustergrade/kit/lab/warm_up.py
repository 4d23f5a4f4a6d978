"""What the grader needs to know to run the worksheets' library routines quickly."""

import numpy as np


def rehearse(X: np.ndarray) -> None:
    """Make each routine's slow first call, on `X` of shape (n, 2), before the grader forks."""
    from scipy.cluster import hierarchy
    from sklearn import cluster, datasets, mixture

    datasets.make_blobs()
    datasets.load_iris()
    for model in (cluster.KMeans(n_init=1), mixture.GaussianMixture(2)):
        model.fit(X)
    tree = hierarchy.linkage(X)
    hierarchy.fcluster(tree, 2, "maxclust")
    hierarchy.dendrogram(tree)


def plots_with_many_ticks() -> dict[str, tuple[str, str]]:
    """Routines that spend most of their time on tick marks, each as its module and its name."""
    from scipy.cluster.hierarchy import dendrogram  # its module differs between releases

    return {"ticks of dendrograms": (dendrogram.__module__, "_plot_dendrogram")}
