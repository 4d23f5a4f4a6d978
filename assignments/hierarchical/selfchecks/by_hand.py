"""The questions on each student's own numbers. Only their form is checked here."""

import re
from typing import Any

import numpy as np

from clustergrade.kit import Fault, Question, Student, answers, declare
from clustergrade.kit.personal import LEAVES, OBJECTS
from clustergrade.kit.plain import describe

MERGES = {
    method: Question(f"{method}-by-hand", later="whether the merges and heights are right")
    for method in ("single", "complete", "average")
}
read_a_tree = Question("read-a-tree", later="whether the clusters are right")
declare.student_id("student-id", needed_for=["groups", *(f"{m}_merges" for m in MERGES)])

Merge = tuple[frozenset[str], float]
_AS_MERGES = 'Give each merge as the whole new cluster and its height, such as ("AB", 12).'
_NUMBER = r"(\d+(?:\.\d+)?)(?: */ *([1-9]\d*))?"


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | np.ndarray):
        return [leaf for item in value for leaf in _flat(item)]
    return [value]


def _letters(items: list[Any]) -> str:
    text = " ".join(item for item in items if isinstance(item, str)).upper()
    text = re.sub(r"\b(ALL|EVERYTHING)\b", OBJECTS, text)
    return "".join(re.findall("[A-Z]", re.sub(r"\b(AND|AT|WITH)\b", "", text)))


def merges_given(student: Student, variable: str) -> list[Merge]:
    """Up to four, each as ("AB", 2), ("A", "B", 2), ({"a", "b"}, "2") or an entry of a dict."""
    value = student.value(variable)
    items = [list(pair) for pair in value.items()] if isinstance(value, dict) else value
    if not isinstance(items, list) or not 0 < len(items) < len(OBJECTS):
        raise Fault(
            "wrong-form", f"`{variable}` is {describe(value)}, not four merges.", _AS_MERGES
        )
    merges: list[Merge] = []
    for number, parts in enumerate(map(_flat, items), 1):
        heights = [float(part) for part in parts if isinstance(part, int | float)]
        written = " ".join(part for part in parts if isinstance(part, str))
        heights += [float(top) / float(bottom or 1) for top, bottom in re.findall(_NUMBER, written)]
        cluster = frozenset(_letters(parts))
        if len(heights) > 1 or len(cluster) < 2 or not cluster <= set(OBJECTS):
            seen = f"Merge {number} of `{variable}` is not two or more of A to E, and one height."
            raise Fault("wrong-form", seen, _AS_MERGES)
        merges.append((cluster, heights[0] if heights else np.nan))
    return merges


def merges_of(student: Student, variable: str) -> list[Merge]:
    merges = merges_given(student, variable)
    if len(merges) < len(OBJECTS) - 1:
        raise Fault("wrong-form", f"`{variable}` has {len(merges)} of the four merges.")
    if any(np.isnan(height) for _, height in merges):
        raise Fault("wrong-form", f"A merge of `{variable}` has no height.", _AS_MERGES)
    if not any(cluster == set(OBJECTS) for cluster, _ in merges):
        raise Fault("wrong-form", f"No merge of `{variable}` holds all five objects.", _AS_MERGES)
    return merges


def groups_given(student: Student, variable: str) -> list[str]:
    value = student.value(variable)
    items = re.split(r"[,;|/ ]+", value) if isinstance(value, str) else value
    items = list(items.values()) if isinstance(items, dict) else items
    return [_letters(_flat(item)) for item in items] if isinstance(items, list) else []


def groups_of(student: Student, variable: str) -> set[frozenset[str]]:
    groups = groups_given(student, variable)
    if sorted("".join(groups)) != list(LEAVES):
        seen = f"`{variable}` does not have each of the letters A to H exactly once."
        seen += "".join(
            f" {letter} is missing."
            for letter in LEAVES
            if groups and letter not in "".join(groups)
        )
        raise Fault("wrong-form", seen, 'Give a string for each cluster, such as ["AB", "C", ...].')
    return {frozenset(group) for group in groups if group}


for _method, _question in MERGES.items():
    answers.ask(_question, **{f"{_method}_merges": merges_of})
answers.ask(read_a_tree, groups=groups_of)
