"""Agglomerative clustering."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from clustergrade.kit import Fault, Question, Skipped, Student
from clustergrade.kit.expect import example, returned_array

agglomerative = Question("agglomerative", later="data with ties, repeated points or integers")

METHODS = ("single", "complete", "average", "centroid")
_NUMBERS, _HEIGHTS, _SIZES = slice(0, 2), slice(2, 3), slice(3, 4)
NOT_SQUARED = "Every distance in this worksheet is plain Euclidean distance."


@dataclass(frozen=True)
class Run:
    X: np.ndarray
    method: str
    Z: np.ndarray
    expected: np.ndarray

    @property
    def heights_are_right(self) -> bool:
        return bool(np.allclose(self.Z[:, 2], self.expected[:, 2], rtol=1e-5))

    @property
    def about(self) -> str:
        return f"With {self.method} linkage on X of shape {self.X.shape},"


def tree_of(student: Student, X: np.ndarray, method: str) -> np.ndarray:
    """A matrix that lacks the sizes gets zeros for them, so that the rest can earn its share."""
    columns = student.notes.get("columns", 4)
    Z = returned_array(student, "agglomerative", (len(X) - 1, columns), X, method)
    return np.pad(Z, [(0, 0), (0, 4 - columns)])


def _runs(student: Student, method: str) -> Iterator[Run]:
    for shape in [(5, 2), (9, 2), (12, 4), (7, 1), (2, 3), (14, 2), (10, 6)]:
        X = student.rng.uniform(0, 100, shape)  # no ties, so there is one right tree
        yield Run(X, method, example(tree_of, student, X, method), hierarchy.linkage(X, method))


def _require_right(student: Student, X: np.ndarray, method: str, columns: slice) -> None:
    """The `retry` for a fault in some columns of the matrix."""
    Z, expected = tree_of(student, X, method), hierarchy.linkage(X, method)
    if not np.allclose(np.sort(Z[:, columns]), np.sort(expected[:, columns]), rtol=1e-5):
        raise Fault("wrong-tree", "The tree is still wrong.")


@agglomerative.check(gate=True, weight=0)
def returns_a_matrix(student: Student) -> None:
    """Your own code returns a row of numbers for each merge."""
    student.start_small("agglomerative")
    student.notes["runs"], faults = [], []
    for method in METHODS:
        X = student.rng.uniform(0, 100, (5, 2))
        try:
            tree_of(student, X, method)
            return
        except Fault as fault:
            fault.retry = partial(_require_right, student, X, method, _HEIGHTS)
            if fault.id in ("timeout", "library-call", "changes-input"):
                raise
            faults.append(fault)
    with suppress(Fault):
        returned_array(student, "agglomerative", (len(X) - 1, 3), X, METHODS[0])
        student.notes["columns"] = 3
        return
    raise faults[0]


def _wrong_heights(wrong: list[Run]) -> Fault:
    run = wrong[0]
    row = int(np.flatnonzero(~np.isclose(run.Z[:, 2], run.expected[:, 2], rtol=1e-5))[0])
    seen = f"{run.about} merge {row} is at {run.Z[row, 2]:.5g}, and should be at {run.expected[row, 2]:.5g}."

    def explained_by(method: str) -> bool:
        return all(
            np.allclose(each.Z[:, 2], hierarchy.linkage(each.X, method)[:, 2]) for each in wrong
        )

    if all(np.isclose(each.Z[0, 2], pdist(each.X, "sqeuclidean").min()) for each in wrong):
        return Fault(
            "squared-distances", "The heights are squared distances.", NOT_SQUARED, credit=0.5
        )
    if explained_by({"average": "weighted", "centroid": "median"}.get(run.method, run.method)):
        seen = "A merged cluster is treated as halfway between its two parts, whatever their sizes."
        return Fault("unweighted-mean", seen, "Should one point count as much as five?", credit=0.5)
    for other in METHODS:
        if explained_by(other):
            seen = (
                f"The method asked for is not always used: you returned the {other}-linkage tree."
            )
            return Fault("wrong-linkage", seen, "Follow `method` through your code.")
    if all(np.allclose(each.Z[:, 2], np.sort(each.expected[:, 2])) for each in wrong):
        return Fault("rows-sorted", seen, "Keep the rows in the order of merging.", credit=0.5)
    hint = "Work out the distance between those two clusters by hand, and compare."
    return Fault("wrong-heights", seen, hint)


@agglomerative.check(weight=3, method=METHODS)
def heights(student: Student, method: str) -> None:
    """The heights are right for {method} linkage."""
    runs = list(_runs(student, method))
    student.notes["runs"] += runs
    if wrong := [run for run in runs if not run.heights_are_right]:
        fault = _wrong_heights(wrong)
        fault.retry = partial(_require_right, student, wrong[0].X, method, _HEIGHTS)
        raise fault


def judged_runs(student: Student) -> list[Run]:
    """The runs that can show a fault of bookkeeping apart from one of distance."""
    runs: list[Run] = [run for run in student.notes["runs"] if len(run.X) > 4]
    squared = [run for run in runs if np.allclose(run.Z[:, 2], run.expected[:, 2] ** 2)]
    if not (usable := [run for run in runs if run.heights_are_right] or squared):
        raise Skipped
    return usable


def _children(Z: np.ndarray) -> list[str]:
    return [f"{low + 0.0:.15g} and {high:.15g}" for low, high in np.sort(Z[:, :2], axis=1)]


@agglomerative.check(weight=2)
def clusters_are_numbered(student: Student) -> None:
    """Each row names the two clusters that merge."""
    for run in judged_runs(student):
        pairs = zip(_children(run.Z), _children(run.expected), strict=True)
        for row, (found, right) in enumerate(pairs):
            if found != right:
                seen = f"{run.about} row {row} merges clusters {found}, and should merge {right}."
                hint = "Which number does each new cluster get? Compare yours with the example."
                retry = partial(_require_right, student, run.X, run.method, _NUMBERS)
                raise Fault("wrong-cluster-numbers", seen, hint, retry=retry)


@agglomerative.check()
def sizes_count_points(student: Student) -> None:
    """The last column counts the new cluster's points."""
    runs = judged_runs(student)
    if student.notes.get("columns") == 3:
        raise Fault("wrong-sizes", "The rows have no fourth column, for the new cluster's size.")
    for run in runs:
        if len(rows := np.flatnonzero(run.Z[:, 3] != run.expected[:, 3])):
            found, right = run.Z[rows[0], 3], run.expected[rows[0], 3]
            seen = (
                f"{run.about} row {rows[0]} gives a size of {found:g}, and should give {right:g}."
            )
            hint = "The size is the number of original points in the new cluster."
            retry = partial(_require_right, student, run.X, run.method, _SIZES)
            raise Fault("wrong-sizes", seen, hint, retry=retry)
