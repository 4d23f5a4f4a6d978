"""The marks that a person gives.

The score and the comment are nbgrader's own, so they can be set in the formgrader too. All that we
store besides is each rubric, and which of its items each student got.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import sqlalchemy as sql

from ..content.assignment import Assignment
from ..content.rubrics import Item
from ..core.errors import UserError
from ..core.files import digest
from ..core.records import Mark
from . import store
from .history import current_user
from .mark_store import MarkStore


class Conflict(Exception):
    """What the marker was looking at has changed since."""


@dataclass(frozen=True)
class Decision:
    """What a marker chose for one answer."""

    items: tuple[int, ...] = ()  # positions in the rubric
    score: float | None = None  # set by hand, in place of the items' total
    note: str = ""
    flagged: bool = False  # keeps the answer in the queue for review


@dataclass(frozen=True)
class Entry:
    """One student's answer to one question, as it stands."""

    decision: Decision
    mark: Mark
    version: str  # changes with the answer or its mark, which shows up a stale page


class Scheme:
    """A question's points and rubric: turns a decision into a score and a comment, and back."""

    def __init__(self, points: float, items: list[Item]) -> None:
        self.points, self.items = points, items
        self.version = digest([points, items])

    def _total(self, chosen: tuple[int, ...]) -> float | None:
        """Return the chosen items' sum, held between 0 and the points, or None if there are none."""
        if not chosen:
            return None
        total = round(sum(self.items[position].points for position in chosen), 2)
        return min(max(total, 0), self.points)

    def _lines(self, chosen: tuple[int, ...]) -> list[str]:
        return [
            f"- {self.items[position].text} ({self.items[position].points:+g})"
            for position in chosen
        ]

    def score_for(self, decision: Decision) -> float | None:
        return self._total(decision.items) if decision.score is None else decision.score

    def comment_for(self, decision: Decision) -> str | None:
        """Return a line for each chosen item and then the note, or None if there is neither."""
        comment = "\n".join([*self._lines(decision.items), "", decision.note])
        return comment.strip() or None

    def decision_behind(self, mark: Mark, chosen: tuple[int, ...]) -> Decision:
        """Recover the decision from the gradebook's mark and the items that we stored."""
        item_lines = self._lines(chosen)
        note = "\n".join(line for line in mark.comment.split("\n") if line not in item_lines)
        if mark.manual is None:  # somebody has cleared the score in the formgrader
            chosen = ()
        score = None if mark.manual == self._total(chosen) else mark.manual
        flagged = mark.awaits_person and mark.score is not None
        return Decision(chosen, score, note.strip(), flagged)


class ManualMarks:
    """Reads and writes one assignment's manual marks.

    Creating it copies the assignment's rubrics into the gradebook, if they are not there yet. From
    then on markers edit the gradebook's copy, and the file is not read again.
    """

    def __init__(self, mark_store: MarkStore, assignment: Assignment) -> None:
        self._mark_store, self._name = mark_store, assignment.name
        self._points = {task.id: task.points for task in assignment.worksheet.tasks}
        with mark_store.transaction() as db:
            for question, rubric in assignment.rubrics.items():
                if not self._scheme(db, question).items:
                    for position, item in enumerate(rubric.items):
                        self._write_item(db, question, position, item)

    def scheme(self, question: str) -> Scheme:
        with self._mark_store.engine.connect() as db:
            return self._scheme(db, question)

    def entries(self, question: str, student: str | None = None) -> dict[str, Entry]:
        with self._mark_store.engine.connect() as db:
            return self._entries(db, question, student)

    def decide(
        self, question: str, versions: Mapping[str, str], rubric: str, decision: Decision
    ) -> dict[str, Entry]:
        """Save one decision for several students, and return their new entries.

        `versions` has the version of each student's entry that the marker saw, and `rubric` that
        of the rubric. If any has changed since, nothing is saved.
        """
        with self._mark_store.transaction() as db:
            scheme = self._scheme(db, question)
            if scheme.version != rubric:
                raise Conflict("The rubric was changed elsewhere.")
            if not all(0 <= position < len(scheme.items) for position in decision.items):
                raise UserError("The rubric has no such item.")
            if not 0 <= (decision.score or 0) <= scheme.points:
                raise UserError(f"A mark must be from 0 to {scheme.points:g}.")
            only_student = None
            if len(versions) == 1:  # then the rest of the class need not be read
                [only_student] = versions
            before = self._entries(db, question, only_student)
            for student, version in versions.items():
                if student not in before or before[student].version != version:
                    raise Conflict("This answer or its mark was changed elsewhere.")
            for student in versions:
                automatic = before[student].mark.automatic
                has_no_score = scheme.score_for(decision) is None and automatic is None
                awaits = decision.flagged or has_no_score
                self._write(db, question, student, scheme, decision, awaits)
            self._update_penalties(db, versions)
            after = self._entries(db, question, only_student)
            return {student: after[student] for student in versions}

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
            self._write_item(db, question, position, Item(item.points, " ".join(item.text.split())))
            scheme = self._scheme(db, question)
            for student, entry in holders.items():
                self._write(db, question, student, scheme, entry.decision, entry.mark.awaits_person)
            self._update_penalties(db, holders)

    def _update_penalties(self, db: sql.Connection, students: Iterable[str]) -> None:
        """Work out these students' late penalties again, since one may depend on the score."""
        for student in self._mark_store.late_students(db) & set(students):
            self._mark_store.update_penalties(db, student)

    def _scheme(self, db: sql.Connection, question: str) -> Scheme:
        rows = store.rubric_items.select().filter_by(assignment=self._name, question=question)
        return Scheme(
            self._points[question],
            [Item(row.points, row.text) for row in db.execute(rows.order_by("position"))],
        )

    def _write_item(self, db: sql.Connection, question: str, position: int, item: Item) -> None:
        place = {"assignment": self._name, "question": question, "position": position}
        db.execute(store.rubric_items.delete().filter_by(**place))
        db.execute(store.rubric_items.insert(), place | {"points": item.points, "text": item.text})

    def _entries(
        self, db: sql.Connection, question: str, only_student: str | None = None
    ) -> dict[str, Entry]:
        scheme = self._scheme(db, question)
        keys = store.keys(db, self._name, only_student)
        choices = self._choices(db, question, only_student)
        entries = {}
        for student, mark in self._mark_store.question_marks(db, question, only_student).items():
            if student in keys:
                chosen = choices.get(student)
                version = digest([keys[student], mark, chosen])
                entries[student] = Entry(scheme.decision_behind(mark, chosen or ()), mark, version)
        return entries

    def _choices(
        self, db: sql.Connection, question: str, only_student: str | None
    ) -> dict[str, tuple[int, ...]]:
        """Return the positions of the rubric items that each student got."""
        query = store.rubric_choices.select().filter_by(assignment=self._name, question=question)
        if only_student:
            query = query.filter_by(student=only_student)
        choices: dict[str, tuple[int, ...]] = {}
        for row in db.execute(query.order_by("position")):
            choices[row.student] = (*choices.get(row.student, ()), row.position)
        return choices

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
        score, comment = scheme.score_for(decision), scheme.comment_for(decision)
        self._mark_store.write_manual(
            db, question, student, score, comment, awaits, current_user(), "marked by hand"
        )
