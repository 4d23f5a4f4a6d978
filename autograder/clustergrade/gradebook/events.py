"""The history read back as events, each with the total that it left the student with."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from ..core.records import Mark, Marks
from .history import Change, Entry, Values, What

_PARTS_OF_A_SCORE = (What.AUTOMATIC, What.MANUAL, What.EXTRA)


@dataclass(frozen=True)
class Event:
    """The changes that one action made to one student's marks, or to the class's ("")."""

    time: datetime
    who: str
    why: str
    student: str
    changes: list[Change]
    total_before: float | None  # None while no question has a mark
    total: float | None

    @property
    def is_regrade(self) -> bool:
        """Whether it changed the automatic marks of a student who already had marks."""
        changed = any(change.what is What.AUTOMATIC for change in self.changes)
        return changed and self.total_before is not None


def events(entries: Iterable[Entry]) -> list[Event]:
    """Replay the entries, which must be all of each student's and in order."""
    values: dict[str, Values] = defaultdict(dict)
    totals: dict[str, float | None] = {}
    replayed = []
    for (time, who, why, student), together in groupby(
        entries, key=lambda entry: (entry.time, entry.who, entry.why, entry.change.student)
    ):
        changes = [entry.change for entry in together]
        values[student] |= {(change.question, change.what): change.after for change in changes}
        before, totals[student] = totals.get(student), _total(values[student])
        replayed.append(Event(time, who, why, student, changes, before, totals[student]))
    return replayed


def _total(values: Values) -> float | None:
    def number(question: str, what: What) -> float | None:
        text = values.get((question, what))
        return float(text) if text else None

    marks = {}
    for question in dict.fromkeys(question for question, _ in values):
        automatic, manual, extra = (number(question, what) for what in _PARTS_OF_A_SCORE)
        marks[question] = Mark(automatic, manual, extra)
    if all(mark.score is None for mark in marks.values()):
        return None
    return Marks("", marks, penalty=number("", What.PENALTY)).total
