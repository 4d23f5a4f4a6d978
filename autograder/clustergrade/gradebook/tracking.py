"""Keeping the history in step with the gradebook, by recording wherever the two differ.

Our own writes are recorded this way straight after they are made. So a difference that is there
before one of them was made by another program, such as the formgrader.
"""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sql

from ..core.records import Marks
from ..core.times import duration, moment
from .history import Change, History, Values, What, as_text

# Who and why, for changes that were not seen being made.
FOUND = ("someone", "found in the gradebook when the history began")
OUTSIDE = ("the formgrader or another program", "made outside clustergrade, and first seen now")
_OF_A_STUDENT = (
    What.HANDED_IN,
    What.EXTENSION,
    What.AUTOMATIC,
    What.MANUAL,
    What.EXTRA,
    What.COMMENT,
    What.FLAG,
    What.PENALTY,
)


def _values_of(marks: Marks) -> Values:
    """Return all that the history follows of one student's marks, less whatever is empty."""
    values = {
        # This is never empty, so that every student who has been seen has an entry.
        ("", What.HANDED_IN): moment(marks.timestamp) if marks.timestamp else "unknown",
        ("", What.EXTENSION): duration(marks.extension.total_seconds()) if marks.extension else "",
    }
    for question, mark in marks.questions.items():
        values[question, What.AUTOMATIC] = as_text(mark.automatic)
        if mark.has_persons_say:
            values[question, What.MANUAL] = as_text(mark.manual)
            values[question, What.EXTRA] = as_text(mark.extra or None)
            values[question, What.COMMENT] = mark.comment
        # An answer that merely has no mark yet is not flagged.
        if mark.awaits_person and mark.score is not None:
            values[question, What.FLAG] = "raised"
    values["", What.PENALTY] = as_text(marks.penalty or None)
    return {place: value for place, value in values.items() if value}


def changes_between(before: Marks | None, after: Marks) -> list[Change]:
    return _changes(after.student, _values_of(before) if before else {}, _values_of(after))


def _changes(student: str, before: Values, after: Values) -> list[Change]:
    if before == after:
        return []
    return [
        Change(student, *place, before.get(place, ""), after.get(place, ""))
        for place in after | before
        if before.get(place) != after.get(place)
    ]


def record_unseen(
    db: sql.Connection, history: History, marks: Mapping[str, Marks], only: str | None
) -> None:
    """Record whatever the gradebook's `marks` have that the history has not, and the reverse.

    They are the marks of `only` one student or, if that is None, of the whole class.
    """
    recorded = history.latest(db, _OF_A_STUDENT, only)
    found, outside = [], []
    for student in sorted({*marks, *recorded}):
        now = _values_of(marks[student]) if student in marks else {}
        if student in recorded:
            outside += _changes(student, recorded[student], now)
        else:
            found += _changes(student, {}, now)
    history.append(db, found, *FOUND)
    history.append(db, outside, *OUTSIDE)


def record_deadline(db: sql.Connection, history: History, due: datetime | None) -> None:
    """Record the class's deadline if it is new. Only nbgrader ever sets it."""
    recorded = history.latest(db, (What.DEADLINE,), student="").get("", {})
    now = {("", What.DEADLINE): moment(due)} if due else {}
    history.append(db, _changes("", recorded, now), *OUTSIDE)
