"""The from-scratch k-means question. It judges where a run ends, never how it got there."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.spatial.distance import cdist

from clustergrade.kit import Failed, Fault, Question, Student
from clustergrade.kit.judges import LloydStep

from .data import BLOBS, IRIS, noise
from .trials import Trial, attempt

kmeans = Question("kmeans", later="the same checks on other data")

Problem = tuple[int, np.ndarray]
_UNMISTAKABLE = ("swapped-return", "ignores-input")
_OTHER_DISTANCES: list[Callable[[np.ndarray, np.ndarray], np.ndarray]] = [
    lambda X, centroids: cdist(X, centroids, "cityblock"),
    lambda X, centroids: cdist(X, centroids, "chebyshev"),
    lambda X, centroids: cdist(X, centroids, "cosine"),
    lambda X, centroids: cdist(X, centroids, "minkowski", p=3),
    lambda X, centroids: cdist(X, centroids, "minkowski", p=4),
    lambda X, centroids: cdist(X, centroids, "seuclidean", V=X.var(axis=0)),
    lambda X, centroids: cdist(X[:, :1], centroids[:, :1]),
    lambda X, centroids: cdist(X[:, -1:], centroids[:, -1:]),
    lambda X, centroids: cdist(X.sum(axis=1)[:, None], centroids.sum(axis=1)[:, None]),
    lambda X, centroids: cdist(*(np.linalg.norm(a, axis=1)[:, None] for a in (X, centroids))),
    lambda X, centroids: -cdist(X, centroids),
]


@kmeans.check(weight=2, gate=True)
def returns_centroids_and_labels(student: Student) -> None:
    """Your own code returns centroids and then labels."""
    trial = _first_result(student)
    for _ in range(6):
        watched = attempt(student, trial.k, student.rng.permutation(trial.X), watch=True)
        if watched.step:
            student.notes.update(opening=watched, trials=[])
            return
    raise watched.fault


def _first_result(student: Student) -> Trial:
    """Tiny inputs briefly, then one long wait, then the shapes that code may have assumed."""
    rng, failures = student.rng, []
    for k, X, seconds in [
        (2, noise(rng, 10), 0.1),
        (3, noise(rng, 12), 0.1),
        (2, noise(rng, 12), None),
        *[(3, rng.permutation(X), 0.1) for X in (noise(rng, 30), BLOBS, IRIS, noise(rng, 100))],
    ]:
        trial = attempt(student, k, X, seconds=seconds)
        if trial.step:
            return trial
        failures.append(trial)
    finished = [trial for trial in failures if trial.fault.id != "timeout"]
    unmistakable = [trial for trial in finished if trial.fault.id in _UNMISTAKABLE]
    returned = [trial for trial in finished if trial.call]
    # An occasional exception says less than a result, or than hanging on most inputs.
    others = finished if len(finished) > 3 else failures[2:]
    raise (unmistakable or returned or others)[0].fault


@kmeans.check(weight=2, gate=True)
def follows_its_arguments(student: Student) -> None:
    """It works for any k and any number of rows, and leaves X unchanged."""
    opening: Trial = student.notes["opening"]
    columns = opening.X.shape[1]
    if failed := _never_works(student, opening.k, 23, columns):
        seen = f"`kmeans` works on {len(opening.X)} rows, but not on 23. {failed.story}"
        hint = "Use only the arguments: no notebook variable, and no fixed number of rows."
        raise Fault("ignores-input", seen, hint)
    for k in (3, 4) if opening.k == 2 else (2, 4):
        if failed := _never_works(student, k, 40, columns):
            seen = f"`kmeans` works for k={opening.k}, but not for k={k}. {failed.story}"
            raise Fault("fixed-k", seen, "Look for a number that should be `k`.")
    if columns != 2 and (failed := _never_works(student, 2, 23, 2)):
        raise _fixed_dimension(failed, columns)


def _never_works(student: Student, k: int, rows: int, columns: int) -> Trial | None:
    """One result is enough, since an empty cluster may spoil the others."""
    trials = []
    for _ in range(10):
        trials.append(_recorded(student, k, noise(student.rng, rows, columns)))
        if trials[-1].step:
            return None
    return trials[0]


def _recorded(student: Student, k: int, X: np.ndarray, watch: bool = False) -> Trial:
    trial = attempt(student, k, X, watch=watch)
    student.notes["trials"].append(trial)
    return trial


def _plane_problems(rng: np.random.Generator) -> Iterator[Problem]:
    while True:
        yield 4, noise(rng, 120)
        yield 3, noise(rng, 60)
        yield 3, rng.permutation(BLOBS) * 5
        yield 3, noise(rng, 100)
        yield 2, noise(rng, 40)


@kmeans.check(weight=4, gate=True)
def settles_on_a_fixed_point(student: Student) -> None:
    """Each centroid is its cluster's mean, and each point has the nearest centroid."""
    require_settled(student, student.notes["opening"])
    judged: list[Trial] = []
    for k, X in islice(_plane_problems(student.rng), 60):
        watch = not judged and student.affordable("kmeans", 30, at_least=3) > 10
        if (trial := _recorded(student, k, X, watch)).step:
            require_settled(student, trial)
            judged.append(trial)
        if len(judged) >= student.affordable("kmeans", 30, at_least=3):
            break
    if len(judged) < 3:
        raise next(each for each in student.notes["trials"] if each.problem).fault
    _require_all_clusters_used(student, judged)
    for columns in (5, 1):
        _require_any_width(student, columns)


