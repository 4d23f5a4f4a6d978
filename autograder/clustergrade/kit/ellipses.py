"""The ellipses of Gaussians in the plane: finding them in a plot, and drawing them for feedback."""

from collections.abc import Iterator, Sequence

import numpy as np

from .figures import Panel
from .judges import Mixture
from .pictures import Line, Marks, Picture, as_points

_SECTORS = 8
_TURN = np.linspace(0, 2 * np.pi, 41)


def ellipse_radii(
    panel: Panel, mean: np.ndarray, covariance: np.ndarray, tolerance: float = 0.04
) -> Iterator[float]:
    """The Mahalanobis radius of each line, patch or contour that is an ellipse of this Gaussian.

    It must go most of the way round. `tolerance` is a share of the radius, which leaves room for
    a contour from a coarse grid.
    """
    to_circle = np.linalg.cholesky(np.linalg.inv(covariance))
    for drawn in [*panel.curves, *panel.outlines]:
        across, up = ((drawn[np.isfinite(drawn).all(axis=1)] - mean) @ to_circle).T
        radii = np.hypot(across, up)
        sectors = np.round(np.arctan2(up, across) / (2 * np.pi) * _SECTORS) % _SECTORS
        if len(set(sectors)) >= _SECTORS - 2 and np.ptp(radii) <= 2 * tolerance * radii.mean():
            yield float(radii.mean())


def draw_mixtures(caption: str, X: np.ndarray, solid: Mixture, dashed: Mixture) -> Picture | None:
    """Two mixtures over the data, if those have two columns, at two standard deviations."""
    if X.shape[1] != 2:
        return None
    circle, lines = 2 * np.column_stack([np.cos(_TURN), np.sin(_TURN)]), []
    # A wild ellipse is drawn at the edge, so that the points stay readable.
    low, span = X.min(axis=0), np.ptp(X, axis=0).max()
    for mixture in (solid, dashed):
        for colour, mean in enumerate(mixture.means):
            _, variances, axes = np.linalg.svd(mixture.covariances[colour])
            outline = np.clip(mean + circle * variances**0.5 @ axes, low - span, low + 2 * span)
            lines.append(Line(as_points(outline), colour, dashed=mixture is dashed))
    return Picture(caption, [Marks(as_points(X))], lines, to_scale=True)


def draw_components(
    found: Sequence[np.ndarray], expected: Sequence[np.ndarray], X: np.ndarray, *_: object
) -> Picture | None:
    """A `picture=` for a function of `X` that returns weights, means and covariances."""
    if all(map(np.allclose, found[1:], expected[1:])):
        return None  # an ellipse does not show a weight
    caption = "Solid ellipses are your components. Dashed ones are the right ones."
    return draw_mixtures(caption, X, Mixture(*found), Mixture(*expected))
