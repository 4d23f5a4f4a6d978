"""Skipping or putting off the parts of a figure that only drawing it would need.

A patch stays only while `benchmarks.patches` shows that it saves 3% of a submission's time.
"""

from typing import Any

from ...kit.lab.warm_up import plots_with_many_ticks
from .patching import Function, Place

_deferring = 0  # how many calls that defer their ticks are under way


def _skipped(_function: Function) -> Function:
    return lambda *_, **__: None


def _deferring_ticks(function: Function) -> Function:
    """Wrap a function so that axes seem to have no ticks while it runs, and none are made.

    Styles and labels still reach the axis, which makes the ticks if anyone asks for them later.
    """

    def quickly(*args: Any, **kwargs: Any) -> Any:
        global _deferring
        _deferring += 1
        try:
            return function(*args, **kwargs)
        finally:
            _deferring -= 1

    return quickly


def _none_if_deferring(function: Function) -> Function:
    return lambda *args, **kwargs: [] if _deferring else function(*args, **kwargs)


class _DeferredList:
    """Wraps the descriptor that makes an axis's first tick."""

    def __init__(self, lazy: Any) -> None:
        self._lazy = lazy

    def __get__(self, axis: object, owner: type) -> Any:
        return [] if _deferring else self._lazy.__get__(axis, owner)


def patches() -> dict[str, list[Place]]:
    """Return each patch by name, with the places that it changes."""
    # Deferring ticks is safe in these calls, because none of them runs a student's function, and
    # they use ticks only to style them.
    return {
        "tight layout": [("matplotlib.figure:Figure", "tight_layout", _skipped)],
        "seaborn's trial drawing": [("seaborn.axisgrid", "_draw_figure", _skipped)],
        "ticks on demand": [
            ("matplotlib.axis:Axis", "majorTicks minorTicks", _DeferredList),
            ("matplotlib.axis:Axis", "get_major_ticks get_minor_ticks", _none_if_deferring),
        ],
        "ticks of new axes": [("matplotlib.axes._base:_AxesBase", "__init__", _deferring_ticks)],
        **{
            name: [(module, function, _deferring_ticks)]
            for name, (module, function) in plots_with_many_ticks().items()
        },
        "ticks of seaborn": [("seaborn._base:VectorPlotter", "_add_axis_labels", _deferring_ticks)],
    }
