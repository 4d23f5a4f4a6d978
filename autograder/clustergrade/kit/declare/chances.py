"""`declare.distribution`: a function whose result is random, judged by how often it gives each.

The judge holds each rival explanation of the results against the model, by the ratio of the chances
that they give to what it has seen. For right work that ratio is a martingale that starts at 1, so by
Ville's inequality it ever reaches t with a chance of at most 1 / t, whenever the judge chooses to stop.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ..expect import from_scratch
from ..faults import Fault
from ..libraries import READY_MADE, packages_of, patterns_for
from ..plain import decode, encode
from ..runtime.questions import Check, Question
from ..runtime.student import Student
from .cases import Function
from .comparing import in_order
from .functions import Mistake
from .judging import Diagnosis
from .recording import address_of, function_at
from .telling import brief

FALSE_ALARM = 1e-7  # the greatest chance that right work fails one declaration
MISS = 1e-4  # a named mistake is ruled out once its ratio has fallen to this
FEWEST_CALLS = 12  # on each input
MOST_CALLS = 200
_QUICK_PACE = 0.3  # a mistake is ruled out on every input where that is so quick, and on its best
_CALLS_TO_NAME = 6  # on each input, once the work has failed
_CALLS_TO_DECIDE = 40  # more, while two mistakes fit about equally
_CLEAR_LEAD = 6  # in the log of a chance
# A rival is its mistake nine times in ten, so that it also suits work that is only like the mistake.
_LIKENESS = 0.9

Result = tuple[float, ...]  # in its standard form, flattened
Chances = dict[Result, float]


@dataclass(frozen=True)
class _Input:
    told: str  # how students are told of it, after "Given"
    arguments: list[Any]
    right: Chances
    wrong: list[Chances]  # in the order of the mistakes

    def log_ratio(self, mistake: int, result: Result) -> float:
        ratio = self.wrong[mistake].get(result, 0.0) / self.right[result]
        return math.log(_LIKENESS * ratio + 1 - _LIKENESS)

    def pace(self, mistake: int) -> float:
        """How far the log of a mistake's ratio falls in a call, on average, if the work is right."""
        return -sum(chance * self.log_ratio(mistake, each) for each, chance in self.right.items())

    def overlap(self, one: int, other: int) -> float:
        """How alike two mistakes' chances are, from 0 to 1."""
        return sum(min(p, self.wrong[other].get(each, 0)) for each, p in self.wrong[one].items())

    def surprise(self, seen: Counter[Result]) -> float:
        """The log of the ratio for a rival that knows no mistake, but learns from each result."""
        learnt = sum(
            math.lgamma(count + self.right[each]) - math.lgamma(self.right[each])
            for each, count in seen.items()
        )
        right = sum(count * math.log(self.right[each]) for each, count in seen.items())
        return learnt - math.lgamma(seen.total() + 1) - right


@dataclass(frozen=True)
class _Rules:
    name: str  # of the student's function
    inputs: list[_Input]
    mistakes: list[Diagnosis]
    up_to: Function | None
    forbidden: tuple[str, ...]
    hint: str

    @property
    def alarm(self) -> float:
        """The log of the ratio at which work fails. Every rival, on every input, has its share."""
        return math.log(len(self.inputs) * (len(self.mistakes) + 1) / FALSE_ALARM)

    @cached_property
    def paces(self) -> np.ndarray:
        """With a row for each input, and a column for each mistake."""
        mistakes = range(len(self.mistakes))
        return np.array([[each.pace(mistake) for mistake in mistakes] for each in self.inputs])


