"""The questions on the cereals."""

from contextlib import suppress

import numpy as np
from scipy.cluster.vq import vq
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.stats import zscore

from clustergrade.kit import (
    Fault,
    Question,
    Skipped,
    Student,
    Unanswered,
    answers,
    cut_tree,
    load_cereals,
)
from clustergrade.kit.expect import array_of
from clustergrade.kit.figures import Panel
from clustergrade.kit.judges import is_tree, lloyd_step
from clustergrade.kit.plain import as_array, describe
from clustergrade.kit.plots import boxed_leaves, leaf_labels, merge_heights, shows_tree

from .scratch import METHODS, NOT_SQUARED

cereal_tree = Question("cereal-tree")
cereal_vote = Question("cereal-vote", later="the tree that is boxed")
profiles = Question("profiles", later="whether the labels are the tree's cut at the winner")
linkages_compared = Question("linkages-compared", later="the winners, and the counts")

TABLE = load_cereals()
RAW, BRANDS, COLUMNS = TABLE.to_numpy(), list(TABLE.index), tuple(TABLE.columns)
SCALED = zscore(RAW)
DISTANCES = np.array([vq(RAW, row[None])[1] for row in RAW])
# Single linkage merges along the edges of the minimum spanning tree.
HEIGHTS = np.sort(minimum_spanning_tree(DISTANCES * (1 - np.eye(len(RAW)))).data)
AS_GIVEN = "Are all eight columns there, unscaled?"


@cereal_tree.check()
def distances_are_euclidean(student: Student) -> None:
    """`cereal_distances` holds the distances between cereals."""
    found = array_of(student, "cereal_distances", DISTANCES.shape)
    if np.allclose(found, DISTANCES**2, atol=0.1):
        raise Fault("squared-distances", "`cereal_distances` holds squared distances.", NOT_SQUARED)
    if not np.allclose(found, DISTANCES, atol=0.051):
        raise Fault(
            "wrong-distance", "`cereal_distances` is not the Euclidean distances.", AS_GIVEN
        )


@cereal_tree.check(weight=2)
def tree_is_single_linkage(student: Student) -> None:
    """`raw_tree` is their single-linkage tree."""
    Z = array_of(student, "raw_tree", (len(RAW) - 1, 4))
    if not (is_tree(Z, len(RAW)) and np.allclose(Z[:, 2], HEIGHTS, atol=0.051)):
        hint = f"Did `linkage` get the square matrix, or another method? {AS_GIVEN}"
        raise Fault("wrong-tree", "`raw_tree` is not the single-linkage tree of the cereals.", hint)


def _brands_fit(panel: Panel, Z: np.ndarray) -> bool:
    """Whether each cluster's brands stand side by side, however the branches are flipped."""
    if sorted(leaves := leaf_labels(panel)) != sorted(BRANDS):
        return False
    order = [BRANDS.index(brand) for brand in leaves]
    return all(np.count_nonzero(np.diff(cut_tree(Z, k)[order])) == k - 1 for k in range(2, 20))


@cereal_tree.check(weight=2)
def dendrogram_has_the_brands(student: Student) -> None:
    """Its dendrogram has the brands on the leaves."""
    panels, own = student.panels(), None
    with suppress(Fault):
        own = array_of(student, "raw_tree", (len(RAW) - 1, 4))
    # A wrong tree is not charged for again, and the right one counts even without `raw_tree`.
    if own is not None and is_tree(own, len(RAW)) and any(shows_tree(each, own) for each in panels):
        has_brands = any(shows_tree(each, own) and _brands_fit(each, own) for each in panels)
    elif right := [each for each in panels if shows_tree(each, np.tile(HEIGHTS[:, None], 4))]:
        has_brands = any(sorted(leaf_labels(each)) == sorted(BRANDS) for each in right)
    else:
        raise Fault("wrong-plot", "No plot is the dendrogram of `raw_tree`.")
    if not has_brands:
        seen = "The leaves do not carry their own brands."
        hint = "`labels` takes the brands in the table's order, and the plot reorders them itself."
        if not any(set(leaf_labels(each)) & set(BRANDS) for each in panels):
            seen, hint = "The leaves do not show the brands.", "The plot takes them as `labels`."
        raise Fault("wrong-labels", seen, hint, credit=0.5)


def boxed_trees(student: Student) -> list[Panel]:
    trees = [panel for panel in student.panels() if len(merge_heights(panel)) == len(RAW) - 1]
    if not (boxed := [panel for panel in trees if len(panel.boxes)]):
        raise Fault(
            "no-boxes", "No dendrogram of the cereals has boxes on it.", "`plot_tree` takes a k."
        )
    return boxed


