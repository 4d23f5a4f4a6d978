"""Deciding whether lost marks may be the grading machine's doing, and not the student's."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from ..core.code_text import Statement, statements
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece
from ..kit.runtime.stack import versions
from ..sandbox.host.session import Mishap
from .run import Ran, Run, Verdict

# The flags whose sentences list the versions on both machines.
_SHOWS_VERSIONS = (Reason.RAN_FOR_THE_STUDENT, Reason.NEWER_PYTHON, Reason.LIBRARY_CHANGED)
# If the saved outputs show that the statement ran, that says more than any of these causes does.
_WEAK_CAUSES = (None, Reason.MISSING_PACKAGE, Reason.MISSING_FILE, Reason.FORBIDDEN)


def both_versions(theirs: Mapping[str, str], only_python: bool = False) -> str:
    """Describe the student's versions and the grader's, without libraries that are the same on
    both.
    """
    ours = versions()
    names = [
        name
        for name in ours
        if name == "Python" or (not only_python and theirs.get(name) != ours[name])
    ]
    saved = ", ".join(f"{name} {theirs[name]}" for name in names if name in theirs)
    here = ", ".join(f"{name} {ours[name]}" for name in names)
    there = f"the student had {saved}" if saved else "the student's versions were not saved"
    return f"{there}; the grader has {here}"


def mishaps_by_statement(ran: Ran) -> list[tuple[Statement, list[Mishap]]]:
    """Pair each statement of a cell with what went wrong in it."""
    code = statements(ran.piece.source)
    if not code:
        return []
    last_lines = [statement.last_line for statement in code]
    mishaps: list[list[Mishap]] = [[] for _ in code]
    for mishap in ran.cell.mishaps:
        index = min(bisect_left(last_lines, mishap.line), len(code) - 1)
        mishaps[index].append(mishap)
    return list(zip(code, mishaps, strict=True))


class Doubts:
    """Traces failures that may be the grading machine's fault to the questions that they affect.

    Such a failure puts in doubt every name that its statement sets, then every name that is
    computed from one of those, and so on.
    """

    def __init__(self, run: Run) -> None:
        self._versions = run.submission.versions
        self._in_doubt: dict[str, Flag] = {}  # name -> why it may differ from what the student saw
        self._in_doubt_after: dict[str, dict[str, Flag]] = {}  # the same, as each block ended
        self._doubted_cells: list[tuple[str, Piece, Flag]] = []  # each with its block and doubt
        # The names that were read by a statement which failed here but ran for the student.
        self._called: dict[str, Flag] = {}
        # Modules are never put in doubt: a failed `plt.style.use` does not spoil `plt`.
        self._modules: set[str] = set()
        if any(run.mishaps(block) for block in run.cells):
            for block, cells in run.cells.items():
                for ran in cells:
                    for statement, mishaps in mishaps_by_statement(ran):
                        self._follow(block, ran.piece, statement, mishaps)
                self._in_doubt_after[block] = dict(self._in_doubt)

    def _follow(
        self, block: str, piece: Piece, statement: Statement, mishaps: list[Mishap]
    ) -> None:
        """Update the names that are in doubt, after one statement."""
        needed = frozenset() if statement.is_import else statement.reads - statement.replaces
        inherited = [self._in_doubt[name] for name in sorted(needed) if name in self._in_doubt]
        own = [doubt for mishap in mishaps if (doubt := self._flag(mishap, statement, piece.ran))]
        # An error with no cause of its own is more likely the effect of an earlier one.
        has_own_cause = any(mishap.cause for mishap in mishaps)
        doubts = own if has_own_cause else inherited + own
        if not doubts:
            if not mishaps:
                for name in statement.binds:
                    self._in_doubt.pop(name, None)
            if statement.is_import:
                self._modules |= statement.binds
            return
        doubt = doubts[0]
        self._in_doubt |= dict.fromkeys(statement.changes - self._modules, doubt)
        if not statement.is_import and piece.role != "setup":
            self._doubted_cells.append((block, piece, doubt))
        if doubt.reason == Reason.RAN_FOR_THE_STUDENT and not inherited:
            self._called |= dict.fromkeys(statement.reads, doubt)

    def _flag(self, mishap: Mishap, statement: Statement | None, ran_there: bool) -> Flag | None:
        """Return the flag for a mishap, or None if it is plainly the student's mistake.

        `statement` is None for a call that a check made. `ran_there` says that the saved outputs
        show the cell running without an error on the student's machine.
        """
        reason = mishap.cause
        if ran_there and mishap.failure and reason in _WEAK_CAUSES:
            reason = Reason.RAN_FOR_THE_STUDENT
        if reason is None:
            return None
        code = "a function"
        if statement and statement.source:
            code = f"`{statement.source.splitlines()[0][:200]}`"
        if reason == Reason.NEEDS_INPUT:
            return flag(reason, code)
        what = mishap.failure.what if mishap.failure else f"went on without an error, in {code}"
        if reason in _SHOWS_VERSIONS:
            named = both_versions(self._versions, only_python=reason == Reason.NEWER_PYTHON)
            return flag(reason, what, named)
        return flag(reason, what)

    def about(self, question: str, verdict: Verdict) -> Iterator[Flag]:
        """Yield the doubts that may explain a question's lost marks, the likeliest first."""
        for mishap in verdict.mishaps:
            # A check allows a call many times its usual time, so one that is stopped is endless.
            if mishap.cause == Reason.OUT_OF_TIME:
                continue
            if doubt := self._flag(mishap, statement=None, ran_there=False):
                yield doubt
        missing = verdict.missing | {mishap.missing for mishap in verdict.mishaps}
        in_doubt_then = self._in_doubt_after.get(question, {})
        yield from _doubts_about(verdict.probed, in_doubt_then)
        yield from _doubts_about(missing, self._in_doubt | in_doubt_then)
        yield from _doubts_about(verdict.probed, self._called)
        for block, piece, doubt in self._doubted_cells:
            may_have_drawn = verdict.wanted_figures and (block == question or piece.role == "loose")
            if may_have_drawn or (block == question and piece.role == "answer"):
                yield doubt


def _doubts_about(names: set[str], doubts: Mapping[str, Flag]) -> list[Flag]:
    return [doubts[name] for name in sorted(names) if name in doubts]
