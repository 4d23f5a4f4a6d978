"""The checks that students get as they are, since they hold no answer."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Fault, Question, Student, answers, expect
from clustergrade.kit.plain import as_array, describe
from clustergrade.kit.plots import Scatter, scatter_of

plus_plus = Question("plus-plus")
starts_compared = Question("starts-compared")
wine_picture = Question("wine-picture", later="whether the colours are right")
choose_eps = Question("choose-eps", later="whether your eps is at the knee")
answers.ask(choose_eps, chosen_eps=answers.number)


def _require_rows(student: Student, k: int, X: np.ndarray) -> None:
    call = student.call("kmeans_plus_plus", k, X, watch=True, by_line=False)
    centres = as_array(expect.from_scratch("kmeans_plus_plus", call))
    start = f"Given `k = {k}` and `X` of shape {X.shape}, `kmeans_plus_plus` returned"
    if centres is None or centres.squeeze().shape != X[:k].squeeze().shape:
        seen = f"{start} {describe(call.value if centres is None else centres)}, not shape {X[:k].shape}."
        raise Fault("no-result", seen, "Return the `k` rows themselves, and nothing else.")
    is_row = cdist(centres.reshape(k, -1), X) < 1e-4
    if not is_row.any(axis=1).all():
        hint = "A start is made of rows of `X`, with their values just as they are."
        raise Fault("not-rows", f"{start} a centre that is not a row of `X`.", hint)


@plus_plus.check(weight=0, gate=True)
def returns_rows(student: Student) -> None:
    """`kmeans_plus_plus` returns `k` rows of `X`."""
    student.start_small("kmeans_plus_plus")
    expect.example(_require_rows, student, 3, student.rng.normal(size=(12, 2)))


@plus_plus.check(edge=True)
def copes_with_any_size(student: Student) -> None:
    """It copes with one column, with integers, and with `k` as large as `n`."""
    for k, X in _odd_sizes(student.rng):
        expect.example(_require_rows, student, k, X)


def _odd_sizes(rng: np.random.Generator) -> Iterator[tuple[int, np.ndarray]]:
    yield 3, rng.normal(size=(9, 1))
    yield 3, rng.permutation(30).reshape(10, 3)
    yield 7, rng.normal(size=(7, 2))


def _least_inertia() -> float:
    """That of the worksheet's six groups. Any other optimum has ten times as much."""
    from sklearn.datasets import make_blobs  # here, as it would slow the first `check()`

    middles = [[0, 0], [8, 0], [0, 8], [30, 0], [30, 8], [20, 25]]
    X, groups = make_blobs(120, centers=middles, cluster_std=0.5, random_state=0)
    return float(sum(X[groups == j].var(axis=0).sum() * sum(groups == j) for j in range(6)))


def _share_at_best(student: Student, variable: str) -> float:
    both = {
        name: expect.array_of(student, name, (25,)) for name in ("random_inertias", "plus_inertias")
    }
    least = _least_inertia()
    if not np.isclose(np.min(list(both.values())), least, rtol=0.01):
        seen = "The least of your inertias is not that of the six groups of `X`."
        hint = "Keep the `inertia_` of each fit to `X`, with six clusters."
        raise Fault("wrong-data", seen, hint)
    return float(np.mean(both[variable] < 2 * least))


@starts_compared.check(weight=2)
def random_starts_vary(student: Student) -> None:
    """`random_inertias` are those of 25 single, random starts."""
    at_best = _share_at_best(student, "random_inertias")
    if np.ptp(expect.array_of(student, "random_inertias", (25,))) < 1 and not at_best:
        seen = "All 25 random starts ended at the same inertia."
        raise Fault("one-seed", seen, "With one `random_state`, every fit has the same start.")
    if at_best > 0.7:
        seen = f"{at_best:.0%} of the random starts found the six groups, which is too good to be true."
        hint = 'Give each fit `init="random"` and `n_init=1`, and a seed of its own or none.'
        raise Fault("too-lucky", seen, hint)


@starts_compared.check()
def spread_starts_succeed(student: Student) -> None:
    """`plus_inertias` are those of 25 starts from k-means++."""
    if (at_best := _share_at_best(student, "plus_inertias")) < 0.5:
        seen = f"Only {at_best:.0%} of the k-means++ starts found the six groups."
        raise Fault("wrong-start", seen, "Look at the `init` of these fits.")


def scatters_of_components(student: Student) -> list[Scatter]:
    """Each component may point either way."""
    from sklearn.datasets import load_wine

    wines = load_wine().data
    left, lengths, _ = np.linalg.svd((wines - wines.mean(0)) / wines.std(0), full_matrices=False)
    flips = [(left * lengths)[:, :2] * [across, up] for across in (1, -1) for up in (1, -1)]
    return [found for panel in student.panels() for X in flips if (found := scatter_of(panel, X))]


@wine_picture.check(gate=True)
def shows_two_components(student: Student) -> None:
    """The plot shows the wines' first two components."""
    if not scatters_of_components(student):
        seen = "No plot has the wines at their first two components."
        raise Fault("wrong-plot", seen, "Plot the two columns that `PCA(2)` makes of `scaled`.")
