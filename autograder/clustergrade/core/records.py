"""The small records that pass between the parts: what was handed in, and what it earned."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ..kit.runtime.questions import Outcome
from .flags import Flag

# In place of a question, for the code of a script that sets none of the names that are asked for.
UNPLACED = ""
Role = Literal["setup", "answer", "own", "loose"]


@dataclass(frozen=True)
class Piece:
    """A cell to run or to read. `text`, `images` and `ran` come from the outputs saved with it.

    A "setup" was given. An "answer" is the question's own cell, and "own" is one that the student
    added beside it. A "loose" one has no landmark near it, so its question is only a guess.
    """

    role: Role
    source: str
    prose: bool = False
    text: str = ""
    images: tuple[str, ...] = ()  # base64 PNG
    ran: bool = False  # without an error, on the student's machine
    after_check: bool = False


@dataclass(frozen=True)
class Submission:
    """`blocks` has each question's cells, in the order in which the questions are to run."""

    blocks: dict[str, list[Piece]]
    file: str = ""
    repairs: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    obstacle: Flag | None = None  # why there is nothing to run
    support: dict[str, bytes] = field(default_factory=dict)  # other files, which the code may open
    unmarked_files: list[str] = field(default_factory=list)  # which only a person can read
    notes: str = ""  # prose from outside the written answers
    passed: tuple[str, ...] = ()  # the questions whose saved self-check says so
    versions: dict[str, str] = field(default_factory=dict)  # on the student's machine, if saved

    @property
    def standalone(self) -> bool:
        """Whether it was written without the template."""
        return UNPLACED in self.blocks

    @property
    def has_work(self) -> bool:
        return any(map(self.written, self.blocks))

    def written(self, question: str) -> list[Piece]:
        return [piece for piece in self.blocks.get(question, []) if piece.role != "setup"]

    def answer(self, question: str) -> str:
        return "\n\n".join(piece.source for piece in self.written(question))


@dataclass(frozen=True)
class QuestionResult:
    """Fractions, not points, so that the points can change without running anything again."""

    answer: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # lines that had to be skipped
    flags: list[Flag] = field(default_factory=list)

    @property
    def fraction(self) -> float:
        return fraction(self.outcomes)

    @property
    def blank(self) -> bool:
        return not self.answer and unattempted(self.outcomes)


def fraction(outcomes: list[Outcome]) -> float:
    weight = sum(outcome.weight for outcome in outcomes)
    earned = sum(outcome.weight * outcome.credit for outcome in outcomes)
    return earned / weight if weight else 0.0


def all_passed(outcomes: list[Outcome]) -> bool:
    return bool(outcomes) and all(outcome.passed for outcome in outcomes)


def unattempted(outcomes: list[Outcome]) -> bool:
    return all(outcome.fault == "not-attempted" or outcome.skipped for outcome in outcomes)


@dataclass(frozen=True)
class Result:
    questions: dict[str, QuestionResult]
    unplaced: str = ""  # the code under `UNPLACED`
    repairs: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)  # those that belong to no one question
    obstacle: Flag | None = None  # why the work that was handed in last could not be marked
    kept: bool = False  # an earlier result, standing in for that work
    handed_in: datetime | None = None
    unmarked_files: list[str] = field(default_factory=list)
    notes: str = ""
    graded_from: str = ""  # a digest of the `Submission`

    @property
    def ungraded(self) -> bool:
        return self.obstacle is not None and not self.kept

    @property
    def typed_id(self) -> tuple[str, str]:
        """A question that used the student's id, and that id. If they switched ids, the later one."""
        ids: dict[str, str] = {}
        for id, question in self.questions.items():
            for outcome in question.outcomes:
                if outcome.typed_id:
                    ids.setdefault(outcome.typed_id, id)
        return next(((id, typed) for typed, id in reversed(ids.items())), ("", ""))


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
