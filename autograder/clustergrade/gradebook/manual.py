"""The marks that a person gives, and the rubrics that they give them by.

The score and the comment are nbgrader's own, so they can be set in the formgrader too. What we
store besides is each rubric, which of its items each student got, and who marked them.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sql

from ..content.assignment import Assignment
from ..content.rubrics import Item
from ..core.files import digest
from ..core.records import Mark
from . import store
from .history import Change, What
from .mark_store import MarkStore
from .marking_tables import Answer, given_marks, put
from .scheme import Decision, Scheme

_FEW = 20  # reading this many students one by one is quicker than reading a large class


class Conflict(Exception):
    """What the marker was looking at has changed since."""


@dataclass(frozen=True)
class Entry:
    """One student's answer to one question, as it stands."""

    decision: Decision
    mark: Mark
    marker: str  # who last gave or confirmed the manual mark on the marking page, or ""
    graded_as: str  # the key of the student's result, which changes with the work

    @property
    def version(self) -> str:
        """Changes whenever a marker would want to look again, which shows up a stale page."""
        return digest([self.decision, self.mark.automatic, self.marker, self.graded_as])


class GivenMark(NamedTuple):
    question: str
    marker: str
    score: float


class ManualMarks:
    """Reads and writes one assignment's manual marks, in the caller's transaction.

    Every write goes into the history, under `who` and `why`.
    """

    def __init__(self, mark_store: MarkStore, assignment: Assignment) -> None:
        self._mark_store, self._name = mark_store, assignment.name
        self._points = {task.id: task.points for task in assignment.worksheet.tasks}

    def scheme(self, db: sql.Connection, question: str) -> Scheme:
        rows = store.rubric_items.select().filter_by(assignment=self._name, question=question)
        return Scheme(
            self._points[question],
            [Item(row.points, row.text) for row in db.execute(rows.order_by("position"))],
        )

    def entry(self, db: sql.Connection, answer: Answer) -> Entry:
        return self._entries(db, answer.question, answer.student)[answer.student]

    def entries(
        self, db: sql.Connection, question: str, students: Collection[str]
    ) -> dict[str, Entry]:
        if len(students) <= _FEW:
            return {student: self.entry(db, Answer(question, student)) for student in students}
        everyone = self._entries(db, question)
        return {student: everyone[student] for student in students}

    def given(self, db: sql.Connection) -> list[GivenMark]:
        """Return the marks that were last given to each answer on the marking page."""
        query = sql.select(*given_marks.c[GivenMark._fields]).filter_by(assignment=self._name)
        return [GivenMark(*row) for row in db.execute(query)]

    def counts_by_marker(self, db: sql.Connection, question: str | None) -> dict[str, int]:
        """Count each marker's marks, for one question or for all."""
        query = sql.select(given_marks.c.marker, sql.func.count()).group_by(given_marks.c.marker)
        query = query.where(given_marks.c.assignment == self._name)
        if question is not None:
            query = query.where(given_marks.c.question == question)
        return dict(db.execute(query).all())

    def holders(self, db: sql.Connection, question: str) -> set[str]:
        """Return the students who have any of this question's items."""
        query = sql.select(store.rubric_choices.c.student)
        return set(db.scalars(query.filter_by(assignment=self._name, question=question)))

    def write(
        self,
        db: sql.Connection,
        answer: Answer,
        decision: Decision,
        marker: str,
        who: str,
        why: str,
    ) -> None:
        """Save a decision as `marker`'s. That is not `who` when an undo restores another's mark."""
        question, student = answer
        scheme = self.scheme(db, question)
        automatic = self._mark_store.question_marks(db, question, student)[student].automatic
        score = scheme.score_for(decision, automatic)
        whose = {"assignment": self._name, **answer._asdict()}
        db.execute(store.rubric_choices.delete().filter_by(**whose))
        for position in decision.items:
            db.execute(store.rubric_choices.insert(), whose | {"position": position})
        if score is None:
            db.execute(given_marks.delete().filter_by(**whose))
        else:
            put(db, given_marks, whose, marker=marker, score=score, start=decision.start)
        awaits = decision.flagged or (score is None and automatic is None)
        comment = scheme.comment_for(decision)
        self._mark_store.write_manual(db, question, student, score, comment, awaits, who, why)

    def set_items(
        self, db: sql.Connection, question: str, items: list[Item], who: str, why: str
    ) -> None:
        """Replace the rubric. Everyone who has an item that changes gets its new points and words.

        An item is known by its position, so one that anybody has must not be moved or removed.
        """
        before = self.scheme(db, question).items
        entries = self.entries(db, question, self.holders(db, question))
        place = {"assignment": self._name, "question": question}
        db.execute(store.rubric_items.delete().filter_by(**place))
        for position, item in enumerate(items):
            row = {"position": position, "points": item.points, "text": item.text}
            db.execute(store.rubric_items.insert(), place | row)
        changes = {
            position: Change(
                "", question, What.RUBRIC_ITEM, _told(before, position), _told(items, position)
            )
            for position in range(max(len(before), len(items)))
            if before[position : position + 1] != items[position : position + 1]
        }
        self._mark_store.history.append(db, changes.values(), who, why)
        affected = {
            student: entry
            for student, entry in entries.items()
            if not changes.keys().isdisjoint(entry.decision.items)
        }
        for student, entry in affected.items():
            self.write(db, Answer(question, student), entry.decision, entry.marker, who, why)

    def _entries(
        self, db: sql.Connection, question: str, only_student: str | None = None
    ) -> dict[str, Entry]:
        whose = {"assignment": self._name, "question": question}
        if only_student is not None:
            whose["student"] = only_student
        scheme = self.scheme(db, question)
        keys = store.keys(db, self._name, only_student)
        choices = _choices(db, whose)
        given = {row.student: row for row in db.execute(given_marks.select().filter_by(**whose))}
        entries = {}
        for student, mark in self._mark_store.question_marks(db, question, only_student).items():
            if student in keys:
                row = None if mark.manual is None else given.get(student)
                marker, start = (row.marker, row.start) if row else ("", None)
                decision = scheme.decision_behind(mark, choices.get(student, ()), start)
                entries[student] = Entry(decision, mark, marker, keys[student])
        return entries


def _choices(db: sql.Connection, whose: Mapping[str, str]) -> dict[str, tuple[int, ...]]:
    """Return the positions of the rubric items that each student got."""
    choices: dict[str, tuple[int, ...]] = {}
    for row in db.execute(store.rubric_choices.select().filter_by(**whose).order_by("position")):
        choices[row.student] = (*choices.get(row.student, ()), row.position)
    return choices


def _told(items: list[Item], position: int) -> str:
    """Return an item as the history holds it, or "" if there is none at that position."""
    if position >= len(items):
        return ""
    return f"{position + 1}. {items[position].text} ({items[position].points:+g})"
