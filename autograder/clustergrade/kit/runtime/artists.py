"""Reading what a figure shows from matplotlib's artists, without drawing it."""

import functools
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path
from matplotlib.ticker import FixedLocator

from .temporary import replaced

MAX_POINTS = 20_000  # in one panel, of marks and again of curves
MAX_OUTLINES = 200


class Gallery:
    """Tells `listener` of each new figure, since a notebook closes figures once it shows them."""

    def __init__(self, listener: Callable[[Figure], None]) -> None:
        self._listener = listener
        create = Figure.__init__

        @functools.wraps(create)
        def create_and_tell(figure: Figure, *args: Any, **kwargs: Any) -> None:
            create(figure, *args, **kwargs)
            self._listener(figure)

        Figure.__init__ = create_and_tell  # type: ignore[method-assign,assignment]

    @contextmanager
    def set_aside(self) -> Iterator[list[Figure]]:
        """Collect the figures that are made inside, unseen, and leave all others as they are."""
        made: list[Figure] = []
        with (
            replaced(self, "_listener", made.append),
            replaced(Gcf, "figs", OrderedDict()),
            replaced(plt, "show", close_all),
            replaced(plt, "pause", close_all),
        ):
            try:
                yield made
            finally:
                close_all()


def close_all(*_args: object, **_kwargs: object) -> None:
    """What showing figures does in a notebook: the next plot starts a new one."""
    if Gcf.figs:
        Gcf.destroy_all()


def read_figure(figure: Figure) -> list[dict[str, Any]]:
    axes = [each for parent in figure.axes for each in (parent, *parent.child_axes)]
    return [_read_axes(ax) for ax in axes if isinstance(ax, Axes) and ax.get_visible()]


def _read_axes(ax: Axes) -> dict[str, Any]:
    marks, curves, links, lines = [np.empty((0, 5))], [], [], []
    for collection in ax.collections:
        if not collection.get_visible():
            continue
        if isinstance(collection, PathCollection):
            marks.append(_scatter_marks(collection))
            curves.append(marks[-1][:, :2])
        elif isinstance(collection, LineCollection):
            for path in collection.get_paths():
                corners = np.asarray(path.vertices, float)
                if len(corners) == 4:  # a bracket of a dendrogram
                    links.append(corners)
                else:  # from `hlines` and the like
                    lines.append(corners)
                    curves.append(corners)
    for line in ax.lines:
        if line.get_visible() and line.get_alpha() != 0:
            curves.append(_vertices(line, ax))
            marks.append(_line_marks(line))
            if line.get_linestyle() != "None":
                lines.append(curves[-1])
            if len(curves[-1]) == 4:
                links.append(curves[-1])
    for bars in ax.containers:
        if isinstance(bars, BarContainer):
            curves.append(np.array([(bar.get_center()[0], bar.get_height()) for bar in bars]))
    all_marks = np.concatenate(marks)
    curves = [curve for curve in curves if len(curve) > 1]
    kept_curves, drawn_as_lines = _within_limit(curves), set(map(id, lines))
    return {
        "title": " ".join(ax.get_title(side) for side in ("left", "center", "right")).strip(),
        "marks": all_marks[:MAX_POINTS],
        "curves": kept_curves,
        "lines": [place for place, curve in enumerate(kept_curves) if id(curve) in drawn_as_lines],
        "is_partial": len(all_marks) > MAX_POINTS or len(kept_curves) < len(curves),
        "outlines": _within_limit(list(islice(_outlines(ax), MAX_OUTLINES))),
        "bar_ends": np.array(list(_bar_ends(ax))[:MAX_POINTS], float),
        "xlabel": ax.get_xlabel(),
        "ylabel": ax.get_ylabel(),
        "links": np.array(links),
        "x_labels": _tick_labels(ax.xaxis) if curves or links else {},
        "y_labels": _tick_labels(ax.yaxis) if links else {},
        "boxes": np.array(
            [_corners(patch, ax) for patch in ax.patches if links and patch.get_visible()]
        ),
    }


