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


@dataclass(frozen=True)
class Waiting:
    """What awaits one marker at one moment."""

    anywhere: dict[Answer, bool]  # whether each has a score already
    by_view: dict[str, set[Answer]]  # for each list that has a tab
    sampled: dict[str, list[Answer]]  # all that is in the lists of second marks and disputes


class Lists:
    """A view names a list: "question:ID", "student:ID", "review", "second" or "settle"."""

    def __init__(self, mark_store: MarkStore, answers: ClassAnswers, seconds: SecondMarks) -> None:
        self._mark_store, self._answers, self._seconds = mark_store, answers, seconds
        # An answer stays in the list after its review, so that the marker can go back to it.
        self._ever_flagged: set[Answer] = set()

    def waiting(self, db: sql.Connection, marker: str) -> Waiting:
        results = self._answers.results
        anywhere = {
            Answer(question, student): has_score
            for question, student, has_score in self._mark_store.waiting_marks(db)
            if student in results
        }
        sample = self._seconds.sample(db)
        sample = {
            answer: each for answer, each in sample.items() if self._answers.is_written(answer)
        }
        disputed = [answer for answer, each in sample.items() if each.is_disputed]
        ready = {
            answer
            for answer, each in sample.items()
            if each.is_for(marker) and answer not in anywhere
        }
        handed_in = [
            answer for answer, each in sample.items() if each.comparison and each.marker == marker
        ]
        by_view: dict[str, set[Answer]] = {f"question:{id}": set() for id in self._answers.written}
        by_view |= {REVIEW: set(), SECOND: ready, SETTLE: anywhere.keys() & disputed}
        for answer, has_score in anywhere.items():
            if answer in by_view[SETTLE]:
                continue
            is_written = self._answers.is_written(answer)
            if is_written:
                by_view[f"question:{answer.question}"].add(answer)
            only_unmarked = is_written and not has_score and not results[answer.student].ungraded
            if not only_unmarked:
                by_view[REVIEW].add(answer)
        self._ever_flagged |= by_view[REVIEW]
        return Waiting(anywhere, by_view, {SECOND: [*ready, *handed_in], SETTLE: disputed})

    def listing(
        self, db: sql.Connection, view: str, waiting: Waiting, at: Answer | None = None
    ) -> Listing:
        """Return a view's list, which is sure to have `at`. Raises KeyError if there is none."""
        kind, _, which = view.partition(":")
        numbers = {id: task.number for id, task in self._answers.tasks.items()}
        also = {at} if at else set()
        if view == REVIEW:
            flagged = sorted(
                self._ever_flagged | also, key=lambda each: (each.student, numbers[each.question])
            )
            return Listing(flagged, waiting.by_view[view])
        if view in (SECOND, SETTLE):
            sampled = sorted(
                {*waiting.sampled[view], *also},
                key=lambda each: (numbers[each.question], each.student),
            )
            return Listing(sampled, waiting.by_view[view])
        if view in waiting.by_view:
            answers = [Answer(which, student) for student in self._answers.in_order(which)]
            return Listing([*answers, *also.difference(answers)], waiting.by_view[view])
        if kind == "student" and which in self._answers.results:
            answers = [Answer(question, which) for question in numbers]
        elif kind == "question":
            marks = self._mark_store.question_marks(db, which)
            graded = marks.keys() & self._answers.results.keys()
            lowest_first = sorted(graded, key=lambda each: (marks[each].automatic or 0, each))
            answers = [Answer(which, student) for student in lowest_first]
        else:
            raise KeyError(view)
        return Listing(answers, waiting.anywhere.keys() & answers, is_for_browsing=True)
