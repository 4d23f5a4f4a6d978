"""Questions on where k-means fails."""

import numpy as np
from sklearn.cluster import k_means
from sklearn.datasets import make_blobs, make_moons

from clustergrade.kit import Fault, Question, Student
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import same_partition
from clustergrade.kit.plots import scatter_of, shows_k_means, shows_other_k_means

poor_start = Question("poor-start")
moons = Question("moons")

BLOBS, BLOB = make_blobs(90, centers=[[0, 0], [9, 0], [15, 0]], cluster_std=0.7, random_state=1)
MOONS, MOON = make_moons(200, noise=0.05, random_state=1)


@poor_start.check()
def start_defeats_k_means(student: Student) -> None:
    """From your three points, k-means misses the groups."""
    start = array_of(student, "poor_start", (3, 2))
    if len(np.unique(start, axis=0)) < 3:
        raise Fault("wrong-form", "Two of your starting points are the same.", "Choose three.")
    if same_partition(k_means(BLOBS, 3, init=start, n_init=1)[1], BLOB):
        seen = "From your start, k-means still finds the three groups."
        raise Fault("good-start", seen, "Think of a wrong answer that it would not move from.")


@moons.check()
def moons_are_coloured_by_k_means(student: Student) -> None:
    """The moons are coloured by their two k-means clusters."""
    scatters = [scatter for panel in student.panels() if (scatter := scatter_of(panel, MOONS))]
    if not scatters:
        raise Fault(
            "wrong-data",
            "No plot shows the moons.",
            "Does X still hold what the cell above loaded?",
        )
    if any(shows_k_means(scatter, MOONS, 2) for scatter in scatters):
        return
    if any(scatter.shows(MOON) for scatter in scatters):
        seen = "Each moon has its own colour, which is not what k-means finds."
        raise Fault("coloured-by-truth", seen, "Use the labels from your fitted model.")
    seen, hint = "The colours are not two k-means clusters.", "What was fitted, and to which data?"
    is_sensible = any(shows_other_k_means(scatter, MOONS, 2) for scatter in scatters)
    raise Fault("wrong-colours", seen, hint, credit=0.5 if is_sensible else 0)
