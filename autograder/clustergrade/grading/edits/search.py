"""Looking for one change, and then two, that make a function's checks pass."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from ...kit.runtime.questions import Outcome, Question, fraction
from ...kit.runtime.seeding import seed_from
from ..run import Run
from .bench import Bench, Observed, OutOfWork, Screening, stopping_early
from .fairness import edits_allowed, idle_exits
from .program import Change, Program
from .ranking import Evidence, ranked_changes

_FOR_FULL_CHECKS = 2_400_000  # work on top of the budget, as slow code's checks are costly
_SHARE_FOR_SINGLES = 0.8  # of the budget
_PAIRS_FROM = 40, 200  # one change of a pair is among the likeliest 40, and one among the 200
_MAX_COST_OF_A_PAIR = 6.5
_WAIT_FOR_A_WHOLE_MEND = 1.0  # in cost, after one that leaves an edge case wrong
_Options = list[tuple[float, tuple[Change, ...]]]  # each with its cost


@dataclass(frozen=True)
class Found:
    changes: tuple[Change, ...]
    outcomes: list[Outcome]  # of the edited code, on fresh data

    @property
    def cost(self) -> float:
        return sum(change.cost for change in self.changes)


class Search:
    """`outcomes` are what `program` gets as it stands, from the checks of `question`."""

    def __init__(
        self, run: Run, question: Question, program: Program, outcomes: list[Outcome], budget: int
    ) -> None:
        self._program, self._outcomes, self._budget = program, outcomes, budget
        self._bench = Bench(run, program, budget + _FOR_FULL_CHECKS)
        self._seeds = run.seed, seed_from(run.seed, "edited")
        # The main fault hid these edge cases, so mending it need not mend them too.
        hidden = {outcome.check for outcome in outcomes if outcome.skipped}
        self._may_fail = question.edges & hidden
        self._question = stopping_early(question, self._may_fail)
        first_failed = next(place for place, each in enumerate(outcomes) if not each.passed)
        checks = self._question.checks[: first_failed + 1]
        self._up_to_the_fault = replace(self._question, checks=checks)
        # Most edits of endless code are endless too. Code that stopped too soon is meant to run longer.
        self._wait_if_slow = 3 if any(each.fault == "timeout" for each in outcomes) else 1.5
        self._idle_exits = 0
        self._first_error: object = None
        self._effects: dict[Change, float] = {}  # how much each change helped, by itself

    def find(self, hints: Sequence[Sequence[Change]] = ()) -> Found | None:
        """`hints` are tried first: they have mended another function of the same question."""
        with suppress(OutOfWork):
            most_edits = edits_allowed(self._program)
            if not most_edits or not (evidence := self._evidence()):
                return None
            start = self._bench.spent
            singles = ranked_changes(self._program, evidence)
            first: _Options = [(0.0, tuple(changes)) for changes in hints]
            first += [(change.cost, (change,)) for change in singles]
            if found := self._best_of(first, start + _SHARE_FOR_SINGLES * self._budget):
                return found
            pairs = self._pairs(singles) if most_edits > 1 else []
            if found := self._best_of(pairs, start + self._budget):
                # One of the two may be enough, if the search ended before its turn came.
                alone: _Options = [(0.0, (change,)) for change in found.changes]
                return self._best_of(alone, self._bench.most_work) or found
        return None

    def _evidence(self) -> Evidence | None:
        """Run the code as it stands. If it passes now, its fault is one that edits cannot show."""
        bench = self._bench
        overall = Observed()
        verdict = bench.check(self._up_to_the_fault, self._program, self._seeds[0], overall)
        if self._is_mended(verdict.outcomes):
            return None
        bench.remember_the_failure(verdict)
        bench.observed = failing = Observed()
        bench.screen(self._program)
        bench.observed, self._first_error = None, bench.last_error.get("line")
        self._idle_exits = idle_exits(self._program, overall)
        faults = [outcome.fault for outcome in self._outcomes if outcome.fault]
        return Evidence(faults, failing, overall)

    def _best_of(self, options: _Options, until: float) -> Found | None:
        order = count()
        waiting = [(cost, next(order), changes, False) for cost, changes in options]
        heapq.heapify(waiting)
        best: Found | None = None
        with suppress(OutOfWork):
            while waiting and self._bench.spent < until:
                cost, _, changes, is_patient = heapq.heappop(waiting)
                if best and cost > best.cost + _WAIT_FOR_A_WHOLE_MEND:
                    break
                program = self._program.edited(changes)
                screening = self._bench.screen(program, is_patient)
                if len(changes) == 1:
                    self._effects[changes[0]] = self._effect(screening)
                if screening == "too-long" and not is_patient:
                    # It may be endless, or else right and slow, so it waits its turn.
                    heapq.heappush(waiting, (cost + self._wait_if_slow, next(order), changes, True))
                elif screening == "right" and (outcomes := self._in_full(program)):
                    if not best or fraction(outcomes) > fraction(best.outcomes):
                        best = Found(changes, outcomes)
                    if fraction(outcomes) == 1:
                        break
        return best

    def _in_full(self, program: Program) -> list[Outcome] | None:
        """Return the outcomes on fresh data, if the code passes there, and where it had failed."""
        bench, observed = self._bench, Observed()
        verdict = bench.check(self._up_to_the_fault, program, self._seeds[0], observed)
        if self._is_mended(verdict.outcomes):
            # A loop whose stopping test never comes true can settle by running to its cap. That
            # hides the fault, and does not explain it.
            if idle_exits(program, observed) > self._idle_exits:
                return None
            verdict = bench.check(self._question, program, self._seeds[1])
            if self._is_mended(verdict.outcomes):
                return verdict.outcomes
        bench.remember_the_failure(verdict)
        return None

    def _is_mended(self, outcomes: list[Outcome]) -> bool:
        return all(
            outcome.passed or (outcome.check in self._may_fail and not outcome.broke)
            for outcome in outcomes
        )

    def _effect(self, screening: Screening) -> float:
        """Return how far a change that does not mend the code at least takes it forward."""
        if screening == "right":
            return 3
        if self._first_error:
            error_line = self._bench.last_error.get("line")
            return 2 if screening == "wrong" else 1 if error_line != self._first_error else 0
        return 0 if screening == "wrong" else -4

    def _pairs(self, singles: list[Change]) -> _Options:
        costs = {change: change.cost - self._effects.get(change, 0) for change in singles}
        likeliest = sorted(singles, key=costs.__getitem__)[: _PAIRS_FROM[1]]
        pairs = {
            (first, second): costs[first] + costs[second]
            for place, first in enumerate(likeliest[: _PAIRS_FROM[0]])
            for second in likeliest[place + 1 :]
        }
        pairs |= {pair: min(each.cost for each in pair) - 2 for pair in _twins(singles)}
        return [
            (cost, pair)
            for pair, cost in pairs.items()
            if cost <= _MAX_COST_OF_A_PAIR and not pair[0].overlaps(pair[1])
        ]


def _twins(changes: list[Change]) -> Iterator[tuple[Change, Change]]:
    """Yield the same change in two places, since a slip is often made twice."""
    alike: dict[object, list[Change]] = {}
    for change in changes:
        earlier = alike.setdefault(change.kind, [])
        if len(earlier) < 4:
            yield from ((other, change) for other in earlier)
            earlier.append(change)
