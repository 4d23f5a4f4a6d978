"""Whether a mark awaits a person after grading. What they have seen, they are not asked again."""

from ..content.worksheet import Task, Worksheet
from ..core.records import Mark, Result
from ..grading.scores import flag_holder, question_flags, submission_flags


def awaits_person(
    task: Task, worksheet: Worksheet, mark: Mark, now: Result, earlier: Result | None
) -> bool:
    """`mark` has the new automatic score. The rest of it is as a person left it, for `earlier`."""
    if mark.score is None or (mark.manual or 0) > task.points:
        return True
    own = question_flags(task, now)
    held = submission_flags(worksheet, now) if task == flag_holder(worksheet) else []
    if not (own or held or (mark.manual is not None and task.points)):
        return False
    if mark.awaits_person or earlier is None or not same_answer(task.id, now, earlier):
        return True
    seen = {each.reason for each in earlier.questions[task.id].flags}
    if any(each.reason not in seen for each in own):
        return True
    if not held:
        return False
    is_same_work = all(same_answer(id, now, earlier) for id in now.questions)
    return not (is_same_work and set(held) <= set(submission_flags(worksheet, earlier)))


def same_answer(question: str, now: Result, earlier: Result) -> bool:
    if question not in earlier.questions:
        return False
    answer, before = now.questions[question].answer, earlier.questions[question].answer
    if before or not earlier.unplaced:
        return _lines(answer) == _lines(before)
    # Code that belonged to no question may since have been placed under one.
    return set(_lines(answer)) <= set(_lines(earlier.unplaced))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]
