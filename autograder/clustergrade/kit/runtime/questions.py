"""Questions, their checks, and what running them gives."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from types import FrameType
from typing import Any, TypeVar

from ..faults import Fault, Skipped, Unanswered
from ..pictures import Exhibits, Picture
from .student import Student

CheckFunction = TypeVar("CheckFunction", bound=Callable[..., None])
_KIT = __name__.removesuffix(".runtime.questions")
_gathered: ContextVar["list[Question] | None"] = ContextVar("gathered", default=None)


@dataclass(frozen=True)
class Check:
    name: str
    sentence: str  # what the student reads
    function: Callable[[Student], None]
    weight: float = 1
    gate: bool = False
    where: str = ""  # the file and line at which the author wrote it
    # Of the checks that are about the same function, the rest are tried only if the first passes.
    about: str = ""
    edge: bool = False  # it tries a special case, such as integers, and not the method itself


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


def _is_authors(frame: FrameType) -> bool:
    """Whether this code is an assignment's own, in a course or in a student's `labkit`."""
    module = str(frame.f_globals.get("__name__"))
    return module.startswith(("assignments.", "reference.", f"{_KIT}.selfchecks"))


def authors_line(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The file and line of the last of these frames that is in the assignment's own code."""
    own = [(frame, line) for frame, line in frames if _is_authors(frame)]
    if not own:
        return ""
    frame, line = own[-1]
    return f"{frame.f_code.co_filename}, line {line}"


def _line_being_run() -> str:
    innermost_first = list(traceback.walk_stack(inspect.currentframe()))
    return authors_line(reversed(innermost_first))


@dataclass
class Question:
    """The checks of one answer cell. `later` tells students what is marked only after hand-in.

    Several of these may have one id, as when a question has a declaration and a check of its
    own. They are joined when the assignment is loaded.
    """

    id: str
    later: str = ""
    form_only: bool = False  # its self-checks say nothing of whether the answer is right
    checks: list[Check] = field(default_factory=list)
    # For a declaration: makes what students get in its place, as plain data that holds no key.
    stand_in: Callable[[], dict[str, Any]] | None = None
    worksheet_names: frozenset[str] | None = None  # all that the worksheet's code defines
    where: str = field(default_factory=_line_being_run)

    def __post_init__(self) -> None:
        if not isinstance(self.id, str):
            raise TypeError("the question's id comes first, in quotes")
        gathered_so_far().append(self)

    def check(
        self,
        weight: float = 1,
        *,
        gate: bool = False,
        edge: bool = False,
        **parameters: Iterable[Any],
    ) -> Callable[[CheckFunction], CheckFunction]:
        """Add a check, whose docstring is the sentence that the student reads.

        The question's points are shared out by `weight`. Gates run first, and one that fails
        skips every check after it, so that one cause gives one message. An `edge` tries a special
        case, which an edit that mends the main fault may leave wrong. With `parameters`, such as
        `method=["a", "b"]`, there is a check for each value, and `{method}` in the docstring stands
        for it.
        """
        if not isinstance(weight, int | float) or weight < 0:
            raise TypeError("write `@question.check()`, with a weight of 0 or more in the brackets")
        for name, values in parameters.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise TypeError(f"`{name}` should be a list, with a value for each check")
        choices = [
            dict(zip(parameters, each, strict=True)) for each in product(*parameters.values())
        ]

        def add(function: CheckFunction) -> CheckFunction:
            docstring = inspect.getdoc(function)
            if not docstring:
                raise ValueError("a check needs a docstring, which is what the student reads")
            for chosen in choices:
                name = "_".join([*map(str, chosen.values()), function.__name__])
                if any(check.name == name for check in self.checks):
                    raise ValueError(f"this question already has a check called {name}")
                sentence, run = _sentence(docstring, chosen), partial(function, **chosen)
                self.add(Check(name, sentence, run, weight, gate, _line_being_run(), edge=edge))
            return function

        return add

    @property
    def edges(self) -> set[str]:
        """The names of the checks that try only a special case."""
        return {check.name for check in self.checks if check.edge}

    def add(self, check: Check) -> None:
        self.checks.append(check)
        self.checks.sort(key=lambda check: not check.gate)  # gates first, and otherwise in order

    def run(self, student: Student, settled: Mapping[str, Outcome] | None = None) -> list[Outcome]:
        """Run every check, except those whose outcome is already `settled`."""
        student.worksheet_names = self.worksheet_names
        outcomes = []
        a_gate_failed = False
        first_about: dict[str, Outcome] = {}
        for check in self.checks:
            first = first_about.get(check.about)
            if settled and check.name in settled:
                outcome = settled[check.name]
            elif a_gate_failed or (first and not first.passed):
                outcome = Outcome(check.name, check.sentence, check.weight)
            else:
                student.begin(self.id, check.name)
                outcome = _run(check, student)
            if check.gate and not outcome.passed:
                a_gate_failed = True
            if check.about:
                first_about.setdefault(check.about, outcome)
            outcomes.append(outcome)
        return outcomes


