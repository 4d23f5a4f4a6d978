"""An ellipse is found however it was drawn, and nothing else is taken for one."""

import numpy as np
import pytest
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Ellipse
from matplotlib.transforms import Affine2D
from scipy.stats import multivariate_normal

from clustergrade.kit.ellipses import draw_components, ellipse_radii
from clustergrade.kit.figures import Panel
from clustergrade.kit.runtime.artists import read_figure

MEAN, COVARIANCE = np.array([1.0, -2]), np.array([[5.0, 4], [4, 5]])
ROOT, TURN = np.linalg.cholesky(COVARIANCE), np.linspace(0, 2 * np.pi, 50)
RING = MEAN + 2 * np.column_stack([np.cos(TURN), np.sin(TURN)]) @ ROOT.T
GRID = np.meshgrid(np.linspace(-9, 9, 60), np.linspace(-9, 9, 60))
GAUSSIAN = multivariate_normal(MEAN, COVARIANCE)
STRETCH = Affine2D.from_values(*ROOT.T.ravel(), *MEAN)


def radii(draw):
    figure = Figure()
    draw(figure.subplots())
    return list(ellipse_radii(Panel.from_plain(read_figure(figure)[0]), MEAN, COVARIANCE))


RIGHT = {
    "patch": lambda ax: ax.add_patch(Ellipse(MEAN, 12, 4, angle=45)),
    "collection": lambda ax: ax.add_collection(PatchCollection([Ellipse(MEAN, 4, 12, angle=135)])),
    "transformed": lambda ax: ax.add_patch(Circle((0, 0), 2, transform=STRETCH + ax.transData)),
    "line": lambda ax: ax.plot(*RING.T),
    "filled": lambda ax: ax.fill(*RING.T),
    "contour": lambda ax: ax.contour(*GRID, GAUSSIAN.pdf(np.dstack(GRID)), [GAUSSIAN.pdf(RING[0])]),
}
WRONG = {
    "mirrored": lambda ax: ax.add_patch(Ellipse(MEAN, 12, 4, angle=-45)),
    "off-centre": lambda ax: ax.add_patch(Ellipse(MEAN + 1, 12, 4, angle=45)),
    "hidden": lambda ax: ax.add_patch(Ellipse(MEAN, 12, 4, angle=45, visible=False)),
    "half": lambda ax: ax.plot(*RING[:25].T),
    "cloud": lambda ax: ax.scatter(*GAUSSIAN.rvs(200, random_state=0).T),
}


@pytest.mark.parametrize("way", RIGHT)
def test_an_ellipse_is_found_however_it_is_drawn(way):
    assert radii(RIGHT[way]) == [pytest.approx(2, abs=0.02)]


@pytest.mark.parametrize("way", WRONG)
def test_another_shape_is_not_taken_for_it(way):
    assert radii(WRONG[way]) == []


def test_the_picture_has_both_mixtures_at_two_standard_deviations():
    right = [np.ones(1), MEAN[None], COVARIANCE[None]]
    solid, dashed = draw_components([*right[:2], right[2] / 4], right, RING).lines
    assert (solid.dashed, dashed.dashed) == (False, True)
    assert radii(lambda ax: ax.plot(*np.transpose(solid.points))) == [pytest.approx(1)]
    assert radii(lambda ax: ax.plot(*np.transpose(dashed.points))) == [pytest.approx(2)]
    assert draw_components([np.full(1, 9), *right[1:]], right, RING) is None
