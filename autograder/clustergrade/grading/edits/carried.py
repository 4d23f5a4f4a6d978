"""A function that may have lost its marks only because it calls another answer, which is wrong."""

from dataclasses import replace

from ...content.assignment import Assignment
from ...core.flags import Reason, flag
from ...core.records import QuestionResult
from ..run import Run
from .program import Program


def with_carried_faults_flagged(
    questions: dict[str, QuestionResult], run: Run, assignment: Assignment
) -> dict[str, QuestionResult]:
    """Ask a person wherever one cause may be costing twice, and no edit could show whether it is.

    The model answer could stand in for the wrong one, but it must never enter the student's process.
    """
    template, questions = assignment.template, dict(questions)
    wrong = {id: _wrong_functions(result, id, assignment) for id, result in questions.items()}
    for id, own in wrong.items():
        if own and not questions[id].flags:
            for called in Program.of(own, id, run).definitions:
                other = template.asked_by.get(called.name, id)
                if other != id and called.name in wrong[other]:
                    cause = flag(Reason.CALLS_A_WRONG_ANSWER, called.name)
                    questions[id] = replace(questions[id], flags=[cause])
    return questions


def _wrong_functions(result: QuestionResult, id: str, assignment: Assignment) -> set[str]:
    """Return the question's functions that fail on more than a special case, and were not mended."""
    if not result.outcomes:
        return set()
    names, edges = assignment.template.functions_of(id), assignment.questions[id].edges
    about = {check.name: check.about for check in assignment.questions[id].checks}
    mended = {
        check
        for mend in result.mends
        if all(fault.check in edges for fault in mend.remaining)
        for check in mend.checks
    }
    wrong: set[str] = set()
    for outcome in result.outcomes:
        if (
            outcome.fault
            and outcome.fault != "library-call"
            and outcome.check not in edges | mended
        ):
            wrong |= {about[outcome.check]} if about[outcome.check] else names
    return wrong
