"""Fractions -> points, and the words that go with them."""

from dataclasses import replace

from ..authoring.worksheet import Task, Worksheet
from ..kit.questions import distinct_faults
from ..records import Mark, Marks, QuestionResult, Result


def automatic_score(task: Task, result: Result) -> float | None:
    """None where only a person can say. Prose earns nothing automatically, but a blank is 0."""
    question = result.questions[task.id]
    if result.ungraded:
        return None
    if task.prose:
        return None if question.answer and task.points else 0.0
    return round(task.points * question.fraction, 2) if question.outcomes else None


def fault_ids(question: QuestionResult) -> list[str]:
    return list(dict.fromkeys(outcome.fault for outcome in question.outcomes if outcome.fault))


def message(task: Task, question: QuestionResult) -> str:
    sentences = [f"{each.seen} {each.hint}".strip() for each in distinct_faults(question.outcomes)]
    if question.review:
        sentences.append(f"Needs review: {question.review}.")
    if task.prose and not sentences:
        return "To be marked by a person." if question.answer else "No answer was given."
    return " ".join(sentences) or "Correct."


def keeping_earlier_marks(result: Result, earlier: Result | None) -> Result:
    """What could not be graded this time keeps its earlier mark, and says so."""
    if earlier is None or earlier.ungraded or earlier.questions.keys() != result.questions.keys():
        return result
    if result.ungraded:
        first = next(iter(earlier.questions))
        review = f"{result.ungraded}; the marks shown are from the last time it could be graded"
        flagged = {first: replace(earlier.questions[first], review=review)}
        return replace(earlier, questions=earlier.questions | flagged, kept=True)
    questions = dict(result.questions)
    for id, now in questions.items():
        before = earlier.questions[id]
        broke = any(outcome.review and not outcome.fault for outcome in now.outcomes)
        if broke and (before.answer, earlier.whole) == (now.answer, result.whole):
            questions[id] = replace(before, review=f"{now.review}; the earlier mark was kept")
    return replace(result, questions=questions)


def is_flagged(task: Task, mark: Mark) -> bool:
    """Whether a person is wanted, other than to mark prose for the first time."""
    return mark.awaits_person and not (task.prose and mark.manual is None)


def reason_to_look(task: Task, mark: Mark, result: Result) -> str:
    if not is_flagged(task, mark):
        return ""
    if mark.manual is not None and mark.manual > task.points:
        return f"the manual mark for {task.id} is above its {task.points:g} points"
    changed = f"the answer to {task.id} changed after it was marked by hand"
    return result.questions[task.id].review or (
        changed if mark.manual is not None else f"{task.id} has no mark"
    )


def reasons_to_look(worksheet: Worksheet, marks: Marks, result: Result) -> list[str]:
    reasons = (reason_to_look(task, marks.questions[task.id], result) for task in worksheet.tasks)
    return list(dict.fromkeys(filter(None, reasons)))
