"""The from-scratch k-means question. It judges where a run ends, never how it got there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from clustergrade.kit import Failed, Fault, Question, Skipped, Student

from . import problems
from .causes import cause_of
from .data import BLOBS, IRIS, noise
from .trials import Trial, attempt

kmeans = Question("kmeans", later="the same checks on other data")

_UNMISTAKABLE = ("swapped-return", "ignores-input")
_NOT_K = "Look for a number that should be `k`."
_TINY = [(2, 6), (2, 8), (2, 12)]  # (k, rows), on which two or three rounds are enough
_SMALL = [(3, 12), (3, 20), (3, 30), (3, 40), (3, 60)]


@dataclass
class Findings:
    """What the checks have learned so far, so that one cause is charged only once."""

    opening: Trial  # the first run that gave a result
    trials: list[Trial] = field(default_factory=list)
    limit: Fault | None = None  # if it works for only one k, one height or one width of X
    stops_short: Fault | None = None  # if it settles on most inputs, but not on all


def findings(student: Student) -> Findings:
    found: Findings = student.notes["kmeans"]
    return found


@kmeans.check(weight=2, gate=True)
def returns_centroids_and_labels(student: Student) -> None:
    """Your own code returns centroids and then labels."""
    trial = _first_result(student)
    for _ in range(6):
        watched = attempt(student, trial.k, student.rng.permutation(trial.X), watch=True)
        if watched.step:
            student.notes["kmeans"] = Findings(watched)
            return
    raise watched.fault


def _first_result(student: Student) -> Trial:
    """Tiny inputs briefly, then one long wait, then the shapes that code may have assumed."""
    student.start_small("kmeans")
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


@kmeans.check(weight=4, gate=True)
def settles_on_a_fixed_point(student: Student) -> None:
    """Each centroid is its cluster's mean, and each point has the nearest centroid."""
    found = findings(student)
    found.limit = _limit(student)
    if found.limit:
        _require_settled_within(student, found.limit)
        return
    try:
        judged = _ordinary_runs(student)
        _require_all_clusters_used(student, judged)
        found.limit = found.limit or _only_two_columns(student, 5) or _only_two_columns(student, 1)
    except Fault as fault:
        fault.credit = 0.5 if _has_one_step_right(found) else 0.0
        raise


def _has_one_step_right(found: Findings) -> bool:
    """Whether most runs that made several clusters end with true means, or with nearest labels."""
    trials = [found.opening, *found.trials]
    steps = [trial.step for trial in trials if trial.step and trial.clusters_used > 1]
    right = sum(not (len(step.off_centre) and len(step.misplaced)) for step in steps)
    return right > len(trials) / 2


def _limit(student: Student) -> Fault | None:
    """The fault, if it gives a result only for inputs that are like the first in some way."""
    opening = findings(student).opening
    rows, columns = opening.X.shape
    if failed := _never_works(student, opening.k, 23, columns):
        hint = "Where does your code get its points, and their number, from?"
        return failed.shows("ignores-input", f"`kmeans` works on {rows} rows, but not on 23.", hint)
    for k in (3, 4) if opening.k == 2 else (2, 4):
        if failed := _never_works(student, k, 40, columns):
            lead = f"`kmeans` works for k={opening.k}, but not for k={k}."
            return failed.shows("fixed-k", lead, _NOT_K)
    if columns != 2 and (failed := _never_works(student, 2, 23, 2)):
        return _fixed_dimension(failed, columns)
    return None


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
    findings(student).trials.append(trial)
    return trial


def _require_settled_within(student: Student, limit: Fault) -> None:
    """Code that is tied to one size earns its share, if it is right on fresh data of that size."""
    opening = findings(student).opening
    rows, columns = opening.X.shape
    rows = rows if limit.id == "ignores-input" else 60
    runs = student.affordable("kmeans", 12, at_least=4)
    trials = [attempt(student, opening.k, noise(student.rng, rows, columns)) for _ in range(runs)]
    judged = [trial for trial in trials if trial.step]
    is_whole = sum(trial.clusters_used == trial.k for trial in judged) > runs / 4
    if not (is_whole and all(trial.settled for trial in judged)):
        raise limit


