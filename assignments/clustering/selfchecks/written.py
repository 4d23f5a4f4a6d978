"""The written questions. Only their form is checked, so trying every option reveals nothing."""

from collections.abc import Callable
from functools import partial

from clustergrade.kit import Question, Student, answers

from .models import METHODS

Reader = Callable[[Student, str], object]
_LATER = "whether your answers are right"
attributes = Question("attributes", _LATER)
blobs_reading = Question("blobs-elbow-reading", _LATER)
iris_reading = Question("iris-elbow-reading", _LATER)
linkage = Question("linkage", _LATER)
gmm_means = Question("gmm-means", _LATER)
gmm_weights = Question("gmm-weights", _LATER)

DIRECTIONS = ("higher", "lower")
BENDS = ("sharp", "gradual", "absent")
SUPPORT = ("strong", "weak", "none")
MEANINGS = ("spread", "importance", "share", "accuracy")


def _asks(question: Question, **forms: Reader) -> None:
    for variable, read in forms.items():

        def has_its_form(student: Student, variable: str = variable, read: Reader = read) -> None:
            read(student, variable)

        has_its_form.__name__ = f"{variable}_has_its_form"
        has_its_form.__doc__ = f"`{variable}` has the form that was asked for."
        question.check(weight=0)(has_its_form)


def _one_of(options: tuple[str, ...]) -> Reader:
    return partial(answers.choice, options=options)


_asks(
    attributes,
    learned_attributes=answers.names,
    holds_labels=answers.name,
    holds_centroids=answers.name,
    compares_runs=answers.name,
    better_run=_one_of(DIRECTIONS),
)
_asks(blobs_reading, blobs_bend=_one_of(BENDS), blobs_k=answers.number)
_asks(iris_reading, iris_k=answers.number, support_for_three=_one_of(SUPPORT))
_asks(
    linkage,
    suitable_linkages=partial(answers.choices, options=METHODS),
    worst_linkage=_one_of(METHODS),
    smallest_cluster=answers.number,
)
_asks(gmm_means, matching_means=answers.number, largest_difference=answers.number)
_asks(gmm_weights, weight_meaning=_one_of(MEANINGS), largest_weight=answers.number)
