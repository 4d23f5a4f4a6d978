"""The written questions. Only their form is checked, so trying every option reveals nothing."""

from clustergrade.kit import Question, answers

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


answers.ask(
    attributes,
    learned_attributes=answers.names,
    holds_labels=answers.name,
    holds_centroids=answers.name,
    compares_runs=answers.name,
    better_run=answers.one_of(DIRECTIONS),
)
answers.ask(blobs_reading, blobs_bend=answers.one_of(BENDS), blobs_k=answers.number)
answers.ask(iris_reading, iris_k=answers.number, support_for_three=answers.one_of(SUPPORT))
answers.ask(
    linkage,
    suitable_linkages=answers.some_of(METHODS),
    worst_linkage=answers.one_of(METHODS),
    smallest_cluster=answers.number,
)
answers.ask(gmm_means, matching_means=answers.number, largest_difference=answers.number)
answers.ask(gmm_weights, weight_meaning=answers.one_of(MEANINGS), largest_weight=answers.number)