def require_settled(student: Student, trial: Trial) -> None:
    """Raise the likeliest cause, with the smallest example, unless the run is a fixed point."""
    if trial.settled:
        return
    sizes = [(2, 6), (2, 8), (2, 12), (3, 12), (3, 20), (3, 30), (3, 40), (3, 60)] * 3
    sizes = sizes[: student.affordable("kmeans", len(sizes), at_least=6)]
    more = [attempt(student, k, noise(student.rng, rows)) for k, rows in sizes]
    trials = [each for each in (trial, *more) if each.step]
    steps = [each.step for each in trials if each.step]
    unsettled = [each for each in trials if not each.settled]
    example = min(unsettled, key=lambda each: (each.X.shape[1] != 2, len(each.X)))
    if _wrong_centre(student, steps):
        cause = "wrong-centre"
        hint = "Work one small cluster by hand, from the X that was passed in, and compare."
    elif _other_distance(steps):
        cause = "wrong-distance"
        hint = "Your labels fit another distance. Compare yours with the one in J, term by term."
    else:
        cause = "not-converged"
        hint = (
            "One more round would change the result. Does your stopping test compare two separate "
            "arrays, treat every direction alike, and allow enough rounds of both steps?"
        )
    raise Fault(cause, example.story, hint, picture=example.picture)


def _wrong_centre(student: Student, steps: list[LloydStep]) -> bool:
    """Centroids that lag behind the labels are still means of something, as k=1 shows."""
    if sum(len(step.off_centre) > 0 for step in steps) < 0.6 * len(steps):
        return False
    reordered = (cdist(step.means, step.centroids).min(axis=0).max() < 1e-6 for step in steps)
    return all(reordered) or not attempt(student, 1, noise(student.rng, 10) ** 2 / 100).settled


def _other_distance(steps: list[LloydStep]) -> bool:
    def fits(distance: Callable[[np.ndarray, np.ndarray], np.ndarray], step: LloydStep) -> bool:
        used = np.unique(step.labels)
        return np.array_equal(used[distance(step.X, step.centroids[used]).argmin(1)], step.labels)

    best = max(sum(fits(distance, step) for step in steps) for distance in _OTHER_DISTANCES)
    euclidean = sum(not len(step.misplaced) for step in steps)
    return best > euclidean and best >= 0.75 * len(steps)


def _require_all_clusters_used(student: Student, judged: list[Trial]) -> None:
    def used(trial: Trial) -> int:
        return len(set(trial.step.labels)) if trial.step else 0

    if all(used(trial) == trial.k for trial in judged[:3]):
        return
    # A few runs can be unlucky, so slow code gets more before it is blamed.
    while len(judged) < 12:
        judged.append(_recorded(student, 3 + len(judged) % 2, noise(student.rng, 40)))
    trials = [trial for trial in judged if trial.step]
    short = [trial for trial in trials if used(trial) < trial.k]
    if len(short) > 0.75 * len(trials):
        seen = f"In {len(short)} of {len(trials)} runs, some of the k clusters had no points."
        hint = "That is settled, but it is not k clusters. Where do your centroids start?"
        raise Fault("degenerate", seen, hint)
    if all(used(trial) < 4 for trial in judged if trial.k == 4):
        extra = (_recorded(student, 4, noise(student.rng, 60)) for _ in range(10))
        if all(used(trial) < 4 for trial in extra):
            seen = "With k=4, `kmeans` never used all four clusters."
            raise Fault("fixed-k", seen, "Look for a number that should be `k`.")


