"""The elbow curves. The list and the plot each earn their share, for each k that they cover."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clustergrade.kit import Fault, Question, Skipped, Student
from clustergrade.kit.plain import as_array, describe
from clustergrade.kit.plots import curves

from .data import DATA, RELOAD

blobs_elbow = Question("blobs-elbow", later="the other nine values; an unlucky run costs nothing")
iris_elbow = Question("iris-elbow", later=blobs_elbow.later)

KS = np.arange(1, 11)
_FEWEST = 3  # values that make a curve


@dataclass(frozen=True)
class Curve:
    """Inertias of the right data, for the k in `ks`, which may be fewer than were asked for."""

    ks: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, data: str) -> "Curve | None":
        """The first value shows whether they start from k=1, from k=2, or are something else."""
        if len(values) < _FEWEST or not 0 < values.min() < 0.5 * values[0]:
            return None
        share = values[0] / total_scatter(DATA[data])
        # On both data sets, a second cluster leaves between a fifth and two thirds.
        first = 1 if abs(share - 1) < 1e-3 else 2 if 0.2 < share < 0.7 else 0
        ks = KS[first - 1 :][: len(values)]
        return cls(ks, values[: len(ks)]) if first else None

    @property
    def credit(self) -> float:
        """Nine values of ten earn three quarters, since a gap costs more than its own k."""
        return 1.0 if len(self.ks) == len(KS) else len(self.ks) / 12

    def is_like(self, other: "Curve") -> bool:
        """A second round of fits, made for the plot, may end at other optima."""
        _, mine, theirs = np.intersect1d(self.ks, other.ks, return_indices=True)
        return bool(np.median(np.abs(np.log(self.values[mine] / other.values[theirs]))) < 0.25)

    def require_all_ks(self) -> None:
        if self.ks[0] > 1:
            seen = "The inertias start from k=2, so k=1 is missing."
            raise Fault("k-shifted", seen, "Which k does your loop start from?", credit=self.credit)
        if len(self.ks) < len(KS):
            seen = f"The inertias stop at k={self.ks[-1]}, and should go on to k=10."
            hint = "`range` stops before its second argument."
            raise Fault("wrong-shape", seen, hint, credit=self.credit)


def total_scatter(X: np.ndarray) -> float:
    return float(X.var(axis=0).sum() * len(X))


def inertias_of(student: Student, data: str) -> np.ndarray:
    name = f"{data}_inertias"
    value = student.value(name)
    values = as_array(value)
    if values is None or values.squeeze().ndim != 1 or not np.isfinite(values).all():
        raise Fault("wrong-form", f"`{name}` is {describe(value)}, not a list of numbers.")
    if values.size < _FEWEST:
        raise Fault("wrong-shape", f"`{name}` has {values.size} values, not one for each k.")
    return values.ravel()


def listed_curve(student: Student, data: str) -> Curve:
    name, values = f"{data}_inertias", inertias_of(student, data)
    other = DATA["iris" if data == "blobs" else "blobs"]
    if np.isclose(values[0], total_scatter(other), rtol=1e-3):
        raise Fault("wrong-data", f"`{name}` comes from the worksheet's other data set.", RELOAD)
    if np.ptp(values) < 0.5 * values.min():
        seen = f"`{name}` hardly changes with k."
        raise Fault("fixed-k", seen, "Does each turn of the loop fit a new model with its own k?")
    if curve := Curve.of(values, data):
        return curve
    seen = f"`{name}` starts at {values[0]:.6g}, which is not these data's inertia for k=1."
    raise Fault("wrong-inertia", seen, f"Is that the inertia itself? {RELOAD}")


def plots_a_slipped_list(student: Student, data: str) -> bool:
    """Whether the list comes from real fits with one known slip, and is drawn against k as it is."""
    with suppress(Fault):
        values, X = inertias_of(student, data)[: len(KS)], DATA[data]
        total = total_scatter(X)
        # The score, a mean or a root for the inertia; scaled data; the other data set.
        firsts = [-total, total / len(X), total**0.5, X.size, *map(total_scatter, DATA.values())]
        has_one_k = np.ptp(values) < 0.5 * values.min() and values[0] % 1 and values[0] < total
        if len(values) == len(KS) and (has_one_k or np.isclose(values[0], firsts, rtol=1e-3).any()):
            drawn = (each for panel in student.panels() for each in curves(panel))
            return any(len(x) == len(KS) and np.allclose([x, y], [KS, values]) for x, y in drawn)
    return False


def plotted_curves(student: Student, data: str) -> Iterator[tuple[np.ndarray, Curve]]:
    """Each curve of these data's inertias that is drawn, with its places on the horizontal axis."""
    for panel in student.panels():
        for x, y in curves(panel):
            if curve := Curve.of(y, data):
                yield x[: len(curve.ks)], curve


@blobs_elbow.check(weight=2, data=["blobs"])
@iris_elbow.check(weight=2, data=["iris"])
def inertias_start_at_one(student: Student, data: str) -> None:
    """`{data}_inertias` has ten values for those data, starting from k=1."""
    listed_curve(student, data).require_all_ks()


@blobs_elbow.check(weight=3, data=["blobs"])
@iris_elbow.check(weight=3, data=["iris"])
def curve_is_plotted(student: Student, data: str) -> None:
    """The plot shows the inertias against k."""
    listed = None
    with suppress(Fault):
        listed = listed_curve(student, data)
    if listed is None and plots_a_slipped_list(student, data):
        return
    drawn = [(x, each) for x, each in plotted_curves(student, data) if each.is_like(listed or each)]
    if placed := [curve for x, curve in drawn if np.allclose(x, curve.ks)]:
        return max(placed, key=lambda curve: curve.credit).require_all_ks()
    if drawn:
        x, curve = drawn[0]
        seen = f"The curve is drawn, but the inertia for k={curve.ks[0]} stands at {x[0]:g}."
        hint = "Given only heights, matplotlib counts along from 0." if x[0] == 0 else ""
        if x[0] == curve.ks[0]:
            seen = "The curve is drawn, but its horizontal axis does not run k = 1, 2, ..., 10."
        raise Fault("k-shifted", seen, hint, credit=curve.credit / 2)
    if listed is None:
        raise Skipped  # the list's own fault is the likely cause
    seen = f"No plot shows `{data}_inertias` against k."
    raise Fault("wrong-plot", seen, "k goes across and inertia goes up. Which list did you plot?")
