"""What a person needs to decide on a flag: the other files, and the marks of earlier answers."""

from dataclasses import dataclass

import sqlalchemy as sql

from ...core.errors import UserError
from ...core.flags import Reason
from ...core.records import UNPLACED, Mark
from ...gradebook.attempts import set_aside
from ...gradebook.chosen_files import ChosenFiles
from ...gradebook.marking_tables import Answer
from ...intake.candidates import Candidate
from ...intake.choose import files_with_answers, read_submission
from ...intake.folder import fingerprint
from .differences import Row, side_by_side
from .parts import MarkingParts


@dataclass(frozen=True)
class RivalFile:
    name: str
    data: bytes
    attempt: str  # the folder of the other attempt that it is in, or "" if it is in the marked one
    questions_answered: int
    differences: dict[str, list[Row]]  # from the marked file, under each question's title


def rival_files(parts: MarkingParts, student: str) -> list[RivalFile]:
    """Return the marked file and then any others that might be the work, or nothing if none might."""
    course, assignment = parts.course, parts.assignment
    folder = course.folder("submitted", assignment.name, student)
    flags = parts.answers.results[student].flags
    named = [name for flag in flags if flag.reason == Reason.RIVAL_FILE for name in flag.facts]
    fuller = [flag.secret for flag in flags if flag.reason == Reason.FULLER_ATTEMPT]
    # A choice can end the flag, and must still be open to second thoughts.
    chosen = ChosenFiles(parts.mark_store, assignment.name).of(student, fingerprint(folder))
    if not (named or fuller or chosen):
        return []
    marked_name = named[0] if named else read_submission(folder, assignment, chosen=chosen).file
    own = {each.file.name: each for each in files_with_answers(folder, assignment)}
    if marked_name not in own:  # other files have been handed in, and not graded yet
        return []
    marked = own.pop(marked_name)
    others = [("", each) for name, each in own.items() if name in named or not each.is_backup]
    for attempt in set_aside(course, assignment.name, student):
        if attempt.name in fuller:
            others += [
                (attempt.name, each) for each in files_with_answers(attempt.folder, assignment)
            ]
    return [
        RivalFile(
            each.file.name,
            each.file.data,
            where,
            len(each.answered),
            _differences(parts, marked, each),
        )
        for where, each in [("", marked), *others]
    ]


def _differences(parts: MarkingParts, marked: Candidate, other: Candidate) -> dict[str, list[Row]]:
    titles = {task.id: f"{task.number}. {task.title}" for task in parts.answers.tasks.values()}
    titles[UNPLACED] = "Under no question"
    differences = {}
    for question, title in titles.items():
        left, right = marked.submission.answer(question), other.submission.answer(question)
        if left != right:
            differences[title] = side_by_side(left, right)
    return differences


def choose_file(parts: MarkingParts, student: str, file: str, marker: str) -> None:
    names = [rival.name for rival in rival_files(parts, student) if not rival.attempt]
    if file not in names:
        raise UserError("That is not one of this student's files.")
    folder = parts.course.folder("submitted", parts.assignment.name, student)
    choices = ChosenFiles(parts.mark_store, parts.assignment.name)
    choices.choose(student, fingerprint(folder), names[0], file, marker)


def marks_for_earlier_answers(
    db: sql.Connection, parts: MarkingParts, student: str
) -> dict[Answer, Mark]:
    """Return the student's manual marks that await another look, other than disagreements.

    There are none unless at least one has an automatic mark to take its place.
    """
    sample = parts.seconds.sample(db, student=student)
    found = {}
    for question in parts.answers.tasks:
        answer = Answer(question, student)
        mark = parts.mark_store.question_marks(db, question, student)[student]
        is_disputed = answer in sample and sample[answer].is_disputed
        if mark.awaits_person and mark.manual is not None and not is_disputed:
            found[answer] = mark
    return found if any(mark.automatic is not None for mark in found.values()) else {}
