"""The lists of answers that a marker works through. The tabs count what waits in these same lists."""

from dataclasses import dataclass

import sqlalchemy as sql

from ...gradebook.mark_store import MarkStore
from ...gradebook.marking_tables import Answer
from ...gradebook.second_marking import SecondMarks
from .answers import ClassAnswers

REVIEW, SECOND, SETTLE = "review", "second", "settle"


@dataclass(frozen=True)
class Listing:
    answers: list[Answer]
    waiting: set[Answer]
    # Whether it is for looking through, so that Next goes on even when nothing waits.
    is_for_browsing: bool = False


class Lists:
    """A view names a list: "question:ID", "student:ID", "review", "second" or "settle"."""

    def __init__(self, mark_store: MarkStore, answers: ClassAnswers, seconds: SecondMarks) -> None:
        self._mark_store, self._answers, self._seconds = mark_store, answers, seconds
        # An answer stays in the list after its review, so that the marker can go back to it.
        self._ever_flagged: set[Answer] = set()

    def read(
        self, db: sql.Connection, marker: str, view: str, at: Answer | None = None
    ) -> tuple[Listing, dict[str, int]]:
        """Return a view's list, and how many answers wait under each tab that the marker has.

        The answer `at` stays in its list. Raises KeyError if there is no such view.
        """
        waiting = self._mark_store.waiting_marks(db)
        tabs = self._from_the_sample(db, marker, waiting)
        written = {
            question: self._waiting_to_be_read(question, waiting[question], tabs[SETTLE].waiting)
            for question in self._answers.written
        }
        flagged = self._flagged(waiting) - tabs[SETTLE].waiting
        self._ever_flagged |= flagged
        counts = {f"question:{question}": len(students) for question, students in written.items()}
        counts[REVIEW] = len(flagged)
        counts |= {
            name: len(tab.waiting) for name, tab in tabs.items() if tab.answers or name == view
        }

        kind, _, which = view.partition(":")
        also, tasks = {at} if at else set(), self._answers.tasks
        if view == REVIEW:
            answers = sorted(
                self._ever_flagged | also,
                key=lambda each: (each.student, tasks[each.question].number),
            )
            return Listing(answers, flagged), counts
        if view in tabs:
            answers = sorted(
                also.union(tabs[view].answers),
                key=lambda each: (tasks[each.question].number, each.student),
            )
            return Listing(answers, tabs[view].waiting), counts
        if kind == "question" and which in written:
            answers = [Answer(which, student) for student in self._answers.in_order(which)]
            left = {answer for answer in answers if answer.student in written[which]}
            return Listing([*answers, *also.difference(answers)], left), counts
        answers = self._to_browse(db, kind, which)
        left = {answer for answer in answers if answer.student in waiting[answer.question]}
        return Listing(answers, left, is_for_browsing=True), counts

    def _from_the_sample(
        self, db: sql.Connection, marker: str, waiting: dict[str, dict[str, bool]]
    ) -> dict[str, Listing]:
        second, settle = Listing([], set()), Listing([], set())
        for answer, sampled in self._seconds.sample(db).items():
            if not self._answers.is_written(answer):
                continue
            awaits_person = answer.student in waiting[answer.question]
            if sampled.is_for(marker) and not awaits_person:
                second.answers.append(answer)
                second.waiting.add(answer)
            elif sampled.comparison and sampled.marker == marker:
                second.answers.append(answer)
            if sampled.is_disputed:
                settle.answers.append(answer)
                if awaits_person:
                    settle.waiting.add(answer)
        return {SECOND: second, SETTLE: settle}

    def _waiting_to_be_read(
        self, question: str, waiting: dict[str, bool], disputed: set[Answer]
    ) -> set[str]:
        to_settle = {answer.student for answer in disputed if answer.question == question}
        return (waiting.keys() & self._answers.writers(question)) - to_settle

    def _flagged(self, waiting: dict[str, dict[str, bool]]) -> set[Answer]:
        """Everything that waits is flagged, except written answers that merely have no mark yet."""
        results, flagged = self._answers.results, set()
        for question, students in waiting.items():
            writers = self._answers.writers(question)
            flagged |= {
                Answer(question, student)
                for student, has_score in students.items()
                if student in results
                and (has_score or student not in writers or results[student].ungraded)
            }
        return flagged

    def _to_browse(self, db: sql.Connection, kind: str, which: str) -> list[Answer]:
        """Return all of one student's answers, or one question's with the lowest marks first."""
        if kind == "student" and which in self._answers.results:
            return [Answer(question, which) for question in self._answers.tasks]
        if kind != "question":
            raise KeyError(which)
        marks = self._mark_store.question_marks(db, which)
        graded = marks.keys() & self._answers.results.keys()
        lowest_first = sorted(graded, key=lambda student: (marks[student].automatic or 0, student))
        return [Answer(which, student) for student in lowest_first]
