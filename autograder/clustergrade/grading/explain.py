"""Telling a student why marks were lost."""

from dataclasses import replace

from ..core.records import QuestionResult, unattempted
from ..kit.runtime.questions import Outcome
from ..kit.runtime.student import Failed
from .doubts import located
from .run import Run, Verdict

MAX_NOTES = 3


def explained(id: str, answer: str, verdict: Verdict, run: Run) -> QuestionResult:
    outcomes = verdict.outcomes
    failures = [mishap.failure for mishap in run.mishaps(id) if mishap.failure]
    if verdict.passed:
        return QuestionResult(answer, outcomes, [failure.seen for failure in failures[:MAX_NOTES]])
    if causes := failures + _failed_to_set(verdict.missing, run):
        # A name or a figure is missing because a line failed: say that instead.
        outcomes = _reworded(outcomes, causes[0].seen, causes[0].id, causes[0].hint)
    elif not answer and unattempted(outcomes):
        outcomes = _reworded(outcomes, "No answer was given.")
    told = [outcome.seen for outcome in outcomes]
    notes = [failure.seen for failure in failures[:MAX_NOTES] if failure.seen not in told]
    return QuestionResult(answer, outcomes, notes)


def _reworded(
    outcomes: list[Outcome], seen: str, fault: str = "not-attempted", hint: str = ""
) -> list[Outcome]:
    return [
        replace(each, fault=fault, seen=seen, hint=hint) if each.fault == "not-attempted" else each
        for each in outcomes
    ]


def _failed_to_set(names: set[str], run: Run) -> list[Failed]:
    """In cells that the student added anywhere. Another question's answer is not an attempt."""
    added = (
        ran for block in run.cells for ran in run.own_cells(block) if ran.piece.role != "answer"
    )
    return [
        mishap.failure
        for ran in added
        if names and ran.cell.mishaps
        for statement, mishaps in located(ran)
        for mishap in mishaps
        if mishap.failure and statement.binds & names
    ]


def repairs(run: Run) -> list[str]:
    cells = [ran.cell for block in run.cells for ran in run.own_cells(block)]
    kinds = {failure.id for cell in cells for failure in cell.failures}
    done = {
        "Ignored shell commands, installs and display settings.": any(c.used_shell for c in cells),
        "Skipped statements that failed, and ran the rest.": "error" in kinds,
        "Skipped statements that never ended, and ran the rest.": "timeout" in kinds,
        "Skipped statements that ran out of memory, and ran the rest.": "out-of-memory" in kinds,
    }
    return [sentence for sentence, happened in done.items() if happened]
