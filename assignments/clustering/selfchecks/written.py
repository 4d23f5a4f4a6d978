"""The written questions. Only their form is checked here, so trying every option reveals nothing."""

from clustergrade.kit import Question, Student, answers

from .models import METHODS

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


@attributes.check(weight=0)
def attributes_form(student: Student) -> None:
    """There is a list of names, three single names and a choice."""
    answers.names(student, "learned_attributes")
    for variable in ("holds_labels", "holds_centroids", "compares_runs"):
        answers.name(student, variable)
    answers.choice(student, "better_run", DIRECTIONS)


@blobs_reading.check(weight=0)
def blobs_reading_form(student: Student) -> None:
    """There is one choice and one number."""
    answers.choice(student, "blobs_bend", BENDS)
    answers.number(student, "blobs_k")


@iris_reading.check(weight=0)
def iris_reading_form(student: Student) -> None:
    """There is one number and one choice."""
    answers.number(student, "iris_k")
    answers.choice(student, "support_for_three", SUPPORT)


@linkage.check(weight=0)
def linkage_form(student: Student) -> None:
    """There is a list of methods, one method and one number."""
    answers.choices(student, "suitable_linkages", METHODS)
    answers.choice(student, "worst_linkage", METHODS)
    answers.number(student, "smallest_cluster")


@gmm_means.check(weight=0)
def gmm_means_form(student: Student) -> None:
    """There are two numbers."""
    answers.number(student, "matching_means")
    answers.number(student, "largest_difference")


@gmm_weights.check(weight=0)
def gmm_weights_form(student: Student) -> None:
    """There is one choice and one number."""
    answers.choice(student, "weight_meaning", MEANINGS)
    answers.number(student, "expected_flowers")
