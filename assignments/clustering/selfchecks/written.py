"""The form of the answers about `KMeans`, whose hidden checks are written by hand."""

from clustergrade.kit import Question, answers

DIRECTIONS = ("higher", "lower")
attributes = Question("attributes", later="whether your answers are right")
answers.ask(attributes, learned_attributes=answers.names)
answers.ask(attributes, holds_labels=answers.name, holds_centroids=answers.name)
answers.ask(attributes, compares_runs=answers.name, better_run=answers.one_of(DIRECTIONS))
