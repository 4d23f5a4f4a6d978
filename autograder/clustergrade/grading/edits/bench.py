"""Trying edited code in the sandbox, within a budget that is counted in work, not time."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from ...kit.faults import Fault, Skipped
from ...kit.runtime.probes import MAX_STEPS, Message
from ...kit.runtime.questions import Question
from ..run import Run, Verdict
from .program import Program

# A step is a line of the student's, or a call inside a library. Work is counted from steps, in units
# that take about a microsecond.
_WORK_OF_A_CALL = 600  # what sending one costs, whatever it then does
_WORK_OF_A_RESTART = 600_000
# The steps allowed until some call has ended. The second is for a check that chose to wait long.
_FIRST_CALL, _LONG_FIRST_CALL = 20_000, 150_000
_FEWEST_STEPS = 400  # that a right call is ever expected to take
Line = tuple[int, int]  # the definition's place in the program, and the line in its cell
Screening = Literal["right", "wrong", "error", "too-long"]


class OutOfWork(BaseException):
    """It is not an `Exception`, so that it is never caught and reported as a bug in a check."""


class _CallFailed(BaseException):
    """Ends the retry of an example at once."""


@dataclass
class Observed:
    """What some calls showed of the code as it ran."""

    calls: int = 0
    lines: Counter[Line] = field(default_factory=Counter)  # in how many of the calls each ran
    kinds: dict[tuple[int, str], str] = field(default_factory=dict)  # by place and variable
    words: dict[str, None] = field(default_factory=dict)  # the strings that were passed in
    error: Message = field(default_factory=dict)  # of the last call

    def add(self, probe: Message, reply: Message) -> None:
        self.calls += 1
        self.lines.update(set(reply.get("lines", [])))
        self.kinds |= {(place, name): kind for place, name, kind in reply.get("kinds", [])}
        self.words |= {each: None for each in probe.get("args", []) if isinstance(each, str)}
        self.error = reply.get("error", {})


@dataclass(frozen=True)
class _Seen:
    """A check's latest call of a function on some arguments."""

    seed: int
    steps: int  # that it took or, if it gave no result, that right code might take


class Bench:
    """Sends the checks' probes to `program`, in place of the code that the student's cells ran."""

    def __init__(self, run: Run, program: Program, most_work: int) -> None:
        self._run, self.most_work = run, most_work
        self.spent = 0
        self.observed: Observed | None = None
        self.last_error: Message = {}
        self._code = program.to_run()
        self._examples: list[Callable[[], object]] = []  # those that any right code must get right
        self._seen: dict[str, _Seen] = {}
        self._last: tuple[Message, Message] | None = None  # a check's latest call, and its reply
        self._allowance: int | None = None  # in a retry: how many times its first steps a call gets
        self._most_steps = self._largest = 0  # among the calls of this check that have ended

    def check(
        self, question: Question, program: Program, seed: int, observed: Observed | None = None
    ) -> Verdict:
        """Run the checks on the program. What their calls show is added to `observed`."""
        self._code, self._allowance, self._last = program.to_run(), None, None
        self._most_steps = self._largest = 0
        self.observed = observed
        verdict = self._run.check(question, seed=seed, send=self._send)
        self.observed = None
        return verdict

    def remember_the_failure(self, verdict: Verdict) -> None:
        """Keep the example on which the check that has just run failed, to screen other code."""
        failed = next((each for each in verdict.outcomes if each.fault), None)
        if failed and failed.check in verdict.retries:
            self._examples.append(verdict.retries[failed.check])
        elif failed and self._last:
            # The check did not say, so its last call is taken to be the one that was wrong.
            probe, reply = self._last
            self._examples.append(lambda: self._require_another_result(probe, reply))

    def _require_another_result(self, probe: Message, wrong: Message) -> None:
        reply = self._send(probe)
        if all(reply.get(part) == wrong.get(part) for part in ("value", "changed", "figures")):
            raise Fault("unchanged", "")

    def screen(self, program: Program, patient: bool = False) -> Screening:
        """Try the code on the examples that other code has failed, which takes a call or two."""
        self._code, self._allowance = program.to_run(), 100 if patient else 6
        for example in self._examples:
            try:
                example()
            except Fault, Skipped:
                return "wrong"
            except _CallFailed:
                return "error" if self.last_error else "too-long"
            except Exception:  # the check could not even read what this code returned
                return "error"
        return "right"

    def _send(self, probe: Message) -> Message:
        if self.spent > self.most_work:
            raise OutOfWork
        key = repr((probe["name"], probe.get("args")))
        seen = self._seen.get(key)
        if self._allowance is None:
            limit = self._limit_in_a_check(probe, len(key))
        else:
            limit = self._allowance * max(seen.steps if seen else 0, _FEWEST_STEPS)
            if seen:
                probe = probe | {"seed": seen.seed}  # or else luck could pass for a mend
        limit = min(limit, MAX_STEPS - 1)
        reply = self._run.session.probe(
            probe
            | {"code": self._code, "max_steps": limit, "observe": self.observed is not None}
            # Time only catches a single step that is huge, which no right edit has.
            | {"seconds": 0.5 + limit * 2e-5}
        )
        self._charge(reply)
        self.last_error = reply.get("error", {})
        if self.observed is not None:
            self.observed.add(probe, reply)
        steps = reply.get("steps", 0)
        if self._allowance is not None:
            if "stopped" in reply or "error" in reply or reply.get("undefined"):
                raise _CallFailed
        elif "args" in probe:
            if "value" in reply:
                self._most_steps = max(self._most_steps, steps)
                self._largest = max(self._largest, len(key))
            else:
                # Most edits of endless code are endless too, so only those are cut short.
                steps = 10 * _FEWEST_STEPS if "error" in reply else 0
            self._seen[key], self._last = _Seen(probe["seed"], steps), (probe, reply)
        return reply

    def _limit_in_a_check(self, probe: Message, size: int) -> int:
        """Allow many times the steps of the earlier calls, and more for larger arguments."""
        if not self._largest:
            return _LONG_FIRST_CALL if probe["seconds"] > 1 else _FIRST_CALL
        return int(20 * max(self._most_steps, _FEWEST_STEPS) * max(1, size / self._largest) ** 1.5)

    def _charge(self, reply: Message) -> None:
        if "stopped" in reply and not reply.get("out_of_steps"):
            self.spent += _WORK_OF_A_RESTART
            return
        own = reply.get("own_steps", 0)
        in_libraries = max(0, reply.get("steps", 0) - own)
        compiling = sum(map(len, self._code)) // 2
        self.spent += _WORK_OF_A_CALL + compiling + own // 2 + 2 * in_libraries


def stopping_early(question: Question, may_fail: set[str]) -> Question:
    """Return the question with every check a gate, so that wrong code fails without delay."""
    checks = [replace(check, gate=check.name not in may_fail) for check in question.checks]
    return replace(question, checks=checks)
