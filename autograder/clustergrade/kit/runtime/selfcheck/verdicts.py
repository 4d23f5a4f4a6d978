"""The words in which a self-check reports on one question."""

from collections.abc import Iterator

from ..questions import Outcome, Question, distinct_faults

# The grader looks for these verdicts in the outputs that were saved, so they must not change.
PASSED = "passed the self-check"
NOT_PASSED = {
    "wrong": "not right yet",
    "begun": "not finished yet",
    "blank": "not answered yet",
    "stale": "needs running again",
}
Line = tuple[str, str]  # its style, such as "pass", "fail" or "detail", and its text


def verdict_lines(question: Question, outcomes: list[Outcome], brief: bool) -> Iterator[Line]:
    """The verdict on one question. If `brief`, the checks that passed are not listed."""
    faults = distinct_faults(outcomes)
    passed = all(outcome.passed for outcome in outcomes)
    if not outcomes:
        yield "later", f"{question.id}: has no self-check, and is marked after hand-in"
    elif passed and question.form_only:
        yield "pass", f"{question.id}: {PASSED}, which here looks only at the form"
    elif passed:
        yield "pass", f"{question.id}: {PASSED}"
    elif {fault.fault for fault in faults} == {"not-attempted"}:
        begun = any(outcome.passed for outcome in outcomes)
        yield "blank", f"{question.id}: {NOT_PASSED['begun' if begun else 'blank']}"
    else:
        yield "fail", f"{question.id}: {NOT_PASSED['wrong']}"
    for outcome in outcomes:
        if outcome.passed and not brief:
            yield "detail", f"  ok: {outcome.sentence}"
        elif outcome in faults:
            yield "detail", f"  {outcome.fault}: {outcome.seen}"
            if outcome.hint:
                yield "detail", f"  Hint: {outcome.hint}"
        elif outcome.broke:
            yield "detail", f"  Please tell your instructor that a check broke: {outcome.broke}"
    if passed and question.later:
        yield "detail", f"  Marked after hand-in: {question.later}."
