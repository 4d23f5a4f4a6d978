"""Questions, their checks, and what running them gives."""

import inspect
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType

from ..faults import Fault, Skipped, Unanswered
from ..pictures import Exhibits, Picture
from .student import Student

CheckFunction = Callable[[Student], None]


@dataclass(frozen=True)
class Check:
    function: CheckFunction
    weight: float
    gate: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def sentence(self) -> str:
        return " ".join((inspect.getdoc(self.function) or self.name).split("\n\n")[0].split())


@dataclass(frozen=True)
class Outcome:
    """One check on one piece of work. With no credit, no fault and nothing broken, it was skipped."""

    check: str
    sentence: str
    weight: float
    credit: float = 0.0
    fault: str = ""
    seen: str = ""
    hint: str = ""
    picture: Picture | None = None
    review: str = ""  # why the check wants a person to look
    broke: str = ""  # where and how the check itself failed
    undefined: bool = False  # failed for want of a name that a later cell may define
    typed_id: str = ""
    exhibits: Exhibits | None = None

    @property
    def passed(self) -> bool:
        return self.credit == 1

    @property
    def skipped(self) -> bool:
        return not (self.credit or self.fault or self.broke)


@dataclass
class Question:
    """The checks of one answer cell. `later` tells students what is marked only after hand-in."""

    id: str
    later: str = ""
    form_only: bool = False  # its self-checks say nothing of whether the answer is right
    checks: list[Check] = field(default_factory=list)

    def check(
        self, weight: float = 1, *, gate: bool = False
    ) -> Callable[[CheckFunction], CheckFunction]:
        """Add a check, whose docstring is the sentence that the student reads.

        The question's points are shared out by `weight`. Gates run first, and one that fails
        skips every check after it, so that one cause gives one message.
        """
        if not isinstance(weight, int | float) or weight < 0:
            raise TypeError("write `@question.check()`, with a weight of 0 or more in the brackets")

        def add(function: CheckFunction) -> CheckFunction:
            if not function.__doc__:
                raise ValueError("a check needs a docstring, which is what the student reads")
            if any(check.name == function.__name__ for check in self.checks):
                raise ValueError(f"this question already has a check called {function.__name__}")
            self.checks.append(Check(function, weight, gate))
            self.checks.sort(key=lambda check: not check.gate)
            return function

        return add

    def run(self, student: Student, settled: Mapping[str, Outcome] | None = None) -> list[Outcome]:
        """Run every check, except those whose outcome is already `settled`."""
        outcomes = []
        blocked = False
        for check in self.checks:
            if settled and check.name in settled:
                outcome = settled[check.name]
            elif blocked:
                outcome = Outcome(check.name, check.sentence, check.weight)
            else:
                student.begin(self.id, check.name)
                outcome = _run(check, student)
            blocked = blocked or (check.gate and not outcome.passed)
            outcomes.append(outcome)
        return outcomes


def _run(check: Check, student: Student) -> Outcome:
    blank = Outcome(check.name, check.sentence, check.weight)
    try:
        check.function(student)
    except Skipped:
        return blank
    except Fault as fault:
        undefined = isinstance(fault, Unanswered) or student.missed_a_name
        return replace(
            blank,
            credit=fault.credit,
            fault=fault.id,
            seen=fault.seen,
            hint=fault.hint,
            picture=fault.picture,
            review=fault.review,
            undefined=undefined,
            typed_id=student.typed_id,
            exhibits=student.exhibits,
        )
    except Exception as error:
        # A bug in a check is not a wrong answer.
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == check.function.__code__.co_filename]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else check.name
        return replace(blank, broke=f"{where}: {type(error).__name__}: {error}")
    return replace(blank, credit=1.0, typed_id=student.typed_id, exhibits=student.exhibits)


def distinct_faults(outcomes: list[Outcome]) -> list[Outcome]:
    """The outcomes that name a fault, with one for each message."""
    return list({each.seen: each for each in outcomes if each.fault}.values())


def questions_in(module: ModuleType) -> dict[str, Question]:
    return {each.id: each for each in module.QUESTIONS}
