"""The ellipses, judged by where they lie and not by the call that drew them."""

import re

import numpy as np

from clustergrade.kit import Failed, Fault, Question, Student, ellipses
from clustergrade.kit.expect import example, from_scratch
from clustergrade.kit.figures import Panel
from clustergrade.kit.pictures import Line, Marks, Picture, as_points

_KIT = ellipses.__name__.partition(".")[0]  # it has another name on a student's machine


@Question("ellipses", later="other mixtures").check()
def each_component_has_its_ellipse(student: Student) -> None:
    """Each component has an ellipse at Mahalanobis distance 2."""
    for k in (2, 5):
        # Every one is long and tilted, since a circle or a level ellipse would hide a wrong angle.
        long = student.rng.uniform(0.6, 1.4, (k, 2)) * [[1, (-1) ** j] for j in range(k)]
        covariances = long[:, :, None] * long[:, None] + 0.3 * np.eye(2)
        means = student.rng.uniform(-2, 2, (k, 2))
        example(_require_ellipses, student, means.round(1), covariances.round(1))


def _require_ellipses(student: Student, *mixture: np.ndarray) -> None:
    try:
        call = student.call("draw_ellipses", *mixture, figures=True, watch=[_KIT], by_line=False)
    except Failed as failure:
        if re.search(r"not supported for the input types|complex", failure.what):
            failure.hint = "In newer NumPy, `np.linalg.eig` gives complex numbers. Use `eigh`."
        raise
    from_scratch("draw_ellipses", call, (f"{ellipses.__name__}.",))
    panels = [
        panel for figure in call.figures for panel in figure if panel.curves or panel.outlines
    ]
    if not panels:
        hint = (
            "Pass each `Ellipse` to `plt.gca().add_patch`. An `EllipseCollection` cannot be read."
        )
        raise Fault("no-plot", "`draw_ellipses` drew no line, contour or patch.", hint)
    faults = [_fault_in(panel, *mixture) for panel in panels]
    if all(faults):
        raise max(filter(None, faults), key=lambda fault: fault.credit)


def _fault_in(panel: Panel, means: np.ndarray, covariances: np.ndarray) -> Fault | None:
    components = list(zip(means, covariances, strict=True))
    radii = [list(ellipses.ellipse_radii(panel, *each)) for each in components]
    are_right = [any(abs(radius - 2) < 0.08 for radius in found) for found in radii]
    if all(are_right):
        return None
    drawn = [each[np.isfinite(each).all(axis=1)] for each in panel.outlines + panel.curves]
    lines = [Line(as_points(each)) for each in drawn[:10]]
    crosses = Marks(as_points(means), shape="cross")
    picture = Picture("Points along your outlines, and the means.", [crosses], lines, to_scale=True)

    def fault(id: str, has: str, hint: str, credit: float) -> Fault:
        mean, covariance = (each.tolist() for each in components[are_right.index(False)])
        seen = f"The component with mean {mean} and covariance {covariance} has {has}."
        return Fault(id, seen, hint, picture=picture, credit=credit)

    if all(radii):
        has = f"an ellipse at distance {radii[are_right.index(False)][0]:.2f}, not 2"
        hint = "Go two standard deviations each way. An `Ellipse` takes its whole width, not half."
        return fault("wrong-size", has, hint, 0.5)
    if all(any(_has_its_axes(each, *component) for each in drawn) for component in components):
        hint = "Eigenvectors are columns, the width lies along the angle, and that is in degrees."
        return fault("wrong-angle", "an ellipse of the right size, but turned", hint, 0.5)
    if any(are_right):
        return fault("missing-ellipse", "no ellipse", "Is every one drawn, in one plot?", 0.25)
    hint = "Try the worked example. The axes go with the square roots of the eigenvalues."
    return fault("wrong-ellipse", "no ellipse of its shape", hint, 0)


def _has_its_axes(outline: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> bool:
    """Whether it goes round the mean, with its nearest and farthest points as far as they should be."""
    if len(outline) <= 4:
        return False
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    squares = np.sort(((outline - mean) ** 2).sum(axis=1))
    has_the_lengths = np.allclose(squares[[0, -1]] / 4, np.linalg.eigvalsh(covariance), 0.1)
    return has_the_lengths and np.allclose(middle, mean, atol=0.2)
