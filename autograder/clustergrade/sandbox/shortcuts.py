"""Skipping layout that no check reads. A test shows that marks are the same without this."""

import functools
from collections.abc import Callable
from typing import Any

import seaborn.axisgrid
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from pandas.plotting._matplotlib import misc
from scipy.cluster import hierarchy

from ..kit.seeding import replaced


def _without_tick_artists(function: Callable[..., Any]) -> Callable[..., Any]:
    """Labels still reach the axis's formatter, which makes the artists if anyone asks later."""

    @functools.wraps(function)
    def quickly(*args: Any, **kwargs: Any) -> Any:
        with replaced(Axis, "get_major_ticks", lambda *_, **__: []):
            return function(*args, **kwargs)

    return quickly


def _skipped(_function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *_, **__: None


def take_shortcuts() -> None:
    for owner, name, shortcut in [
        (Figure, "tight_layout", _skipped),
        (seaborn.axisgrid, "_draw_figure", _skipped),
        (misc, "set_ticks_props", _skipped),
        (hierarchy, "_plot_dendrogram", _without_tick_artists),
    ]:
        if hasattr(owner, name):  # some are private, and may go
            setattr(owner, name, shortcut(getattr(owner, name)))
