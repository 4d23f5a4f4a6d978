"""A declared function's self-check: the reference's results on other inputs than the grader's."""

import pkgutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ..faults import Fault
from ..plain import decode, encode
from ..runtime.student import Student
from . import telling
from .cases import Arguments, Case, Function, Key
from .comparing import Comparison, as_numbers
from .judging import Diagnosis, FunctionJudge, Rules, call_on
from .shrinking import shrink

_KIT = __name__.removesuffix(".declare.recording")
_SMALL_SIZES = (2, 4, 4, 6, 6, 8, 8)
_NOT_RELEASED = ("assignments", "reference", "clustergrade")


def record(rules: Rules, key: Key, cases: list[Case]) -> dict[str, Any]:
    """All that `replay` needs, as plain data. It holds results, and none of the author's code."""
    comparison = rules.comparison
    basics = {"name": rules.name, "forbidden": rules.forbidden}
    if comparison.accept or (comparison.up_to and not address_of(comparison.up_to)):
        # Without the author's own code, a right result could not be told from a wrong one.
        return basics | {"inputs": [encode(vars(case.arguments)) for case in cases]}
    return basics | {
        "tolerance": comparison.tolerance,
        "within": comparison.within,
        "up_to": address_of(comparison.up_to),
        "picture": address_of(rules.picture),
        "mistakes": [asdict(mistake) for mistake in rules.mistakes],
        "otherwise": asdict(rules.otherwise),
        "starts_small": rules.starts_small,
        "is_edge": rules.is_edge,
        "cases": [_recorded(case, key) for case in cases],
        "small": [_recorded(case, key) for case in _small_cases(rules, key, cases)],
    }


def shows_mistake(comparison: Comparison, mistake: int, case: Case) -> bool:
    wrong = case.wrong(mistake)
    return wrong is not None and not case.is_right(comparison, wrong)


def _small_cases(rules: Rules, key: Key, cases: list[Case]) -> list[Case]:
    """Students have no reference to shrink an input with, so some are shrunk beforehand."""
    small = []
    for mistake in range(len(key.wrong)):
        shows = partial(shows_mistake, rules.comparison, mistake)
        if first := next(filter(shows, cases), None):
            small.append(shrink(first, key, rules.comparison, shows))
    for rows, case in zip(_SMALL_SIZES, cases, strict=False):
        small.append(shrink(case, key, rules.comparison, partial(_is_like, case, rows)))
    return sorted(small, key=lambda case: case.arguments.size)


def _is_like(original: Case, rows: int, smaller: Case) -> bool:
    """Whether it keeps that many rows, and a result with enough variety to show a fault."""
    has_rows = smaller.arguments.size >= min(rows, original.arguments.size)
    return has_rows and _variety(smaller) >= min(_variety(original), rows // 2)


def _variety(case: Case) -> int:
    numbers = as_numbers(case.right[0])
    return 1 if numbers is None else len(np.unique(numbers))


def _recorded(case: Case, key: Key) -> dict[str, Any]:
    return {
        "arguments": encode(vars(case.arguments)),
        "right": [encode(result) for result in case.right],
        "wrong": [encode(case.wrong(mistake)) for mistake in range(len(key.wrong))],
        "free": encode(case.free),
        "shape": case.shape,
    }


def address_of(function: Function | None) -> str:
    """Where students can import the function from, if it is the kit's or a library's."""
    if function is None:
        return ""
    # NumPy's ufuncs do not say which module is theirs.
    module, name = getattr(function, "__module__", "numpy"), getattr(function, "__name__", "?")
    address = f"{str(module).removeprefix(_KIT)}:{name}"
    try:
        is_there = not address.startswith(_NOT_RELEASED) and function_at(address) is function
    except (ImportError, AttributeError, ValueError):
        return ""
    return address if is_there else ""


def function_at(address: str) -> Function | None:
    """An address that starts with a dot is in the kit, which has another name for students."""
    if not address:
        return None
    function: Function = pkgutil.resolve_name(_KIT + address if address[0] == "." else address)
    return function


def replay(recorded: dict[str, Any], student: Student) -> None:
    name, forbidden = recorded["name"], tuple(recorded["forbidden"])
    if "inputs" in recorded:
        for arguments in recorded["inputs"]:
            case = Case(Arguments(**decode(arguments)), [None], lambda _: None)
            found = call_on(student, name, case, forbidden)
            if problem := telling.no_result(name, case, found, shape_is_fixed=False):
                raise Fault("no-result", *problem)
        return
    rules = Rules(
        name,
        Comparison(recorded["tolerance"], recorded["within"], function_at(recorded["up_to"])),
        forbidden,
        [Diagnosis(**mistake) for mistake in recorded["mistakes"]],
        Diagnosis(**recorded["otherwise"]),
        function_at(recorded["picture"]),
        recorded["starts_small"],
        recorded["is_edge"],
    )

    def smallest_that_fails(case: Case, still_fails: Callable[[Case], bool]) -> Case:
        return next(filter(still_fails, map(_restored, recorded["small"])), case)

    cases = list(map(_restored, recorded["cases"]))
    FunctionJudge(student, rules, cases, smallest_that_fails).judge()


def _restored(case: dict[str, Any]) -> Case:
    arguments, wrong = Arguments(**decode(case["arguments"])), decode(case["wrong"])
    right, free = decode(case["right"]), decode(case["free"])
    return Case(arguments, right, wrong.__getitem__, free, tuple(case["shape"]))
