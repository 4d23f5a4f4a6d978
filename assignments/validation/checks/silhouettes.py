"""Part B: the silhouette."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from clustergrade.kit import Student, answers, declare
from clustergrade.kit.declare import Mistake, WrongAnswer
from clustergrade.kit.lab.validation_data import clustered_line_for, hidden_groups_for
from clustergrade.kit.pictures import table_of
from reference import validation as reference

Step = Callable[..., Any]
Inputs = tuple[np.ndarray, np.ndarray]
# `own` has a point's distances to the rest of its cluster, and `rest` has those to each other cluster.


def counts_itself(own: np.ndarray) -> Any:
    """a is a mean over the other points of the cluster, so divide by one less than its size."""
    return sum(own) / (len(own) + 1)


def all_other_points(rest: list[np.ndarray]) -> Any:
    """For b, take the mean distance to each other cluster in turn, and keep the least."""
    return np.hstack(rest).mean()


def nearest_point(rest: list[np.ndarray]) -> Any:
    """b is the mean distance to a whole cluster, not the distance to its nearest point."""
    return np.hstack(rest).min()


def farthest_cluster(rest: list[np.ndarray]) -> Any:
    """b is the least of the mean distances to the other clusters, not the greatest."""
    return max(map(np.mean, rest))


WRONG_A = [Mistake(counts_itself)]
WRONG_B = [Mistake(way) for way in (all_other_points, nearest_point, farthest_cluster)]
WRONG_S = [
    Mistake(lambda a, b: (a - b) / max(a, b), "wrong-sign", "A well-placed point scores above 0."),
    Mistake(lambda a, b: (b - a) / min(a, b), "wrong-divisor", "Divide by the greater of a and b."),
]


def _own_and_rest(distances: np.ndarray, labels: np.ndarray, i: int) -> tuple[Any, Any]:
    rest = [distances[labels == other] for other in set(labels) - {labels[i]}]
    return distances[(labels == labels[i]) & (np.arange(len(labels)) != i)], rest


def _score(a: float, b: float) -> float:
    return (b - a) / max(a, b)


@declare.own(clustered_line_for, show=partial(table_of, "Your nine points."))
def one_silhouette(line: pd.DataFrame) -> None:
    (positions, labels), p = line.to_numpy().T, line.index.get_loc("P")
    own, rest = _own_and_rest(abs(positions - positions[p]), labels, p)
    a, b, s = reference.silhouette_by_hand(line)

    def follows_from_one_slip(student: Student, given: float) -> bool:
        their_a, their_b = (answers.number(student, name) for name in ("a_of_p", "b_of_p"))
        one_is_right = min(abs(their_a - a), abs(their_b - b)) <= 0.01
        return one_is_right and abs(given - _score(their_a, their_b)) <= 0.01

    hint = "Write down P's distance to each other point, cluster by cluster."
    ask = partial(declare.answer, "silhouette-by-hand", within=0.01, hint=hint)
    ask("a_of_p", a, mistakes=[each.on(own) for each in WRONG_A])
    ask("b_of_p", b, mistakes=[each.on(rest) for each in WRONG_B])
    ask("s_of_p", s, mistakes=[each.on(a, b) for each in WRONG_S], accept=follows_from_one_slip)


def worked(
    X: np.ndarray,
    labels: np.ndarray,
    a: Step = np.mean,
    b: Step = lambda rest: min(map(np.mean, rest)),
    s: Step = _score,
    metric: str = "euclidean",
) -> list[float]:
    """The silhouettes, with any one step done in another way."""
    points = (_own_and_rest(row, labels, i) for i, row in enumerate(cdist(X, X, metric)))
    return [s(a(own), b(rest)) if len(own) else 0 for own, rest in points]


def clustered(rng: np.random.Generator, columns: int = 2, clusters: int = 3) -> Inputs:
    """Overlapping clusters of two or more points each, so that some silhouettes are negative."""
    labels = rng.permutation(np.repeat(np.arange(clusters), rng.integers(2, 6, clusters)))
    centres = rng.normal(size=(clusters, columns))
    return rng.normal(centres[labels]), labels


def nobody_is_alone(_X: np.ndarray, labels: np.ndarray) -> bool:
    return 1 not in np.bincount(labels)


def one_alone(rng: np.random.Generator) -> Iterator[Inputs]:
    for X, labels in (clustered(rng), clustered(rng, clusters=2)):
        yield np.vstack([X, [3, 1]]), np.append(labels, labels.max() + 1)


def oddly_named(rng: np.random.Generator) -> Iterator[Inputs]:
    X, labels = clustered(rng)
    yield from [(X, np.array([7, -1, 3])[labels]), (X, labels + 1)]


def with_twins(rng: np.random.Generator) -> Iterator[Inputs]:
    rows = np.array([0, 1, 2, 3, 4, 5, 0, 4])
    yield rng.permutation(12).reshape(6, 2)[rows], rows % 3


def divides_by_b(X: np.ndarray, labels: np.ndarray) -> list[float]:
    """Divide by the greater of a and b. For a badly placed point, that is a."""
    return worked(X, labels, s=lambda a, b: 1 - a / b)


def squared_distances(X: np.ndarray, labels: np.ndarray) -> list[float]:
    """The silhouette uses plain distances, so take the square root of each sum of squares."""
    return worked(X, labels, metric="sqeuclidean")


def returns_the_mean(X: np.ndarray, labels: np.ndarray) -> Any:
    """Return each point's silhouette, not their mean."""
    return np.mean(worked(X, labels))


