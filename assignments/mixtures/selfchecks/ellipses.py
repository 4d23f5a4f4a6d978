"""The ellipses, judged by where they lie and not by the call that drew them."""

import numpy as np

from clustergrade.kit import Fault, Question, Student, ellipses
from clustergrade.kit.expect import example, from_scratch
from clustergrade.kit.figures import Panel
from clustergrade.kit.pictures import Line, Marks, Picture, as_points


@Question("ellipses", later="other mixtures").check()
def each_component_has_its_ellipse(student: Student) -> None:
    """Each component has an ellipse at Mahalanobis distance 2."""
    for k in (2, 5):
        # Every one is long and tilted, since a circle or a level ellipse would hide a wrong angle.
        long = student.rng.uniform(0.6, 1.4, (k, 2)) * [[1, (-1) ** j] for j in range(k)]
        covariances = long[:, :, None] * long[:, None] + 0.3 * np.eye(2)
        means = student.rng.uniform(-3, 3, (k, 2))
        example(_require_ellipses, student, means.round(1), covariances.round(1))


def _require_ellipses(student: Student, means: np.ndarray, covariances: np.ndarray) -> None:
    call = student.call(
        "draw_ellipses", means, covariances, figures=True, watch=["labkit", "clustergrade"], by_line=False
    )  # fmt: skip
    from_scratch("draw_ellipses", call, (f"{ellipses.__name__}.",))
    panels = [panel for figure in call.figures for panel in figure]
    if not any(panel.curves or panel.outlines for panel in panels):
        hint = "An `Ellipse` is drawn only once it is passed to `plt.gca().add_patch`."
        raise Fault("no-plot", "`draw_ellipses` drew no line, contour or patch.", hint)
    faults = [_fault_in(panel, means, covariances) for panel in panels]
    if all(faults):
        raise max(filter(None, faults), key=lambda fault: fault.credit)


def _fault_in(panel: Panel, means: np.ndarray, covariances: np.ndarray) -> Fault | None:
    components = list(zip(means, covariances, strict=True))
    radii = [list(ellipses.ellipse_radii(panel, *each)) for each in components]
    are_right = [any(abs(radius - 2) < 0.08 for radius in found) for found in radii]
    if all(are_right):
        return None
    wrong = are_right.index(False)
    mean, covariance = components[wrong]
    which = f"The component with mean {mean.tolist()} and covariance {covariance.tolist()}"
    if all(radii):
        seen = f"{which} has an ellipse at distance {radii[wrong][0]:.2f}, not 2."
        hint = "The shape is right. An `Ellipse` takes its whole width and height, and not half."
        return Fault("wrong-size", seen, hint, credit=0.5)
    drawn = [
        Line(as_points(each[np.isfinite(each).all(axis=1)]))
        for each in panel.outlines + panel.curves
    ]
    picture = Picture(
        "Your outlines, and the means.",
        [Marks(as_points(means), shape="cross")],
        drawn[:10],
        to_scale=True,
    )
    if any(are_right):
        hint = "Others are right. Does every component get drawn, and all in one plot?"
        return Fault(
            "missing-ellipse", f"{which} has no ellipse.", hint, picture=picture, credit=0.25
        )
    hint = (
        "Check that you take square roots of the eigenvalues, that each goes with its own column of "
        "eigenvectors, and that an `Ellipse` gets its angle in degrees."
    )
    return Fault("wrong-ellipse", f"{which} has no ellipse of its shape.", hint, picture=picture)
