"""The small records that pass between the parts: what was handed in, and what it earned."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from ..kit.pictures import Exhibits
from ..kit.runtime.questions import Outcome, fraction
from .flags import Flag

# Used as a question id for the code in a script that could not be assigned to any question.
UNPLACED = ""
Role = Literal["setup", "answer", "own", "loose"]


@dataclass(frozen=True)
class Piece:
    """A cell to run or to read. `text`, `images` and `ran` come from the outputs saved with it.

    The role says where it came from. A "setup" cell was given in the worksheet. An "answer" is the
    question's own cell, and "own" is one that the student added beside it. A "loose" one has no
    cell of the worksheet near it, so its question is only a guess.
    """

    role: Role
    source: str
    prose: bool = False
    text: str = ""
    images: tuple[str, ...] = ()  # base64 PNG
    ran: bool = False  # without an error, on the student's machine
    after_check: bool = False  # it comes below its question's check cell


@dataclass(frozen=True)
class Submission:
    """One student's work, sorted by question.

    `blocks` has each question's cells, in the order in which the questions are to run.
    """

    blocks: dict[str, list[Piece]]
    file: str = ""
    repairs: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    obstacle: Flag | None = None  # why there is nothing to run
    support: dict[str, bytes] = field(default_factory=dict)  # other files, which the code may open
    unmarked_files: list[str] = field(default_factory=list)  # files that only a person can read
    notes: str = ""  # prose from outside the written answers
    passed: tuple[str, ...] = ()  # the questions whose saved self-check output shows a pass
    versions: dict[str, str] = field(default_factory=dict)  # on the student's machine, if saved

    @property
    def standalone(self) -> bool:
        """Whether it was written without the template."""
        return UNPLACED in self.blocks

    @property
    def has_work(self) -> bool:
        return any(map(self.written, self.blocks))

    def written(self, question: str) -> list[Piece]:
        """Return the student's own cells for a question, without those that were given."""
        return [piece for piece in self.blocks.get(question, []) if piece.role != "setup"]

    def answer(self, question: str) -> str:
        return "\n\n".join(piece.source for piece in self.written(question))


@dataclass(frozen=True)
class Edit:
    """One change to the student's own code. `was` and `now` are whole lines."""

    line: int  # in its cell, from 1
    was: str
    now: str  # empty if the line should go
    above: str  # the few lines that lead up to it
    function: str  # the name that its top-level statement defines
    slip: str  # the id of its kind, such as "missing-copy"
    why: str
    charged_to: str = ""  # the earlier question in which it has already cost marks


@dataclass(frozen=True)
class Mend:
    """The edits that put a function right, and what it therefore earns.

    `before`, `after` and `kept` are shares of the function's own marks.
    """

    checks: list[str]  # the names of those that judge this function
    weight: float  # their share of the question
    edits: list[Edit]
    cost: int  # how many edits count against it here; two may be on one line
    before: float  # as the code stands
    after: float  # with the edits
    kept: float
    remaining: list[Outcome]  # the faults that the edited code still has


@dataclass(frozen=True)
class QuestionResult:
    """What one answer earned.

    It holds fractions, so that a question's points can change without running anything again.
    """

    answer: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # lines that had to be skipped
    flags: list[Flag] = field(default_factory=list)
    mends: list[Mend] = field(default_factory=list)

    @property
    def fraction(self) -> float:
        gained = sum(mend.weight * (mend.kept - mend.before) for mend in self.mends)
        return round(fraction(self.outcomes) + gained, 9)

    @property
    def edits(self) -> list[Edit]:
        """Each edit once, though one in a helper may mend several functions."""
        return list(dict.fromkeys(edit for mend in self.mends for edit in mend.edits))

    @property
    def exhibits(self) -> Exhibits:
        """Each once, though several checks may show the same."""
        shown = Exhibits()
        for each in filter(None, (outcome.exhibits for outcome in self.outcomes)):
            shown.add(*each.tables, *each.pictures)
        return shown

    @property
    def blank(self) -> bool:
        return not self.answer and unattempted(self.outcomes)


def all_passed(outcomes: list[Outcome]) -> bool:
    return bool(outcomes) and all(outcome.passed for outcome in outcomes)


def unattempted(outcomes: list[Outcome]) -> bool:
    return all(outcome.fault == "not-attempted" or outcome.skipped for outcome in outcomes)


@dataclass(frozen=True)
class Result:
    """What one submission earned, and what a person should know about it."""

    questions: dict[str, QuestionResult]
    unplaced: str = ""  # the code under `UNPLACED`
    repairs: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)  # those that belong to no one question
    obstacle: Flag | None = None  # why the work that was handed in last could not be marked
    kept: bool = False  # this is an earlier result, kept because of the obstacle
    handed_in: datetime | None = None
    unmarked_files: list[str] = field(default_factory=list)
    notes: str = ""
    graded_from: str = ""  # a digest of the `Submission`

    @property
    def ungraded(self) -> bool:
        return self.obstacle is not None and not self.kept

    @property
    def typed_id(self) -> tuple[str, str]:
        """The first question that used the id which the student typed, and that id.

        If they typed several ids, it is the one introduced last. If none, both are empty.
        """
        first_question_with: dict[str, str] = {}
        for id, question in self.questions.items():
            for outcome in question.outcomes:
                if outcome.typed_id:
                    first_question_with.setdefault(outcome.typed_id, id)
        if not first_question_with:
            return "", ""
        latest = list(first_question_with)[-1]
        return first_question_with[latest], latest


@dataclass(frozen=True)
class Mark:
    """One question's row in the gradebook."""

    automatic: float | None
    manual: float | None = None
    extra: float | None = None
    awaits_person: bool = False
    comment: str = ""  # written by a marker

    @property
    def score(self) -> float | None:
        given = self.automatic if self.manual is None else self.manual
        return None if given is None else given + (self.extra or 0)

    @property
    def has_persons_say(self) -> bool:
        """Whether a person has given a mark, extra credit or a comment."""
        return self.manual is not None or bool(self.extra or self.comment)

    @property
    def overrules_checks(self) -> bool:
        """Whether a person has seen this answer, and given it more than the checks did."""
        if self.manual is None or self.automatic is None or self.awaits_person:
            return False
        return self.manual > self.automatic


@dataclass(frozen=True)
class Marks:
    """One student's marks for an assignment, as the gradebook has them."""

    student: str
    questions: dict[str, Mark]
    timestamp: datetime | None = None
    seconds_late: float = 0
    penalty: float | None = None
    deadline: datetime | None = None  # the student's own, so it includes any extension
    extension: timedelta | None = None
    further_marks_count: bool = True  # False if the late penalty would take them all
    # How late, in the words that every page and export uses. It may be all that an LMS has said,
    # and then `seconds_late` is 0.
    lateness: str = ""
    late_rule: str = ""  # a sentence on how the penalty comes about
    zone: str = ""  # the course's, in which these times are shown

    @property
    def is_late(self) -> bool:
        return bool(self.lateness)

    @property
    def earned(self) -> float:
        return sum(mark.score or 0 for mark in self.questions.values())

    @property
    def total(self) -> float:
        return round(max(0, self.earned - (self.penalty or 0)), 2)
