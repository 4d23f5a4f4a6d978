"""Questions that colour points by cluster."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from clustergrade.kit import Fault, Question, Student
from clustergrade.kit.figures import Panel
from clustergrade.kit.judges import lloyd_step, same_partition
from clustergrade.kit.plots import Scatter, marks_at, scatter_of, shows_k_means

from .data import BLOBS, IRIS, SPECIES, noise
from .models import RELOAD, predictions

plot_clusters = Question("plot-clusters")
iris_scatter = Question("iris-scatter")
iris_grid = Question("iris-grid")
gmm_scatter = Question("gmm-scatter", later="whether each flower has its component's colour")

Colouring = Callable[[Scatter], bool]


def _plotted(student: Student, k: int) -> tuple[Panel, Scatter, np.ndarray, np.ndarray]:
    X = noise(student.rng, 40)
    labels = lloyd_step(X, X[:k], np.arange(len(X)) % k).nearest
    centroids = lloyd_step(X, X[:k], labels).means + 0.5  # never exactly on a point
    drawings = student.call("plot_clusters", X, centroids, labels, figures=True).figures
    for panel in (panel for drawing in drawings for panel in drawing):
        if scatter := scatter_of(panel, X):
            return panel, scatter, centroids[:, list(scatter.columns)], labels
    seen = f"With {k} clusters, no plot shows all the points of the X that was passed in."
    raise Fault("wrong-plot", seen, "Draw the first column against the second, from the arguments.")


@plot_clusters.check(gate=True, weight=0)
def draws_the_points(student: Student) -> None:
    """The plot shows every point."""
    student.notes["plotted"] = [_plotted(student, k) for k in (3, 2)]


@plot_clusters.check()
def colours_by_cluster(student: Student) -> None:
    """Each cluster has its own colour."""
    if not all(scatter.shows(labels) for _, scatter, _, labels in student.notes["plotted"]):
        seen = "The points are drawn, but their colours do not follow `labels`."
        raise Fault("wrong-colours", seen, "`scatter` can take a value for each point's colour.")


@plot_clusters.check()
def marks_the_centroids(student: Student) -> None:
    """The centroids stand out, in the same plot."""
    for panel, _, centroids, _ in student.notes["plotted"]:
        at = marks_at(panel, centroids, 1e-3)
        if len(set(at) - {-1}) < len(centroids):
            seen = "The plot does not have a mark at every centroid."
            raise Fault("no-centroids", seen, "A centroid is a row. Draw them before `plt.show()`.")
        styles = panel.marks[:, 2:]
        if set(map(tuple, styles[at >= 0])) <= set(map(tuple, styles[at < 0])):
            seen = "The centroids look just like the points."
            raise Fault("no-centroids", seen, "Give them another marker, size or colour.")


def own_model(student: Student, name: str) -> Colouring:
    """Follows the student's own model, so that a mistake in it is not charged twice."""
    with suppress(Fault):
        labels = predictions(student, name)
        if len(set(labels)) > 1 and not same_partition(labels, SPECIES):
            return lambda scatter: scatter.shows(labels)
    return lambda _: False


def require_pairs(panels: list[Panel], wanted: int, right: Colouring, by: str) -> None:
    scatters = [scatter for panel in panels if (scatter := scatter_of(panel, IRIS))]
    if not scatters:
        if any(scatter_of(panel, BLOBS) for panel in panels):
            raise Fault("wrong-data", "The plot shows the blobs, not iris.", RELOAD)
        seen = "No plot shows one iris feature against another for all 150 flowers."
        raise Fault("wrong-plot", seen, f"Give each pair axes of its own. {RELOAD}")
    pairs: set[frozenset[int]] = set()
    for scatter in scatters:
        if frozenset(scatter.columns) not in pairs and right(scatter):
            pairs.add(frozenset(scatter.columns))
        if len(pairs) == wanted:
            return
    others = [scatter for scatter in scatters if frozenset(scatter.columns) not in pairs]
    credit = 0.5 * len(pairs) / (wanted - 1)
    if any(scatter.shows(SPECIES) for scatter in others):
        seen = f"The flowers are coloured by species, not by {by}."
        hint = "The model never saw the species. Use its labels."
        raise Fault("coloured-by-species", seen, hint, credit=credit)
    if pairs:
        shown = ", ".join(sorted("{} and {}".format(*sorted(pair)) for pair in pairs))
        seen = f"Only {len(pairs)} of {wanted} pairs show each flower's {by} (columns {shown})."
        hint = "Give each pair a plot of its own. A pair and its mirror image count once."
        raise Fault("missing-pairs", seen, hint, credit=credit)
    seen = f"The colours do not follow each flower's {by}."
    hint = "Which model do your labels come from now, and was it fitted to all four columns?"
    raise Fault("wrong-colours", seen, hint)


def _by_cluster(student: Student) -> Colouring:
    own = own_model(student, "iris_model")
    return lambda scatter: own(scatter) or shows_k_means(scatter, IRIS, 3)


@iris_scatter.check()
def two_pairs_by_cluster(student: Student) -> None:
    """Two pairs of features are coloured by k-means cluster."""
    require_pairs(student.panels(), 2, _by_cluster(student), "k-means cluster")


@iris_grid.check()
def six_pairs_in_one_figure(student: Student) -> None:
    """One figure shows all six pairs, coloured by k-means cluster."""
    right = _by_cluster(student)
    for drawing in student.figures():
        with suppress(Fault):
            return require_pairs(drawing, 6, right, "k-means cluster")
    require_pairs(student.panels(), 6, right, "k-means cluster")
    seen = "The six pairs are spread over several figures."
    raise Fault("not-one-figure", seen, "`plt.subplots` makes a grid of axes.", credit=0.5)


@gmm_scatter.check(gate=True, weight=0)
def two_pairs_in_three_colours(student: Student) -> None:
    """Two pairs of features are drawn, with the flowers in three groups."""
    own = own_model(student, "mixture")

    def plausible(scatter: Scatter) -> bool:
        three = next(scatter.groupings(3), None) is not None
        return own(scatter) or (
            three and not scatter.shows(SPECIES) and not shows_k_means(scatter, IRIS, 3)
        )

    require_pairs(student.panels(), 2, plausible, "mixture component")
