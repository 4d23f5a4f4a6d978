"""Whether a mark awaits a person after grading. Nobody is asked to review the same thing twice."""

from ..content.worksheet import Task, Worksheet
from ..core.records import Mark, Result
from ..grading.scores import flag_holder, question_flags, submission_flags


def awaits_person(
    task: Task, worksheet: Worksheet, mark: Mark, now: Result, earlier: Result | None
) -> bool:
    """Whether a person must look at this question, now that it has been graded again.

    `mark` has the new automatic score. Its other fields are as a person left them, when the result
    was `earlier`.
    """
    if mark.score is None or (mark.manual or 0) > task.points:
        return True
    own_flags = question_flags(task, now)
    # Flags about the whole submission are all held by one of its questions.
    held_flags = submission_flags(worksheet, now) if task == flag_holder(worksheet) else []
    has_persons_say = mark.has_persons_say and task.points != 0
    if not (own_flags or held_flags or has_persons_say):
        return False
    # There is something to review, unless a person has reviewed exactly that already.
    if mark.awaits_person or earlier is None or not same_answer(task.id, now, earlier):
        return True
    reviewed_reasons = {flag.reason for flag in earlier.questions[task.id].flags}
    if any(flag.reason not in reviewed_reasons for flag in own_flags):
        return True
    if not held_flags:
        return False
    work_changed = not all(same_answer(question, now, earlier) for question in now.questions)
    return work_changed or not set(held_flags) <= set(submission_flags(worksheet, earlier))


def same_answer(question: str, now: Result, earlier: Result) -> bool:
    """Whether both results have the same answer, apart from blank lines and trailing spaces."""
    # A mark for work that could not be graded is no judgement of any answer, even a blank one.
    if question not in earlier.questions or (earlier.ungraded and not now.ungraded):
        return False
    answer, before = now.questions[question].answer, earlier.questions[question].answer
    if before or not earlier.unplaced:
        return _lines(answer) == _lines(before)
    # Code that belonged to no question may since have been placed under one.
    return set(_lines(answer)) <= set(_lines(earlier.unplaced))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]
