"""Hidden checks of the questions on the cereals."""

from contextlib import suppress
from functools import cache

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore
from sklearn.metrics.cluster import contingency_matrix

from clustergrade.kit import Fault, Student, answers, cut_tree, suggest_k
from clustergrade.kit.judges import same_partition
from clustergrade.kit.plots import boxed_leaves, shows_tree
from reference import hierarchical as reference

from ..selfchecks import cereals
from ..selfchecks.scratch import METHODS

DATA = {"raw": cereals.RAW, "scaled": cereals.SCALED, "rows": zscore(cereals.RAW, axis=1)}
SAME_X = "Give `suggest_k` the same data that the tree was built from, and the range 3 to 6."


@cache
def tree(data: str, method: str) -> np.ndarray:
    return np.array(linkage(DATA[data], method))


@cache
def winner(data: str, method: str) -> int:
    return suggest_k(DATA[data], tree(data, method), 3, 6).best_k


@cereals.cereal_vote.check()
def raw_winner(student: Student) -> None:
    """`raw_k` is the winner of the vote."""
    given = answers.number(student, "raw_k")
    answers.require(given == winner("raw", "single"), "raw_k", given, SAME_X)


@cereals.cereal_vote.check()
def boxes_hold_the_clusters(student: Student) -> None:
    """The boxes are round the clusters of the single-linkage tree."""
    cereals.has_a_box_for_each_cluster(student)
    Z = tree("raw", "single")
    panels = [panel for panel in cereals.boxed_trees(student) if shows_tree(panel, Z)]
    if not panels:
        seen = "The boxed dendrogram is not the single-linkage tree of the unscaled data."
        raise Fault("wrong-tree", seen, cereals.AS_GIVEN)
    sizes = np.bincount(cut_tree(Z, int(answers.number(student, "raw_k"))))
    if all(sorted(boxed_leaves(panel)) != sorted(sizes) for panel in panels):
        raise Fault("wrong-boxes", "The boxes do not each hold one whole cluster.")


@cereals.dominant.check()
def names_the_dominant_columns(student: Student) -> None:
    """You named the two columns."""
    given = answers.choices(student, "dominant_columns", cereals.COLUMNS)
    right = given == set(reference.dominant_columns)
    answers.require(right, "dominant_columns", ", ".join(sorted(given)), "Compare their variances.")


@cereals.profiles.check(weight=3)
def labels_are_the_voted_cut(student: Student) -> None:
    """`scaled_labels` is the single-linkage tree of the scaled data, cut at the winner."""
    labels, k = cereals.scaled_labels_of(student), winner("scaled", "single")
    count = len(set(labels))

    def is_cut_of(data: str, method: str) -> bool:
        return same_partition(labels, cut_tree(tree(data, method), count))

    if is_cut_of("scaled", "single"):
        if count == k:
            return
        fault = "cut-off-by-one" if abs(count - k) == 1 else "wrong-k"
        raise Fault(
            fault,
            f"It is the right tree, but {count} clusters is not the winner.",
            SAME_X,
            credit=1 / 3,
        )
    if is_cut_of("raw", "single"):
        raise Fault("not-scaled", "These are the clusters of the unscaled data.", "Use `scaled`.")
    if is_cut_of("rows", "single"):
        raise Fault(
            "rows-scaled", "These clusters come from scaling rows.", "Use `scaled` as given."
        )
    for method in METHODS:
        if is_cut_of("scaled", method):
            raise Fault(
                "wrong-linkage", f"These are the clusters of {method} linkage.", "Use single."
            )
    raise Fault(
        "wrong-tree", "These are not clusters of that tree.", "Keep the table's order of rows."
    )


@cereals.linkages_compared.check(weight=3)
def winners_are_right(student: Student) -> None:
    """`voted_k` has the four winners."""
    given = cereals.winners_of(student, "voted_k")
    if wrong := [method for method in METHODS if given[method] != winner("scaled", method)]:
        if all(given[method] == winner("raw", method) for method in METHODS):
            raise Fault(
                "not-scaled", "These are the winners for the unscaled data.", "Use `scaled`."
            )
        # Most winners are equal, so one number given four times must not pay.
        credit = 0.5 * (len(wrong) == 1 and len(set(given.values())) > 1)
        raise Fault(
            "wrong-answer",
            f"The winner for {' and '.join(wrong)} linkage is not right.",
            SAME_X,
            credit=credit,
        )


def _shape_of(counts: np.ndarray) -> list[list[list[float]]]:
    """What is left of a table when its rows and columns may be renumbered or exchanged."""
    return sorted(sorted(sorted(row) for row in table.tolist()) for table in (counts, counts.T))


@cereals.linkages_compared.check(weight=2)
def table_crosses_single_and_complete(student: Student) -> None:
    """`cross_table` counts single against complete linkage."""
    counts, pair = cereals.counts_of(student, "cross_table"), ("single", "complete")
    winners = [{method: winner("scaled", method) for method in pair}]
    with suppress(Fault):
        winners.append(cereals.winners_of(student, "voted_k"))  # a wrong winner is charged once
    tables = (
        contingency_matrix(*(cut_tree(tree("scaled", m), ks[m]) for m in pair)) for ks in winners
    )
    if all(_shape_of(counts) != _shape_of(table) for table in tables):
        seen = "`cross_table` is not single against complete linkage on the scaled data."
        raise Fault("wrong-table", seen, "Cut each tree at its own winner.")


@cereals.agreement.check()
def finds_the_linkage_that_agrees(student: Student) -> None:
    """You found which linkage agrees with single."""
    given = answers.choice(student, "same_as_single", cereals.OTHER_METHODS)
    hint = "The same number of clusters need not mean the same clusters."
    answers.require(given == reference.same_as_single, "same_as_single", given, hint)


@cereals.agreement.check()
def repeats_the_vote(student: Student) -> None:
    """You found the winner over the wider range."""
    given = answers.number(student, "wide_range_k")
    answers.require(
        given == reference.wide_range_k, "wide_range_k", given, "Change only the range."
    )
