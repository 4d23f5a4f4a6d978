"""Part B: the silhouette."""

from collections.abc import Callable, Iterator
from dataclasses import replace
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
WRONG_A = [Mistake(lambda own: sum(own) / (len(own) + 1), "counts-itself", "a is over the others.")]
WRONG_B = [
    Mistake(lambda rest: np.hstack(rest).mean(), "all-other-points", "Take each cluster in turn."),
    Mistake(lambda rest: np.hstack(rest).min(), "nearest-point", "b is a mean over a cluster."),
    Mistake(lambda rest: max(map(np.mean, rest)), "farthest-cluster", "b is the least mean."),
]
WRONG_S = [
    Mistake(lambda a, b: (a - b) / max(a, b), "wrong-sign", "A well-placed point scores above 0."),
    Mistake(lambda a, b: (b - a) / min(a, b), "wrong-divisor", "Divide by the greater of the two."),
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


MISTAKES = [
    *(replace(each, function=partial(worked, a=each.function), credit=0.4) for each in WRONG_A),
    *(replace(each, function=partial(worked, b=each.function), credit=0.4) for each in WRONG_B),
    *(replace(each, function=partial(worked, s=each.function), credit=0.4) for each in WRONG_S),
    Mistake(partial(worked, s=lambda a, b: 1 - a / b), "divides-by-b", "What if a > b?", 0.4),
    Mistake(partial(worked, metric="sqeuclidean"), "squared-distances", "Take the root.", 0.4),
    Mistake(lambda *args: np.mean(worked(*args)), "returns-the-mean", "Return each score.", 0.5),
]
SHAPES = {"columns": [2, 1, 4], "clusters": [3, 2, 5]}
judge = partial(declare.function, "silhouette", reference.silhouettes)
judge = partial(judge, forbidden=["sklearn.metrics.cluster"], hint="Print a and b for one point.")
judge(clustered, shapes=SHAPES, valid=nobody_is_alone, mistakes=MISTAKES, weight=7)
edge = partial(judge, edge=True)
edge(one_alone, on="a point that is alone", fault="lone-point", hint="A lone point scores 0.")
edge(oddly_named, on="any labels", fault="assumes-labels", hint="They need not be 0, 1, 2.")
edge(with_twins, on="repeated integers", hint="A twin is another point, and scores are fractions.")

IRIS, SPECIES = load_iris(return_X_y=True)
CLUSTERS = KMeans(3, init=IRIS[::50], n_init=1).fit_predict(IRIS)
WIDTHS = reference.silhouettes(IRIS, CLUSTERS)
hint = "Draw one value for each flower, just as `silhouette_samples` gives it for these labels."
declare.sorted_plot("silhouette-plot", WIDTHS, groups=CLUSTERS, hint=hint)


@declare.own(hidden_groups_for)
def how_many_groups(X: np.ndarray) -> None:
    ks, hint = (
        range(2, 9),
        "Plot the mean silhouette of Ward's clusters against k, and take its peak.",
    )
    means = [reference.silhouette_score(X, reference.ward(X, k)) for k in ks]
    its_place = WrongAnswer(np.argmax(means), "place-for-k", "The first score is that of k = 2.")
    declare.plot("choose-k", ks, means, weight=3, hint=hint)
    best_k = ks[np.argmax(means)]
    declare.answer("choose-k", "best_k", best_k, mistakes=[its_place], weight=2, hint=hint)
