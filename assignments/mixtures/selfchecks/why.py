"""The climb and the collapse, whose checks hold no secret."""

import numpy as np

from clustergrade.kit import Fault, Question, Student, declare
from clustergrade.kit.declare import WrongAnswer
from clustergrade.kit.expect import array_of
from clustergrade.kit.lab.mixture_data import crossing_groups, em_history, run_from

heights = [model.score_samples(crossing_groups()).sum() for model in em_history()]
rounds, per_point = np.arange(1, 16), np.divide(heights, len(crossing_groups()))
slips = [
    WrongAnswer((rounds - 1, heights), "counts-from-zero", "Count the rounds from 1.", 0.5),
    WrongAnswer((rounds, per_point), "mean-not-total", "`score` is a mean. Plot the total.", 0.5),
]
hint = "Plot the total over the points, not their mean, and count the rounds from 1."
declare.plot("climb", rounds, heights, mistakes=slips, hint=hint).later = ""


@Question("collapse").check()
def one_component_collapses(student: Student) -> None:
    """From your two means, one component collapses on to a point."""
    weights, _, variances = run_from(array_of(student, "collapsing_means", (2,))).mixture
    if weights.min() < 0.01:
        seen = "From there, one component gets no share of any point, so it vanishes."
        raise Fault("empty-component", seen, "Start it nearer to the points.")
    if variances.min() > 1e-4:
        seen = f"From there, the smaller variance ends at {variances.min():.2f}."
        raise Fault("no-collapse", seen, "Which point could a component have all to itself?")