@cereal_vote.check(weight=0)
def winner_is_in_range(student: Student) -> None:
    """`raw_k` is a number from 3 to 6."""
    if (k := answers.number(student, "raw_k")) not in range(3, 7):
        raise Fault("wrong-range", f"`raw_k` is {k:g}.", "Which range did `suggest_k` get?")


@cereal_vote.check(weight=0)
def has_a_box_for_each_cluster(student: Student) -> None:
    """The dendrogram has `raw_k` boxes."""
    k = answers.number(student, "raw_k")
    if all(len(boxed_leaves(panel)) != k for panel in boxed_trees(student)):
        raise Fault("wrong-boxes", f"No dendrogram has {k:g} boxes.", "Which k did the plot get?")


def scaled_labels_of(student: Student) -> np.ndarray:
    return np.unique(array_of(student, "scaled_labels", (len(RAW),)), return_inverse=True)[1]


@profiles.check(weight=0)
def labels_make_three_to_six_clusters(student: Student) -> None:
    """`scaled_labels` puts the 43 cereals in three to six clusters."""
    if (count := len(set(scaled_labels_of(student)))) not in range(3, 7):
        raise Fault(
            "wrong-range", f"`scaled_labels` has {count} clusters.", "Which range did the vote get?"
        )


@profiles.check(weight=2)
def profiles_are_cluster_means(student: Student) -> None:
    """`cluster_profiles` has the means of those clusters, in the original units."""
    labels = scaled_labels_of(student)
    shape = (labels.max() + 1, len(COLUMNS))
    if shape[0] not in range(2, 16):
        raise Skipped  # with one cluster, or one for each cereal, there is nothing to work out
    found = as_array(value := student.value("cluster_profiles"))
    if found is not None and found.shape == shape[::-1]:
        found = found.T
    if found is None or found.ndim != 2 or len(found) != shape[0] or found.shape[1] < shape[1]:
        seen = f"`cluster_profiles` is {describe(value)}, not {shape[0]} rows of 8 means."
        raise Fault("wrong-shape", seen, "Print its shape: is there a row for each label?")

    def holds_means_of(X: np.ndarray, tolerance: float) -> bool:
        # Other columns, such as the clusters' sizes, may stand before or after.
        means = lloyd_step(X, np.zeros(shape), labels).means
        windows = np.lib.stride_tricks.sliding_window_view(found, shape[1], axis=1)
        apart = np.abs(windows[:, :, None] - means).max(axis=3)
        return bool((apart.min(axis=0).max(axis=1) <= tolerance).any())

    if holds_means_of(SCALED, 0.1):
        seen = "`cluster_profiles` is in standard deviations."
        raise Fault("scaled-profiles", seen, "Cluster on `scaled`, but describe with `cereals`.")
    if not holds_means_of(RAW, 0.051):
        raise Fault("wrong-centre", "`cluster_profiles` does not hold the means of your clusters.")


def winners_given(student: Student, variable: str) -> dict[str, int]:
    """The methods that have a k from 3 to 6, which may not be all four."""
    value = student.value(variable)
    if isinstance(value, list | np.ndarray) and len(value) == len(METHODS):
        value = dict(zip(METHODS, value, strict=True))
    if value == {}:
        raise Unanswered(f"`{variable}` is empty.")
    given = (
        {answers.spelling(str(key)): k for key, k in value.items()}
        if isinstance(value, dict)
        else {}
    )
    numbers = {method: as_array([given.get(method)]) for method in METHODS}
    return {
        method: int(k.item())
        for method, k in numbers.items()
        if k is not None and k.size == 1 and k.item() in range(3, 7)
    }


def winners_of(student: Student, variable: str) -> dict[str, int]:
    if len(winners := winners_given(student, variable)) < len(METHODS):
        seen = f"`{variable}` does not give a k from 3 to 6 for each of the four methods."
        raise Fault(
            "wrong-form", seen, "Print it: each method's name should hold its vote's `best_k`."
        )
    return winners


def counts_of(student: Student, variable: str) -> np.ndarray:
    counts = as_array(student.value(variable))
    if counts is not None and counts.ndim == 2 and counts.sum() == 4 * len(RAW):
        counts = counts[:-1, :-1]  # it has totals
    if counts is None or counts.ndim != 2 or counts.sum() != len(RAW):
        raise Fault("wrong-form", f"`{variable}` is not a table of counts that add up to 43.")
    return np.array(counts[counts.any(axis=1)][:, counts.any(axis=0)])


answers.ask(linkages_compared, voted_k=winners_of, cross_table=counts_of)
