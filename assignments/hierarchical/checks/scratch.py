"""Hidden checks that compare the from-scratch functions with the reference."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustergrade.kit import Fault, Skipped, Student, split_by_poles
from clustergrade.kit.judges import is_tree, same_partition
from clustergrade.trees import first_wrong_merge
from reference import hierarchical as reference

from ..selfchecks import scratch
from ..selfchecks.cereals import SCALED
from ..selfchecks.divisive import divisive, judge_splinter, labels_of, splinter
from ..selfchecks.scratch import METHODS


def _add_overlap_check(method: str) -> None:
    def check(student: Student) -> None:
        if method not in student.notes.get("right", ()):
            raise Skipped
        for columns in (1, 2, 4):
            A, B = (student.rng.uniform(-50, 50, (rows, columns)) for rows in (6, 4))
            for pair in [(A, B), (A.astype(int), np.vstack([B, A[:1]]).astype(int))]:
                truth = {each: getattr(reference, f"{each}_distance")(*pair) for each in METHODS}
                scratch.judge_distance(student, method, *pair, truth)

    check.__name__ = f"{method}_distance_with_overlap"
    check.__doc__ = f"`{method}_distance` is right for clusters that overlap or hold integers."
    scratch.cluster_distances.check()(check)


for _method in METHODS:
    _add_overlap_check(_method)


@scratch.agglomerative.check(weight=2)
def any_tie_break_will_do(student: Student) -> None:
    """It copes with ties and repeated points."""
    runs = scratch.judged_runs(student)
    sound = [
        m
        for m in METHODS
        if all(
            is_tree(run.Z, len(run.X)) and run.heights_are_right
            for run in student.notes["runs"]
            if run.method == m
        )
    ]
    if not (methods := [method for method in sound if any(run.method == method for run in runs)]):
        raise Skipped
    for method in methods:
        for rows in (8, 12):
            X = student.rng.integers(4, size=(rows, 2)).astype(float)
            X[-1] = X[0]
            Z = scratch.tree_of(student, X, method)
            if not is_tree(Z, rows) or first_wrong_merge(Z, pdist(X), method) is not None:
                seen = "Where distances tie or points repeat, a merge does not join two closest clusters."
                raise Fault(
                    "ties", seen, "A distance of 0 is a real distance, and two pairs can share one."
                )


def _distances(student: Student, count: int) -> np.ndarray:
    return np.array(squareform(pdist(student.rng.uniform(0, 100, (count, 3)))))


@splinter.check()
def splinter_matches_the_reference(student: Student) -> None:
    """It finds the splinter group of other distances."""
    for D in [
        *(_distances(student, count) for count in [2, 3, *range(5, 20)] * 2),
        squareform(pdist(SCALED)),
    ]:
        judge_splinter(student, D, reference.splinter(D))


@divisive.check()
def divisive_matches_the_reference(student: Student) -> None:
    """It gives the right clusters of the cereals."""
    D = squareform(pdist(SCALED))
    for k in (3, 8):
        if not same_partition(labels_of(student, D, k), reference.divisive(D, k, split_by_poles)):
            raise Fault("wrong-split", f"The {k} clusters of the cereals are not right.")
