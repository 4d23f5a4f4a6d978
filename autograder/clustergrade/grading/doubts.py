"""Deciding whether lost marks may be the grading machine's doing, and not the student's."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from ..core.code_text import Statement, statements
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece
from ..kit.runtime.selfcheck import versions
from ..sandbox.host.session import Mishap
from .run import Ran, Run, Verdict

_NAMES_VERSIONS = (Reason.RAN_FOR_THE_STUDENT, Reason.NEWER_PYTHON, Reason.LIBRARY_CHANGED)
_ABSENT_HERE = (None, Reason.MISSING_PACKAGE, Reason.MISSING_FILE, Reason.FORBIDDEN)


def both_versions(theirs: Mapping[str, str], only_python: bool = False) -> str:
    """Leaves out the libraries that are known to be the same on both machines."""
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


def located(ran: Ran) -> Iterator[tuple[Statement, list[Mishap]]]:
    """Each statement of a cell, with what went wrong in it."""
    found = statements(ran.piece.source)
    ends = [statement.last_line for statement in found]
    mishaps: list[list[Mishap]] = [[] for _ in found]
    for mishap in ran.cell.mishaps if found else []:
        mishaps[min(bisect_left(ends, mishap.line), len(found) - 1)].append(mishap)
    return zip(found, mishaps, strict=True)


class Doubts:
    """Follows each doubtful mishap through the names that it touched, to the questions that use them."""

    def __init__(self, run: Run) -> None:
        self._versions = run.submission.versions
        self._touched: dict[str, Flag] = {}  # name -> why its value may not be what the student saw
        self._touched_after: dict[str, dict[str, Flag]] = {}  # as each block ended
        self._statements: list[tuple[str, Piece, Flag]] = []  # those that a doubt reached
        # The names that were read by a statement which ran only for the student.
        self._called: dict[str, Flag] = {}
        self._modules: set[str] = set()  # a failed `plt.style.use` does not spoil `plt`
        if any(run.mishaps(block) for block in run.cells):
            for block, cells in run.cells.items():
                for ran in cells:
                    for statement, mishaps in located(ran):
                        self._follow(block, ran.piece, statement, mishaps)
                self._touched_after[block] = dict(self._touched)

    def _follow(
        self, block: str, piece: Piece, statement: Statement, mishaps: list[Mishap]
    ) -> None:
        needed = set() if statement.is_import else statement.reads - statement.replaces
        inherited = [self._touched[name] for name in sorted(needed & self._touched.keys())]
        own = [found for each in mishaps if (found := self._flag(each, statement, piece.ran))]
        # An error with no cause of its own is more likely the effect of an earlier one.
        has_own_cause = any(each.cause for each in mishaps)
        doubt = next(iter(own if has_own_cause else inherited + own), None)
        if doubt is None:
            if not mishaps:
                for name in statement.binds:
                    self._touched.pop(name, None)
            if statement.is_import:
                self._modules |= statement.binds
            return
        self._touched |= dict.fromkeys(statement.changes - self._modules, doubt)
        if not statement.is_import and piece.role != "setup":
            self._statements.append((block, piece, doubt))
        if doubt.reason == Reason.RAN_FOR_THE_STUDENT and not inherited:
            self._called |= dict.fromkeys(statement.reads, doubt)

    def _flag(self, mishap: Mishap, statement: Statement | None, ran_there: bool) -> Flag | None:
        reason = mishap.cause
        if ran_there and mishap.failure and reason in _ABSENT_HERE:
            reason = Reason.RAN_FOR_THE_STUDENT
        if reason is None:
            return None
        code = (
            f"`{statement.source.splitlines()[0][:200]}`"
            if statement and statement.source
            else "a function"
        )
        if reason == Reason.NEEDS_INPUT:
            return flag(reason, code)
        what = mishap.failure.what if mishap.failure else f"went on without an error, in {code}"
        if reason in _NAMES_VERSIONS:
            named = both_versions(self._versions, only_python=reason == Reason.NEWER_PYTHON)
            return flag(reason, what, named)
        return flag(reason, what)

    def about(self, question: str, verdict: Verdict) -> Iterator[Flag]:
        """For a question that lost marks, the likeliest cause first."""
        for mishap in verdict.mishaps:
            # A call has had many times its usual time, so one that is stopped is endless.
            if mishap.cause != Reason.OUT_OF_TIME and (found := self._flag(mishap, None, False)):
                yield found
        missed = verdict.missing | {mishap.missing for mishap in verdict.mishaps}
        touched = self._touched_after.get(question, {})
        for names, doubts in [
            (verdict.probed, touched),
            (missed, self._touched | touched),
            (verdict.probed, self._called),
        ]:
            yield from (doubts[name] for name in sorted(names & doubts.keys()))
        for block, piece, doubt in self._statements:
            may_have_drawn = verdict.wanted_figures and (block == question or piece.role == "loose")
            if may_have_drawn or (block == question and piece.role == "answer"):
                yield doubt
