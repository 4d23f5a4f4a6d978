"""The record of every change to a mark: who or what made it, when, from what, to what, and why.

Entries are only ever added, in the transaction that makes the change. So the last entry about a
value equals the value in the gradebook, unless another program has changed it since.
"""

import getpass
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sql

from ..core.times import moment, now
from .store import history as table


class What(StrEnum):
    """What changed. These words are stored, so they must stay as they are."""

    AUTOMATIC = "automatic mark"
    MANUAL = "marker's mark"
    EXTRA = "extra credit"
    COMMENT = "comment"
    FLAG = "flag"
    RUBRIC_ITEM = "rubric item"
    HANDED_IN = "hand-in time"
    DEADLINE = "deadline"
    EXTENSION = "extension"
    EXTENSION_END = "end of the extension"
    PENALTY = "late penalty"
    SECOND_MARK = "second mark"
    SECOND_COMMENT = "second marker's comment"
    FILE = "file to mark"

    @property
    def is_words(self) -> bool:
        """Whether its values are what a person wrote."""
        return self in (What.COMMENT, What.SECOND_COMMENT, What.RUBRIC_ITEM)

    def shown(self, value: str, zone: str = "") -> str:
        """Return a value as it stands in a sentence: words in quotes, and a time in `zone`."""
        if self in (What.HANDED_IN, What.DEADLINE, What.EXTENSION_END):
            with suppress(ValueError):  # it may be empty, or "unknown"
                return moment(datetime.fromisoformat(value.removesuffix(" UTC")), zone)
        return f'"{" ".join(value.split())}"' if value and self.is_words else value


Values = dict[tuple[str, What], str]  # one student's, by the question and what they are


class Change(NamedTuple):
    """One value, before and after. "" stands for no value."""

    student: str  # "" if the change is the whole class's, as a rubric item's is
    question: str  # "" if it is the whole submission's, as a penalty's is
    what: What
    before: str
    after: str


@dataclass(frozen=True)
class Entry:
    """A change as it was recorded."""

    time: datetime  # in UTC, like nbgrader's own times
    who: str
    why: str
    change: Change

    @property
    def sentence(self) -> str:
        """Such as "ann changed the marker's mark from 2 to 3 (undo)". It may quote a comment."""
        what = self.change.what
        before, after = what.shown(self.change.before), what.shown(self.change.after)
        if what is What.FLAG:
            action = "raised the flag" if after else "cleared the flag"
        elif not before:
            action = f"set the {what} to {after}"
        elif not after:
            action = f"removed the {what}, which was {before}"
        else:
            action = f"changed the {what} from {before} to {after}"
        return f"{self.who} {action} ({self.why})"


class History:
    """One assignment's entries."""

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment

    def append(self, db: sql.Connection, changes: Iterable[Change], who: str, why: str) -> None:
        """Record the changes, leaving out any whose two values are the same."""
        cause = {"assignment": self._assignment, "time": now(), "who": who, "why": why}
        rows = [cause | change._asdict() for change in changes if change.before != change.after]
        if rows:
            db.execute(table.insert(), rows)

    def entries(
        self,
        db: sql.Connection,
        student: str | None = None,
        question: str | None = None,
        with_class: bool = False,
    ) -> list[Entry]:
        """Return the entries, oldest first: all of them, or one student's, or one question's.

        `with_class` adds, to one student's, the changes that were the whole class's.
        """
        query = sql.select(*table.c["time", "who", "why", *Change._fields])
        query = query.filter_by(assignment=self._assignment).order_by(table.c.id)
        if student is not None:
            query = query.where(table.c.student.in_([student, ""] if with_class else [student]))
        if question is not None:
            query = query.filter_by(question=question)
        return [
            Entry(time, who, why, Change(whose, where, What(what), before, after))
            for time, who, why, whose, where, what, before, after in db.execute(query)
        ]

    def latest(
        self, db: sql.Connection, whats: Collection[What], student: str | None = None
    ) -> dict[str, Values]:
        """Return the values as last recorded, by student. Empty ones are left out."""
        query = _LATEST if student is None else _LATEST_OF_ONE
        wanted = {what.value: what for what in whats}
        values: dict[str, Values] = {}
        rows = db.execute(query, {"assignment": self._assignment, "student": student})
        for whose, question, what, value in rows.all():
            if what in wanted:
                theirs = values.setdefault(whose, {})
                if value:
                    theirs[question, wanted[what]] = value
        return values


def _select_latest(*columns: str) -> sql.Executable:
    """Select the last entry about each value, among those that match parameters of these names."""
    place = table.c["student", "question", "what"]
    matches = [table.c[name] == sql.bindparam(name) for name in columns]
    last = sql.select(sql.func.max(table.c.id)).where(*matches).group_by(*place)
    return sql.select(*place, table.c.after).where(table.c.id.in_(last))


# Built once, since building a statement costs more than running it.
_LATEST, _LATEST_OF_ONE = _select_latest("assignment"), _select_latest("assignment", "student")


def as_text(number: float | None) -> str:
    """Return a mark as the history holds it."""
    return "" if number is None else f"{number:.10g}"


def current_user() -> str:
    """Return the name under which the person who runs this command is recorded."""
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container may run under a number that has no name
        return "an unnamed user"
