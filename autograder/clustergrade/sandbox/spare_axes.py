"""Empty axes, built once before any fork, for new subplots to take over.

Building them is a third of the cost of a plot. Any subplot that could differ is built as usual.
"""

import functools
import operator
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.transforms import TransformWrapper

from ..patching import Function

SPARES = 56  # each costs half a millisecond at start-up


class _Spare:
    """All that axes know of their figure is the figure itself and two of its transforms."""

    def __init__(self, stand_in: Any, originals: dict[str, Any]) -> None:
        self._transforms = {name: TransformWrapper(each) for name, each in originals.items()}
        vars(stand_in).update(self._transforms)
        self._axes = axes = Axes(stand_in, 111)
        held = [each for owner in (axes, axes.xaxis, axes.yaxis) for each in vars(owner).values()]
        parts = [each for each in (*held, *axes.spines.values()) if isinstance(each, Artist)]
        self._references = [
            (part, name)
            for part in parts
            for name, value in vars(part).items()
            if value is stand_in
        ]

    def move_to(self, figure: Figure, place: SubplotSpec, shared: dict[str, Any]) -> Axes:
        for name, wrapper in self._transforms.items():
            wrapper.set(getattr(figure, name))
        for part, name in self._references:
            setattr(part, name, figure)
        self._axes.set_subplotspec(place)
        for name, other in shared.items():
            if other is not None:
                getattr(self._axes, name)(other)
        vars(self._axes)["_projection_init"] = Axes, shared  # by which `plt.subplot` finds it again
        return self._axes


def _is_plain(figure: object, args: tuple[object, ...], options: dict[str, Any]) -> bool:
    return (
        type(figure) is Figure
        and all(type(each) in (int, SubplotSpec) for each in args)
        and options.keys() <= {"sharex", "sharey"}
        and all(
            other is None
            or (type(other) is Axes and other.get_xscale() == other.get_yscale() == "linear")
            for other in options.values()
        )
    )


def with_spares(add_subplot: Function) -> Function:
    stand_in, settings = Figure(), list(dict.values(matplotlib.rcParams))
    originals = {name: getattr(stand_in, name) for name in ("transSubfigure", "dpi_scale_trans")}
    spares = [_Spare(stand_in, originals) for _ in range(SPARES)]
    find_place = vars(SubplotSpec)["_from_subplot_args"]

    @functools.wraps(add_subplot)
    def quickly(figure: Figure, *args: Any, **options: Any) -> Any:
        same_style = all(map(operator.is_, settings, dict.values(matplotlib.rcParams)))
        if not (spares and same_style and _is_plain(figure, args, options)):
            return add_subplot(figure, *args, **options)
        place = find_place(figure, args or (1, 1, 1))
        return add_subplot(figure, spares.pop().move_to(figure, place, options))

    quickly(Figure()).plot()  # if a release has broken this, it fails here, and is not put in place
    return quickly
