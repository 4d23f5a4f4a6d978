"""The HTML of an answer, and of all that the marker needs beside it."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

import sqlalchemy as sql

from ...content.solutions import unmarked
from ...core.records import Result
from ...gradebook.attempts import set_aside
from ...gradebook.folders import Folders
from ...gradebook.replaced_answers import read_replaced_answers
from ...grading.scores import (
    OR_DISPUTED,
    flag_holder,
    flags_held_by,
    question_flags,
    reasons_for,
    submission_flags,
    verdict,
)
from ...intake.choose import read_submission
from ...intake.folder import MB, Unreadable, read_files
from ..rendering import templates
from .cards import Card
from .differences import side_by_side
from .parts import MarkingParts
from .review import marks_for_earlier_answers, rival_files

MAX_ATTACHED = 20 * MB  # of one student's files, in one page


def work_html(db: sql.Connection, parts: MarkingParts, card: Card) -> str:
    question, student = card.answer
    assignment, worksheet = parts.assignment, parts.assignment.worksheet
    task, result = parts.answers.tasks[question], parts.answers.results[student]
    folders = Folders.of(parts.course, assignment.name, student)
    rubric = assignment.rubrics.get(question)
    texts = [cell for cell in worksheet.cells if (cell.question, cell.kind) == (question, "text")]
    _heading, _, prompt = (texts[-1].source if texts else "").partition("\n")
    sampled = parts.seconds.sample(db, *card.answer).get(card.answer)
    comparison = sampled.comparison if sampled and not sampled.is_outdated else None
    is_disputed = comparison is not None and not comparison.agree
    needs_no_review = card.is_blind or is_disputed
    reasons = [] if needs_no_review else reasons_for(task, card.entry.mark, worksheet, result)
    among_reasons = flags_held_by(task, worksheet, result) if reasons else []
    flags = submission_flags(worksheet, result) + question_flags(task, result)
    has_other_notes = task.prose and result.notes not in result.questions[question].answer
    page = templates("marking").get_template("work.html")
    return page.render(
        task=task,
        tasks=parts.answers.tasks,
        result=result,
        saved=read_submission(folders.notebook, assignment),
        reasons=[reason.removesuffix(OR_DISPUTED) for reason in reasons],
        other_flags=[flag.for_staff for flag in flags if flag not in among_reasons],
        files=_unmarked_files(parts, student, result) if task.prose or reasons else {},
        rivals=rival_files(parts, student) if task == flag_holder(worksheet) else [],
        attached=_attached,
        comparison=comparison,
        scheme=parts.marks.scheme(db, question),
        notes=result.notes if has_other_notes else "",
        verdict="" if task.prose else verdict(task, result),
        prompt=prompt,
        model=unmarked(assignment.solved[question]),
        beside=[parts.answers.tasks[id] for id in rubric.beside] if rubric else [],
        **_since_marked(db, parts, card, is_under_review=bool(reasons)),
    )


def _since_marked(
    db: sql.Connection, parts: MarkingParts, card: Card, is_under_review: bool
) -> dict[str, Any]:
    """Return the answers that a manual mark under review was given to, and the student's like marks."""
    if not is_under_review or card.entry.mark.manual is None:
        return {"replaced": [], "stale_marks": {}}
    question, student = card.answer
    now = parts.answers.results[student].questions[question].answer
    replaced = read_replaced_answers(db, parts.assignment.name, card.answer)
    return {
        "replaced": [(earlier, side_by_side(earlier.answer, now)) for earlier in replaced],
        "stale_marks": marks_for_earlier_answers(db, parts, student),
    }


def _attached(data: bytes) -> str:
    """Return a file in base64, or "" if it is too large for the page."""
    return b64encode(data).decode() if len(data) <= MAX_ATTACHED else ""


def _unmarked_files(parts: MarkingParts, student: str, result: Result) -> dict[str, str]:
    """Each file that only a person can read, in base64 if there is room for it in the page."""
    found = dict.fromkeys(result.unmarked_files, "")
    if not found:
        return {}
    course, name = parts.course, parts.assignment.name
    folders = {"": course.folder("submitted", name, student)}
    folders |= {f"{other.name}/": other.folder for other in set_aside(course, name, student)}
    room = MAX_ATTACHED
    for prefix, folder in folders.items():
        with suppress(Unreadable):
            for file in read_files(folder):
                if prefix + file.name in found and len(file.data) <= room:
                    found[prefix + file.name] = _attached(file.data)
                    room -= len(file.data)
    return found
