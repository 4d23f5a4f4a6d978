"""A check's `Picture` as SVG, for a page or a notebook."""

import html
from collections.abc import Callable

import numpy as np

from ..pictures import Picture, Point

WIDTH, HEIGHT, MARGIN = 380, 260, 18
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
BLACK = "#222"
_MARKS = {
    "dot": '<circle cx="{}" cy="{}" r="4" fill="{}"/>',
    "ring": '<circle cx="{}" cy="{}" r="8" class="ring" stroke="{}" stroke-width="2"/>',
    "cross": '<path d="M{} {}m-6 -6l12 12m0 -12l-12 12" stroke="{}" stroke-width="3.5"/>',
}
_LINE = '<polyline points="{}" stroke="{}" stroke-width="1.5" stroke-dasharray="{}"/>'
_TEXT = (
    f'<text x="{{}}" y="{{}}" dy="4" fill="{BLACK}" text-anchor="middle" font-size="13">{{}}</text>'
)
# The white ground keeps it readable in a dark notebook.
_SVG = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
    f'viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" role="img" aria-label="{{}}">'
    '<rect width="100%" height="100%" fill="#fff"/>{}</svg>'
)


def svg(picture: Picture) -> str:
    place = _placing(picture)
    shapes = []
    for line in picture.lines:
        corners = " ".join("{},{}".format(*place(point)) for point in line.points)
        style = "4 3" if line.dashed else "none"
        shapes.append(_LINE.format(corners, _colour(line.colour), style))
    for marks in picture.marks:
        colours = dict(enumerate(marks.colours))
        for index, point in enumerate(marks.points):
            shapes.append(_MARKS[marks.shape].format(*place(point), _colour(colours.get(index))))
    for label in picture.texts:
        shapes.append(_TEXT.format(*place(label.point), html.escape(label.text)))
    return _SVG.format(html.escape(picture.caption), "".join(shapes))


def _colour(number: int | None) -> str:
    return BLACK if number is None else COLOURS[number % len(COLOURS)]


def _placing(picture: Picture) -> Callable[[Point], Point]:
    """The map from the picture's own units to the SVG's, under which everything just fits."""
    points = np.array(picture.all_points() or [(0.0, 0.0)])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    room = np.array([WIDTH, HEIGHT]) - 2 * MARGIN
    scale = room / (np.ptp(points, axis=0) + 1e-9)
    if picture.to_scale:
        scale = scale.min()

    def place(point: Point) -> Point:
        x, y = (point - middle) * scale
        return round(WIDTH / 2 + x, 1), round(HEIGHT / 2 - y, 1)

    return place
