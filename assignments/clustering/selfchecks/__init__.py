"""The checks that students get. The grader runs them too, on other random data."""

from .lloyd import kmeans
from .models import blobs_elbow, dendrograms, gmm, iris_elbow, iris_kmeans
from .scatters import gmm_scatter, iris_grid, iris_scatter, plot_clusters
from .steps import assign, inertia, means
from .written import attributes, blobs_reading, gmm_means, gmm_weights, iris_reading, linkage

QUESTIONS = [
    *(assign, means, inertia, kmeans, plot_clusters),
    *(attributes, blobs_elbow, blobs_reading),
    *(iris_kmeans, iris_scatter, iris_grid, iris_elbow, iris_reading),
    *(dendrograms, linkage),
    *(gmm, gmm_means, gmm_weights, gmm_scatter),
]
