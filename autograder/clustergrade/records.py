"""The small records that pass between the parts: what was handed in, and what it earned."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from .kit.questions import Outcome


@dataclass(frozen=True)
class Piece:
    """A cell to run or to read. `text` and `images` are the outputs that were saved with it."""

    role: Literal["setup", "answer", "own"]
    source: str
    prose: bool = False
    text: str = ""
    images: tuple[str, ...] = ()  # base64 PNG


@dataclass(frozen=True)
class Submission:
    """`blocks` has each question's cells, in the worksheet's order.

    Code that cannot be divided among the questions, such as a script, is under `WHOLE`.
    """

    blocks: dict[str, list[Piece]]
    file: str = ""
    repairs: list[str] = field(default_factory=list)
    review: str = ""
    unreadable: bool = False
    support: dict[str, bytes] = field(default_factory=dict)  # other files, which the code may open

    def written(self, question: str) -> list[Piece]:
        return [piece for piece in self.blocks.get(question, []) if piece.role != "setup"]

    def answer(self, question: str) -> str:
        return "\n\n".join(piece.source for piece in self.written(question))


WHOLE = ""


@dataclass(frozen=True)
class QuestionResult:
    """Fractions, not points, so that the points can change without running anything again."""

    answer: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # lines that had to be skipped
    review: str = ""

    @property
    def fraction(self) -> float:
        weight = sum(outcome.weight for outcome in self.outcomes)
        earned = sum(outcome.weight * outcome.credit for outcome in self.outcomes)
        return earned / weight if weight else 0.0


@dataclass(frozen=True)
class Result:
    questions: dict[str, QuestionResult]
    whole: str = ""  # the code under `WHOLE`
    repairs: list[str] = field(default_factory=list)
    ungraded: str = ""  # why nothing could be marked
    kept: bool = False  # an earlier result, standing in for work that could not be graded
    handed_in: datetime | None = None

    @property
    def typed_id(self) -> tuple[str, str]:
        """A question that used the student's id, and that id. If they switched ids, the later one."""
        ids: dict[str, str] = {}
        for id, question in self.questions.items():
            for outcome in question.outcomes:
                if outcome.typed_id:
                    ids.setdefault(outcome.typed_id, id)
        return next(((id, typed) for typed, id in reversed(ids.items())), ("", ""))

    @property
    def reviews(self) -> list[str]:
        return list(dict.fromkeys(each.review for each in self.questions.values() if each.review))


@dataclass(frozen=True)
class Mark:
    """One question's row in the gradebook."""

    automatic: float | None
    manual: float | None = None
    extra: float | None = None
    awaits_person: bool = False
    comment: str = ""  # a person's

    @property
    def score(self) -> float | None:
        given = self.automatic if self.manual is None else self.manual
        return None if given is None else given + (self.extra or 0)


@dataclass(frozen=True)
class Marks:
    student: str
    questions: dict[str, Mark]
    timestamp: datetime | None = None
    seconds_late: float = 0
    penalty: float | None = None

    @property
    def earned(self) -> float:
        return sum(mark.score or 0 for mark in self.questions.values())

    @property
    def total(self) -> float:
        return round(max(0, self.earned - (self.penalty or 0)), 2)
