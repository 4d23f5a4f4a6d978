"""A person's marks. The gradebook's own score and comment are the truth, wherever they were set;
all that we add is each rubric, and which of its items each student got."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import sqlalchemy as sql

from ..content.assignment import Assignment
from ..content.rubrics import Item
from ..core.errors import UserError
from ..core.files import digest
from ..core.records import Mark
from . import store
from .mark_store import MarkStore


class Conflict(Exception):
    """What the marker was looking at has changed since."""


@dataclass(frozen=True)
class Decision:
    items: tuple[int, ...] = ()  # positions in the rubric
    score: float | None = None  # set by hand, in place of the items' total
    note: str = ""
    flagged: bool = False  # it stays in the queue


@dataclass(frozen=True)
class Entry:
    """One student's answer to one question, as it stands."""

    decision: Decision
    mark: Mark
    version: str


class Scheme:
    """A question's points and rubric: turns a decision into a score and a comment, and back."""

    def __init__(self, points: float, items: list[Item]) -> None:
        self.points, self.items = points, items
        self.version = digest([points, items])

    def _total(self, chosen: tuple[int, ...]) -> float | None:
        total = round(sum(self.items[position].points for position in chosen), 2)
        return min(max(total, 0), self.points) if chosen else None

    def _lines(self, chosen: tuple[int, ...]) -> list[str]:
        return [
            f"- {self.items[position].text} ({self.items[position].points:+g})"
            for position in chosen
        ]

    def written(self, decision: Decision) -> tuple[float | None, str | None]:
        score = self._total(decision.items) if decision.score is None else decision.score
        return score, "\n".join([*self._lines(decision.items), "", decision.note]).strip() or None

    def read(self, mark: Mark, chosen: tuple[int, ...]) -> Decision:
        ours = self._lines(chosen)
        note = "\n".join(line for line in mark.comment.split("\n") if line not in ours).strip()
        chosen = () if mark.manual is None else chosen  # it was cleared in the formgrader
        score = None if mark.manual == self._total(chosen) else mark.manual
        return Decision(chosen, score, note, mark.awaits_person and mark.score is not None)


class ManualMarks:
    def __init__(self, mark_store: MarkStore, assignment: Assignment) -> None:
        self._mark_store, self._name = mark_store, assignment.name
        self._points = {task.id: task.points for task in assignment.worksheet.tasks}
        with mark_store.transaction() as db:
            for question, rubric in assignment.rubrics.items():
                if not self._scheme(db, question).items:  # from then on, the gradebook's copy rules
                    for position, item in enumerate(rubric.items):
                        self._put_item(db, question, position, item)

    def scheme(self, question: str) -> Scheme:
        with self._mark_store.engine.connect() as db:
            return self._scheme(db, question)

    def entries(self, question: str, student: str | None = None) -> dict[str, Entry]:
        with self._mark_store.engine.connect() as db:
            return self._entries(db, question, student)

    def decide(
        self, question: str, versions: Mapping[str, str], rubric: str, decision: Decision
    ) -> dict[str, Entry]:
        """Mark these students alike: all of them, or if any has changed meanwhile, none."""
        with self._mark_store.transaction() as db:
            scheme = self._scheme(db, question)
            if scheme.version != rubric:
                raise Conflict("The rubric was changed elsewhere.")
            if not set(decision.items) <= set(range(len(scheme.items))):
                raise UserError("The rubric has no such item.")
            if not 0 <= (decision.score or 0) <= scheme.points:
                raise UserError(f"A mark must be from 0 to {scheme.points:g}.")
            only = next(iter(versions)) if len(versions) == 1 else None
            now = self._entries(db, question, only)
            if any(
                student not in now or now[student].version != seen
                for student, seen in versions.items()
            ):
                raise Conflict("This answer or its mark was changed elsewhere.")
            for student in versions:
                awaits = decision.flagged or (
                    scheme.written(decision)[0] is None and now[student].mark.automatic is None
                )
                self._write(db, question, student, scheme, decision, awaits)
            self._settle(db, versions)
            now = self._entries(db, question, only)
            return {student: now[student] for student in versions}

    def set_item(self, question: str, rubric: str, position: int, item: Item) -> None:
        """Change an item, or add one at the end. Everyone who has it gets the new points and words."""
        with self._mark_store.transaction() as db:
            scheme = self._scheme(db, question)
            if scheme.version != rubric or not 0 <= position <= len(scheme.items):
                raise Conflict("The rubric was changed elsewhere.")
            holders = {
                student: entry
                for student, entry in self._entries(db, question).items()
                if position in entry.decision.items
            }
            self._put_item(db, question, position, Item(item.points, " ".join(item.text.split())))
            scheme = self._scheme(db, question)
            for student, entry in holders.items():
                self._write(db, question, student, scheme, entry.decision, entry.mark.awaits_person)
            self._settle(db, holders)

    def _settle(self, db: sql.Connection, students: Iterable[str]) -> None:
        """A late penalty may depend on the score."""
        for student in self._mark_store.late_students(db) & set(students):
            self._mark_store.update_penalties(db, student)

    def _scheme(self, db: sql.Connection, question: str) -> Scheme:
        rows = store.rubric_items.select().filter_by(assignment=self._name, question=question)
        return Scheme(
            self._points[question],
            [Item(row.points, row.text) for row in db.execute(rows.order_by("position"))],
        )

    def _put_item(self, db: sql.Connection, question: str, position: int, item: Item) -> None:
        place = {"assignment": self._name, "question": question, "position": position}
        db.execute(store.rubric_items.delete().filter_by(**place))
        db.execute(store.rubric_items.insert(), place | {"points": item.points, "text": item.text})

    def _entries(
        self, db: sql.Connection, question: str, student: str | None = None
    ) -> dict[str, Entry]:
        scheme, keys = self._scheme(db, question), store.keys(db, self._name, student)
        rows = store.rubric_choices.select().filter_by(assignment=self._name, question=question)
        chosen: dict[str, tuple[int, ...]] = {}
        for row in db.execute(
            (rows.filter_by(student=student) if student else rows).order_by("position")
        ):
            chosen[row.student] = (*chosen.get(row.student, ()), row.position)
        return {
            who: Entry(
                scheme.read(mark, chosen.get(who, ())),
                mark,
                digest([keys[who], mark, chosen.get(who)]),
            )
            for who, mark in self._mark_store.question_marks(db, question, student).items()
            if who in keys
        }

    def _write(
        self,
        db: sql.Connection,
        question: str,
        student: str,
        scheme: Scheme,
        decision: Decision,
        awaits: bool,
    ) -> None:
        whose = {"assignment": self._name, "question": question, "student": student}
        db.execute(store.rubric_choices.delete().filter_by(**whose))
        for position in decision.items:
            db.execute(store.rubric_choices.insert(), whose | {"position": position})
        self._mark_store.write_manual(db, question, student, *scheme.written(decision), awaits)
