"""Questions that colour points by cluster."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

import numpy as np

from clustergrade.kit import Failed, Fault, Question, Student
from clustergrade.kit.expect import example
from clustergrade.kit.figures import Panel
from clustergrade.kit.judges import lloyd_step, same_partition
from clustergrade.kit.plots import Scatter, marks_at, scatter_of, shows_k_means, shows_other_k_means

from .data import BLOBS, IRIS, RELOAD, SPECIES, noise
from .models import predictions

plot_clusters = Question("plot-clusters")
iris_scatter = Question("iris-scatter")
iris_grid = Question("iris-grid")
gmm_scatter = Question("gmm-scatter", later="whether each flower has its component's colour")

Colouring = Callable[[Scatter], bool]
_SCALED = (IRIS - IRIS.mean(axis=0)) / IRIS.std(axis=0)
# What a model may have been fitted to: iris as it is or, by mistake, scaled or two of its columns.
_VIEWS = [IRIS, _SCALED, *(IRIS[:, pair] for pair in combinations(range(4), 2))]


@dataclass(frozen=True)
class Plotted:
    panel: Panel
    scatter: Scatter
    centroids: np.ndarray  # their two columns, in the order in which the points' are drawn
    labels: np.ndarray


def _plotted(student: Student, X: np.ndarray, k: int) -> Plotted:
    labels = lloyd_step(X, X[:k], np.arange(len(X)) % k).nearest
    centroids = lloyd_step(X, X[:k], labels).means + 0.5  # never exactly on a point
    try:
        drawings = student.call("plot_clusters", X, centroids, labels, figures=True).figures
    except Failed as failure:
        raise Fault(failure.id, f"With {k} clusters, {failure.seen}", failure.hint) from None
    for panel in (panel for drawing in drawings for panel in drawing):
        if scatter := scatter_of(panel, X):
            return Plotted(panel, scatter, centroids[:, list(scatter.columns)], labels)
    seen = f"With {k} clusters, no plot shows all the points of the X that was passed in."
    raise Fault("wrong-plot", seen, "Which rows and columns of the arguments reach the plot?")


@plot_clusters.check(gate=True, weight=0)
def draws_the_points(student: Student) -> None:
    """The plot shows every point."""
    X = student.notes["X"] = noise(student.rng, 40)
    student.notes["k=3"] = example(_plotted, student, X, 3)


def _for_any_k(student: Student, require: Callable[[Plotted], None]) -> None:
    """A plot that is right only for three clusters, as the blobs have, earns half."""

    def afresh(k: int) -> None:
        require(_plotted(student, student.notes["X"], k))

    for k in 3, 2, 5:
        try:
            if f"k={k}" not in student.notes:
                student.notes[f"k={k}"] = _plotted(student, student.notes["X"], k)
            require(student.notes[f"k={k}"])
        except Fault as fault:
            if k != 3:
                seen = f"The plot is right for 3 clusters, but not for {k}."
                hint = "Look for a number, or a list of colours, that suits only some k."
                fault = Fault("fixed-k", seen, hint, credit=0.5, review=fault.review)
            fault.retry = partial(afresh, k)
            raise fault from None


@plot_clusters.check()
def colours_by_cluster(student: Student) -> None:
    """Each cluster has its own colour."""
    _for_any_k(student, _require_colours)


def _require_colours(plotted: Plotted) -> None:
    if not plotted.scatter.shows(plotted.labels):
        seen = "The points are drawn, but their colours do not follow `labels`."
        raise Fault("wrong-colours", seen, "What decides each point's colour?")


@plot_clusters.check()
def marks_the_centroids(student: Student) -> None:
    """The centroids stand out, in the same plot."""
    _for_any_k(student, _require_centroids)


def _require_centroids(plotted: Plotted) -> None:
    at = marks_at(plotted.panel, plotted.centroids, 1e-3)
    if len(set(at) - {-1}) < len(plotted.centroids):
        seen = "The plot does not have a mark at every centroid."
        hint = "A centroid is a row. Which numbers are drawn, and is that before the plot is shown?"
        raise Fault("no-centroids", seen, hint)
    styles = plotted.panel.marks[:, 2:]
    if set(map(tuple, styles[at >= 0])) <= set(map(tuple, styles[at < 0])):
        seen = "The centroids look just like the points."
        raise Fault("no-centroids", seen, "Give them another marker, size or colour.")


def own_model(student: Student, name: str) -> Colouring:
    """Follows the student's own model, so that a mistake in it is not charged twice."""

    @cache
    def labels_from(view: int) -> np.ndarray | None:
        with suppress(Fault):
            labels = predictions(student, name, _VIEWS[view])
            if len(set(labels)) > 1 and not same_partition(labels, SPECIES):
                return labels
        return None

    def shows_its_labels(scatter: Scatter) -> bool:
        views = map(labels_from, range(len(_VIEWS)))
        return any(labels is not None and scatter.shows(labels) for labels in views)

    return shows_its_labels


