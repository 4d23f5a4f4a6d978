"""The checks that students get as they are, since they hold no answer."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Failed, Fault, Question, Student, answers, expect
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


def _six_groups() -> np.ndarray:
    from sklearn.datasets import make_blobs  # here, as it would slow the first `check()`

    middles = [[0, 0], [8, 0], [0, 8], [30, 0], [30, 8], [20, 25]]
    return np.array(make_blobs(120, centers=middles, cluster_std=0.5, random_state=0)[0])


def _centres_of_fits(student: Student, fits: str) -> np.ndarray:
    """Of 25 models with six clusters each, which were fitted to the worksheet's six groups."""
    models = student.value(fits)
    if not isinstance(models, list | dict | np.ndarray) or len(models) != 25:
        raise Fault("wrong-form", f"`{fits}` is {describe(models)}, not a list of 25 models.")
    try:
        centres = as_array(student.value(f"{fits}.*.cluster_centers_"))
    except Failed:
        seen = f"The items of `{fits}` are not fitted `KMeans` models."
        raise Fault("not-fitted", seen, "Keep what `fit` returns, not just its inertia.") from None
    if centres is None or centres.shape[1] != 6:
        raise Fault("wrong-k", f"Not every model in `{fits}` has six clusters.")
    X, inertias = _six_groups(), student.value(f"{fits}.*.inertia_")
    for own, inertia in zip(centres, inertias, strict=True):
        on_X = (cdist(X, own).min(axis=1) ** 2).sum() if own.shape == (6, 2) else np.inf
        if not np.isclose(inertia, on_X, rtol=0.001):
            seen = f"Not every model in `{fits}` was fitted to the six groups."
            raise Fault("wrong-data", seen, "Run the cell that makes `X` again, and then yours.")
    return centres


def are_single_starts(student: Student, fits: str, init: str) -> None:
    """`{fits}` holds 25 fits, each from one start of its own, with `init="{init}"`."""
    centres = _centres_of_fits(student, fits)
    if any(str(each) != init for each in student.value(f"{fits}.*.init")):
        raise Fault("wrong-start", f'Not every model in `{fits}` has `init="{init}"`.')
    one_start = (1, "auto") if init == "k-means++" else (1,)  # "auto" makes ten random starts
    if any(each not in one_start for each in student.value(f"{fits}.*.n_init")):
        seen = f"Some models in `{fits}` keep the best of several starts."
        raise Fault("several-starts", seen, "That hides the bad starts. Give each `n_init=1`.")
    # Fits that find the same clusters still number them in many different ways.
    if len(np.unique(centres.round(6), axis=0)) < 4:
        seen = f"The models in `{fits}` are copies of the same few, or of just one."
        hint = "Make a new `KMeans` for each fit, with a `random_state` of its own or none."
        raise Fault("one-seed", seen, hint)


for fits, init in [("random_fits", "random"), ("plus_fits", "k-means++")]:
    starts_compared.check(fits=[fits], init=[init])(are_single_starts)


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
