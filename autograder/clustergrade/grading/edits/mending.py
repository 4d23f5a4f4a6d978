"""Marks for functions that are a slip or two from right. One slip costs marks once."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean

from ...content.assignment import Assignment
from ...content.worksheet import KEPT_AFTER_EDITS
from ...core.errors import UserError
from ...core.flags import Reason, flag
from ...core.records import Edit, Mend, QuestionResult, all_passed
from ...kit.runtime.questions import Outcome, Question, distinct_faults, fraction
from ...kit.runtime.temporary import replaced
from ...sandbox.host.session import OverBudget
from ..run import Run
from .bench import Bench, OutOfWork
from .fairness import pasted
from .program import Change, Program, as_edits
from .search import Search

BUDGET = 2_600_000  # units of work, for each function
# Code that fails for one of these reasons may have no slip at all, and a person is to look at it.
_THE_MACHINES = {
    Reason.NEWER_PYTHON,
    Reason.LIBRARY_CHANGED,
    Reason.MISSING_PACKAGE,
    Reason.MISSING_FILE,
    Reason.FORBIDDEN,
    Reason.NEEDS_INPUT,
    Reason.OVER_BUDGET,
}


@dataclass(frozen=True)
class _Function:
    """A function of the student's, or several that are judged together, with their checks."""

    names: set[str]
    question: Question
    outcomes: list[Outcome]
    weight: float  # its share of the question


def with_mends(
    questions: dict[str, QuestionResult], run: Run, assignment: Assignment
) -> dict[str, QuestionResult]:
    """Return the results, with the edits that mend any function which has lost marks."""
    questions = dict(questions)
    charged: dict[Change, Edit] = {}  # the slips that have cost marks in earlier questions
    # An edit that breaks a plot says nothing against our patches of the plotting libraries.
    with replaced(run.session, "patch_failed", run.session.patch_failed):
        for id, result in questions.items():
            is_in_doubt = any(each.reason in _THE_MACHINES for each in result.flags)
            if not result.outcomes or all_passed(result.outcomes) or is_in_doubt:
                continue
            mender = _Mender(run, id, charged)
            try:
                functions = _functions(assignment, id, result.outcomes, run)
                mends = [mend for each in functions if (mend := mender.mend(each))]
            except UserError, OSError:
                raise
            except (Exception, OverBudget) as error:
                # The mark that was earned without edits stands, but more may be due.
                cause = flag(Reason.NO_SEARCH, secret=f"{type(error).__name__}: {error}")
                questions[id] = replace(result, flags=result.flags or [cause])
                continue
            charged |= mender.found
            questions[id] = replace(
                result, mends=_merged(mends), outcomes=_without_hints(result, mends)
            )
    return questions


def _functions(
    assignment: Assignment, id: str, outcomes: list[Outcome], run: Run
) -> Iterator[_Function]:
    """Yield the question's functions one by one if each has checks of its own, or else all at once."""
    question, names = assignment.questions[id], assignment.template.functions_of(id)
    groups = [(names, question.checks)] if names else []
    if all(check.about and not check.gate for check in question.checks):
        about = dict.fromkeys(check.about for check in question.checks)
        groups = [
            ({name}, [each for each in question.checks if each.about == name]) for name in about
        ]
    guesses = pasted(Program.of(names, id, run)) if len(names) > 2 else set()
    for own_names, checks in groups:
        own = [outcome for outcome in outcomes if outcome.check in {each.name for each in checks}]
        is_mendable = not any(outcome.broke or outcome.fault == "library-call" for outcome in own)
        weight = sum(each.weight for each in checks) / sum(each.weight for each in question.checks)
        if is_mendable and weight and not all_passed(own) and not own_names & guesses:
            yield _Function(own_names, replace(question, checks=checks), own, weight)


class _Mender:
    """Mends the functions of one question. `found` has the slips that it has charged for."""

    def __init__(self, run: Run, id: str, charged: dict[Change, Edit]) -> None:
        self._run, self._id, self._charged = run, id, charged
        self.found: dict[Change, Edit] = {}
        self._hints: list[tuple[Change, ...]] = []

    def mend(self, function: _Function) -> Mend | None:
        program = Program.of(function.names, self._id, self._run)
        if not program.definitions:
            return None
        program.require_a_size_to_search()
        program, outcomes, edits = self._without_charged_slips(program, function)
        kept, cost = fraction(outcomes), 0
        if kept < 1:
            budget = _budget(function.question, outcomes)
            hints = [each for each in self._hints if _apply_to(program, each)]
            if found := Search(self._run, function.question, program, outcomes, budget).find(hints):
                outcomes, cost = found.outcomes, len(found.changes)
                kept = max(kept, KEPT_AFTER_EDITS[cost] * fraction(outcomes))
                edits += as_edits(found.changes)
                self._hints.append(found.changes)
                self.found |= {
                    change: replace(as_edits([change])[0], charged_to=self._id)
                    for change in found.changes
                }
        if not edits:
            return None
        return Mend(
            checks=[outcome.check for outcome in function.outcomes],
            weight=function.weight,
            edits=edits,
            cost=cost,
            before=fraction(function.outcomes),
            after=fraction(outcomes),
            kept=kept,
            remaining=distinct_faults(outcomes),
        )

    def _without_charged_slips(
        self, program: Program, function: _Function
    ) -> tuple[Program, list[Outcome], list[Edit]]:
        """Mend the helpers that have cost marks already, unless the function then earns less."""
        changes = [change for change in self._charged if _apply_to(program, [change])]
        if changes:
            mended = program.edited(changes)
            with suppress(OutOfWork):
                bench = Bench(self._run, mended, 2 * BUDGET)
                outcomes = bench.check(function.question, mended, self._run.seed).outcomes
                said = [(each.credit, each.seen) for each in outcomes]
                matters = said != [(each.credit, each.seen) for each in function.outcomes]
                if matters and fraction(outcomes) >= fraction(function.outcomes):
                    return mended, outcomes, [self._charged[change] for change in changes]
        return program, function.outcomes, []


def _budget(question: Question, outcomes: list[Outcome]) -> int:
    """A special case is seldom one edit from right, and costs little, so its search is short."""
    is_mostly_right = all(outcome.passed or outcome.check in question.edges for outcome in outcomes)
    return BUDGET // 6 if is_mostly_right else BUDGET


def _apply_to(program: Program, changes: Iterable[Change]) -> bool:
    return all(change.definition in program.definitions for change in changes)


def _merged(mends: list[Mend]) -> list[Mend]:
    """Return one mend for all the functions that the same edits put right."""
    alike: dict[tuple[Edit, ...], list[Mend]] = {}
    for mend in mends:
        alike.setdefault(tuple(mend.edits), []).append(mend)
    merged = []
    for same in alike.values():
        weights = [mend.weight for mend in same]
        merged.append(
            replace(
                same[0],
                checks=[check for mend in same for check in mend.checks],
                weight=sum(weights),
                before=fmean([mend.before for mend in same], weights),
                after=fmean([mend.after for mend in same], weights),
                kept=fmean([mend.kept for mend in same], weights),
            )
        )
    return merged


def _without_hints(result: QuestionResult, mends: list[Mend]) -> list[Outcome]:
    """A hint is a guess at the cause, and may be a wrong one. An edit takes its place."""
    mended = {check for mend in mends if mend.after > mend.before for check in mend.checks}
    return [replace(each, hint="") if each.check in mended else each for each in result.outcomes]
