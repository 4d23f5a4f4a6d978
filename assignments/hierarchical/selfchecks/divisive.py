"""The splinter group, and splitting from the top down."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustergrade.kit import Fault, Name, Question, Student, split_by_poles
from clustergrade.kit.expect import from_scratch, returned_array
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
        raise Fault("no-result", seen, "Return a list of the rows that broke away.")
    return np.isin(range(len(D)), rows)


def judge_splinter(student: Student, D: np.ndarray, group: list[int], example: str = "") -> None:
    found = splinter_of(student, D)
    if same_partition(found, np.isin(range(len(D)), group)):
        return
    rows = np.flatnonzero(found).tolist()
    seen = f"On {len(D)} objects{example}, `splinter` returned {rows}, and the group is {sorted(group)}."
    if example and set(rows) < set(group):
        hint = (
            "More should have moved. Check when step 3 stops, and which distances step 2 averages."
        )
        raise Fault("stops-early", seen, hint)
    hint = "Move one object at a time, and leave an object out of its own mean distance."
    raise Fault("wrong-split", seen, hint)


@splinter.check(weight=0, gate=True)
def splits_the_worked_cases(student: Student) -> None:
    """It finds the splinter group in cases that were worked beforehand."""
    for points, group in [
        ([0, 1, 7, 10], [2, 3]),
        ([0, 2, 3, 20, 21, 23, 26, 27, 30, 31, 33], [0, 1, 2]),
    ]:
        judge_splinter(
            student, np.abs(np.subtract.outer(points, points)) * 1.0, group, f" at {points}"
        )
    for (count, stride), group in WORKED.items():
        example = f" at {_points(count, stride)}"
        judge_splinter(student, squareform(pdist(_points(count, stride))), group, example)
    all_but_one = [20.0, 15, 26, 31, 34, 25]
    judge_splinter(
        student, squareform(all_but_one), [0, 1, 2], f" (D is `squareform({all_but_one})`)"
    )


def labels_of(student: Student, D: np.ndarray, k: int) -> np.ndarray:
    labels = returned_array(student, "divisive", (len(D),), D, k, Name("split_by_poles"))
    if len(set(labels)) != k:
        seen = f"Asked for {k} clusters of {len(D)} objects, `divisive` made {len(set(labels))}."
        raise Fault("wrong-k", seen, "How many splits make k clusters? Does each get a new label?")
    return labels


@divisive.check(gate=True)
def each_step_splits_the_widest(student: Student) -> None:
    """Each further cluster comes from splitting the widest one with `split`."""
    for count, most in [(7, 7), (16, 6), (20, 7), (18, 7)]:
        D = squareform(pdist(student.rng.uniform(0, 100, (count, 3))))
        before = labels_of(student, D, 1)
        for k in range(2, most + 1):
            after = labels_of(student, D, k)
            _judge_step(D, before, after, f"Going to {k} clusters of {count} objects,")
            before = after


def _judge_step(D: np.ndarray, before: np.ndarray, after: np.ndarray, step: str) -> None:
    misnumbered = "`split` numbers the rows of the matrix that it is given, not those of D."
    divided = [label for label in set(before) if len(set(after[before == label])) > 1]
    if len(set(zip(before, after, strict=True))) != len(set(after)):
        raise Fault(
            "wrong-rows", f"{step} objects from different clusters were put together.", misnumbered
        )
    rows = before == divided[0]
    if D[rows][:, rows].max() < D[before[:, None] == before].max():
        seen = f"{step} a cluster was split that did not have the greatest diameter."
        raise Fault("wrong-cluster-split", seen, "The largest cluster need not be the widest.")
    half = np.isin(range(rows.sum()), split_by_poles(D[rows][:, rows]))
    if not same_partition(after[rows], half):
        raise Fault(
            "wrong-split", f"{step} the halves are not those that `split` gives.", misnumbered
        )
