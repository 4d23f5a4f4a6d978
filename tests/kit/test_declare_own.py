"""Declarations on each student's own numbers."""

from dataclasses import replace

import numpy as np
import pytest

from clustergrade.content.labkit import released_kit
from clustergrade.grading.proof import grade_answers
from clustergrade.kit import own_id
from clustergrade.kit.personal import Dice, id_and_edition_in
from clustergrade.kit.runtime import editions
from helpers import Book, write_assignment

STUBS = {"student-id": "student_id = ...", "by-hand": "...", "parity": "...", "drawn": "..."}
REFERENCE = """
import matplotlib.pyplot as plt
import numpy as np
from clustergrade.kit import declare, own_id
from clustergrade.kit.personal import Dice
from clustergrade.kit.pictures import Table

student_id = "model"

def sample_for(student_id):
    return np.array(Dice(student_id, "sample").shuffled(50)[:4])

def by_hand():
    x = sample_for(own_id())
    deviations, variance = x - x.mean(), x.var(ddof=1)

def parity():
    is_odd = bool(sample_for(own_id())[0] % 2)

def drawn():
    plt.plot(sample_for(own_id()))

declare.student_id("student-id")

@declare.own(sample_for, show=lambda x: Table("Yours.", [list(map(str, x))]))
def on_the_sample(x):
    divides_by_n = declare.WrongAnswer(x.var(), "divides-by-n", "Look at the divisor.", credit=0.5)
    declare.answer("by-hand", "deviations", x - x.mean(), within=0.006, part_marks=True)
    declare.answer("by-hand", "variance", x.var(ddof=1), within=0.006, mistakes=[divides_by_n])
    declare.answer("parity", "is_odd", bool(x[0] % 2))
    declare.plot("drawn", range(4), x)
"""


def sample_for(student_id):
    return np.array(Dice(student_id, "sample").shuffled(50)[:4])


def worked(student_id, ddof=1, slip=0):
    x = sample_for(student_id)
    deviations = (x - x.mean() + [0, slip, 0, 0]).tolist()
    return f"deviations = {deviations}\nvariance = {x.var(ddof=ddof):.2f}"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return write_assignment(tmp_path_factory.mktemp("own"), STUBS, REFERENCE)


@pytest.fixture(scope="module")
def marked(sheet, sandbox):
    def mark(typed, answers, assignment=sheet):
        answers = {"student-id": f"student_id = {typed}"} | answers
        return grade_answers(answers, list(answers), assignment, sandbox.launcher)

    return mark


def verdict(question):
    assert not [outcome.broke for outcome in question.outcomes if outcome.broke]
    faults = " ".join(dict.fromkeys(each.fault for each in question.outcomes if each.fault))
    return question.fraction, faults, bool(question.flags)


@pytest.mark.parametrize(
    ("question", "source", "expected"),
    [
        ("by-hand", worked("ann"), (1, "", False)),
        ("by-hand", worked("ann", ddof=0), (0.75, "divides-by-n", False)),
        ("by-hand", worked("ann", slip=0.01), (0.875, "wrong-answer", False)),
        ("by-hand", worked("bob"), (0, "wrong-answer", False)),
        ("by-hand", worked("ab1234"), (0, "example-numbers", True)),
        ("drawn", f"plt.plot({sample_for('ann').tolist()})", (1, "", False)),
        ("drawn", f"plt.plot({sample_for('bob').tolist()})", (0, "wrong-plot", False)),
    ],
)
def test_answers_are_marked_on_the_typed_ids_numbers(sheet, marked, question, source, expected):
    result = marked('" Ann"', {question: source})
    assert verdict(result.questions[question]) == expected
    assert result.typed_id == ("student-id", "ann")
    (shown,) = result.questions[question].exhibits.tables  # once, however many checks show it
    assert shown.rows == [list(map(str, sample_for("ann")))]
    self_checked = marked('"ann"', {question: source}, replace(sheet, checks="selfchecks"))
    assert [self_checked.questions[id].fraction for id in ("student-id", question)] == [1, 1]


def test_a_guess_that_happens_to_suit_the_example_is_only_wrong(marked):
    examples = sample_for("ab1234")[0] % 2
    other = next(id for id in map(str, range(99)) if sample_for(id)[0] % 2 != examples)
    result = marked(other, {"parity": f"is_odd = {examples}"})
    assert verdict(result.questions["parity"]) == (0, "wrong-answer", False)


@pytest.mark.parametrize(("typed", "fault"), [("...", "no-id"), ('"AB1234"', "example-id")])
def test_without_an_id_the_examples_numbers_are_used_and_it_is_flagged(marked, typed, fault):
    questions = marked(typed, {"by-hand": worked("ab1234")}).questions
    assert verdict(questions["by-hand"]) == (1, "", False)
    assert verdict(questions["student-id"]) == (0, fault, True)


def test_a_blank_id_with_no_answers_is_not_flagged(marked):
    assert verdict(marked("...", {}).questions["student-id"]) == (0, "not-attempted", False)


def test_answers_for_another_edition_are_flagged_if_the_saved_output_names_it(sheet, graded):
    with editions.using("last year"):
        answers = {"student-id": 'student_id = "ann"', "by-hand": worked("ann")}
    book = Book(answers, sheet)
    assert verdict(graded(bytes(book), assignment=sheet).questions["by-hand"])[::2] == (0, False)
    text = 'Drawn for the id "ann", in the edition "last year".\n'
    book["by-hand"]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
    assert verdict(graded(bytes(book), assignment=sheet).questions["by-hand"])[::2] == (0, True)


def test_the_notebook_says_whose_numbers_it_shows(capsys):
    with editions.using("mine"):
        assert eval("own_id()", {"own_id": own_id, "student_id": " Ann"}) == "ann"
    assert id_and_edition_in(capsys.readouterr().out) == ("ann", "mine")
    assert eval("own_id()", {"own_id": own_id}) == "ab1234"
    assert "only the example's numbers" in capsys.readouterr().out


def test_the_release_holds_neither_the_key_nor_the_mistakes(sheet):
    release = released_kit(sheet)["release.py"].decode()
    assert "deviations" in release
    assert "divisor" not in release
    assert f"{sample_for('ab1234').var(ddof=1):.2f}"[:-1] not in release


def test_dice_never_run_out():
    noise = Dice("ann", "noise").normal(2000, 2)
    assert np.allclose([noise[-1000:].mean(), noise[-1000:].std()], [0, 1], atol=0.06)
    assert noise[-1].tolist() == Dice(" ANN", "noise").normal(4000)[-2:].tolist()
