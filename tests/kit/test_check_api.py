"""What a hand-written check can ask of a student's work, and what it is told."""

from types import SimpleNamespace

import pytest

from clustergrade.grading.proof import grade_answers
from clustergrade.kit import Fault
from clustergrade.kit.expect import array_of
from helpers import write_assignment

STUBS = {id: f"def {id}(*args, **keywords): ..." for id in ("odd", "keys", "typo", "score", "each")}
CHECKS = '''
import numpy as np
from clustergrade.kit import Fault, Name, Question
from clustergrade.kit.expect import returned_array

@Question("odd").check()
def odd_arguments(student):
    """It leaves them as they are."""
    if student.call("odd", np.array([1, np.nan]), [[1], [2, 3]], {"a": np.ones(2)}).changed_input:
        raise Fault("changes-input", "")

@Question("keys").check()
def keywords(student):
    """It takes keywords."""
    got = [student.keys(1, size=2, name=3), student.call("keys", k=4, f=Name("np")).value["k"]]
    if got != [{"size": 2, "name": 3}, 4]:
        raise Fault("wrong", str(got))

@Question("typo").check()
def misspelt(student):
    """It has a typo."""
    student.valeu("typo")

@Question("score").check()
def from_scratch(student):
    """It is their own."""
    returned_array(student, "score", (), np.arange(8.0).reshape(4, 2), [0, 0, 1, 1])

@Question("each").check(weight=2, power=[1, 2, 3])
def powers(student, power):
    """It is right for the power {power}."""
    if student.each(power) != 2**power:
        raise Fault("wrong", "")
'''


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory, sandbox):
    reference = "\n".join(f"def {id}(): pass" for id in STUBS)
    sheet = write_assignment(tmp_path_factory.mktemp("api"), STUBS, reference, checks=CHECKS)

    def mark(question, source):
        result = grade_answers({question: source}, [question], sheet, sandbox.launcher)
        return result.questions[question].outcomes

    return mark


@pytest.mark.parametrize(
    ("body", "changed"),
    [("np.nanmean(x)", False), ("x[1] = 0", True), ("rows[1].pop()", True), ("d['a'] += 1", True)],
)
def test_nan_and_ragged_arguments_count_as_changed_only_if_they_are(outcomes, body, changed):
    assert outcomes("odd", f"def odd(x, rows, d): {body}")[0].passed != changed


def test_calls_take_keywords_of_any_name(outcomes):
    assert outcomes("keys", "def keys(*args, **keywords): return keywords")[0].passed


def test_an_authors_typo_is_not_the_students_fault(outcomes):
    [outcome] = outcomes("typo", "def typo(): pass")
    assert not outcome.fault
    assert "checks.py, line 22: AttributeError: `student.valeu` is neither" in outcome.broke


def test_a_librarys_score_is_not_from_scratch(outcomes):
    [outcome] = outcomes("score", "from sklearn.metrics import silhouette_score as score")
    assert outcome.fault == "library-call"
    assert "silhouette_score" in outcome.seen


def test_a_check_with_parameters_is_one_check_for_each(outcomes):
    found = outcomes("each", "def each(power): return 2 * power")
    assert [(each.sentence[-2], each.weight, each.passed) for each in found] == [
        ("1", 2, True),
        ("2", 2, True),
        ("3", 2, False),
    ]


def test_a_column_counts_as_a_vector_but_a_table_does_not():
    student = SimpleNamespace(value={"column": [[1], [2]], "table": [[1, 2], [3, 4]]}.get)
    assert array_of(student, "column", (2,)).tolist() == [1, 2]
    with pytest.raises(Fault):
        array_of(student, "table", (4,))
