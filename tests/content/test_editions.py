"""Each course's edition: students and the grader get the same numbers, and no other course does."""

import json
import sys
import zipfile
from dataclasses import replace

import pytest

from clustergrade.commands.verify import verify
from clustergrade.content.assignment import Assignment
from clustergrade.content.edition_file import EDITION_FILE, write_edition
from clustergrade.core.errors import UserError
from clustergrade.kit.personal import Dice, distances_for
from clustergrade.kit.runtime import editions
from clustergrade.lms.gradescope.bundle import write_bundle
from helpers import HIERARCHICAL, Book, run, total, write_assignment

AS_A_STUDENT = """
import json
from labkit import cut_tree, own_distances
from labkit.personal import tree_for
student_id = "ann"
print(json.dumps([own_distances().to_numpy().tolist(), cut_tree(tree_for("ann"), 4).tolist()]))
"""
CHECKS = """
from clustergrade.kit import Fault, Question
from clustergrade.kit.personal import Dice

@Question("luck").check()
def is_own(student):
    "It is your own number."
    if student.value("number") != Dice("ann", "luck").below(10**9):
        raise Fault("wrong-answer", "No.", "Look again.")
"""
REFERENCE = """
from clustergrade.kit.personal import Dice

number = Dice("ann", "luck").below(10**9)
"""


def test_answers_from_the_released_kit_are_right_in_that_course_alone(course, graded, tmp_path):
    seen = run(sys.executable, "-c", AS_A_STUDENT, cwd=course.path / "release/hierarchical").stdout
    distances, labels = json.loads(seen)
    groups = [
        "".join(c for c, j in zip("ABCDEFGH", labels, strict=True) if j == k) for k in range(4)
    ]
    worked = HIERARCHICAL.solved["single-by-hand"]
    answers = {
        "student-id": 'student_id = "ann"',
        "single-by-hand": f"import pandas\nD = pandas.DataFrame({distances}, columns=list('ABCDE'))\n{worked}",
        "complete-by-hand": HIERARCHICAL.solved[
            "complete-by-hand"
        ],  # it uses the sandbox's numbers
        "read-a-tree": f"groups = {groups}",
    }
    write_bundle(Assignment(course.path, "hierarchical"), tmp_path / "gradescope.zip")
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as archive:
        archive.extractall(
            tmp_path, [name for name in archive.namelist() if name.startswith("course/")]
        )
    bundled = Assignment(tmp_path / "course", "hierarchical")
    work = bytes(Book(answers, HIERARCHICAL))
    totals = [
        total(graded(work, list(answers), assignment=each), each)
        for each in (bundled, HIERARCHICAL)
    ]
    assert totals == [11, 4]
    assert distances_for("ann").tolist() != distances  # this process is left as it was


def test_a_built_worksheet_is_never_marked_on_another_edition(course):
    assignment = Assignment(course.path, "hierarchical")
    assert assignment.fingerprint != replace(assignment, other_edition="").fingerprint
    (course.path / EDITION_FILE).write_bytes(b"\xef\xbb\xbf# from Notepad\r\n tests \r\n")
    assert course.opened[1].edition == "tests"
    (course.path / EDITION_FILE).unlink()
    course.hand_in("ann", Book())
    for command in (course.rebuild, course.regrade):
        with pytest.raises(UserError, match="Make it say tests"):
            command()
    assert course.scores() == {}


def test_any_worksheets_dice_use_it_and_typed_variants_still_verify(tmp_path):
    public = Dice("ann", "luck").below(10**9)
    with editions.using("mine"):
        assert Dice("ann", "luck").below(10**9) != public
    variants = {"variants/typed": f'# %% question="luck" name="typed"\nnumber = {public}\n'}
    sheet = write_assignment(
        tmp_path, {"luck": "number = ..."}, REFERENCE, checks=CHECKS, **variants
    )
    write_edition(tmp_path, "mine")
    assert verify(sheet, seeds=1, jobs=1)
