"""Whether a student has a final mark to send out and, if not, what is in the way."""

from dataclasses import dataclass
from enum import Enum

from ..core.records import Marks
from .match_students import Link
from .roster_index import Person


class Obstacle(Enum):
    """Why a student has no total yet, and the command that would put that right."""

    MISSING = ("handed in nothing", "")
    STALE = ("not graded since the work or the checks changed", "clustergrade grade")
    AWAITS_PERSON = ("awaiting marking or review", "clustergrade mark")

    def __init__(self, cause: str, remedy: str) -> None:
        self.cause = cause
        self.remedy = remedy

    @property
    def explanation(self) -> str:
        return f"{self.cause}; run `{self.remedy}`" if self.remedy else self.cause


def obstacle_to_total(marks: Marks | None) -> Obstacle | None:
    """Return why handed-in work has no total yet. `marks` is None if it needs grading."""
    if marks is None:
        return Obstacle.STALE
    if any(mark.awaits_person or mark.score is None for mark in marks.questions.values()):
        return Obstacle.AWAITS_PERSON
    return None


@dataclass(frozen=True)
class Standing:
    """All that an export needs to know about one student."""

    student: str
    person: Person  # as nbgrader knows them
    link: Link
    handed_in: bool
    marks: Marks | None  # None unless they are for the work that is in `submitted/` now
    has_deadline: bool

    @property
    def obstacle(self) -> Obstacle | None:
        return obstacle_to_total(self.marks) if self.handed_in else Obstacle.MISSING

    @property
    def late(self) -> bool:
        return self.marks is not None and self.marks.is_late

    @property
    def is_late_without_penalty(self) -> bool:
        return self.marks is not None and self.marks.is_late and not self.marks.penalty
