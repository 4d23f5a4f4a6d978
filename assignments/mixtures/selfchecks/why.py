"""The climb, the collapse and the irises' BICs, as far as those can be checked openly."""

from functools import partial

from clustergrade.kit import Fault, Question, Student, answers, declare
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import run_em
from clustergrade.kit.mixture_data import crossing_groups, em_history, run_from

X = crossing_groups()
heights = [len(X) * run_em(X, mixture).score for mixture in em_history()]
hint = "Plot the total log-likelihood of all 16 mixtures, with the start at round 0."
declare.plot("climb", range(len(heights)), heights, hint=hint)


@Question("collapse").check()
def one_component_collapses(student: Student) -> None:
    """From your two means, one component collapses on to a point."""
    weights, _, variances = run_from(array_of(student, "collapsing_means", (2,))).mixture
    if weights.min() < 0.01:
        seen = (
            "From there, one component gets no share of any point. It vanishes, and ends on none."
        )
        raise Fault("empty-component", seen, "Start it where it is the nearer to some point.")
    if variances.min() > 1e-4:
        seen = f"From there, the smaller variance ends at {variances.min():.2f}."
        raise Fault("no-collapse", seen, "Which point could a component have all to itself?")


answers.ask(Question("iris-bic"), iris_bics=partial(array_of, shape=(5,)))
