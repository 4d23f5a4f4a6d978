"""`declare.plot`: a plot of given data, judged by what it shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from ..faults import Fault
from ..figures import Panel
from ..plain import decode, encode
from ..plots import curves, scatter_of
from ..runtime.artists import MAX_POINTS
from ..runtime.questions import Check, Question
from ..runtime.student import Student

_UNLABELLED_CREDIT = 0.75


def plot(
    question: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    colours: ArrayLike | None = None,
    line: bool = False,
    labelled: bool = False,
    tolerance: float = 0.005,
    hint: str = "",
    weight: float = 1,
) -> Question:
    """Require a plot of `y` against `x`. docs/declarations.md explains each option."""
    x, y = np.ravel(np.asarray(x, float)), np.ravel(np.asarray(y, float))
    groups = None if colours is None else np.ravel(colours)
    if len(x) != len(y) or (groups is not None and len(groups) != len(x)):
        raise ValueError("`x`, `y` and any `colours` must have one length")
    if not (1 < len(x) <= MAX_POINTS and np.isfinite([x, y]).all()):
        raise ValueError(f"a plot needs from 2 to {MAX_POINTS} points, all finite")
    wanted = _Wanted(x, y, line, tolerance)

    def check(student: Student) -> None:
        panels = student.panels()
        showing = [panel for panel in panels if wanted.is_in(panel)]
        if not showing:
            raise _not_shown(wanted, panels, hint)
        if groups is not None:
            showing = [panel for panel in showing if _is_coloured_by(groups, panel, x, y)]
        if not showing:
            seen = "The points are drawn, but their colours do not follow the right groups."
            raise Fault("wrong-colours", seen, hint)
        if labelled:
            _require_labels(showing)

    what = "line" if line else "points"
    part = Question(question, later=f"whether the plot shows the right {what}")
    sentence = f"The plot shows the right {what}."
    part.add(Check(f"plot_of_{what}", sentence, check, weight, where=part.where))
    # The heights and the colours are the answer, so the self-check knows only `x`.
    part.stand_in = lambda: {
        "plot": {"x": encode(x), "line": line, "labelled": labelled, "tolerance": tolerance},
        "sentence": f"A plot has the {what} over the right part of the horizontal axis.",
    }
    return part


def _scale(values: np.ndarray) -> float:
    return float(np.ptp(values) or np.abs(values).max() or 1)


def _all_near(wanted: np.ndarray, drawn: np.ndarray, tolerance: float) -> bool:
    """Whether each row of `wanted` has a row of `drawn` near it, for the spread of each column."""
    scales = [_scale(column) for column in wanted.T]
    drawn = drawn[np.isfinite(drawn).all(axis=1)]
    if not len(drawn):
        return False
    distances, _ = KDTree(drawn / scales).query(wanted / scales, p=np.inf)
    return bool((distances <= tolerance).all())


def _drawn_points(panel: Panel) -> np.ndarray:
    """Every marker, corner of a line and top of a bar, at its place and as its tick label reads."""
    as_labelled = [np.column_stack(xy) for xy in curves(panel)]
    return np.concatenate([*panel.curves, *as_labelled])


def _lines_over(x: np.ndarray, panel: Panel) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The series that cover at least half of the range of `x`."""
    for across, up in curves(panel):
        if len(across) > 1 and min(across[-1], x.max()) - max(across[0], x.min()) >= np.ptp(x) / 2:
            yield across, up


@dataclass(frozen=True)
class _Wanted:
    x: np.ndarray
    y: np.ndarray
    line: bool
    tolerance: float

    def is_in(self, panel: Panel) -> bool:
        if self.line:
            return any(self._follows(*series) for series in _lines_over(self.x, panel))
        return _all_near(np.column_stack([self.x, self.y]), _drawn_points(panel), self.tolerance)

    def _follows(self, across: np.ndarray, up: np.ndarray) -> bool:
        """The two lines may have their corners at different places."""
        order = np.argsort(self.x)
        x, y = self.x[order], self.y[order]
        start, end = max(across[0], x[0]), min(across[-1], x[-1])
        corners = np.unique(np.clip(np.concatenate([across, x]), start, end))
        gaps = np.interp(corners, across, up) - np.interp(corners, x, y)
        return bool((np.abs(gaps) <= self.tolerance * _scale(y)).all())


def _not_shown(wanted: _Wanted, panels: list[Panel], hint: str) -> Fault:
    mirrored = _Wanted(wanted.y, wanted.x, wanted.line, wanted.tolerance)
    if any(map(mirrored.is_in, panels)):
        seen = "The plot has the right values, but on the wrong axes."
        return Fault(
            "swapped-axes", seen, "The first argument goes across, and the second goes up."
        )
    if wanted.line:
        return Fault("wrong-plot", "No plot has the line that was asked for.", hint)
    return Fault("wrong-plot", f"No plot shows all {len(wanted.x)} of the points.", hint)


def _is_coloured_by(groups: np.ndarray, panel: Panel, x: np.ndarray, y: np.ndarray) -> bool:
    scatter = scatter_of(panel, np.column_stack([x, y]))
    return scatter is not None and scatter.shows(groups)


def _require_labels(panels: list[Panel]) -> None:
    if not any(panel.xlabel.strip() and panel.ylabel.strip() for panel in panels):
        seen, hint = "An axis of the plot has no label.", "Use `plt.xlabel` and `plt.ylabel`."
        raise Fault("no-axis-labels", seen, hint, credit=_UNLABELLED_CREDIT)


def replay(recorded: dict[str, Any], student: Student) -> None:
    x = decode(recorded["x"])

    def fits(panel: Panel) -> bool:
        if recorded["line"]:
            return any(True for _ in _lines_over(x, panel))
        return _all_near(x[:, None], _drawn_points(panel)[:, :1], recorded["tolerance"])

    fitting = list(filter(fits, student.panels()))
    if not fitting:
        seen = f"No plot has the values that should go across, from {x.min():.4g} to {x.max():.4g}."
        raise Fault("wrong-plot", seen, "Which values did you give for the horizontal axis?")
    if recorded["labelled"]:
        _require_labels(fitting)