def distribution(
    question: str,
    name: str,
    chances: Function,
    inputs: Mapping[str, Any],
    *,
    up_to: Function | None = None,
    mistakes: Iterable[Function | Mistake] = (),
    forbidden: Collection[str] = READY_MADE,
    hint: str = "",
    on: str = "small inputs",
    weight: float = 1,
    gate: bool = False,
) -> Question:
    """Require the student's function `name` to give each result as often as `chances` says.

    `chances(*arguments)` yields each result with its probability, and so does each mistake.
    docs/declarations.md explains each option.
    """
    if not (isinstance(name, str) and callable(chances) and isinstance(inputs, Mapping) and inputs):
        raise TypeError("give the question's id, the function's name, its chances and its inputs")
    named = [each if isinstance(each, Mistake) else Mistake(each) for each in mistakes]
    diagnoses = [mistake.diagnosis() for mistake in named]
    libraries = [forbidden] if isinstance(forbidden, str) else forbidden
    patterns = tuple(pattern for library in libraries for pattern in patterns_for(library))

    @cache
    def rules() -> _Rules:
        tabulated = []
        for told, given in inputs.items():
            arguments = list(given) if isinstance(given, tuple) else [given]
            functions = [chances, *(mistake.function for mistake in named)]
            right, *wrong = (_tabulate(each(*arguments), up_to) for each in functions)
            tabulated.append(_Input(told, arguments, right, wrong))
        return _Rules(name, tabulated, diagnoses, up_to, patterns, hint)

    def check(student: Student) -> None:
        _Judge(student, rules()).judge()

    part = Question(question)
    sentence = f"`{name}` gives each result as often as it should, on {on}."
    part.add(Check(f"chances_of_{name}", sentence, check, weight, gate, part.where))
    part.stand_in = lambda: {"distribution": _record(rules())}
    return part


def _standard(value: Any, up_to: Function | None) -> Result | None:
    array = in_order(value)
    if array is None or (up_to and not array.ndim):
        return None
    return tuple(float(f"{x:.6g}") for x in np.ravel(up_to(array) if up_to else array))


def _tabulate(pairs: Iterable[tuple[Any, float]], up_to: Function | None) -> Chances:
    table: Chances = {}
    for value, chance in pairs:
        if (result := _standard(value, up_to)) is None:
            raise TypeError("a result should be a number, or a list or array of them")
        if chance > 0:
            table[result] = table.get(result, 0.0) + float(chance)
    if not math.isclose(sum(table.values()), 1):
        raise ValueError(f"the chances add up to {sum(table.values()):.6g}, not 1")
    return table


@dataclass
class _Judge:
    student: Student
    rules: _Rules
    seen: dict[str, Counter[Result | None]] = field(default_factory=dict)  # by the input
    as_returned: dict[Result | None, Any] = field(default_factory=dict)

    def judge(self) -> None:
        paces = self.rules.paces
        shows_well = paces >= np.minimum(paces.max(axis=0), _QUICK_PACE)
        for given, sought in zip(self.rules.inputs, shows_well, strict=True):
            try:
                self._judge_on(given, sought)
            except Fault as fault:
                # One call can show that a result is impossible, and nothing about how often it is.
                fault.retry = partial(self._require_possible, given)
                raise

    def _call(self, given: _Input) -> Result | None:
        name, forbidden = self.rules.name, self.rules.forbidden
        watched = packages_of(forbidden) if not self.seen else ()  # watching is slow
        call = self.student.call(name, *given.arguments, watch=watched, by_line=False)
        result = _standard(from_scratch(name, call, forbidden), self.rules.up_to)
        self.seen.setdefault(given.told, Counter())[result] += 1
        self.as_returned[result] = call.value
        return result

    def _require_possible(self, given: _Input) -> None:
        if self._call(given) not in given.right:
            raise Fault("wrong-chances", "It returned a result that is impossible.")

    def _judge_on(self, given: _Input, sought: np.ndarray) -> None:
        """Call until the work fails, or until the mistakes that are `sought` here are ruled out."""
        mistakes = range(len(self.rules.mistakes))
        evidence, seen = np.zeros(len(mistakes)), Counter[Result]()
        for calls in range(1, MOST_CALLS + 1):
            result = self._call(given)
            if result is None or result not in given.right:
                raise self._explain(given, result)
            seen[result] += 1
            evidence += [given.log_ratio(each, result) for each in mistakes]
            if max([given.surprise(seen), *evidence]) >= self.rules.alarm:
                commonest = max(
                    seen, key=lambda each: _excess(seen[each], calls, given.right[each])
                )
                raise self._explain(given, commonest)
            if calls >= FEWEST_CALLS and all(evidence[sought] <= math.log(MISS)):
                return

    def _explain(self, given: _Input, result: Result | None) -> Fault:
        counts, chance = self.seen[given.told], given.right.get(result or (), 0.0)
        seen = f"Given {given.told}, `{self.rules.name}` returned {brief(self.as_returned[result])}"
        if result is None or len(result) not in map(len, given.right):
            hint = "Return the result that was asked for, and nothing else. Print its shape."
            return Fault("no-result", f"{seen}, which is not of the right form.", hint)
        if chance:
            seen += f" in {counts[result]} of {counts.total()} calls. Its chance is {chance:.2g}."
        else:
            seen += ", which should never happen."
        self._call_until_one_mistake_leads()
        named = self._likeliest()
        return Fault(named.fault, seen, named.hint, credit=named.credit)

    def _call_until_one_mistake_leads(self) -> None:
        for each in self.rules.inputs:
            while self.seen.get(each.told, Counter()).total() < _CALLS_TO_NAME:
                self._call(each)
        for _ in range(_CALLS_TO_DECIDE if len(self.rules.mistakes) > 1 else 0):
            fits = self._fits()
            second, first = np.argsort(fits)[-2:].tolist()
            if fits[first] >= fits[second] + _CLEAR_LEAD:
                return
            self._call(min(self.rules.inputs, key=lambda each: each.overlap(first, second)))

    def _likeliest(self) -> Diagnosis:
        """The mistake that best explains the results on all the inputs, if one explains them well."""
        inputs, fits = self.rules.inputs, self._fits()
        best = max(fits, default=-math.inf)
        is_fixed = all(len(counts) == 1 for counts in self.seen.values())
        if is_fixed and best < -_CLEAR_LEAD:
            hint = (
                "It gave the same result in every call. Draw at random, and set no seed inside it."
            )
            return Diagnosis("never-varies", hint, 0.0)
        # Nothing fits as well as the results' own frequencies, the more so if there are many results.
        frequencies = [_frequencies(self.seen[each.told]) for each in inputs]
        leeway = _CLEAR_LEAD + 2 * sum(map(len, frequencies))
        if best > max(self._fit(frequencies) - leeway, self._fit([each.right for each in inputs])):
            return self.rules.mistakes[fits.index(best)]
        return Diagnosis("wrong-chances", self.rules.hint, 0.0)

    def _fits(self) -> list[float]:
        by_mistake = zip(*(each.wrong for each in self.rules.inputs), strict=True)
        return [self._fit(tables) for tables in by_mistake]

    def _fit(self, tables: Iterable[Mapping[Any, float]]) -> float:
        """The log of the chance of all that was seen, if each input has these chances."""
        return sum(
            count * math.log(table[result]) if result in table else -math.inf
            for given, table in zip(self.rules.inputs, tables, strict=True)
            for result, count in self.seen[given.told].items()
        )


