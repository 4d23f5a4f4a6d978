"""Telling a student why marks were lost."""

from dataclasses import replace

from ..core.records import QuestionResult, unattempted
from ..kit.runtime.questions import Outcome
from ..kit.runtime.student import Failed
from .doubts import mishaps_by_statement
from .run import Run, Verdict

MAX_NOTES = 3


def explained(id: str, answer: str, verdict: Verdict, run: Run) -> QuestionResult:
    """Return a question's result, in which "not attempted" is replaced by the real cause, if known."""
    outcomes = verdict.outcomes
    failures = [mishap.failure for mishap in run.mishaps(id) if mishap.failure]
    if verdict.passed:
        return QuestionResult(answer, outcomes, [failure.seen for failure in failures[:MAX_NOTES]])
    if causes := failures + _failed_to_set(verdict.missing, run):
        # A name or a figure is missing because a line failed, so the student is shown that line.
        outcomes = _reworded(outcomes, causes[0].seen, causes[0].id, causes[0].hint)
    elif not answer and unattempted(outcomes):
        outcomes = _reworded(outcomes, "No answer was given.")
    told = [outcome.seen for outcome in outcomes]
    notes = [failure.seen for failure in failures[:MAX_NOTES] if failure.seen not in told]
    return QuestionResult(answer, outcomes, notes)


def _reworded(
    outcomes: list[Outcome], seen: str, fault: str = "not-attempted", hint: str = ""
) -> list[Outcome]:
    """Give these words to every outcome that says "not attempted"."""
    reworded = []
    for outcome in outcomes:
        if outcome.fault == "not-attempted":
            outcome = replace(outcome, fault=fault, seen=seen, hint=hint)
        reworded.append(outcome)
    return reworded


def _failed_to_set(names: set[str], run: Run) -> list[Failed]:
    """Return the failures of statements, in any added cell, that would have set these names.

    Answer cells are left out: one that uses the same name is no attempt at this question.
    """
    if not names:
        return []
    cells = [ran for block in run.cells for ran in run.own_cells(block)]
    failures = []
    for ran in cells:
        if ran.piece.role == "answer" or not ran.cell.mishaps:
            continue
        for statement, mishaps in mishaps_by_statement(ran):
            if statement.binds & names:
                failures += [mishap.failure for mishap in mishaps if mishap.failure]
    return failures


def repairs(run: Run) -> list[str]:
    """Return a sentence for each kind of statement that had to be skipped."""
    cells = [ran.cell for block in run.cells for ran in run.own_cells(block)]
    faults = {failure.id for cell in cells for failure in cell.failures}
    sentences = []
    if any(cell.used_shell for cell in cells):
        sentences.append("Ignored shell commands, installs and display settings.")
    if "error" in faults:
        sentences.append("Skipped statements that failed, and ran the rest.")
    if "timeout" in faults:
        sentences.append("Skipped statements that never ended, and ran the rest.")
    if "out-of-memory" in faults:
        sentences.append("Skipped statements that ran out of memory, and ran the rest.")
    return sentences
