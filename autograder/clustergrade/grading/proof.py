"""Proving that the model answers earn everything, with today's checks and libraries."""

from collections.abc import Collection, Mapping

from ..content.assignment import Assignment
from ..content.notebooks import notebook, to_bytes
from ..core.errors import UserError
from ..core.records import Result
from ..intake.candidates import read_candidate
from ..intake.folder import File
from ..kit.runtime.questions import distinct_faults
from ..kit.runtime.stack import versions
from ..sandbox.host.launcher import Launcher
from .grader import SEED, grade


def grade_answers(
    answers: Mapping[str, str],
    only: Collection[str],
    assignment: Assignment,
    launcher: Launcher,
    seed: int = SEED,
    find_edits: bool = False,
) -> Result:
    """The template, with `answers` (question id -> cell source) in place of their stubs."""
    file = File(f"{assignment.name}.ipynb", to_bytes(notebook(assignment.worksheet, answers)))
    candidate = read_candidate(file, assignment.template)
    assert candidate
    return grade(candidate.submission, assignment, launcher, seed, only, find_edits)


def prove(assignment: Assignment, launcher: Launcher) -> None:
    """Raise `UserError` unless the model answers earn everything.

    A question with no points is left out, since withdrawing it is one way to get past a fault.
    """
    asked = [task.id for task in assignment.worksheet.tasks if task.points and not task.prose]
    result = grade_answers(assignment.solved, asked, assignment, launcher)
    failed = [id for id in asked if result.questions[id].fraction < 1]
    if not failed:
        return
    first = result.questions[failed[0]]
    flags = [result.obstacle] if result.obstacle else first.flags
    if flags:
        why = [f"{flag.for_staff}." for flag in flags]
    else:
        why = [outcome.seen for outcome in distinct_faults(first.outcomes)]
    which = "The model answers" if result.obstacle else f"The model answers to {', '.join(failed)}"
    installed = ", ".join(f"{name} {version}" for name, version in versions().items())
    raise UserError(
        f"Nothing was graded. {which} do not earn full marks here, so right work would not either: "
        f"{' '.join(why)} Put the checks, the reference or the libraries right ({installed}); "
        f"`clustergrade verify {assignment.name}` shows more."
    )
