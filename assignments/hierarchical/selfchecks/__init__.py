"""The checks that students get. The grader runs them too, on other random data."""

from .by_hand import MERGES, read_a_tree, student_id
from .cereals import (
    agreement,
    cereal_tree,
    cereal_vote,
    dominant,
    linkages_compared,
    profiles,
    standardise,
)
from .divisive import divisive, splinter
from .kmeans import moons, poor_start, strengths
from .scratch import agglomerative, cluster_distances

QUESTIONS = [
    *(poor_start, moons, strengths),
    *(student_id, *MERGES.values(), read_a_tree),
    *(cluster_distances, agglomerative, splinter, divisive),
    *(cereal_tree, cereal_vote, dominant, standardise, profiles, linkages_compared, agreement),
]
