"""What a whole class wrote, read without the rest of their results."""

import msgspec
import sqlalchemy as sql

from ..core.records import UNPLACED, Result
from . import store


class _Question(msgspec.Struct):
    answer: str = ""


class _Written(msgspec.Struct):
    """The part of a stored `Result` that the student wrote, which is far quicker to decode."""

    questions: dict[str, _Question]
    unplaced: str = ""


def by_question(result: Result | _Written) -> dict[str, str]:
    answers = {id: question.answer for id, question in result.questions.items()}
    return answers | {UNPLACED: result.unplaced}


def read_answers(db: sql.Connection, assignment: str) -> dict[str, dict[str, str]]:
    """Return each graded student's answers. It only reads, so any course's gradebook will do."""
    if not sql.inspect(db).has_table(store.results.name):
        return {}
    answers = {}
    for student in store.keys(db, assignment):
        if encoded := store.load_encoded(db, assignment, student):
            answers[student] = by_question(msgspec.json.decode(encoded.result, type=_Written))
    return answers
