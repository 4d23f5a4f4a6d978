"""Students' own deadlines.

nbgrader keeps an extension as a length of time, on a submission. So it has no place for one that is
granted before hand-in, and it moves each along with the class's deadline. We keep the moment that
was granted, and set nbgrader's length of time to match.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

import sqlalchemy as sql

from ..core.records import Marks
from ..core.times import moment
from .history import Change, History, What
from .nbgrader_tables import submissions
from .store import extensions as table
from .tracking import OUTSIDE

# Built once, since building a statement costs more than running it.
_SELECT = table.select().filter_by(assignment=sql.bindparam("assignment"))
_SELECT_ONE = _SELECT.filter_by(student=sql.bindparam("student"))


class Extensions:
    """One assignment's. `assignment_id` is nbgrader's id for it."""

    def __init__(self, assignment: str, assignment_id: str, history: History) -> None:
        self._assignment, self._assignment_id, self._history = assignment, assignment_id, history

    def ends(self, db: sql.Connection, marks: Mapping[str, Marks]) -> dict[str, datetime]:
        """Return when each extension ends, with those in `marks` that nbgrader's API granted."""
        in_nbgrader = {
            student: each.deadline
            for student, each in marks.items()
            if each.extension and each.deadline
        }
        granted = db.execute(_SELECT, {"assignment": self._assignment})
        return in_nbgrader | {row.student: row.until for row in granted}

    def grant(self, db: sql.Connection, student: str, until: datetime | None) -> Change:
        """Replace the student's extension or, with None, cancel it.

        The caller then calls `apply`, and records the change together with its effects.
        """
        self._set_length(db, student, None)
        return self._replace(db, student, until)

    def apply(
        self, db: sql.Connection, marks: Mapping[str, Marks], due: datetime | None, only: str | None
    ) -> dict[str, Marks]:
        """Give nbgrader the length of each extension, and return the marks with it.

        They are the marks of `only` one student or, if that is None, of the whole class.
        """
        extended = dict(marks)
        query = _SELECT if only is None else _SELECT_ONE
        for row in db.execute(query, {"assignment": self._assignment, "student": only}).all():
            own, length = marks.get(row.student), None
            if own and own.extension != row.length:
                # Somebody has used nbgrader's API since, and the later decision stands.
                self._history.append(db, [self._replace(db, row.student, None)], *OUTSIDE)
                continue
            if own and due and row.until > due:
                length = row.until - due
            if length != row.length:
                self._set_length(db, row.student, length)
            if own:
                extended[row.student] = replace(own, extension=length)
        return extended

    def _replace(self, db: sql.Connection, student: str, until: datetime | None) -> Change:
        whose = {"assignment": self._assignment, "student": student}
        earlier = db.execute(_SELECT_ONE, whose).first()
        db.execute(table.delete().filter_by(**whose))
        if until:
            db.execute(table.insert(), whose | {"until": until})
        before, after = moment(earlier.until) if earlier else "", moment(until) if until else ""
        return Change(student, "", What.EXTENSION_END, before, after)

    def _set_length(self, db: sql.Connection, student: str, length: timedelta | None) -> None:
        ours = table.update().filter_by(assignment=self._assignment, student=student)
        db.execute(ours, {"length": length})
        theirs = submissions.update().filter_by(
            assignment_id=self._assignment_id, student_id=student
        )
        db.execute(theirs, {"extension": length})
