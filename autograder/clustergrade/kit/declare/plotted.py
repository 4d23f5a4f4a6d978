"""`declare.plot`: a plot of given data, judged by what it shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from ..faults import Fault
from ..figures import Panel
from ..plots import curves, scatter_of
from ..runtime.artists import MAX_POINTS
from ..runtime.questions import Check, Question
from ..runtime.student import Student
from .typed import WrongAnswer

_UNLABELLED_CREDIT = 0.75


def plot(
    question: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    colours: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    line: bool = False,
    markers: bool | None = None,
    labelled: bool = False,
    tolerance: float = 0.01,
    mistakes: Iterable[WrongAnswer] = (),
    hint: str = "",
    weight: float = 1,
) -> Question:
    """Require a plot of `y` against `x`. docs/declarations.md explains each option."""
    x, y = np.ravel(np.asarray(x, float)), np.ravel(np.asarray(y, float))
    groups = None if colours is None else np.ravel(colours)
    if len(x) != len(y) or (groups is not None and len(groups) != len(x)):
        raise ValueError("`x`, `y` and any `colours` must have one length")
    if ignore is not None:
        judged = ~np.ravel(np.asarray(ignore, bool))
        x, y = x[judged], y[judged]
        groups = None if groups is None else groups[judged]
    if not (1 < len(x) <= MAX_POINTS and np.isfinite(np.append(x, y)).all()):
        raise ValueError(f"a plot needs from 2 to {MAX_POINTS} points, all finite")
    if markers is None:
        # A line through points that are in no order is a scribble, and not a plot of them.
        markers = not (np.all(np.diff(x) > 0) or np.all(np.diff(x) < 0))
    wanted = _Wanted(x, y, line, markers, tolerance)
    known = list(mistakes)

    def check(student: Student) -> None:
        panels = student.panels()
        showing = [panel for panel in panels if wanted.is_in(panel)]
        if not showing:
            raise _not_shown(wanted, panels, known, hint)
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
    # Any of the numbers may be the answer to something, so the self-check knows only how many.
    count = 0 if line else len(set(zip(x, y, strict=True)))
    part.stand_in = lambda: {
        "plot": {"points": count, "markers": markers, "labelled": labelled},
        "sentence": "A line is drawn." if line else "A plot has enough points.",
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


def _without_lines(panel: Panel) -> Panel:
    unjoined = [curve for place, curve in enumerate(panel.curves) if place not in panel.lines]
    return replace(panel, curves=unjoined, lines=())


def _drawn_points(panel: Panel, only_markers: bool) -> np.ndarray:
    """Every marker, top of a bar and corner of a line, at its place and as its tick label reads."""
    if only_markers:
        panel = _without_lines(panel)
    as_labelled = [np.column_stack(xy) for xy in curves(panel)]
    return np.concatenate([panel.marks[:, :2], *panel.curves, *as_labelled])


def _lines_over(x: np.ndarray, panel: Panel) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The lines that cover at least half of the range of `x`."""
    for place, (across, up) in enumerate(curves(panel)):
        if place in panel.lines:
            covered = min(across[-1], x.max()) - max(across[0], x.min())
            if covered >= np.ptp(x) / 2:
                yield across, up


@dataclass(frozen=True)
class _Wanted:
    x: np.ndarray
    y: np.ndarray
    line: bool
    markers: bool
    tolerance: float

    def is_in(self, panel: Panel) -> bool:
        if self.line:
            return any(self._follows(*series) for series in _lines_over(self.x, panel))
        return _all_near(
            np.column_stack([self.x, self.y]), _drawn_points(panel, self.markers), self.tolerance
        )

    def _follows(self, across: np.ndarray, up: np.ndarray) -> bool:
        """The two lines may have their corners at different places."""
        order = np.argsort(self.x)
        x, y = self.x[order], self.y[order]
        start, end = max(across[0], x[0]), min(across[-1], x[-1])
        corners = np.unique(np.clip(np.concatenate([across, x]), start, end))
        gaps = np.interp(corners, across, up) - np.interp(corners, x, y)
        return bool((np.abs(gaps) <= self.tolerance * _scale(y)).all())


def _not_shown(wanted: _Wanted, panels: list[Panel], known: list[WrongAnswer], hint: str) -> Fault:
    if any(map(replace(wanted, markers=False).is_in, panels)):
        return Fault("wrong-plot", "The points are joined up, not marked.", "Draw a scatter plot.")
    mirrored = replace(wanted, x=wanted.y, y=wanted.x)
    if any(map(mirrored.is_in, panels)):
        seen = "The plot has the right values, but on the wrong axes."
        return Fault(
            "swapped-axes", seen, "The first argument goes across, and the second goes up."
        )
    if wanted.line:
        seen = "No plot has the line that was asked for."
    else:
        seen = f"No plot has all {len(wanted.x)} points in their right places."
    for mistake in known:
        x, y = np.asarray(mistake.value, float)
        if any(map(replace(wanted, x=x, y=y).is_in, panels)):
            return Fault(mistake.fault, seen, mistake.hint, credit=mistake.credit)
    return Fault("wrong-plot", seen, hint)


def _is_coloured_by(groups: np.ndarray, panel: Panel, x: np.ndarray, y: np.ndarray) -> bool:
    # Points may be drawn in grey first and then again in colour, so the top layer is tried too.
    last_first = panel.marks[::-1]
    _, topmost = np.unique(last_first[:, :2], axis=0, return_index=True)
    for marks in (panel.marks, last_first[topmost]):
        scatter = scatter_of(replace(panel, marks=marks), np.column_stack([x, y]))
        if scatter and scatter.shows(groups):
            return True
    return False


def _require_labels(panels: list[Panel]) -> None:
    if not any(panel.xlabel.strip() and panel.ylabel.strip() for panel in panels):
        seen, hint = "An axis of the plot has no label.", "Use `plt.xlabel` and `plt.ylabel`."
        raise Fault("no-axis-labels", seen, hint, credit=_UNLABELLED_CREDIT)


def _count(panel: Panel, only_markers: bool) -> int:
    countable = _without_lines(panel).curves if only_markers else panel.curves
    return max(len(panel.marks), sum(map(len, countable)))


def replay(recorded: dict[str, Any], student: Student) -> None:
    count, panels = recorded["points"], student.panels()
    if count:
        fitting = [panel for panel in panels if _count(panel, recorded["markers"]) >= count]
        seen = "No plot marks as many points as there should be."
    else:
        fitting, seen = [panel for panel in panels if panel.lines], "No plot has a line."
    if not fitting:
        raise Fault("wrong-plot", seen)
    if recorded["labelled"]:
        _require_labels(fitting)
