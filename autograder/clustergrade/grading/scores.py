"""Fractions -> points, and the flags and words that go with them."""

from dataclasses import replace

from ..content.worksheet import Task, Worksheet
from ..core.flags import ID_REASONS, Flag, Reason, flag
from ..core.records import Mark, Marks, QuestionResult, Result, all_passed
from ..kit.runtime.questions import distinct_faults
from .edits.telling import change_in_words, mark_in_words

# A question with no points has no mark to lose, but these flags also affect other questions.
_MATTER_WITHOUT_POINTS = (Reason.CHECK_ASKS, *ID_REASONS)
# A written answer is also flagged when its second mark differs, which a `Mark` does not show.
OR_DISPUTED = ", or its two markers disagree"


def automatic_score(task: Task, result: Result) -> float | None:
    """Return a question's points, or None if only a person can give them.

    A written question scores 0 automatically only if nothing that was handed in could answer it.
    """
    question = result.questions[task.id]
    if not task.points and not result.ungraded:
        return 0.0
    if task.prose:
        may_be_answered = result.ungraded or question.answer or result.unmarked_files
        return None if may_be_answered else 0.0
    if not question.outcomes:
        return None
    return round(task.points * question.fraction, 2)


def fault_ids(question: QuestionResult) -> list[str]:
    return list(dict.fromkeys(outcome.fault for outcome in question.outcomes if outcome.fault))


def submission_flags(worksheet: Worksheet, result: Result) -> list[Flag]:
    """Return the flags that belong to the whole submission, and not to one question."""
    if result.obstacle and not result.kept:
        return [result.obstacle]
    flags = [result.obstacle, flag(Reason.EARLIER_MARKS_KEPT)] if result.obstacle else []
    has_gaps = any(task.points and _has_gap(result.questions[task.id]) for task in worksheet.tasks)
    if result.unmarked_files and has_gaps:
        flags.append(flag(Reason.UNMARKED_FILE, ", ".join(result.unmarked_files[:5])))
    return flags + result.flags


def _has_gap(question: QuestionResult) -> bool:
    return question.blank or "not-attempted" in fault_ids(question)


def question_flags(task: Task, result: Result) -> list[Flag]:
    flags = result.questions[task.id].flags
    if task.points:
        return list(flags)
    return [each for each in flags if each.reason in _MATTER_WITHOUT_POINTS]


def flag_holder(worksheet: Worksheet) -> Task:
    """Return the question that carries the submission's own flags, as nbgrader flags only questions.

    It is the first with points, and is a code question if possible, since marking a written one
    would clear the flag.
    """
    with_points = [task for task in worksheet.tasks if task.points] or worksheet.tasks
    of_code = [task for task in with_points if not task.prose] or with_points
    return of_code[0]


def flags_held_by(task: Task, worksheet: Worksheet, result: Result) -> list[Flag]:
    """Return a question's own flags, after the submission's if this question carries those."""
    flags = question_flags(task, result)
    if result.ungraded or task == flag_holder(worksheet):
        return submission_flags(worksheet, result) + flags
    return flags


def all_flags(worksheet: Worksheet, result: Result) -> list[Flag]:
    flags = submission_flags(worksheet, result)
    for task in worksheet.tasks:
        flags += question_flags(task, result)
    return list(dict.fromkeys(flags))


def verdict(task: Task, result: Result) -> str:
    """Return what the checks said about a question, or why there were none."""
    question = result.questions[task.id]
    if task.prose:
        is_blank = automatic_score(task, result) == 0 and not question.answer
        return "No answer was given." if is_blank else "To be marked by a person."
    faults = distinct_faults(question.outcomes)
    if sentences := [f"{fault.seen} {fault.hint}".strip() for fault in faults]:
        return " ".join([*sentences, *map(change_in_words, question.edits)])
    return "Correct." if all_passed(question.outcomes) else ""


def message(task: Task, worksheet: Worksheet, result: Result, for_staff: bool = False) -> str:
    """Return the verdict on a question, followed by any reasons for review."""
    said = "" if result.ungraded else verdict(task, result)
    for mend in result.questions[task.id].mends:
        said += f" {mark_in_words(mend, task, worksheet)}"
    if flags := flags_held_by(task, worksheet, result):
        reasons = (each.for_staff if for_staff else each.for_student for each in flags)
        said += f" Needs review: {'; '.join(reasons)}."
    return said.strip()


def keeping_earlier_marks(result: Result, earlier: Result | None) -> Result:
    """Fall back on the earlier result, with a flag, for whatever could not be graded this time.

    That is the whole submission if it is unreadable or blank, and otherwise any unchanged answer on
    which a check broke.
    """
    if earlier is None or earlier.ungraded or earlier.questions.keys() != result.questions.keys():
        return result
    if result.obstacle:
        return replace(earlier, obstacle=result.obstacle, kept=True)
    if is_untouched(result) and not is_untouched(earlier):
        obstacle = flag(Reason.ONLY_THE_TEMPLATE, "the work that was handed in last")
        return replace(earlier, obstacle=obstacle, kept=True)
    questions = dict(result.questions)
    for id, now in questions.items():
        before = earlier.questions[id]
        if any(outcome.broke for outcome in now.outcomes) and before.answer == now.answer:
            questions[id] = replace(before, flags=[*now.flags, flag(Reason.EARLIER_MARK_KEPT)])
    return replace(result, questions=questions)


def is_untouched(result: Result) -> bool:
    return not result.unplaced and all(question.blank for question in result.questions.values())


def is_flagged(task: Task, mark: Mark) -> bool:
    """Whether a mark awaits a person for any reason other than prose that is not yet marked."""
    return mark.awaits_person and not (task.prose and mark.score is None)


def reasons_for(task: Task, mark: Mark, worksheet: Worksheet, result: Result) -> list[str]:
    """Return why this question awaits a person, in words for staff."""
    if not mark.awaits_person:
        return []
    own = question_flags(task, result)
    reasons = [each.for_staff for each in flags_held_by(task, worksheet, result) if each not in own]
    if own:
        where = "" if any(task.id in each.facts for each in own) else f" [{task.id}]"
        reasons.append("; ".join(each.for_staff for each in own) + where)
    if mark.manual is not None and mark.manual > task.points:
        return [*reasons, f"the manual mark for {task.id} is above its {task.points:g} points"]
    if reasons or not is_flagged(task, mark):
        return reasons
    if mark.has_persons_say:
        changed = f"the answer to {task.id} changed after it was marked by hand"
        return [changed + OR_DISPUTED if task.prose else changed]
    return [f"{task.id} has no mark"]


def reasons_to_look(worksheet: Worksheet, marks: Marks, result: Result) -> list[str]:
    """Return every distinct reason why a submission awaits a person."""
    reasons = []
    for task in worksheet.tasks:
        reasons += reasons_for(task, marks.questions[task.id], worksheet, result)
    return list(dict.fromkeys(reasons))
