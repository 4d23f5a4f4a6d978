"""Trying a student's function on cases, and explaining the first that it gets wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..expect import from_scratch, mostly_right
from ..faults import Fault
from ..libraries import READY_MADE, packages_of
from ..pictures import Picture
from ..runtime.student import Failed, Student
from . import telling
from .cases import Case
from .comparing import Comparison, as_numbers, in_order, paired_arrays

# From a failing case, and a test of whether another fails in the same way, to a smaller one.
Shrinker = Callable[[Case, Callable[[Case], bool]], Case]
MAX_SHRINKING_CALLS = 40


@dataclass(frozen=True)
class Diagnosis:
    fault: str
    hint: str
    credit: float


@dataclass(frozen=True)
class Rules:
    name: str  # of the student's function
    comparison: Comparison
    forbidden: tuple[str, ...]
    mistakes: list[Diagnosis]  # in the order of `Case.wrong`
    otherwise: Diagnosis  # for a wrong result that no named mistake explains
    picture: Callable[..., Picture | None] | None = None
    starts_small: bool = False  # the first case is tiny
    is_edge: bool = False


def call_on(student: Student, name: str, case: Case, forbidden: tuple[str, ...]) -> Any:
    arguments, packages = case.arguments, packages_of(forbidden)
    call = student.call_with(
        name, arguments.args, arguments.keywords, arguments.size, watch=packages, by_line=False
    )
    try:
        return from_scratch(name, call, forbidden)
    except Fault as fault:
        if fault.id == "library-call" and forbidden == READY_MADE:
            fault.review = "that routine is forbidden only by default, so the question may allow it"
        raise


class FunctionJudge:
    def __init__(self, student: Student, rules: Rules, cases: list[Case], shrink: Shrinker) -> None:
        self._student, self._rules, self._cases, self._shrink = student, rules, cases, shrink
        self._has_hung = False
        self._smallest: list[Case] = []  # the failing case, once it has been shrunk

    def judge(self) -> None:
        if self._rules.starts_small:
            self._student.start_small(self._rules.name)
        for place, case in enumerate(self._cases):
            try:
                self._judge_one(case)
            except Fault as fault:
                if fault.id not in ("library-call", "changes-input"):
                    fault.credit = max(fault.credit, self._credit_for_the_rest(place))
                if self._rules.is_edge and fault.id in ("no-result", "error"):
                    # The usual inputs gave a result, so it is the special case that is to blame.
                    fault.hint = f"{self._rules.otherwise.hint} {fault.hint}".strip()
                fault.retry = partial(self._require_right, [*self._smallest, case])
                raise

    def _judge_one(self, case: Case) -> None:
        try:
            found = call_on(self._student, self._rules.name, case, self._rules.forbidden)
        except Failed as failure:
            fault = Fault(
                failure.id, f"{telling.given(case.arguments)} {failure.seen}", failure.hint
            )
            self._has_hung = fault.id != "error"
            raise (fault if self._has_hung else self._blaming_the_shape(case, fault)) from None
        if not self._is_right(found, case):
            raise self._explain(case, found)

    def _require_right(self, cases: list[Case]) -> None:
        for case in cases:
            found = call_on(self._student, self._rules.name, case, self._rules.forbidden)
            if not self._is_right(found, case):
                raise Fault(self._rules.otherwise.fault, self._told(case, found))

    def _credit_for_the_rest(self, first_wrong: int) -> float:
        """Code that is right for most inputs, and for most of the usual shape, earns its share."""
        cases, right = self._cases, [True] * first_wrong + [False]
        usual = sum(not case.shape for case in cases)  # these come first
        for case in cases[first_wrong + 1 :]:
            if 2 * right[:usual].count(False) >= usual:
                return 0.0
            right.append(self._is_right(self._try(case), case))
        by_chance = max(sum(self._is_right(one.right[0], each) for each in cases) for one in cases)
        return mostly_right(sum(right), len(cases), by_chance / len(cases))

    def _is_right(self, found: Any, case: Case) -> bool:
        return case.is_right(self._rules.comparison, found)

    def _try(self, case: Case) -> Any:
        """A further call, made only to explain a fault. It gives None if it fails."""
        if self._has_hung:
            return None
        try:
            return call_on(self._student, self._rules.name, case, self._rules.forbidden)
        except Fault as fault:
            self._has_hung = fault.id in ("timeout", "out-of-memory")
            return None

    def _explain(self, case: Case, found: Any) -> Fault:
        for place, mistake in enumerate(self._rules.mistakes):
            if self._agrees(found, case, place) and self._always_makes(place):
                return self._on_a_small_input(case, found, mistake, place)
        if problem := telling.no_result(self._rules.name, case, found, self._shape_is_fixed()):
            return self._blaming_the_shape(case, Fault("no-result", *problem))
        if self._fails_only_on_this_shape(case):
            return _shape_fault(self._rules.name, case, self._told(case, found))
        diagnosis = self._rules.otherwise
        if telling.is_only_rounded(found, case.right[0]):
            diagnosis = replace(diagnosis, hint="Return the result as it is, without rounding it.")
        return self._on_a_small_input(case, found, diagnosis, None)

    def _agrees(self, found: Any, case: Case, mistake: int) -> bool:
        wrong = case.wrong(mistake)
        if found is None or wrong is None:
            return False
        return case.same(self._rules.comparison, found, wrong)

    def _always_makes(self, mistake: int) -> bool:
        """On one input, two different mistakes may give the same result by chance."""
        telling_cases = [case for case in self._cases if case.wrong(mistake) is not None]
        return all(self._agrees(self._try(case), case, mistake) for case in telling_cases)

    def _shape_is_fixed(self) -> bool:
        """Otherwise, as with a list of matches, a result of another length is merely wrong."""
        results = [as_numbers(case.right[0]) for case in self._cases if not case.shape]
        return len({getattr(result, "shape", None) for result in results}) == 1

    def _fails_only_on_this_shape(self, case: Case) -> bool:
        """Every case of the usual shape has passed by now, since those come first."""
        alike = [other for other in self._cases if other.shape == case.shape]
        return bool(case.shape) and not any(self._is_right(self._try(each), each) for each in alike)

    def _blaming_the_shape(self, case: Case, fault: Fault) -> Fault:
        if self._fails_only_on_this_shape(case):
            return _shape_fault(self._rules.name, case, fault.seen)
        return fault

    def _told(self, case: Case, found: Any) -> str:
        return telling.wrong_result(self._rules.name, case, found, self._rules.comparison)

    def _on_a_small_input(
        self, case: Case, found: Any, diagnosis: Diagnosis, mistake: int | None
    ) -> Fault:
        calls_left = self._student.affordable(self._rules.name, MAX_SHRINKING_CALLS, at_least=0)

        def still_fails(smaller: Case) -> bool:
            nonlocal calls_left, found
            if not calls_left:
                return False
            calls_left -= 1
            result = self._try(smaller)
            if self._is_right(result, smaller):
                return False
            # No result at all, or NaN, would be another fault than the one being explained.
            if telling.no_result(self._rules.name, smaller, result, shape_is_fixed=False):
                return False
            if mistake is not None and not self._agrees(result, smaller, mistake):
                return False
            found = result
            return True

        case = self._shrink(case, still_fails)
        self._smallest = [case]
        seen, picture = self._told(case, found), self._picture(case, found)
        return Fault(
            diagnosis.fault, seen, diagnosis.hint, credit=diagnosis.credit, picture=picture
        )

    def _picture(self, case: Case, found: Any) -> Picture | None:
        """Only for finite numbers of the right shape, so that the drawing need check nothing."""
        picture, values = self._rules.picture, case.arguments.values
        if picture is None:
            return None
        if several := paired_arrays(found, case.right[0]):
            arrays = [_drawable(*pair) for pair in several]
            is_drawable = all(array is not None for array in arrays)
            return picture(arrays, case.right[0], *values) if is_drawable else None
        expected = as_numbers(case.right[0])
        array = _drawable(found, expected)
        return None if array is None else picture(array, expected, *values)


def _drawable(found: Any, expected: np.ndarray | None) -> np.ndarray | None:
    array = in_order(found)
    if array is None or expected is None or array.size != expected.size:
        return None
    return array.reshape(expected.shape) if np.isfinite(array).all() else None


def _shape_fault(name: str, case: Case, seen: str) -> Fault:
    size, usual, unusual = case.shape
    seen = f"`{name}` is right with {size} = {usual}, but not with {size} = {unusual}. {seen}"
    hint = f"Look for a place where your code takes {size} = {usual} for granted."
    return Fault(f"fixed-{size.replace('_', '-')}", seen, hint)