def _ordinary_runs(student: Student) -> list[Trial]:
    require_mostly_settled(student, findings(student).opening)
    judged: list[Trial] = []
    for k, X in islice(problems.ordinary(student.rng), 60):
        watch = not judged and student.affordable("kmeans", 30, at_least=3) > 10
        if (trial := _recorded(student, k, X, watch)).step:
            require_mostly_settled(student, trial)
            judged.append(trial)
        if len(judged) >= student.affordable("kmeans", 30, at_least=3):
            break
    if len(judged) < 3:
        raise next(each for each in findings(student).trials if each.problem).fault
    return judged


def require_mostly_settled(student: Student, trial: Trial) -> None:
    """If the run is not a fixed point, raise the likeliest cause, with the smallest example.

    Code that only stops too soon on the harder inputs is noted instead, and loses less.
    """
    found = findings(student)
    if trial.settled or found.stops_short:
        return
    sizes = [*_TINY, *_SMALL] * student.affordable("kmeans", 4, at_least=1)
    more = [attempt(student, k, noise(student.rng, rows)) for k, rows in sizes]
    trials = [each for each in (trial, *more) if each.step]
    unsettled = [each for each in trials if not each.settled]
    unsettled.sort(key=lambda each: (each.X.shape[1] != 2, len(each.X)))
    cause, hint = cause_of(student, trials)
    fault = unsettled[0].shows(cause, "", hint)
    # Wrong code often settles on one small input by luck, so a retry takes a few.
    fault.retry = lambda: [each.require_settled() for each in unsettled[:4]]
    fails_on_tiny = any((each.k, len(each.X)) in _TINY for each in unsettled)
    if cause != "not-converged" or fails_on_tiny or len(unsettled) > len(trials) / 3:
        raise fault
    found.stops_short = fault


def _require_all_clusters_used(student: Student, judged: list[Trial]) -> None:
    if all(trial.clusters_used == trial.k for trial in judged[:3]):
        return
    # A few runs can be unlucky, so slow code gets more before it is blamed.
    while len(judged) < 12:
        judged.append(_recorded(student, 3 + len(judged) % 2, noise(student.rng, 40)))
    trials = [trial for trial in judged if trial.step]
    short = [trial for trial in trials if trial.clusters_used < trial.k]
    if len(short) > 0.75 * len(trials):
        seen = f"In {len(short)} of {len(trials)} runs, some of the k clusters had no points."
        hint = "That is settled, but it is not k clusters. Where do your centroids start?"
        raise Fault("degenerate", seen, hint, retry=short[0].require_k_clusters)
    fours = [trial for trial in judged if trial.k == 4]
    if all(trial.clusters_used < 4 for trial in fours):
        extra = (_recorded(student, 4, noise(student.rng, 60)) for _ in range(10))
        if all(trial.clusters_used < 4 for trial in extra):
            seen = "With k=4, `kmeans` never used all four clusters."
            retry = fours[0].require_k_clusters
            findings(student).limit = Fault("fixed-k", seen, _NOT_K, retry=retry)


@kmeans.check(weight=4)
def takes_as_many_rounds_as_it_needs(student: Student) -> None:
    """It settles on every run, even one that takes 90 rounds."""
    found = findings(student)
    if found.stops_short:
        raise found.stops_short
    if found.limit:
        return  # it has settled on all the inputs that it can take
    for _ in range(student.affordable("kmeans", 2, at_least=1)):
        trial = attempt(student, *problems.slow_to_settle(student.rng), rounds=problems.LONGEST_RUN)
        if trial.step and not trial.settled:
            lead = f"These points take up to {problems.LONGEST_RUN} rounds to settle."
            hint = "What ends your loop early here: a cap under 100, or a tolerance over 0.001?"
            found.stops_short = trial.shows("not-converged", lead, hint)
            raise found.stops_short


@kmeans.check(weight=2)
def works_for_any_size(student: Student) -> None:
    """It works for any k, and for any number of rows and columns."""
    if limit := findings(student).limit:
        raise limit


