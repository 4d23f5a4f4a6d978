"""A card is one question's answer as one marker sees it, for students who are marked together."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sql

from ...core.files import digest
from ...gradebook.manual import Entry, ManualMarks
from ...gradebook.marking_tables import Answer, split_answers
from ...gradebook.second_marking import SecondMarks
from .answers import ClassAnswers


@dataclass(frozen=True)
class Card:
    answer: Answer  # the one that is shown
    students: list[str]
    entry: Entry  # the shown answer's
    is_blind: bool  # the entry is the marker's own second mark, and the first is kept from them
    version: str

    @property
    def answers(self) -> list[Answer]:
        return [Answer(self.answer.question, student) for student in self.students]


class Cards:
    """Everything that is sent about a mark is read through `seen_by`, which keeps it blind."""

    def __init__(
        self, assignment: str, answers: ClassAnswers, marks: ManualMarks, seconds: SecondMarks
    ) -> None:
        self._assignment, self._answers = assignment, answers
        self._marks, self._seconds = marks, seconds

    def seen_by(
        self, db: sql.Connection, marker: str, question: str, students: Collection[str]
    ) -> dict[str, tuple[Entry, bool]]:
        """Return each student's entry as this marker may see it, and whether it is blind."""
        seen = {}
        for student, first in self._marks.entries(db, question, students).items():
            blind = self._seconds.blind_entry(db, Answer(question, student), first, marker)
            seen[student] = (blind or first, blind is not None)
        return seen

    def card(
        self, db: sql.Connection, marker: str, answer: Answer, among: Collection[str] | None = None
    ) -> Card:
        """Return the answer's card, with everyone who gave the same answer and has the same mark.

        `among` keeps a card that is in view from gaining students that the marker has not seen.
        """
        twins = set(self._answers.twins(answer))
        if among is not None:
            twins &= {answer.student, *among}
        if len(twins) > 1:
            split = self._split(db, answer.question)
            twins = {answer.student} if answer.student in split else twins - split
        seen = self.seen_by(db, marker, answer.question, twins)
        states = {
            student: (entry.decision, entry.mark, entry.marker, is_blind)
            for student, (entry, is_blind) in seen.items()
        }
        students = sorted(student for student in seen if states[student] == states[answer.student])
        entry, is_blind = seen[answer.student]
        version = digest([is_blind, *((student, seen[student][0].version) for student in students)])
        return Card(answer, students, entry, is_blind, version)

    def split(self, db: sql.Connection, card: Card) -> None:
        for student in set(card.students) - self._split(db, card.answer.question):
            place = {"assignment": self._assignment, "question": card.answer.question}
            db.execute(split_answers.insert(), place | {"student": student})

    def _split(self, db: sql.Connection, question: str) -> set[str]:
        query = sql.select(split_answers.c.student)
        return set(db.scalars(query.filter_by(assignment=self._assignment, question=question)))