def _vertices(line: Line2D, ax: Axes) -> np.ndarray:
    """In the units of the data, which are not those that `axline` and `axhline` keep."""
    xy = np.asarray(line.get_xydata(), float)
    if line.get_transform() is ax.transData:
        return xy
    # They span the axes, whose limits are worked out only when they are asked for.
    scale = np.abs([ax.get_xlim(), ax.get_ylim()]).max(axis=1)
    in_data = (line.get_transform() - ax.transData).transform(xy)
    # The conversion goes through pixels, so its last digits would depend on the layout.
    return np.asarray(np.round(in_data / scale, 9) * scale + 0.0)


def _outlines(ax: Axes) -> Iterator[np.ndarray]:
    """Points along each patch, contour and filled shape, in the units of the data."""
    for patch in ax.patches:
        if patch.get_visible() and not isinstance(patch, Rectangle):  # bars are read as curves
            yield (patch.get_transform() - ax.transData).transform(_along(patch.get_path()))
    for collection in ax.collections:
        # The markers of a scatter plot, and an `EllipseCollection`, are measured in pixels.
        if collection.get_visible() and collection.get_transform() is ax.transData:
            yield from map(_along, collection.get_paths())


def _along(path: Path) -> np.ndarray:
    """The path's corners. A curve's control points lie off it, so only its ends are kept."""
    vertices = np.asarray(path.vertices, float)
    if path.codes is None:
        return vertices
    codes = np.asarray(path.codes)
    is_on_it = (codes == Path.MOVETO) | (codes == Path.LINETO)
    for curve, points in [(Path.CURVE3, 2), (Path.CURVE4, 3)]:
        is_on_it[np.flatnonzero(codes == curve)[points - 1 :: points]] = True
    return np.asarray(vertices[is_on_it])


def _bar_ends(ax: Axes) -> Iterator[tuple[float, float]]:
    for bars in ax.containers:
        if isinstance(bars, BarContainer):
            across, up = (1, 0.5) if bars.orientation == "horizontal" else (0.5, 1)
            for bar in bars:
                yield bar.get_x() + across * bar.get_width(), bar.get_y() + up * bar.get_height()


def _within_limit(curves: list[np.ndarray]) -> list[np.ndarray]:
    kept, room = [], MAX_POINTS
    for curve in curves:
        if len(curve) <= room:
            kept.append(curve)
            room -= len(curve)
    return kept


def _scatter_marks(collection: PathCollection) -> np.ndarray:
    collection.update_scalarmappable()
    colours = np.asarray(collection.get_facecolor())
    if not len(colours) or not colours[:, 3].any():
        colours = np.asarray(collection.get_edgecolor())
    shapes = [zlib.crc32(np.asarray(path.vertices).tobytes()) for path in collection.get_paths()]
    xy: np.ndarray = np.ma.filled(np.ma.asarray(collection.get_offsets(), float), np.nan)
    return _marks(xy, colours, shapes, collection.get_sizes())


def _line_marks(line: Line2D) -> np.ndarray:
    if str(line.get_marker()).strip().lower() in ("", "none"):
        return np.empty((0, 5))
    colours = to_rgba_array(line.get_markerfacecolor())
    if not len(colours):
        colours = to_rgba_array(line.get_markeredgecolor())
    shape = zlib.crc32(str(line.get_marker()).encode())
    return _marks(np.asarray(line.get_xydata(), float), colours, [shape], [line.get_markersize()])


def _marks(xy: np.ndarray, rgba: np.ndarray, shapes: Any, sizes: Any) -> np.ndarray:
    if not (len(xy) and len(rgba) and len(shapes) and len(sizes)):
        return np.empty((0, 5))
    colours = np.round(rgba[:, :3] * 255) @ [65536, 256, 1]
    styles = [np.resize(each, len(xy)) for each in (colours, shapes, sizes)]
    visible = (np.resize(rgba[:, 3], len(xy)) > 0) & (styles[2] > 0) & np.isfinite(xy).all(axis=1)
    return np.column_stack([xy, *styles])[visible]


def _corners(patch: Patch, ax: Axes) -> np.ndarray:
    return np.array(patch.get_path().get_extents(patch.get_transform() - ax.transData).get_points())


def _tick_labels(axis: Axis) -> dict[float, str]:
    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return {}
    positions = [float(at) for at in axis.get_majorticklocs()]
    return dict(zip(positions, axis.get_major_formatter().format_ticks(positions), strict=True))
