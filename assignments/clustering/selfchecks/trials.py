"""One run of a student's `kmeans`, and reading what it returned."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustergrade.kit import Call, Failed, Fault, Student
from clustergrade.kit.expect import NO_RETURN, from_scratch
from clustergrade.kit.judges import LloydStep, lloyd_step
from clustergrade.kit.plain import as_array, describe

K_MEANS = (
    "sklearn.cluster.KMeans.fit",
    "sklearn.cluster.MiniBatchKMeans.",
    "sklearn.cluster.BisectingKMeans.",
    "sklearn.cluster._kmeans_single",
    "sklearn.cluster._labels_inertia",
    "scipy.cluster.vq.kmeans",
    "scipy.cluster.vq._kmeans",
)


@dataclass(frozen=True)
class Trial:
    student: Student
    k: int
    X: np.ndarray
    call: Call | None = None
    step: LloydStep | None = None  # if the result could be judged
    problem: Fault | None = None  # if not

    @property
    def settled(self) -> bool:
        return self.step is not None and self.step.is_fixed_point

    @property
    def clusters_used(self) -> int:
        return len(set(self.step.labels)) if self.step else 0

    def require_settled(self) -> "Trial":
        """Run it again on this input. This is the `retry` of most faults."""
        again = attempt(self.student, self.k, self.X)
        has_collapsed = again.clusters_used == 1 < self.clusters_used
        if not again.settled or has_collapsed:
            raise Fault("not-converged", again.story)
        return again

    def require_k_clusters(self) -> None:
        if self.require_settled().clusters_used < self.k:
            raise Fault("degenerate", "Some of the k clusters still have no points.")

    @property
    def fault(self) -> Fault:
        """The `problem`, told with its input."""
        assert self.problem
        return self.shows(self.problem.id, "", self.problem.hint)

    def shows(self, id: str, lead: str, hint: str, credit: float = 0.0) -> Fault:
        """A fault of which this run is the example. `lead` is said before the run's own story."""
        return Fault(
            id,
            f"{lead} {self.story}".lstrip(),
            hint,
            picture=self.step.picture() if self.step else None,
            credit=credit,
            review=self.problem.review if self.problem else "",
            retry=self.require_settled,
        )

    @property
    def story(self) -> str:
        """The input, and what went wrong with it."""
        where = f"With k={self.k} and X of shape {self.X.shape},"
        if self.step is None:
            return f"{where} {self.problem.seen if self.problem else ''}"
        if len(off := self.step.off_centre):
            found = self.step.centroids[off[0]].round(2).tolist()
            mean = self.step.means[off[0]].round(2).tolist()
            return f"{where} centroid {off[0]} is {found}, but the mean of its points is {mean}."
        count = len(self.step.misplaced)
        points = "1 point is" if count == 1 else f"{count} points are"
        return f"{where} {points} nearer to another centroid."


def attempt(student: Student, k: int, X: np.ndarray, rounds: int = 10, **options: Any) -> Trial:
    """`rounds` is about how many the input needs, which sets the time that the run may take."""
    try:
        call = student.call("kmeans", k, X, size=len(X) * (k + 1) * rounds, **options)
    except Failed as failure:
        return Trial(student, k, X, problem=failure)
    try:
        value = from_scratch("kmeans", call, K_MEANS)
    except Fault as fault:
        fault.retry = Trial(student, k, X).require_settled
        raise
    try:
        return Trial(student, k, X, call, step=_read(value, k, X))
    except Fault as fault:
        return Trial(student, k, X, call, problem=fault)


def _read(value: object, k: int, X: np.ndarray) -> LloydStep:
    if not isinstance(value, list) or len(value) != 2:
        seen = f"`kmeans` returned {describe(value)}, not centroids and labels."
        hint = NO_RETURN if value is None else "The docstring says what to return."
        raise Fault("no-result", seen, hint)
    try:
        return _judge(*value, k=k, X=X)
    except Fault as fault:
        try:
            _judge(*value[::-1], k=k, X=X)
        except Fault:
            raise fault from None
    seen = "`kmeans` returned the labels first and the centroids second."
    raise Fault("swapped-return", seen, "See the order in the docstring.")


def _judge(*pair: Any, k: int, X: np.ndarray) -> LloydStep:
    centroids, labels = as_array(pair[0]), _labels(pair[1], X)
    if centroids is None or not centroids.ndim:
        seen = "the centroids that `kmeans` returned are not rows of numbers, all of one length."
        raise Fault("no-result", seen, "Print them, and look for one that is unlike the rest.")
    if centroids.ndim == 1 and 1 in (k, X.shape[1]) and centroids.size == k * X.shape[1]:
        centroids = centroids.reshape(k, -1)
    if labels is None or labels.ndim != 1 or not np.array_equal(labels, labels.round()):
        seen = "the labels that `kmeans` returned are not one whole number for each row."
        raise Fault(
            "no-result", seen, "Print them: there should be a cluster number for each point."
        )
    if len(labels) != len(X):
        seen = f"`kmeans` returned {len(labels)} labels."
        raise Fault(
            "ignores-input", seen, "There should be one for each row of the X that was passed in."
        )
    if centroids.squeeze().shape != np.empty((k, X.shape[1])).squeeze().shape:
        seen = f"`kmeans` returned centroids of shape {centroids.shape}."
        raise Fault("no-result", seen, "There is a row for each cluster, as wide as X.")
    if not np.isfinite(centroids).all():
        raise Fault("no-result", "`kmeans` returned a centroid that is NaN or infinite.")
    # Clusters may be numbered from 0 or from 1.
    steps = [
        lloyd_step(X, centroids.reshape(k, -1), labels.astype(int) - first)
        for first in (0, 1)
        if first <= labels.min() and labels.max() < k + first
    ]
    if not steps:
        seen = f"`kmeans` returned labels from {labels.min():g} to {labels.max():g}."
        raise Fault("no-result", seen, "Label j stands for row j of the centroids.")
    return min(steps, key=lambda step: len(step.off_centre))


def _labels(value: object, X: np.ndarray) -> np.ndarray | None:
    """Labels as a vector, also from a dict of each cluster's row numbers or points."""
    if not (
        isinstance(value, dict) and all(isinstance(v, list | np.ndarray) for v in value.values())
    ):
        labels = as_array(value)
        return labels.ravel() if labels is not None and labels.shape == (len(X), 1) else labels
    labels = np.full(len(X), np.nan)
    for cluster, items in value.items():
        members = as_array(items)
        if members is None or not isinstance(cluster, int | float):
            return None
        if members.ndim == 1:
            labels[np.isin(range(len(X)), members)] = cluster
        elif members.shape[1:] == X.shape[1:]:
            labels[np.isclose(X[:, None], members).all(axis=2).any(axis=1)] = cluster
    return labels
