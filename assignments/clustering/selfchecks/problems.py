"""The inputs on which `kmeans` is tried. Each kind is made to show one kind of fault."""

from collections.abc import Iterator

import numpy as np

from .data import BLOBS, noise

Problem = tuple[int, np.ndarray]
LONGEST_RUN = 90  # rounds, on `slow_to_settle`; the worksheet allows a cap of 100


def ordinary(rng: np.random.Generator) -> Iterator[Problem]:
    while True:
        yield 4, noise(rng, 120)
        yield 3, noise(rng, 60)
        yield 3, rng.permutation(BLOBS) * 5
        yield 3, noise(rng, 100)
        yield 2, noise(rng, 40)


def crowded(rng: np.random.Generator) -> Problem:
    """Twelve places, each held many times and the first most of all: most starts lose a cluster.

    They lie on a ring, so that code which starts again until no cluster is lost soon succeeds.
    """
    angles = (np.arange(12) + rng.uniform(-0.3, 0.3, 12)) * np.pi / 6
    places = 60 + rng.uniform(40, 50, (12, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return 5, np.repeat(rng.permutation(places), [15] + [3] * 11, axis=0)


def squeezed(rng: np.random.Generator) -> Problem:
    """From the first three rows, the middle cluster loses its points to both sides in round two.

    So even a start from rows that all differ can meet an empty cluster.
    """
    return 3, _on_a_line(rng, 5 * np.array([4.0, 5, 20, 12, *[13] * 8]))


def slow_to_settle(rng: np.random.Generator) -> Problem:
    """A clump and a long tail. With two clusters, just one point of the tail moves in each round."""
    rows, tail = 200, [1.0, 1.0]
    for count in range(len(tail) + 1, LONGEST_RUN + 1):
        # The data's mean is 0. So with `count` points on the tail's side, the border between the
        # clusters is at `pull` times their sum, and the next point is put a little short of it.
        pull = (1 / count - 1 / (rows - count)) / 2
        on_the_border = pull * sum(tail) / (1 - pull)
        tail.append(on_the_border - 0.2 * min(tail[-1] - on_the_border, 0.005))
    clump = rng.uniform(-0.01, 0.01, rows - len(tail))
    clump -= clump.mean() + sum(tail) / len(clump)
    return 2, _on_a_line(rng, 300 * (0.2 + rng.permutation([*clump, *tail])))


def _on_a_line(rng: np.random.Generator, positions: np.ndarray) -> np.ndarray:
    angle = rng.uniform(0.5, 1)
    return np.outer(positions, [np.cos(angle), np.sin(angle)])
