"""Parts D and E: DBSCAN, and the moons."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from clustergrade.kit import Fault, Question, Student, answers, declare, freedoms
from clustergrade.kit.declare import Mistake, WrongAnswer
from clustergrade.kit.lab.reach import clusters_picture, reach_picture
from clustergrade.kit.lab.validation_data import bands_for, crowded_line_for
from clustergrade.kit.pictures import Table
from reference import validation as reference
from reference.validation import dbscan

Inputs = tuple[np.ndarray, float, int]
standard = freedoms.renamed_except_noise


def _is_core(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    return np.array((cdist(X, X) <= eps).sum(axis=1) >= min_samples)


def backwards(X: np.ndarray, eps: float, min_samples: int, way: Any = dbscan) -> np.ndarray:
    """From the last row to the first, so that another cluster gets a shared border point."""
    return np.array(way(X[::-1], eps, min_samples)[::-1])


def leaves_itself_out(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A point is one of its own neighbours, and exactly `min_samples` of them are enough."""
    return dbscan(X, eps, min_samples + 1)


def strict_radius(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A point at a distance of exactly `eps` is a neighbour."""
    return dbscan(X, eps * (1 - 1e-9), min_samples)


def drops_borders(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A point that is not core still joins a cluster, if it has a core neighbour."""
    return np.where(_is_core(X, eps, min_samples), dbscan(X, eps, min_samples), -1)


def spreads_through_borders(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Only a core point passes its label on."""
    linked = dbscan(X, eps, 1)
    return np.where(np.isin(linked, linked[_is_core(X, eps, min_samples)]), linked, -1)


def noise_too_soon(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """A point that looked like noise at first may yet be reached by a later core point."""
    labels, is_core = dbscan(X, eps, min_samples), _is_core(X, eps, min_samples)
    has_begun = [label in labels[: i + 1][is_core[: i + 1]] for i, label in enumerate(labels)]
    return np.where(has_begun, labels, -1)


def one_step(X: np.ndarray, eps: float, min_samples: int, overwrites: bool) -> np.ndarray:
    """Each core point that has no label gives a new one to its neighbours, where it stops."""
    labels = np.full(len(X), -1)
    for i in np.flatnonzero(_is_core(X, eps, min_samples)):
        if labels[i] == -1:
            labels[(cdist(X[[i]], X)[0] <= eps) & (overwrites | (labels == -1))] = i
    return labels


def squared_distances(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """`eps` is a distance, not the square of one."""
    return dbscan(X, eps**0.5, min_samples)


def no_noise(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Noise gets the label -1, and nothing else does."""
    return dbscan(X, eps, min_samples) + 1


@declare.own(crowded_line_for, show=lambda x: Table("Your points.", [["Position", *map(str, x)]]))
def core_border_and_noise(positions: np.ndarray) -> None:
    X = positions[:, None]
    core, labels = reference.dbscan_by_hand(positions)
    hint = "Count each point's neighbours. Link the core points, and then attach the border points."
    ask = partial(declare.answer, "dbscan-by-hand", hint=hint)

    wrong_cores = [
        replace(Mistake(way, credit=0.25).on(X, 3, 4), value=positions[_is_core(X, eps, least)])
        for way, eps, least in [(leaves_itself_out, 3, 5), (strict_radius, 2.5, 4)]
    ]
    places = np.flatnonzero(_is_core(X, 3, 4))
    ask("core_points", core, up_to=freedoms.any_order, also_right=[places], mistakes=wrong_cores)

    mistakes = []
    for way in (leaves_itself_out, strict_radius, drops_borders, spreads_through_borders):
        named = Mistake(way).on(X, 3, 4)
        for wrong in (named.value, backwards(X, 3, 4, way)):
            # One label for every point takes no work, whatever mistake might also lead to it.
            mistakes.append(replace(named, value=wrong, credit=0.5 if np.ptp(wrong) else 0))
    linked = Mistake(spreads_through_borders, credit=0.5).on(X, 3, 4)
    mistakes.append(replace(linked, value=np.minimum(labels, 0)))  # only through the shared point
    ask = partial(ask, up_to=standard, tell_shape=True)
    ask("line_labels", labels, also_right=[backwards(X, 3, 4)], mistakes=mistakes)


def has_one_answer(X: np.ndarray, eps: float, min_samples: int) -> bool:
    """No distance is nearly `eps`, and no border point has a choice of clusters."""
    D, labels, is_core = cdist(X, X), dbscan(X, eps, min_samples), _is_core(X, eps, min_samples)
    reaches_another = np.less_equal(D, eps) & is_core & (labels[:, None] != labels)
    return not (reaches_another.any() or np.isclose(D, eps, rtol=1e-4).any())


def trails(rng: np.random.Generator, columns: int = 2) -> Inputs:
    """Random walks, which make long and ragged clusters, after a clump whose tail thins out."""
    eps, min_samples = rng.integers(16, 27) / 10, int(rng.choice([3, 4, 4, 5, 5]))
    steps = rng.normal(size=(2, rng.integers(7, 12), columns)) * 2
    walks = steps.cumsum(axis=1) + 20 * np.arange(1, 3)[:, None, None]
    along = np.array([2.4, 1.6, 0.8, 0, 0, 0, 0]) + rng.uniform(-0.05, 0.05, 7)
    clump = np.outer(along * eps, np.ones(columns))
    return (
        np.vstack([clump, rng.permutation(np.concatenate(walks))]) / columns**0.5,
        eps,
        min_samples,
    )


def bridged(rng: np.random.Generator) -> Iterator[Inputs]:
    """Two clusters that share one border point, which comes first, last or among the others."""
    for place in (0, 4, 8):
        x = np.insert([-1.5, -0.9, -1.3, -1.7, 1.3, 0.9, 1.7, 1.5], place, 0)
        yield np.column_stack([x, rng.uniform(0, 0.1, 9)]) * 3, 3.0, 4


def on_a_grid(rng: np.random.Generator) -> Iterator[Inputs]:
    """Whole numbers, whose distances come out exactly however they are computed."""
    for eps in (2, 5):
        steps = np.array([[0, 0], [1, 0], [2, 0], [2, 1], [7, 7], [7, 8], [7, 9], [0, 5]])
        yield rng.permutation(steps * eps + rng.integers(9, size=2)), eps, 3


def extremes(rng: np.random.Generator) -> Iterator[Inputs]:
    X = 4.0 * rng.permutation(12).reshape(6, 2)
    yield from [(X[[0, 1, 0, 2, 0, 1, 3]], 1.5, 3), (X, 1.5, 1), (X, 1.5, 2), (X, 99.0, 6)]


WAYS = [leaves_itself_out, drops_borders, spreads_through_borders, noise_too_soon]
MISTAKES = [Mistake(way, credit=0.4) for way in (*WAYS, squared_distances, no_noise)]
ONE_STEP = "A label must go on spreading, from each core point that it reaches to its neighbours."
MISTAKES += [
    Mistake(partial(one_step, overwrites=each), "no-chain", ONE_STEP, 0.25)
    for each in (True, False)
]
# A chain, and one point of noise. Its time sets the limit for later inputs, so with fewer rows,
# right code that takes n⁴ steps might be stopped on those.
TINY = np.array([*([2.0 * step, 0] for step in range(11)), [5, 9]]), 2.5, 3
judge = partial(
    declare.function,
    "dbscan",
    dbscan,
    up_to=standard,
    picture=reach_picture,
    forbidden=["sklearn.cluster", "scipy.cluster"],
    hint="Print which points are core. Then print the labels after each step, as one spreads.",
)
SHAPES = {"columns": [2, 1, 3]}
judge(trails, shapes=SHAPES, valid=has_one_answer, mistakes=MISTAKES, start_small=TINY, weight=9)
edge = partial(judge, edge=True)
hint = "A border point joins one of the two clusters that reach it, and does not link them."
# A smaller input might have more right results than these two, so it is never shrunk.
shared = partial(edge, also_right=[backwards], valid=lambda X, *_: len(X) == 9)
shared(bridged, on="a border point of two clusters", fault="shared-border", hint=hint)
edge(on_a_grid, on="distances of exactly eps", mistakes=[strict_radius])
edge(extremes, on="repeated rows and extreme settings")


@declare.own(bands_for)
def choosing_eps(X: np.ndarray) -> None:
    fifth, sixth = np.sort(np.sort(cdist(X, X), axis=1)[:, 4:6], axis=0).T
    knee = (fifth[1:] / fifth[:-1]).argmax()
    one_too_far = "These are the 6-distances. A point's own distance of 0 is the first of its five."
    others_only = WrongAnswer(sixth, "leaves-itself-out", one_too_far, 0.5)
    hint = "Sort each point's distances to all the points, take the fifth, and do not round it."
    declare.sorted_plot("choose-eps", fifth, mistakes=[others_only], weight=2, hint=hint)

    @Question("choose-eps").check()
    def eps_is_at_the_knee(student: Student) -> None:
        """`chosen_eps` is at the knee, or gives the same clusters."""
        eps = answers.number(student, "chosen_eps")
        found, best = standard(dbscan(X, eps, 5)), standard(dbscan(X, fifth[knee], 5))
        if np.quantile(fifth, 0.75) <= eps <= fifth[knee + 1] or np.array_equal(found, best):
            return
        seen = f"With `eps = {eps:.3g}`, {sum(fifth <= eps)} of your {len(X)} points are core."
        fault = "eps-too-small" if eps < fifth[knee] else "eps-too-large"
        hint = "Nearly all the crowd should be core, and none of the strays."
        raise Fault(fault, seen, hint, picture=clusters_picture(X, found))


MOONS = reference.moons(*make_moons(300, noise=0.06, random_state=1))
ask = partial(declare.answer, "moons", within=0.011, part_marks=True, tell_shape=True)
for variable, key in zip(["moon_silhouettes", "moon_aris"], MOONS, strict=True):
    swapped = WrongAnswer(key[::-1], "swapped", "In each list, k-means comes first.", 0.5)
    ask(
        variable,
        key,
        mistakes=[swapped],
        hint="Look at each method's settings, and at what is scored.",
    )
