"""Second marks for a sample of the written answers. They count only through a disagreement.

Two marks that differ flag the answer, which holds it back from `export`. Whoever clears that flag
has settled it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec
import sqlalchemy as sql

from ..core.files import digest
from ..core.records import Mark
from .history import Change, What, as_text
from .manual import Entry, ManualMarks
from .mark_store import MarkStore
from .marking_tables import Answer, given_marks, second_marks
from .scheme import Decision


@dataclass(frozen=True)
class Verdict:
    """One marker's mark for an answer that two have marked."""

    marker: str  # "" if it was not given on the marking page
    decision: Decision
    score: float


@dataclass(frozen=True)
class Comparison:
    """Both marks, as they stood when the second was handed in."""

    first: Verdict
    second: Verdict

    @property
    def agree(self) -> bool:
        return self.first.score == self.second.score


@dataclass(frozen=True)
class Sampled:
    """An answer in the sample."""

    is_copy: bool  # it is there because an identical answer was drawn
    first_marker: str  # as things stand, or "" if there is none
    marker: str  # who has begun the second mark, or ""
    decision: Decision
    comparison: Comparison | None  # None until the second mark is handed in
    is_outdated: bool  # a resubmission has replaced the answer that was compared

    @property
    def is_disputed(self) -> bool:
        return self.comparison is not None and not self.comparison.agree and not self.is_outdated

    def is_for(self, marker: str) -> bool:
        """Whether this marker may give the second mark, once the answer has a first."""
        return self.comparison is None and marker != self.first_marker


class SecondMarks:
    """One assignment's sample, read and written in the caller's transaction."""

    def __init__(self, mark_store: MarkStore, marks: ManualMarks, assignment: str) -> None:
        self._history, self._marks, self._name = mark_store.history, marks, assignment

    def draw(
        self, db: sql.Connection, question: str, groups: Iterable[list[str]], size: int
    ) -> None:
        """Make the sample `size` different answers, keeping any whose second marking has begun.

        Each group is the students who gave one answer. They are sampled together, since the first
        mark of one would give away the others'. The draw depends only on the names, so nobody
        picks it, and a larger sample contains a smaller.
        """
        place = {"assignment": self._name, "question": question}
        db.execute(second_marks.delete().filter_by(marker="", **place))
        begun = {answer.student for answer in self.sample(db, question)}

        def turn(group: list[str]) -> tuple[bool, str]:
            return begun.isdisjoint(group), digest([self._name, question, min(group)])

        for group in sorted(groups, key=turn)[:size]:
            drawn = min(begun.intersection(group) or group)
            for student in set(group) - begun:
                row = {"student": student, "is_copy": student != drawn}
                db.execute(second_marks.insert(), place | row)

    def sample(
        self, db: sql.Connection, question: str | None = None, student: str | None = None
    ) -> dict[Answer, Sampled]:
        """Return the whole sample, or one question's, or one answer's place in it."""
        same_answer = (column == second_marks.c[column.name] for column in given_marks.primary_key)
        query = sql.select(second_marks, given_marks.c.marker.label("first_marker"))
        query = query.outerjoin(given_marks, sql.and_(*same_answer))
        wanted = {"assignment": self._name, "question": question, "student": student}
        for name, value in wanted.items():
            if value is not None:
                query = query.where(second_marks.c[name] == value)
        return {
            Answer(row.question, row.student): Sampled(
                row.is_copy,
                row.first_marker or "",
                row.marker,
                msgspec.json.decode(row.decision, type=Decision),
                msgspec.json.decode(row.comparison, type=Comparison) if row.comparison else None,
                row.is_outdated,
            )
            for row in db.execute(query)
        }

    def blind_entry(
        self, db: sql.Connection, answer: Answer, first: Entry, marker: str
    ) -> Entry | None:
        """Return what `marker` sees in place of the first mark, or None if they may see that.

        Nothing in it depends on the first mark, so even its version gives nothing away.
        """
        if first.mark.manual is None or first.mark.awaits_person:
            return None
        sampled = self.sample(db, *answer).get(answer)
        if not sampled or not sampled.is_for(marker):
            return None
        decision = sampled.decision if sampled.marker == marker else Decision()
        score = self._marks.scheme(db, answer.question).score_for(decision, None)
        return Entry(decision, Mark(None, score, awaits_person=True), marker, first.graded_as)

    def write(
        self, db: sql.Connection, answer: Answer, decision: Decision, marker: str, why: str
    ) -> None:
        """Save a second mark that is not handed in yet."""
        scheme = self._marks.scheme(db, answer.question)
        from_items = replace(decision, score=None)
        if scheme.score_for(from_items, None) == decision.score:
            decision = from_items  # so that it follows an edit of the rubric, as a first mark does
        before = self.sample(db, *answer)[answer].decision
        scores = (as_text(scheme.score_for(each, None)) for each in (before, decision))
        comments = (scheme.comment_for(each) or "" for each in (before, decision))
        changes = [
            Change(answer.student, answer.question, What.SECOND_MARK, *scores),
            Change(answer.student, answer.question, What.SECOND_COMMENT, *comments),
        ]
        self._history.append(db, changes, marker, why)
        self._update(db, answer, marker=marker, decision=msgspec.json.encode(decision).decode())

    def hand_in(self, db: sql.Connection, answer: Answer, second: Verdict) -> None:
        """Compare the second mark with the first, and flag the answer if they differ."""
        first = self._marks.entry(db, answer)
        assert first.mark.manual is not None  # or there would have been no second marking
        comparison = Comparison(Verdict(first.marker, first.decision, first.mark.manual), second)
        self._update(db, answer, comparison=msgspec.json.encode(comparison).decode())
        if not comparison.agree:
            flagged = replace(first.decision, flagged=True)
            why = f"the second mark is {second.score:g}"
            self._marks.write(db, answer, flagged, first.marker, second.marker, why)

    def _update(self, db: sql.Connection, answer: Answer, **values: str) -> None:
        whose = {"assignment": self._name, **answer._asdict()}
        db.execute(second_marks.update().filter_by(**whose), values)
