"""The pencil-and-paper questions, marked on the numbers that the student saw."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from clustergrade.kit import Fault, Student, cut_tree, declare
from clustergrade.kit.expect import mostly_right
from clustergrade.kit.personal import (
    EXAMPLE_ID,
    LEAVES,
    OBJECTS,
    distances_for,
    distances_table,
    tree_for,
    tree_picture,
    typed_id,
)
from reference import hierarchical as reference

from ..selfchecks import by_hand

for variable, options, hint in [
    (
        "true_of_kmeans",
        ["optimal", "settles", "quick", "convex", "robust", "needs_k"],
        'Try to break each "is sure to" with an example, starting with your own poor start.',
    ),
    (
        "true_of_trees",
        ["nested", "random", "cheap", "distances", "unitless", "final"],
        "Think of what you needed, and what you did, when you built a tree by hand.",
    ),
]:
    key = getattr(reference, variable)
    declare.answer("strengths", variable, key, options=options, part_marks=True, hint=hint)


def _expected(student: Student, method: str) -> list[by_hand.Merge]:
    return _merges(distances_for(typed_id(student)), method)


def _saved_distances(student: Student, method: str) -> np.ndarray | None:
    """The table that was last shown above the question. It differs if the id was changed since."""
    rows = re.findall(r"(?m)^[A-E]((?: +\d{1,3}){5})$", student.printed(f"{method}-by-hand"))
    return np.array([row.split() for row in rows[:5]], int) if len(rows) >= 5 else None


def _merges(distances: np.ndarray, method: str) -> list[by_hand.Merge]:
    D = pd.DataFrame(distances, columns=list(OBJECTS))
    return [(frozenset(cluster), height) for cluster, height in reference._merges(D, method)]


def _right_merges(given: list[by_hand.Merge], expected: list[by_hand.Merge]) -> list[bool]:
    return [
        any(c == cluster and abs(h - height) <= 0.07 for c, h in given)
        for cluster, height in expected
    ]


def merges_are_right(student: Student, method: str) -> None:
    """The four merges and their heights are right for your distances."""
    student.show(distances_table(typed_id(student)))
    given = by_hand.merges_given(student, f"{method}_merges")
    right = _right_merges(given, _expected(student, method))
    if all(right):
        return
    saved = _saved_distances(student, method)
    if saved is not None and all(_right_merges(given, _merges(saved, method))):
        return  # saved output earns no mark, so this only asks a person to look
    if all(_right_merges(given, _merges(distances_for(EXAMPLE_ID), method))):
        seen = "These merges are right for the example's distances, and not for your own."
        hint = "Your distances changed when you typed your id."
        raise Fault("example-numbers", seen, hint, review="the example's numbers were used")
    for other in by_hand.MERGES:
        if all(_right_merges(given, _expected(student, other))):
            seen = f"These are the merges of {other} linkage, not of {method} linkage."
            raise Fault("wrong-linkage", seen, "Read the three definitions again.", credit=0.25)
    if method == "average" and all(_right_merges(given, _expected(student, "weighted"))):
        seen = "You took the plain mean of two averages, though their clusters differ in size."
        hint = "Go back to the original table, and average over every pair of objects."
        raise Fault("unweighted-mean", seen, hint, credit=sum(right) / len(right))
    seen = f"Merge {right.index(False) + 1} is the first that is not right for your distances."
    hint = "Just before that merge, what is the distance between each two clusters?"
    raise Fault("wrong-merge", seen, hint, credit=_credit(given, _expected(student, method)))


def _credit(given: list[by_hand.Merge], expected: list[by_hand.Merge]) -> float:
    """Merges count up to the first wrong cluster, as a later one can match someone else's by chance.

    A wrong height costs only its own merge, and only half of that if the whole tree's shape is right.
    """
    clusters = {cluster for cluster, _ in given}
    in_order = list(takewhile(lambda merge: merge[0] in clusters, expected))
    right = _right_merges(given, in_order)
    for_the_shape = right.count(False) / 2 if in_order == expected else 0
    return (sum(right) + for_the_shape) / len(expected)


for method, question in by_hand.MERGES.items():
    question.check(method=[method])(merges_are_right)


@by_hand.read_a_tree.check()
def clusters_are_those_below_the_line(student: Student) -> None:
    """The clusters are those of your dendrogram at height 4.5."""
    groups, id = by_hand.groups_given(student, "groups"), typed_id(student)
    given = {frozenset(group) for group in groups if group}
    student.show(tree_picture(id, 4.5))
    expected = set(map(frozenset, reference.read_a_tree(id)))
    if given == expected:
        return
    hint = "Each branch that the line crosses is one cluster."
    credit = mostly_right(len(given & expected), max(len(given), len(expected)))
    for k in (len(expected) - 1, len(expected) + 1):
        labels = cut_tree(tree_for(id), k)
        if given == {frozenset(np.array(list(LEAVES))[labels == j]) for j in range(k)}:
            raise Fault(
                "cut-off-by-one",
                f"These {k} clusters are another height's cut.",
                hint,
                credit=credit,
            )
    raise Fault(
        "wrong-answer", "These are not the clusters of your dendrogram at 4.5.", hint, credit=credit
    )
