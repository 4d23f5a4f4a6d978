"""The worksheet's data sets, and random ones to try functions on."""

import numpy as np
from sklearn.datasets import load_iris, make_blobs

BLOBS, _ = make_blobs(centers=3, n_samples=100, cluster_std=2, random_state=100)
IRIS, SPECIES = load_iris(return_X_y=True)
DATA = {"blobs": BLOBS, "iris": IRIS}
RELOAD = "Does X still hold what the cell above loaded, whole and unscaled?"


def noise(rng: np.random.Generator, rows: int, columns: int = 2) -> np.ndarray:
    """Points with no clusters, where a wrong distance or an early stop shows soonest.

    At this scale one point changing cluster moves a centroid by more than any accepted tolerance.
    """
    return rng.uniform(0, np.resize([100, 60], columns), (rows, columns))
