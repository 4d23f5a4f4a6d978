"""One submission's cells as they run, and the checks that are put to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.records import Piece, Submission, all_passed
from ..kit.runtime.probes import Message
from ..kit.runtime.questions import Outcome, Question, fraction
from ..kit.runtime.seeding import seed_from
from ..kit.runtime.student import Patience, Student
from ..sandbox.host.session import CellRun, Mishap, Session, mishap_in


class GivenCellFailed(Exception):
    """Before any of the student's code had run, so the fault is the worksheet's or the machine's."""


@dataclass(frozen=True)
class Ran:
    piece: Piece
    cell: CellRun


@dataclass
class Verdict:
    """What a question's checks concluded, and what they met on the way."""

    outcomes: list[Outcome] = field(default_factory=list)
    probed: set[str] = field(default_factory=set)  # the names that they read or called
    missing: set[str] = field(default_factory=set)  # those that had no value
    mishaps: list[Mishap] = field(default_factory=list)
    wanted_figures: bool = False
    wanted_outputs: bool = False
    retries: dict[str, Callable[[], object]] = field(default_factory=dict)  # by the check's name

    @property
    def fraction(self) -> float:
        return fraction(self.outcomes)

    @property
    def passed(self) -> bool:
        return all_passed(self.outcomes)

    @property
    def lacks_something(self) -> bool:
        """Whether a check failed for want of a name or a figure, which a later cell may supply."""
        return any(outcome.undefined for outcome in self.outcomes)

    def keeping_only(self, names: set[str]) -> Verdict:
        return replace(self, probed=self.probed & names, missing=self.missing & names)


class Run:
    """`cells` has each block's cells that have run, in order."""

    def __init__(self, submission: Submission, session: Session, seed: int) -> None:
        self.submission, self.session, self.seed = submission, session, seed
        self.cells: dict[str, list[Ran]] = {block: [] for block in submission.blocks}
        self._only_given_so_far = True

    def code(self, block: str, after_check: bool = False) -> list[Piece]:
        pieces = self.submission.blocks[block]
        return [piece for piece in pieces if not piece.prose and piece.after_check == after_check]

    def start(self, block: str, pieces: list[Piece]) -> None:
        """Run a block from its beginning, in place of any earlier run of it."""
        self.cells[block] = []
        self.go_on(block, pieces)

    def go_on(self, block: str, pieces: list[Piece]) -> None:
        for piece in pieces:
            seed = None if self.cells[block] else seed_from(self.seed, block)
            cell = self.session.run_cell(piece.source, seed)
            self.cells[block].append(Ran(piece, cell))
            self._only_given_so_far = self._only_given_so_far and piece.role == "setup"
            if self._only_given_so_far and cell.failures:
                raise GivenCellFailed(f"a given cell of worksheet.py {cell.failures[0].what}")

    def own_cells(self, block: str) -> list[Ran]:
        return [ran for ran in self.cells.get(block, []) if ran.piece.role != "setup"]

    def mishaps(self, block: str) -> list[Mishap]:
        return [mishap for ran in self.own_cells(block) for mishap in ran.cell.mishaps]

    def check(
        self,
        question: Question,
        *,
        seed: int | None = None,
        settled: Mapping[str, Outcome] | None = None,
        figures: list[Any] | None = None,
        with_saved_outputs: bool = False,
        renamed: Mapping[str, str] | None = None,
        send: Callable[[Message], Message] | None = None,
    ) -> Verdict:
        """`figures` stand in for those that the question's own cells drew, and `renamed` gives
        the student's name for one that was asked for. `send` takes the probes in the session's
        place, and then code that hangs costs the submission none of its patience."""
        work = _Work(self, send or self.session.probe, figures, with_saved_outputs, renamed or {})
        patience = Patience() if send else self.session.patience
        student = Student(work, self.seed if seed is None else seed, patience)
        work.verdict.outcomes = question.run(student, settled)
        work.verdict.retries = student.retries
        return work.verdict


class _Work:
    """What the checks' `Student` looks at. It notes what they asked for."""

    def __init__(
        self,
        run: Run,
        send: Callable[[Message], Message],
        figures: list[Any] | None,
        with_saved_outputs: bool,
        renamed: Mapping[str, str],
    ) -> None:
        self._run, self._figures, self._with_saved_outputs = run, figures, with_saved_outputs
        self._send, self._renamed = send, renamed
        self.verdict = Verdict()

    def probe(self, probe: Message) -> Message:
        name, dot, attributes = probe["name"].partition(".")
        reply = self._send(probe | {"name": self._renamed.get(name, name) + dot + attributes})
        self.verdict.probed.add(name)
        if reply.get("undefined") or ("args" not in probe and reply.get("value") is None):
            self.verdict.missing.add(name)
        if mishap := mishap_in(reply):
            self.verdict.mishaps.append(mishap)
        return reply

    def figures(self, question: str) -> list[Any]:
        self.verdict.wanted_figures = True
        if self._figures is not None:
            return self._figures
        return self._run.session.figures([ran.cell.id for ran in self._run.own_cells(question)])

    def printed(self, question: str) -> str:
        """Saved outputs can be forged, so a run that gives marks never sees them."""
        self.verdict.wanted_outputs = True
        pieces = self._run.submission.blocks.get(question, [])  # it may have been dropped
        return "\n".join(piece.text for piece in pieces) if self._with_saved_outputs else ""
