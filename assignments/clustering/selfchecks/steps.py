"""Questions on the steps of Lloyd's algorithm."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from clustergrade.kit import Failed, Fault, Question, Student
from clustergrade.kit.expect import returned_array
from clustergrade.kit.judges import draw, lloyd_step

from .data import noise

assign = Question("assign", later="the same checks on the blobs, iris and other data")
means = Question("means", later=assign.later)
inertia = Question("inertia", later=assign.later)

K_MEANS = (
    "sklearn.cluster.KMeans.fit",
    "sklearn.cluster.MiniBatchKMeans.",
    "sklearn.cluster.BisectingKMeans.",
    "sklearn.cluster._kmeans_single",
    "sklearn.cluster._labels_inertia",
    "scipy.cluster.vq.kmeans",
    "scipy.cluster.vq._kmeans",
)
SHAPES = [(8, 2, 3), (30, 2, 3), (40, 2, 5), (12, 2, 2), (10, 2, 1), (25, 5, 3), (20, 1, 3)]

Case = tuple[np.ndarray, np.ndarray, np.ndarray]  # X, centroids, labels
Judge = Callable[[Student, Case], None]


def random_case(student: Student, X: np.ndarray, k: int) -> Case:
    """Centroids among the data, and unrelated labels that use every cluster."""
    centroids = student.rng.uniform(X.min(axis=0), X.max(axis=0), (k, X.shape[1]))
    labels = np.concatenate([np.arange(k), student.rng.integers(k, size=len(X) - k)])
    return X, centroids, student.rng.permutation(labels)


def _on_every_shape(student: Student, name: str, judge: Judge) -> None:
    for rows, columns, k in SHAPES * 2:
        try:
            judge(student, random_case(student, noise(student.rng, rows, columns), k))
        except Fault as fault:
            misshapen = isinstance(fault, Failed) or fault.id == "no-result"
            if columns != 2 and fault.id != "timeout":
                seen = f"`{name}` works on 2 columns, but not on {columns}. {fault.seen}"
                raise Fault("fixed-dimension", seen, "Assume no number of columns.") from None
            if k != 3 and misshapen and fault.id != "timeout":
                seen = f"`{name}` works for 3 clusters, but not for {k}. {fault.seen}"
                raise Fault("fixed-k", seen, "Assume no number of clusters.") from None
            raise


def judge_labels(student: Student, case: Case, nearest: np.ndarray) -> None:
    X, centroids, _ = case
    labels = returned_array(student, "assign_labels", (len(X),), X, centroids)
    if not np.isin(labels, range(len(centroids))).all():
        seen = f"`assign_labels` returned values other than 0 to {len(centroids) - 1}."
        raise Fault("no-result", seen, "Return the centroid's position, counting from 0.")
    labels = labels.astype(int)
    distances = cdist(X, centroids)
    given, least = (distances[range(len(X)), each] for each in (labels, nearest))
    if len(wrong := np.flatnonzero(given > least * (1 + 1e-5))):
        seen = f"{len(wrong)} of {len(X)} points were not given their nearest centroid."
        hint = "Compare your distance with the one inside the formula for J, term by term."
        picture = draw(X, centroids, labels, nearer={row: nearest[row] for row in wrong})
        raise Fault("wrong-distance", seen, hint, picture=picture)


def judge_means(student: Student, case: Case, true_means: np.ndarray) -> None:
    X, _, labels = case
    found = returned_array(student, "cluster_means", true_means.shape, X, labels, len(true_means))
    if len(off := np.flatnonzero(~np.isclose(found, true_means, atol=1e-3).all(axis=1))):
        picture = draw(X, found, labels, means={j: true_means[j] for j in off})
        if X.dtype.kind == "i":
            seen = "When X holds integers, the means lose their fractions."
            hint = "An array made from X has X's dtype, and an integer array rounds what it stores."
            raise Fault("integer-centroids", seen, hint, picture=picture)
        seen = f"Row {off[0]} of the result is not the mean of cluster {off[0]}."
        hint = "Work one small cluster by hand, and compare it column by column."
        raise Fault("wrong-centre", seen, hint, picture=picture)


def judge_inertia(student: Student, case: Case, expected: float) -> None:
    found = float(returned_array(student, "inertia", (), *case))
    if not np.isclose(found, expected, rtol=1e-4):
        seen = f"On {len(case[0])} points `inertia` returned {found:.6g}, but J is {expected:.6g}."
        hint = "Read the formula again: what is squared, which centroid is used, and is it a total?"
        raise Fault("wrong-inertia", seen, hint)


@assign.check(gate=True)
def labels_are_nearest(student: Student) -> None:
    """Each point gets its nearest centroid, whatever the shapes."""

    def judge(student: Student, case: Case) -> None:
        judge_labels(student, case, vq(*case[:2])[0])

    _on_every_shape(student, "assign_labels", judge)


def _judge_means(student: Student, case: Case) -> None:
    judge_means(student, case, lloyd_step(*case).means)


@means.check(weight=2, gate=True)
def rows_are_means(student: Student) -> None:
    """Row j is the mean of cluster j, whatever the shapes."""
    _on_every_shape(student, "cluster_means", _judge_means)


@means.check(weight=1)
def means_of_integers(student: Student) -> None:
    """The means are right when X holds integers."""
    for rows in (10, 30):
        _judge_means(student, random_case(student, noise(student.rng, rows).astype(int), 3))


@inertia.check(gate=True)
def inertia_is_j(student: Student) -> None:
    """The result is J for the given labels, whatever the shapes."""

    def judge(student: Student, case: Case) -> None:
        judge_inertia(student, case, lloyd_step(*case).inertia)

    _on_every_shape(student, "inertia", judge)
