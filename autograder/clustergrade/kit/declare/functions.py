"""`declare.function`: a student's function, held against the reference on generated inputs."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..libraries import READY_MADE, patterns_for
from ..pictures import Picture
from ..plain import encode
from ..runtime.questions import Check, Question, gathered_so_far
from ..runtime.seeding import seed_from
from ..runtime.student import Student
from .cases import Case, Function, Key, arguments_of, draw_cases, within_steps
from .comparing import Comparison
from .judging import Diagnosis, FunctionJudge, Rules
from .recording import record, shows_mistake
from .shrinking import shrink
from .telling import is_short
from .typed import WrongAnswer


@dataclass(frozen=True)
class Mistake:
    """A wrong function. By default its name is the fault's id, and its docstring is the hint."""

    function: Function
    fault: str = ""
    hint: str = ""
    credit: float = 0.0

    def diagnosis(self) -> Diagnosis:
        if not callable(self.function):
            raise TypeError("a mistake is the wrong function that makes it")
        name = getattr(self.function, "__name__", "")
        hint = self.hint or " ".join((inspect.getdoc(self.function) or "").split())
        if not hint or not (self.fault or name.isidentifier()):
            raise ValueError(
                f"the mistake `{name}` needs a name and a docstring, which is the student's hint"
            )
        return _diagnosis(self.fault or name.strip("_").replace("_", "-"), hint, self.credit)

    def made_by(self, function: Function, credit: float | None = None) -> "Mistake":
        """The same mistake, with its name and hint, as another function makes it."""
        named = self.diagnosis()
        return Mistake(function, named.fault, named.hint, self.credit if credit is None else credit)

    def on(self, *arguments: Any) -> WrongAnswer:
        """The same mistake for a typed answer, which is worked out from these numbers."""
        named = self.diagnosis()
        return WrongAnswer(self.function(*arguments), named.fault, named.hint, named.credit)


def _diagnosis(fault: str, hint: str, credit: float) -> Diagnosis:
    if not 0 <= credit < 1:
        raise ValueError("`credit` is a share of the marks, from 0 to less than 1")
    return Diagnosis(fault, hint, credit)


def function(
    question: str,
    reference: Function,
    inputs: Function,
    *,
    shapes: Mapping[str, Sequence[Any]] | None = None,
    start_small: tuple[Any, ...] = (),
    valid: Function | None = None,
    tolerance: float = 1e-5,
    within: float = 0.0,
    up_to: Function | None = None,
    ignore: Function | None = None,
    accept: Callable[..., bool] | None = None,
    also_right: Iterable[Function] = (),
    forbidden: Collection[str] = READY_MADE,
    mistakes: Iterable[Function | Mistake] = (),
    fault: str = "wrong-result",
    hint: str = "",
    credit: float = 0.0,
    picture: Callable[..., Picture | None] | None = None,
    on: str = "random inputs",
    hidden: bool = False,
    weight: float = 1,
    gate: bool = False,
    edge: bool = False,
) -> Question:
    """Require the student's function of the same name to give what `reference` gives.

    `inputs(rng)` draws the arguments. docs/declarations.md explains each option.
    """
    if not (inspect.isfunction(reference) and callable(inputs)):
        raise TypeError("give the question's id, the model function, and a function of `rng`")
    if isinstance(forbidden, str):
        forbidden = [forbidden]
    name = reference.__name__
    named = [each if isinstance(each, Mistake) else Mistake(each) for each in mistakes]
    key = Key([reference, *also_right], [mistake.function for mistake in named], valid, ignore)
    rules = Rules(
        name,
        Comparison(tolerance, within, up_to, accept),
        tuple(pattern for library in forbidden for pattern in patterns_for(library)),
        [mistake.diagnosis() for mistake in named],
        _diagnosis(fault, hint, credit),
        picture,
        starts_small=bool(start_small),
        is_edge=edge,
    )
    is_first = not any(
        part.id == question and check.about == name
        for part in gathered_so_far()
        for check in part.checks
    )
    declared = _Declared(rules, key, inputs, shapes or {}, start_small, is_first)
    part = Question(question, later=on if hidden else "other inputs")
    check_name = "_".join([name, "on", *re.findall(r"\w+", on)])
    sentence = f"`{name}` is right on {on}."
    part.add(Check(check_name, sentence, declared.judge, weight, gate, part.where, name, edge))
    part.stand_in = lambda: declared.stand_in(hidden)
    return part