MISTAKES = [
    *(each.made_by(partial(worked, a=each.function), 0.4) for each in WRONG_A),
    *(each.made_by(partial(worked, b=each.function), 0.4) for each in WRONG_B),
    *(each.made_by(partial(worked, s=each.function), 0.4) for each in WRONG_S),
    *(Mistake(way, credit=0.4) for way in (divides_by_b, squared_distances)),
    Mistake(returns_the_mean, credit=0.5),
]
TINY = np.array([[0.0, 0], [3, 4], [0, 8], [6, 8], [9, 4], [9, 0]]), np.array([0, 0, 1, 1, 2, 2])
SHAPES = {"columns": [2, 1, 4], "clusters": [3, 2, 5]}
judge = partial(declare.function, "silhouette", reference.silhouettes)
judge = partial(judge, forbidden=["sklearn.metrics.cluster"], hint="Print a and b for one point.")
judge(
    clustered, shapes=SHAPES, valid=nobody_is_alone, mistakes=MISTAKES, start_small=TINY, weight=7
)
edge = partial(judge, edge=True)
edge(one_alone, on="a point that is alone", fault="lone-point", hint="A lone point scores 0.")
edge(oddly_named, on="any labels", fault="assumes-labels", hint="Labels need not be 0, 1, 2.")
hint = "A copy of a row is another point, at distance 0. An array of integers cannot hold scores."
edge(with_twins, on="repeated rows of integers", hint=hint)

IRIS, SPECIES = load_iris(return_X_y=True)
CLUSTERS = KMeans(3, init=IRIS[::50], n_init=1).fit_predict(IRIS)
WIDTHS = reference.silhouettes(IRIS, CLUSTERS)
hint = "Draw one value for each flower, just as `silhouette_samples` gives it for these labels."
declare.sorted_plot("silhouette-plot", WIDTHS, groups=CLUSTERS, hint=hint)


@declare.own(hidden_groups_for)
def how_many_groups(X: np.ndarray) -> None:
    ks = np.arange(2, 9)
    means = [reference.silhouette_score(X, reference.ward(X, k)) for k in ks.tolist()]
    hint = "Plot the mean silhouette of Ward's clusters against k, and take its peak."
    from_zero = "The scores are right, but they start at 0. Give the plot the values of k too."
    short = "The score for k = 8 is missing. A `range` stops before its second number."
    plots = [
        WrongAnswer((ks - 2, means), "no-x-values", from_zero, 0.5),
        WrongAnswer((ks[:-1], means[:-1]), "one-short", short, 0.5),
    ]
    declare.plot("choose-k", ks, means, mistakes=plots, weight=3, hint=hint)
    place = np.argmax(means)
    its_place = WrongAnswer(place, "place-for-k", "That is a place in a list that starts at k = 2.")
    declare.answer("choose-k", "best_k", ks[place], mistakes=[its_place], weight=2, hint=hint)
