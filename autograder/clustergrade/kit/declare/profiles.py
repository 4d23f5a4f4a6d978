"""`declare.sorted_plot`: values drawn in order of size, as bars, an area, markers or a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..faults import Fault
from ..figures import Panel
from ..runtime.questions import Check, Question
from ..runtime.student import Student
from .typed import WrongAnswer

_SLACK = 1e-6  # as a share of the largest value
_STRAYS = 3  # values of other groups that a guide line may happen to have, within a group's stretch
_UNSORTED_CREDIT = 0.25
_UNGROUPED_CREDIT = 0.5


@dataclass(frozen=True)
class _Run:
    """Where a group's values are drawn in order."""

    view: int
    start: float
    end: float

    def overlaps(self, other: "_Run") -> bool:
        return self.view == other.view and self.start < other.end and other.start < self.end


def sorted_plot(
    question: str,
    values: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    mistakes: Iterable[WrongAnswer] = (),
    hint: str = "",
    weight: float = 1,
) -> Question:
    """Require a plot of `values` in order of size or, with `groups`, of each group's in turn.

    docs/declarations.md explains each option.
    """
    wanted, known = np.ravel(np.asarray(values, float)), list(mistakes)
    labels = np.zeros(len(wanted)) if groups is None else np.ravel(groups)
    if len(labels) != len(wanted) or len(np.unique(wanted)) < 3 or not np.isfinite(wanted).all():
        raise ValueError("give three or more different, finite values, and a group for each if any")
    members = [wanted[labels == label] for label in np.unique(labels)]

    def check(student: Student) -> None:
        views = list(_views(student.panels()))
        if not all(_is_drawn(each, views) for each in members):
            unknown = WrongAnswer(None, "wrong-plot", hint)
            wrong = next((each for each in known if _is_drawn(each.value, views)), unknown)
            seen = f"No plot has the {len(wanted)} values that were asked for."
            raise Fault(wrong.fault, seen, wrong.hint, credit=wrong.credit)
        runs = [list(_runs(each, views)) for each in members]
        if not all(runs):
            seen = "The right values are drawn, but not in order of size."
            advice = (
                "Sort them, and draw them at new places 0, 1, 2, ..., not at their row numbers."
            )
            raise Fault("unsorted", seen, advice, credit=_UNSORTED_CREDIT)
        if not _are_apart(members, runs, views):
            seen = "The right values are drawn, but the groups are mixed or lie on each other."
            advice = "Sort each group by itself, and start it where the last one ended."
            raise Fault("groups-mixed", seen, advice, credit=_UNGROUPED_CREDIT)

    part = Question(question, later="whether the plot shows the right values, in order")
    sentence = "The plot shows the right values, in order."
    part.add(Check("plot_of_sorted_values", sentence, check, weight, where=part.where))
    part.stand_in = lambda: {"sorted_plot": {}, "sentence": "A plot is drawn."}
    return part


def _points(panel: Panel) -> np.ndarray:
    points = np.concatenate([panel.marks[:, :2], panel.bar_ends, *panel.curves, *panel.outlines])
    return points[np.isfinite(points).all(axis=1)]


def _views(panels: list[Panel]) -> Iterator[np.ndarray]:
    """Each panel's points as rows of a value and its place, sorted, taking either axis as the values'."""
    for points in map(_points, panels):
        for view in (points, points[:, ::-1]):
            yield view[np.argsort(view[:, 0])]


def _places(values: ArrayLike, view: np.ndarray) -> list[np.ndarray] | None:
    """For each different value, from the least, all the places at which it is drawn."""
    ordered = np.sort(np.ravel(values))
    slack = _SLACK * np.abs(ordered).max()
    ordered = ordered[np.diff(ordered, prepend=-np.inf) > 2 * slack]
    starts, ends = (np.searchsorted(view[:, 0], ordered + side) for side in (-slack, slack))
    if (starts == ends).any():
        return None
    return [view[start:end, 1] for start, end in zip(starts, ends, strict=True)]


def _is_drawn(values: ArrayLike, views: list[np.ndarray]) -> bool:
    return any(_places(values, view) for view in views)


def _runs(values: np.ndarray, views: list[np.ndarray]) -> Iterator[_Run]:
    """Each way in which the values rise or fall in order, whatever else is drawn at their heights."""
    for number, view in enumerate(views):
        if not (places := _places(values, view)):
            continue
        for in_turn in (places, places[::-1]):
            reached = -np.inf
            for at in in_turn:
                reached = at[at > reached].min(initial=np.inf)
            end = reached
            if np.isfinite(end):
                # Going back keeps the run short, even if a guide line has the first value's height.
                for at in in_turn[-2::-1]:
                    reached = at[at < reached].max()
                yield _Run(number, reached, end)


def _are_apart(members: list[np.ndarray], runs: list[list[_Run]], views: list[np.ndarray]) -> bool:
    """Whether each group has a stretch to itself, which a plot of every value, repeated, has not."""
    every = np.concatenate(members)
    slack = _SLACK * np.abs(every).max()

    def strays(run: _Run, own: np.ndarray) -> int:
        values, places = views[run.view].T
        inside = values[(run.start < places) & (places < run.end)]
        others = np.unique(every[np.abs(every[:, None] - own).min(axis=1) > 2 * slack])
        starts, ends = (np.searchsorted(inside, others + side) for side in (-slack, slack))
        return int((starts < ends).sum())

    unmixed = [
        [run for run in some if strays(run, own) <= _STRAYS]
        for own, some in zip(members, runs, strict=True)
    ]
    return not any(
        all(one.overlaps(other) for one in some for other in others)
        for some, others in combinations(unmixed, 2)
    )


def replay(_recorded: dict[str, Any], student: Student) -> None:
    if not any(len(_points(panel)) for panel in student.panels()):
        raise Fault("wrong-plot", "No plot has any bars, area, markers or line.")