@dataclass(frozen=True)
class _Declared:
    rules: Rules
    key: Key
    inputs: Function
    shapes: Mapping[str, Sequence[Any]]
    start_small: tuple[Any, ...]
    is_first: bool  # of the declarations for this function; the rest may be narrow special cases

    def _cases(self, rng: np.random.Generator) -> list[Case]:
        drawn = list(draw_cases(self.key, self.inputs, self.shapes, rng))
        if not self.start_small:
            return drawn
        return [self.key.case(arguments_of(self.key.right[0], self.start_small)), *drawn]

    def judge(self, student: Student) -> None:
        def smallest(case: Case, still_fails: Callable[[Case], bool]) -> Case:
            return shrink(case, self.key, self.rules.comparison, still_fails)

        FunctionJudge(student, self.rules, self._cases(student.rng), smallest).judge()

    def stand_in(self, hidden: bool) -> dict[str, Any]:
        """Also raises ValueError if the inputs are too weak to mark with."""
        seed = seed_from("self-check", self.rules.name)
        cases = self._cases(np.random.default_rng(seed))
        self._require_telling(cases)
        if hidden:
            return {}
        others = self._cases(np.random.default_rng(seed + 1))
        if self.is_first:
            self._require_fresh(cases, others)
        stand_in: dict[str, Any] = {}
        rows = {case.arguments.size for case in cases}
        if self.is_first and len(rows) == 1 and rows != {1}:
            stand_in["remark"] = (
                f"every input has {min(rows)} rows, so code that assumes it will pass; vary the size"
            )
        if released := _without_fixed_data(cases, others):
            stand_in["function"] = record(self.rules, self.key, released)
            if "inputs" in stand_in["function"]:
                stand_in["sentence"] = f"`{self.rules.name}` runs, and returns a result."
                stand_in["later"] = "whether the results are right"
        return stand_in

    def _require_telling(self, cases: list[Case]) -> None:
        comparison, name = self.rules.comparison, self.rules.name
        if any(case.right[0] is None for case in cases):
            raise ValueError(f"the model `{name}` returns nothing")
        if not comparison.up_to and isinstance(cases[0].arguments.apply(self.key.right[0]), set):
            raise ValueError(f"`{name}` returns a set, so add `up_to=freedoms.any_order`")
        if self.is_first and all(case.is_right(comparison, cases[0].right[0]) for case in cases):
            raise ValueError(
                f"`{name}` has one result on all these inputs, so a constant would pass"
            )
        for place, mistake in enumerate(self.rules.mistakes):
            if all(case.wrong(place) is None for case in cases):
                # If it has a bug of its own, this raises it, and so gives the author its line.
                within_steps(partial(cases[0].arguments.apply, self.key.wrong[place]))
                raise ValueError(f"the mistake `{mistake.fault}` gives no result on these inputs")
            if not any(shows_mistake(comparison, place, case) for case in cases):
                raise ValueError(
                    f"the mistake `{mistake.fault}` gives right results on all these inputs, so it "
                    "would earn full marks; draw inputs on which it goes wrong"
                )

    def _require_fresh(self, cases: list[Case], others: list[Case]) -> None:
        results, other_results = [c.right[0] for c in cases], [c.right[0] for c in others]
        if all(map(self.rules.comparison.same, results, other_results)):
            raise ValueError(
                "the inputs do not depend on `rng`, so the self-check's results would be the key; "
                "draw them from it, or add `hidden=True`"
            )


def _without_fixed_data(cases: list[Case], others: list[Case]) -> list[Case]:
    """The result for a fixed data set may be the key to another question, so it is kept back.

    `others` were drawn with another seed. A short fixed input is an edge case, and may be shown.
    """
    redrawn = [encode(case.arguments.values) for case in others]
    return [
        case
        for case in cases
        if all(map(is_short, case.arguments.values)) or encode(case.arguments.values) not in redrawn
    ]