def _sentence(docstring: str, parameters: Mapping[str, object]) -> str:
    sentence = " ".join(docstring.split("\n\n")[0].split())
    for name, value in parameters.items():
        sentence = sentence.replace(f"{{{name}}}", str(value))
    return sentence


def _run(check: Check, student: Student) -> Outcome:
    skipped = Outcome(check.name, check.sentence, check.weight)
    try:
        check.function(student)
    except Skipped:
        return skipped
    except Fault as fault:
        if fault.retry:
            student.retries[check.name] = fault.retry
        outcome = replace(
            skipped,
            credit=fault.credit,
            fault=fault.id,
            seen=fault.seen,
            hint=fault.hint,
            picture=fault.picture,
            review=fault.review or student.unseen,
            undefined=isinstance(fault, Unanswered) or student.missed_a_name,
        )
    except Exception as error:
        # A bug in a check is not a wrong answer.
        where = authors_line(traceback.walk_tb(error.__traceback__)) or check.where or check.name
        return replace(skipped, broke=f"{where}: {type(error).__name__}: {error}")
    else:
        outcome = replace(skipped, credit=1.0)
    return replace(outcome, typed_id=student.typed_id, exhibits=student.exhibits)


def distinct_faults(outcomes: list[Outcome]) -> list[Outcome]:
    """The outcomes that name a fault, with one for each message."""
    return list({each.seen: each for each in outcomes if each.fault}.values())


@contextmanager
def gathering() -> Iterator[list[Question]]:
    """Collect each `Question` that is made inside, so that an author need keep no list of them."""
    made: list[Question] = []
    token = _gathered.set(made)
    try:
        yield made
    finally:
        _gathered.reset(token)


def gathered_so_far() -> list[Question]:
    """Outside `gathering`, a list that nobody keeps."""
    made = _gathered.get()
    return [] if made is None else made


def joined(id: str, parts: list[Question], worksheet_names: Iterable[str]) -> Question:
    """One question, with the checks of all the `parts` that have this id."""
    parts = [part for part in parts if part.id == id]
    later = dict.fromkeys(part.later for part in parts if part.later)
    whole = Question(id, "; ".join(later), worksheet_names=frozenset(worksheet_names))
    whole.form_only = {part.form_only for part in parts if part.checks} == {True}
    for part in parts:
        for check in part.checks:
            # A name seeds the check's data, and is the key of its outcome, so each must differ.
            is_taken = any(other.name == check.name for other in whole.checks)
            whole.add(
                replace(check, name=f"{check.name}_{len(whole.checks)}") if is_taken else check
            )
    return whole


def fraction(outcomes: list[Outcome]) -> float:
    """Return the weighted share of the checks that was earned, from 0 to 1."""
    weight = sum(outcome.weight for outcome in outcomes)
    earned = sum(outcome.weight * outcome.credit for outcome in outcomes)
    return earned / weight if weight else 0.0