def _only_two_columns(student: Student, columns: int) -> Fault | None:
    found = findings(student)
    rows = 12 if found.stops_short else 60
    enough = student.affordable("kmeans", 3, at_least=1)
    trials: list[Trial] = []
    while len(trials) < 4 and sum(each.settled for each in trials) < enough:
        X = noise(student.rng, rows, columns)
        X[:, 2:] *= 3  # so that code which leaves these columns out goes wrong on every run
        trials.append(attempt(student, 2, X))
    plots = found.opening.call and found.opening.call.drew
    if columns == 1 and plots and all(isinstance(each.problem, Failed) for each in trials):
        return None  # a progress plot needs a second column, and plotting is allowed
    unsettled = [each for each in trials if not each.settled]
    if len(unsettled) > 2:  # fewer may be the work of an empty cluster
        return _fixed_dimension(unsettled[0], 2)
    for trial in unsettled:
        if trial.step:
            require_mostly_settled(student, trial)
    return None


def _fixed_dimension(trial: Trial, working: int) -> Fault:
    lead = f"`kmeans` works on {working} columns, but not on {trial.X.shape[1]}."
    return trial.shows("fixed-dimension", lead, "Treat a point as a whole row, however long it is.")


def _require_no_limit(student: Student) -> Findings:
    """The special cases come in several sizes, so they would all fail for that one cause."""
    if (found := findings(student)).limit:
        raise Skipped
    return found


@kmeans.check(weight=2, edge=True)
def survives_an_empty_cluster(student: Student) -> None:
    """It survives a cluster that loses all its points."""
    found, rng = _require_no_limit(student), student.rng
    hint = "What is the mean of a cluster with no points, and what does your code do with it?"
    # The order of the rows decides the start of code that takes the first few, or the last.
    orders: list[Callable[[np.ndarray], np.ndarray]] = [np.array, rng.permutation]
    tries = [(problems.crowded, order) for order in orders] * 6
    tries = tries[: student.affordable("kmeans", len(tries), at_least=3)]
    tries += [(problems.squeezed, order) for order in (np.array, np.flipud)]
    for make, order in tries:
        k, X = make(rng)
        trial = attempt(student, k, order(X))
        if trial.step and (found.stops_short or not trial.step.labels.any()):
            continue  # stopping short, and putting every point in cluster 0, have their own checks
        if not trial.settled:
            raise trial.shows("empty-cluster", "These rows make an empty cluster likely.", hint)
    for trial in found.trials:
        if isinstance(trial.problem, Failed) and trial.problem.id == "error":
            lead = "`kmeans` fails on some runs and not on others."
            raise trial.shows("error", lead, "Which random draws can your code not cope with?")
        if trial.problem:
            raise trial.shows("empty-cluster", "Some runs fail, and others do not.", hint)


def _edge(student: Student, k: int, make: Callable[[], np.ndarray]) -> Trial | None:
    """A run that shows the edge's own fault, as opposed to an empty cluster's or an early stop's."""
    found = _require_no_limit(student)
    broken: list[Trial] = []
    settled = 0
    while len(broken) < 5:
        trial = attempt(student, k, make())
        if trial.settled:
            settled += 1
        elif trial.step and not found.stops_short:
            return trial
        else:
            broken.append(trial)
        if settled >= student.affordable("kmeans", 3, at_least=1):
            return None
    return None if settled else broken[0]


@kmeans.check(weight=2, edge=True)
def works_on_integers(student: Student) -> None:
    """The centroids are true means when X holds integers."""
    if trial := _edge(student, 2, lambda: noise(student.rng, 14).astype(int)):
        hint = "An array made from X has X's dtype, and an integer array cannot hold fractions."
        raise trial.shows("integer-centroids", "X held integers.", hint)


@kmeans.check(weight=2, edge=True)
def works_for_one_cluster(student: Student) -> None:
    """With k=1 the centroid is the mean of all the points."""
    if trial := _edge(student, 1, lambda: noise(student.rng, 8)):
        hint = "With one cluster no label ever changes. Can your loop stop before it takes a mean?"
        raise trial.shows("one-cluster", "", hint)