def like_k_means(scatter: Scatter) -> bool:
    """k-means, but on scaled data, on two of the columns, or with another k."""
    return shows_other_k_means(scatter, IRIS, 3)


def like_a_mixture(scatter: Scatter) -> bool:
    """Three groups that hang together, as another mixture gives, but not those of k-means."""
    for labels in [*scatter.groupings(3), *scatter.blends(3)]:
        known = labels >= 0
        for X in IRIS[known], IRIS[known][:, list(scatter.columns)]:
            means = lloyd_step(X, X[:3], labels[known]).means
            if len(lloyd_step(X, means, labels[known]).misplaced) < 0.25 * len(X):
                return not shows_k_means(scatter, IRIS, 3)
    return False


def require_pairs(
    panels: list[Panel], wanted: int, right: Colouring, by: str, sensible: Colouring = like_k_means
) -> None:
    """Each pair earns its share, and half of that if it has another `sensible` colouring."""
    scatters = [scatter for panel in panels if (scatter := scatter_of(panel, IRIS))]
    if not scatters:
        if any(scatter_of(panel, BLOBS) for panel in panels):
            raise Fault("wrong-data", "The plot shows the blobs, not iris.", RELOAD)
        seen = "No plot shows one iris feature against another for all 150 flowers."
        raise Fault("wrong-plot", seen, f"Does each pair have axes of its own? {RELOAD}")
    pairs: set[frozenset[int]] = set()
    for scatter in scatters:
        if frozenset(scatter.columns) not in pairs and right(scatter):
            pairs.add(frozenset(scatter.columns))
        if len(pairs) == wanted:
            return
    others = [scatter for scatter in scatters if frozenset(scatter.columns) not in pairs]
    nearly = {
        frozenset(each.columns) for each in others if not each.shows(SPECIES) and sensible(each)
    }
    credit = (len(pairs) + min(len(nearly), wanted - len(pairs)) / 2) / wanted
    if any(scatter.shows(SPECIES) for scatter in others):
        seen = f"The flowers are coloured by species, not by {by}."
        hint = "The model never saw the species. Use its labels."
        raise Fault("coloured-by-species", seen, hint, credit=credit)
    if pairs and not nearly:
        shown = ", ".join(sorted("{} and {}".format(*sorted(pair)) for pair in pairs))
        seen = f"Only {len(pairs)} of {wanted} pairs show each flower's {by} (columns {shown})."
        hint = "A pair and its mirror image count once."
        raise Fault("missing-pairs", seen, hint, credit=credit)
    seen = f"The colours do not follow each flower's {by}."
    hint = "Which model do your labels come from now, and was it fitted to all four columns?"
    raise Fault("wrong-colours", seen, hint, credit=credit)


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


@gmm_scatter.check(weight=0)
def two_pairs_in_three_colours(student: Student) -> None:
    """Two pairs of features are drawn, with the flowers in three groups."""
    own = own_model(student, "mixture")

    def plausible(scatter: Scatter) -> bool:
        three = next(scatter.groupings(3), None) is not None
        return own(scatter) or (
            three and not scatter.shows(SPECIES) and not shows_k_means(scatter, IRIS, 3)
        )

    require_pairs(student.panels(), 2, plausible, "mixture component", like_a_mixture)
