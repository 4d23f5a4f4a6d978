"""The splinter group, and splitting from the top down."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustergrade.kit import Fault, Name, Question, Student, split_by_poles
from clustergrade.kit.expect import example, from_scratch, returned_array
from clustergrade.kit.judges import same_partition
from clustergrade.kit.plain import as_array, describe

splinter = Question("splinter", later="more sets of objects")
divisive = Question("divisive", later="more sets of objects")

# (number of objects, stride) -> the splinter group of those `_points`
WORKED: dict[tuple[int, int], list[int]] = {
    (6, 35): [3, 5],
    (6, 95): [0, 4],
    (6, 101): [2, 5],
    (10, 112): [1, 2, 4, 5, 7, 8],
    (11, 74): [3, 4, 7],
    (12, 77): [6, 7, 8, 9, 10, 11],
    (12, 86): [0, 2, 3, 6, 8, 9, 10],
}


def _points(count: int, stride: int) -> list[tuple[int, int]]:
    """Points that look random and are the same on every machine."""
    return [(pow(stride, i + 2, 997), pow(stride + 1, i + 2, 991)) for i in range(count)]


def splinter_of(student: Student, D: np.ndarray) -> np.ndarray:
    """True for the rows of the group, given as row numbers, as a mask or as (group, rest)."""
    call = student.call("splinter", D, watch=True, size=len(D) ** 2)
    value = from_scratch("splinter", call)
    if isinstance(value, list) and value and isinstance(value[0], list | np.ndarray):
        value = value[0]
    rows = as_array([value] if isinstance(value, int) else value)
    if rows is not None and rows.shape == (len(D),) and set(rows) == {0, 1}:
        return np.array(rows == 1)
    if rows is None or rows.ndim != 1 or not np.isin(rows, range(len(D))).all():
        seen = f"For {len(D)} objects, `splinter` returned {describe(call.value)}, not row numbers."
        raise Fault("no-result", seen, "Print it: it should hold the rows that broke away.")
    return np.isin(range(len(D)), rows)


def judge_splinter(student: Student, D: np.ndarray, group: list[int], about: str = "") -> None:
    found = splinter_of(student, D)
    if same_partition(found, np.isin(range(len(D)), group)):
        return
    rows = np.flatnonzero(found).tolist()
    seen = (
        f"On {len(D)} objects{about}, `splinter` returned {rows}, and the group is {sorted(group)}."
    )
    hint = "Print every difference in step 2, each time round, and work the first few by hand."
    raise Fault("stops-early" if about and set(rows) < set(group) else "wrong-split", seen, hint)


@splinter.check(weight=0)
def splits_the_worked_cases(student: Student) -> None:
    """It finds the splinter group in cases that were worked beforehand."""
    student.start_small("splinter")
    for points, group in [
        ([0, 1, 7, 10], [2, 3]),
        ([0, 2, 3, 20, 21, 23, 26, 27, 30, 31, 33], [0, 1, 2]),
    ]:
        D = np.abs(np.subtract.outer(points, points)) * 1.0
        example(judge_splinter, student, D, group, f" at {points}")
    for (count, stride), group in WORKED.items():
        D = squareform(pdist(_points(count, stride)))
        example(judge_splinter, student, D, group, f" at {_points(count, stride)}")
    all_but_one = [20.0, 15, 26, 31, 34, 25]
    about = f" (D is `squareform({all_but_one})`)"
    example(judge_splinter, student, squareform(all_but_one), [0, 1, 2], about)


def labels_of(student: Student, D: np.ndarray, k: int) -> np.ndarray:
    labels = returned_array(student, "divisive", (len(D),), D, k, Name("split_by_poles"))
    if len(set(labels)) != k:
        seen = f"Asked for {k} clusters of {len(D)} objects, `divisive` made {len(set(labels))}."
        raise Fault("wrong-k", seen, "How many splits make k clusters? Does each get a new label?")
    return labels


@divisive.check(gate=True, weight=4)
def each_step_splits_the_widest(student: Student) -> None:
    """Each further cluster comes from splitting the widest one with `split`."""
    student.start_small("divisive")
    wrong_choices = []
    for count, most in [(7, 7), (16, 6), (20, 7), (18, 7)]:
        D = squareform(pdist(student.rng.uniform(0, 100, (count, 3))))
        try:
            before = labels_of(student, D, 1)
            for k in range(2, most + 1):
                after = labels_of(student, D, k)
                if not _splits_the_widest(D, before, after):
                    wrong_choices.append((D, k))
                before = after
        except Fault as fault:
            fault.retry = partial(_require_steps, student, D, most)
            raise
    if wrong_choices:
        # Splitting is one half of the work, and choosing what to split is the other.
        D, k = wrong_choices[0]
        seen = f"{_step(D, k)} a cluster was split that did not have the greatest diameter."
        hint = (
            "Print what you compare the clusters by. A diameter is a cluster's greatest distance."
        )
        retry = partial(_require_steps, student, D, k)
        raise Fault("wrong-cluster-split", seen, hint, credit=0.625, retry=retry)


def _require_steps(student: Student, D: np.ndarray, most: int) -> None:
    """The `retry`: every step up to `most` clusters, from the last, which fails soonest."""
    after = labels_of(student, D, most)
    for k in reversed(range(1, most)):
        before = labels_of(student, D, k)
        if not _splits_the_widest(D, before, after):
            raise Fault("wrong-cluster-split", _step(D, k + 1))
        after = before


def _step(D: np.ndarray, k: int) -> str:
    return f"Going to {k} clusters of {len(D)} objects,"


def _splits_the_widest(D: np.ndarray, before: np.ndarray, after: np.ndarray) -> bool:
    """Raises a fault unless one cluster was split, and into the halves that `split` gives."""
    step = _step(D, len(set(after)))
    misnumbered = "`split` numbers the rows of the matrix that it is given, not those of D."
    divided = [label for label in set(before) if len(set(after[before == label])) > 1]
    if len(set(zip(before, after, strict=True))) != len(set(after)):
        seen = f"{step} objects from different clusters were put together."
        raise Fault("wrong-rows", seen, misnumbered)
    rows = before == divided[0]
    half = np.isin(range(rows.sum()), split_by_poles(D[rows][:, rows]))
    if not same_partition(after[rows], half):
        raise Fault(
            "wrong-split", f"{step} the halves are not those that `split` gives.", misnumbered
        )
    return bool(D[rows][:, rows].max() >= D[before[:, None] == before].max())
