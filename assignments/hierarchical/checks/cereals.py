"""Hidden checks of the questions on the cereals."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore
from sklearn.metrics.cluster import contingency_matrix

from clustergrade.kit import Fault, Skipped, Student, answers, cut_tree, declare, suggest_k
from clustergrade.kit.declare import Mistake
from clustergrade.kit.judges import same_partition
from clustergrade.kit.plots import boxed_leaves, shows_tree
from reference import hierarchical as reference

from ..selfchecks import cereals
from ..selfchecks.scratch import METHODS

DATA = {"raw": cereals.RAW, "scaled": cereals.SCALED, "rows": zscore(cereals.RAW, axis=1)}
SAME_X = "Did `suggest_k` get the data that the tree was built from, and the range 3 to 6?"


@cache
def tree(data: str, method: str) -> np.ndarray:
    return np.array(linkage(DATA[data], method))


@cache
def winner(data: str, method: str) -> int:
    return suggest_k(DATA[data], tree(data, method), 3, 6).best_k


def _other_tree(student: Student) -> tuple[str, str] | None:
    """The data and the method of the boxed dendrogram, if it is a tree of the cereals at all."""
    with suppress(Fault):
        panels = cereals.boxed_trees(student)
        for data, method in product(("raw", "scaled"), (*METHODS, "ward")):
            if any(shows_tree(panel, tree(data, method)) for panel in panels):
                return data, method
    return None


def _wins_for_their_tree(student: Student, k: float) -> bool:
    """A wrong tree is charged once, with the boxes."""
    theirs = _other_tree(student)
    return theirs is not None and k == winner(*theirs)


key_k = winner("raw", "single")
declare.answer("cereal-vote", "raw_k", key_k, hint=SAME_X, accept=_wins_for_their_tree)


@cereals.cereal_vote.check()
def boxes_hold_the_clusters(student: Student) -> None:
    """The boxes are round the clusters of the single-linkage tree."""
    Z, k = tree("raw", "single"), winner("raw", "single")
    with suppress(Fault):
        cereals.has_a_box_for_each_cluster(student)
        k = int(answers.number(student, "raw_k"))  # a wrong winner is charged once
    panels = [panel for panel in cereals.boxed_trees(student) if shows_tree(panel, Z)]
    if not panels:
        seen = "The boxed dendrogram is not the single-linkage tree of the unscaled data."
        data, method = _other_tree(student) or ("", "single")
        hint = f"It is the tree of {method} linkage." if data == "raw" else cereals.AS_GIVEN
        raise Fault("wrong-tree", seen, hint)
    sizes = np.bincount(cut_tree(Z, max(k, 2)))
    if all(sorted(boxed_leaves(panel)) != sorted(sizes) for panel in panels):
        raise Fault("wrong-boxes", f"The boxes do not each hold one of the {k} clusters.")


key, hint = reference.dominant_columns, "Compare their variances."
declare.answer(
    "dominant", "dominant_columns", key, options=cereals.COLUMNS, part_marks=True, hint=hint
)


def tables(rng: np.random.Generator) -> Iterator[np.ndarray]:
    X = rng.uniform(0, [1000, 100, 30], (12, 3))
    yield from (X, X[:3], cereals.RAW)


def integers(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield rng.integers(0, [1000, 100, 30], (12, 3))


def only_centred(X: np.ndarray) -> np.ndarray:
    """Each column has mean 0 now, but still has its own spread."""
    return np.array(X - X.mean(axis=0))


def only_divided(X: np.ndarray, ddof: int) -> np.ndarray:
    return np.array(X / X.std(axis=0, ddof=ddof))


mistakes = [Mistake(only_centred, "wrong-scaling", credit=0.5)]
for ddof in (0, 1):
    hint = "Each column has deviation 1 now, but not mean 0."
    mistakes.append(Mistake(partial(only_divided, ddof=ddof), "wrong-scaling", hint, credit=0.5))
    rows, table = partial(zscore, axis=1, ddof=ddof), partial(zscore, axis=None, ddof=ddof)
    mistakes.append(Mistake(rows, "rows-scaled", "That scales each row. Check `axis`."))
    mistakes.append(Mistake(table, "table-scaled", "Each column needs its own mean and deviation."))
require = partial(declare.function, "standardise", reference.standardise, within=1e-4)
require = partial(
    require, also_right=[partial(zscore, ddof=1)], forbidden=["scipy.stats", "sklearn"]
)
hint = "Each column should end with mean 0 and deviation 1, with the rows still in order."
require(tables, on="decimals", weight=9, mistakes=mistakes, fault="wrong-scaling", hint=hint)
hint = "A copy of an integer array holds integers too, and drops every fraction."
require(integers, on="integers too", edge=True, fault="integer-result", hint=hint)


@cereals.profiles.check(weight=3)
def labels_are_the_voted_cut(student: Student) -> None:
    """`scaled_labels` is the single-linkage tree of the scaled data, cut at the winner."""
    labels, k = cereals.scaled_labels_of(student), winner("scaled", "single")
    count = len(set(labels))
    if count not in range(2, 16):
        raise Skipped  # every tree has that cut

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
        "wrong-tree",
        "These are not clusters of that tree.",
        "Are the labels in the table's order of rows?",
    )


@cereals.linkages_compared.check(weight=3)
def winners_are_right(student: Student) -> None:
    """`voted_k` has the four winners."""
    given = cereals.winners_given(student, "voted_k")
    if wrong := [method for method in METHODS if given.get(method) != winner("scaled", method)]:
        if all(given.get(method) == winner("raw", method) for method in METHODS):
            raise Fault(
                "not-scaled", "These are the winners for the unscaled data.", "Use `scaled`."
            )
        # Most winners are equal, so one number given four times must not pay.
        credit = 0.75 if len(wrong) == 1 and len(set(given.values())) > 1 else 0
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
        winners.append(
            winners[0] | cereals.winners_given(student, "voted_k")
        )  # a wrong winner is charged once
    tables = (
        contingency_matrix(*(cut_tree(tree(data, m), ks[m]) for m in pair))
        for data in ("scaled", "raw")
        for ks in winners
        # So is the use of the unscaled data, if the winners show that too.
        if data == "scaled" or ks == {m: winner("raw", m) for m in METHODS}
    )
    if all(_shape_of(counts) != _shape_of(table) for table in tables):
        seen = "`cross_table` is not single against complete linkage on the scaled data."
        raise Fault("wrong-table", seen, "Which two trees were cut, and each at which k?")


options = [*METHODS[1:], "none"]
hint = "The same number of clusters need not mean the same clusters."
declare.answer("agreement", "same_as_single", reference.same_as_single, options=options, hint=hint)
declare.answer(
    "agreement",
    "wide_range_k",
    reference.wide_range_k,
    hint="Is everything but the range as it was?",
)
