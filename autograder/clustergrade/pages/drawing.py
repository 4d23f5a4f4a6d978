"""A counterexample as inline SVG."""

import numpy as np
from markupsafe import Markup

from ..kit.faults import Picture, Point

WIDTH, HEIGHT, MARGIN = 380, 260, 18
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


def svg(picture: Picture) -> Markup:
    points = np.array(picture.points)
    low, span = points.min(axis=0), np.ptp(points, axis=0) + 1e-9
    # Far-flung centroids are drawn at the edge, so that the points stay readable.
    centroids = np.clip(picture.centroids, low - span, low + 2 * span)
    everything = np.vstack([points, centroids])
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    scale = np.min(np.subtract((WIDTH, HEIGHT), 2 * MARGIN) / (np.ptp(everything, axis=0) + 1e-9))

    def at(point: Point) -> tuple[float, float]:
        x, y = (point - middle) * scale
        return round(WIDTH / 2 + x, 1), round(HEIGHT / 2 - y, 1)

    def colour(cluster: int) -> str:
        return COLOURS[cluster % len(COLOURS)]

    def line(start: Point, end: Point, cluster: int, style: str) -> str:
        return '<path d="M{} {}L{} {}" stroke="{}" class="{}"/>'.format(
            *at(start), *at(end), colour(cluster), style
        )

    def circle(point: Point, radius: int, attributes: str) -> str:
        return '<circle cx="{}" cy="{}" r="{}" {}/>'.format(*at(point), radius, attributes)

    shapes = []
    for row, right in list(picture.nearer.items())[:6]:
        point, given = picture.points[row], picture.labels[row]
        shapes += [
            line(point, centroids[given], given, "wrong"),
            line(point, centroids[right], right, "right"),
        ]
        shapes.append(circle(point, 8, 'class="ring"'))
    for point, label in zip(picture.points, picture.labels, strict=True):
        shapes.append(circle(point, 4, f'fill="{colour(label)}"'))
    for cluster, mean in picture.means.items():
        shapes.append(line(centroids[cluster], mean, cluster, "wrong"))
        shapes.append(circle(mean, 8, f'class="mean" stroke="{colour(cluster)}"'))
    for cluster, centroid in enumerate(centroids):
        shapes.append(
            '<path d="M{} {}m-6 -6l12 12m0 -12l-12 12" class="cross" stroke="{}"/>'.format(
                *at(centroid), colour(cluster)
            )
        )
    title = "Points coloured by cluster, with their centroids"
    return Markup(
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">{"".join(shapes)}</svg>'
    )
