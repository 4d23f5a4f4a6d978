"""Skipping or putting off the parts of a figure that only drawing it would need."""

import functools
from typing import Any

from matplotlib.axis import Axis
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox
from scipy.cluster.hierarchy import dendrogram

from ..kit.seeding import replaced
from ..patching import Function, Patch, skipped

_deferring = 0  # how many of the calls below are under way


def _deferring_ticks(function: Function) -> Function:
    """Styles and labels still reach the axis, which makes the artists if anyone asks later."""

    @functools.wraps(function)
    def quickly(*args: Any, **kwargs: Any) -> Any:
        global _deferring
        _deferring += 1
        try:
            return function(*args, **kwargs)
        finally:
            _deferring -= 1

    return quickly


def _none_if_deferring(function: Function) -> Function:
    @functools.wraps(function)
    def ticks(*args: Any, **kwargs: Any) -> Any:
        return [] if _deferring else function(*args, **kwargs)

    return ticks


class _DeferredList:
    """Wraps the descriptor that makes an axis's first tick."""

    def __init__(self, lazy: Any) -> None:
        self._lazy = lazy

    def __get__(self, axis: Axis | None, owner: type) -> Any:
        return [] if _deferring else self._lazy.__get__(axis, owner)


def _without_measuring(add_legend: Function) -> Function:
    """seaborn typesets the legend only to make room for it."""

    @functools.wraps(add_legend)
    def quickly(*args: Any, **kwargs: Any) -> Any:
        with replaced(Legend, "get_window_extent", lambda *_: Bbox.unit()):
            return add_legend(*args, **kwargs)

    return quickly


def _unless_a_rectangle(set_clip_path: Function) -> Function:
    """Every artist is clipped to its axes' rectangle."""

    def quickly(artist: object, path: object, transform: object = None) -> None:
        if type(path) is not Rectangle:
            set_clip_path(artist, path, transform)

    return quickly


LAYOUT: list[Patch] = [
    ("matplotlib.figure:Figure", "tight_layout", skipped),
    ("seaborn.axisgrid", "_draw_figure", skipped),
    ("seaborn.axisgrid:Grid", "add_legend", _without_measuring),
    ("matplotlib.artist:Artist", "set_clip_path", _unless_a_rectangle),
    ("matplotlib.artist:Artist", "stale", lambda _: True),  # it tells a window to redraw
    ("matplotlib.axis:Axis", "majorTicks minorTicks", _DeferredList),
    ("matplotlib.axis:Axis", "get_major_ticks get_minor_ticks _update_ticks", _none_if_deferring),
    # None of these calls a student's function, or reads a tick for anything but its looks.
    ("matplotlib.axes._base:_AxesBase", "__init__ twinx twiny grid", _deferring_ticks),
    (dendrogram.__module__, "_plot_dendrogram", _deferring_ticks),
    ("seaborn._base:VectorPlotter", "_add_axis_labels", _deferring_ticks),
    ("seaborn.axisgrid:PairGrid", "__init__", _deferring_ticks),
    ("pandas.plotting._matplotlib", "scatter_matrix", _deferring_ticks),
    ("pandas.plotting._matplotlib.core:MPLPlot", "_post_plot_logic_common", _deferring_ticks),
    ("pandas.plotting._matplotlib.core:BarPlot", "_post_plot_logic", _deferring_ticks),
    ("pandas.plotting._matplotlib.tools", "_remove_labels_from_axis", _deferring_ticks),
]