def _frequencies(counts: Counter[Any]) -> dict[Any, float]:
    return {result: count / counts.total() for result, count in counts.items()}


def _excess(count: int, calls: int, chance: float) -> float:
    return count * math.log(count / (calls * chance))


def _record(rules: _Rules) -> dict[str, Any]:
    """The chances as plain data, with none of the author's code. Refuses inputs that are too weak."""
    for mistake, pace in zip(rules.mistakes, rules.paces.max(axis=0), strict=True):
        if pace * MOST_CALLS < 4 * -math.log(MISS):
            raise ValueError(
                f"the mistake `{mistake.fault}` has nearly the right chances on all these inputs, "
                "so it might earn full marks; add an input on which they differ more"
            )
    if rules.up_to and not address_of(rules.up_to):
        raise ValueError("`up_to` must be one of `freedoms`, or a library's, which students have")
    inputs = [
        [each.told, each.arguments, [list(table.items()) for table in (each.right, *each.wrong)]]
        for each in rules.inputs
    ]
    return {
        "name": rules.name,
        "inputs": encode(inputs),
        "mistakes": list(map(asdict, rules.mistakes)),
        "up_to": address_of(rules.up_to),
        "forbidden": rules.forbidden,
        "hint": rules.hint,
    }


def replay(recorded: dict[str, Any], student: Student) -> None:
    inputs = []
    for told, arguments, tables in decode(recorded["inputs"]):
        right, *wrong = ({tuple(result): chance for result, chance in each} for each in tables)
        inputs.append(_Input(told, arguments, right, wrong))
    rules = _Rules(
        recorded["name"],
        inputs,
        [Diagnosis(**mistake) for mistake in recorded["mistakes"]],
        function_at(recorded["up_to"]),
        tuple(recorded["forbidden"]),
        recorded["hint"],
    )
    _Judge(student, rules).judge()