def _require_any_width(student: Student, columns: int) -> None:
    trials: list[Trial] = []
    while len(trials) < 4 and sum(each.settled for each in trials) < student.affordable(
        "kmeans", 3, 1
    ):
        trials.append(attempt(student, 2, noise(student.rng, 60, columns)))
    plots = student.notes["opening"].call.drew
    if columns == 1 and plots and all(isinstance(each.problem, Failed) for each in trials):
        return  # a progress plot needs a second column, and plotting is allowed
    unsettled = [each for each in trials if not each.settled]
    if len(unsettled) > 2:
        raise _fixed_dimension(unsettled[0], 2)
    for trial in unsettled:
        if trial.step:
            require_settled(student, trial)


def _fixed_dimension(trial: Trial, working: int) -> Fault:
    seen = f"`kmeans` works on {working} columns, but not on {trial.X.shape[1]}. {trial.story}"
    return Fault("fixed-dimension", seen, "Treat a point as a whole row, however long it is.")


def _crowded(rng: np.random.Generator) -> Problem:
    """Twelve places, each held many times and the first most of all: most starts lose a cluster.

    They lie on a ring, so that code which starts again until no cluster is lost soon succeeds.
    """
    angles = (np.arange(12) + rng.uniform(-0.3, 0.3, 12)) * np.pi / 6
    places = 60 + rng.uniform(40, 50, (12, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return 5, np.repeat(rng.permutation(places), [15] + [3] * 11, axis=0)


@kmeans.check(weight=2)
def survives_an_empty_cluster(student: Student) -> None:
    """It survives a cluster that loses all its points."""
    hint = "What is the mean of a cluster with no points? If you test for that, check your remedy."
    for run in range(student.affordable("kmeans", 12, at_least=3)):
        k, X = _crowded(student.rng)
        trial = attempt(student, k, student.rng.permutation(X) if run % 2 else X)
        if trial.step and not trial.step.labels.any():
            continue  # every point in cluster 0 is the case k=1, which has its own check
        if not trial.settled:
            seen = f"Repeated rows make an empty cluster likely. {trial.story}"
            raise Fault("empty-cluster", seen, hint, picture=trial.picture)
    for trial in student.notes["trials"]:
        if isinstance(trial.problem, Failed) and trial.problem.id == "error":
            seen = f"`kmeans` fails on some runs and not on others. {trial.story}"
            raise Fault("error", seen, "Which random draws can your code not cope with?")
        if trial.problem:
            raise Fault("empty-cluster", f"Some runs fail, and others do not. {trial.story}", hint)


def _edge(student: Student, k: int, make: Callable[[], np.ndarray]) -> Trial | None:
    """A run that shows the edge's own fault, as opposed to an empty cluster's."""
    broken: list[Trial] = []
    settled = 0
    while len(broken) < 5:
        trial = attempt(student, k, make())
        if trial.settled:
            settled += 1
        elif trial.step:
            return trial
        else:
            broken.append(trial)
        if settled >= student.affordable("kmeans", 3, at_least=1):
            return None
    return None if settled else broken[0]


@kmeans.check(weight=2)
def works_on_integers(student: Student) -> None:
    """The centroids are true means when X holds integers."""
    if trial := _edge(student, 2, lambda: noise(student.rng, 14).astype(int)):
        hint = "An array made from X has X's dtype, and an integer array cannot hold fractions."
        picture = trial.picture
        raise Fault("integer-centroids", f"X held integers. {trial.story}", hint, picture=picture)


@kmeans.check(weight=2)
def works_for_one_cluster(student: Student) -> None:
    """With k=1 the centroid is the mean of all the points."""
    if trial := _edge(student, 1, lambda: noise(student.rng, 8)):
        hint = "With one cluster no label ever changes. Can your loop stop before it takes a mean?"
        raise Fault("one-cluster", trial.story, hint, picture=trial.picture)
