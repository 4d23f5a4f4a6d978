"""Slips in a call: a sibling function, a stray or missing one, or its arguments."""

import ast
import difflib
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from ..program import Change
from ..sites import ARRAYS, COLLECTIONS, Site, called_name
from ..slips import Slip
from .arithmetic import subject_of
from .arrays import with_argument

# Functions that are taken for each other, with the cost of that slip.
_SIBLINGS = [
    ("min max", 2),
    ("argmin argmax", 1.5),
    ("min argmin", 2),
    ("max argmax", 2),
    ("nanmin nanmax nanargmin nanargmax", 3),
    ("amin amax", 2),
    ("minimum maximum", 2),
    ("sum mean", 2.5),
    ("mean median", 3),
    ("std var", 1.5),
    ("sum mean min max average median std len", 4.5),
    ("any all", 1.5),
    ("abs square sqrt", 3),
    ("append extend", 2),
    ("add update append", 4),
    ("pop remove", 2.5),
    ("keys values items", 3),
    ("zeros ones empty", 4.5),
    ("sort argsort", 2.5),
    ("vstack hstack column_stack concatenate", 3),
    ("floor ceil round int float", 4),
    ("int float", 2.5),
    ("list set sorted tuple", 5),
    ("randint randrange", 2),
    ("choice choices sample", 2.5),
    ("shuffle permutation", 3),
    ("rand randn", 4),
    ("allclose isclose array_equal", 3),
    ("range enumerate", 4),
    ("index count", 4),
    ("union intersection difference", 3),
    ("combinations permutations product", 3),
    ("triu tril", 4),
    ("plot scatter", 2.5),
    ("size shape ndim", 4),
    ("dot outer", 2.5),
    ("pdf logpdf", 2),
    ("log log2 log10 exp", 3.5),
    ("degrees radians", 2),
    ("sin cos", 3),
]
_OPTIONS = {
    "choice": ["replace=False"],
    "sort": ["reverse=True"],
    "sorted": ["reverse=True"],
    "std": ["ddof=1"],
    "var": ["ddof=1"],
    "cov": ["bias=True"],
    "solve_triangular": ["lower=True"],
}
_KEYWORD_FOR = {"scatter": "c=", "scatterplot": "hue="}  # how each takes one more variable
_REDUCTIONS = ("sum", "mean", "min", "max")


@cache
def _spelt_like(name: str) -> list[str]:
    """Return the attributes of NumPy and of the usual types that a name may be a misspelling of."""
    owners = (np, np.linalg, np.random, np.random.Generator, np.ndarray, list, dict, set)
    known = {each for owner in owners for each in dir(owner) if not each.startswith("_")}
    return [] if name in known else difflib.get_close_matches(name, sorted(known), 2, 0.7)


def sibling_function(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Attribute(attr=name):
            end = site.code.span(site.node)[1]
            others = dict.fromkeys(_spelt_like(name), 5.0)
        case ast.Name(id=name) if name not in site.variables:
            end = site.code.span(site.node)[1]
            own = [definition.name for definition in site.code.program.definitions]
            others = dict.fromkeys(own, 3.0) if name in own else {}
        case _:
            return
    for family, cost in reversed(_SIBLINGS):  # so that a close family's lower cost stands
        if name in family.split():
            others |= dict.fromkeys(family.split(), cost)
    for other, cost in others.items():
        if other == site.code.definition.name:
            continue
        yield site.splice(end - len(name), end, other, Slip.WRONG_FUNCTION, cost)
        if isinstance(site.node, ast.Name) and site.numpy and hasattr(np, other):
            yield site.becomes(f"{site.numpy}.{other}", Slip.WRONG_FUNCTION, cost + 1)


def stray_call(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.Call) and site.is_value:
        name = called_name(node)
        slip, cost = Slip.STRAY_CODE, 4.0
        if name in ("int", "round", "astype", "floor", "around", "rint"):
            slip, cost = Slip.WRONG_TYPE, 2
        elif name in ("zeros", "ones", "empty", "full", "range", "arange"):
            cost = 8  # its argument is a size, and would work in its place only by luck
        elif name in ("sqrt", "square"):
            slip, cost = Slip.STRAY_POWER, 2.5
        for part in filter(None, [subject_of(site, node), *node.args[:2]]):
            yield site.becomes(site.text(part), slip, cost)
            cost += 1.5
        if not node.args and not node.keywords:  # `x.shape()`
            yield site.becomes(site.text(node.func), Slip.STRAY_CODE, 5)
        elif len(node.args) == 1 and not node.keywords:  # `x(i)`
            text = f"{site.text(node.func)}[{site.text(node.args[0])}]"
            yield site.becomes(text, Slip.WRONG_INDEX, 6)


def missing_call(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.Attribute) and (site.is_value or isinstance(site.parent, ast.Expr)):
        yield site.becomes(f"{site.text()}()", Slip.MISSING_STEP, 2.5)
    if not site.is_value or isinstance(node, ast.Constant):
        return
    text, whole = site.text(), site.operand()
    if site.may_be(*COLLECTIONS):
        cost = 4.5 if site.is_result or isinstance(site.parent, ast.Compare) else 6.5
        yield site.becomes(f"len({text})", Slip.MISSING_STEP, cost)
        for name in _REDUCTIONS:
            call = f"{name}({text})" if site.kind() == "list" else f"{whole}.{name}()"
            yield site.becomes(call, Slip.MISSING_STEP, cost + 0.5)
        if site.is_result and site.may_be("matrix"):
            for axis in "0", "-1":
                for name in _REDUCTIONS[:2]:
                    yield site.becomes(f"{whole}.{name}(axis={axis})", Slip.MISSING_STEP, 6)
    if site.kind() == "dict":
        for name in "values", "items":
            yield site.becomes(f"{whole}.{name}()", Slip.MISSING_STEP, 3.5)
    if isinstance(site.parent, ast.For | ast.comprehension) and site.parent.iter is node:
        for form in "range({})", "range(len({}))", "enumerate({})", "{}.copy()", "reversed({})":
            yield site.becomes(form.format(text), Slip.MISSING_STEP, 4.5)
    if isinstance(node, ast.Call) and called_name(node) in ("min", "max") and len(node.args) == 1:
        yield site.becomes(f"{site.operand(node.args[0])}.index({text})", Slip.WRONG_INDEX, 2.5)


def wrong_arguments(site: Site) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, ast.Call):
        return
    name = called_name(node)
    given: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    for before, argument in zip([None, *given], given, strict=False):
        start, end = site.code.span(argument)
        if before is not None:
            start = site.code.span(before)[1]
        elif len(given) > 1:
            end = site.code.span(given[1])[0]
        is_option = isinstance(argument, ast.keyword | ast.Constant)
        slip = Slip.WRONG_AXIS if getattr(argument, "arg", "") == "axis" else Slip.WRONG_ARGUMENT
        yield site.splice(start, end, "", slip, 2.75 if is_option else 6)
    for option in _OPTIONS.get(name, []):
        yield with_argument(site, option, Slip.WRONG_ARGUMENT, 4)
    if name in ("min", "max", "sorted", "sort") and not node.keywords:
        for table in site.variables_of("dict"):
            yield with_argument(site, f"key={table}.get", Slip.WRONG_ARGUMENT, 3)
        for definition in site.code.program.definitions:
            yield with_argument(site, f"key={definition.name}", Slip.WRONG_ARGUMENT, 5)
        for key in "len", "lambda item: item[1]", "lambda item: item[-1]":
            yield with_argument(site, f"key={key}", Slip.WRONG_ARGUMENT, 4.5)
    for variable in site.variables:
        cost = 3.5 if variable in site.unused else 7.5 if given else 5
        yield with_argument(site, _KEYWORD_FOR.get(name, "") + variable, Slip.WRONG_ARGUMENT, cost)
    if len(node.args) == 2:  # `np.zeros(k, d)`, or `append(a, b)`
        start, end = site.code.span(node.args[0])[0], site.code.span(node.args[1])[1]
        text = f"({site.code.definition.source[start:end]})"
        yield site.splice(start, end, text, Slip.WRONG_ARGUMENT, 5)
    if name == "range" and len(node.args) == 1:
        start = site.code.span(node.args[0])[0]
        yield site.splice(start, start, "1, ", Slip.OFF_BY_ONE, 3.5)
        stop = site.text(node.args[0])
        stop = stop.removesuffix(" - 1") if stop.endswith(" - 1") else f"{stop} + 1"
        yield site.replaces(node.args[0], f"1, {stop}", Slip.OFF_BY_ONE, 4)
        for variable in site.variables_of("int"):
            yield site.splice(start, start, f"{variable} + 1, ", Slip.OFF_BY_ONE, 4.5)


def swapped_values(site: Site) -> Iterator[Change]:
    parts: list[ast.expr] | list[ast.arg]
    match site.node:
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Call(args=parts):
            cost = 2.0 if isinstance(site.parent, ast.Return) else 3.0
        case ast.FunctionDef(args=arguments) | ast.Lambda(args=arguments):
            parts, cost = arguments.args, 3.5
        case ast.IfExp(body=body, orelse=orelse):
            parts, cost = [body, orelse], 3
        case _:
            return
    for first, second in combinations(parts[:6], 2):
        yield site.swaps(first, second, Slip.SWAPPED, cost)


def missing_value(site: Site) -> Iterator[Change]:
    """A `return` that gives too few values, or too many."""
    match site.node:
        case ast.Return(value=ast.Tuple(elts=parts) as value):
            for part in parts:
                rest = ", ".join(site.text(other) for other in parts if other is not part)
                yield site.replaces(value, rest, Slip.STRAY_CODE, 4)
        case ast.Return(value=ast.expr() as value):
            for name in site.variables_of(*ARRAYS, "list"):
                for text in f"{site.text(value)}, {name}", f"{name}, {site.text(value)}":
                    yield site.replaces(value, text, Slip.MISSING_RETURN, 5)


def zipped_for_all_pairs(site: Site) -> Iterator[Change]:
    for loop in getattr(site.node, "generators", []):
        match loop.target, loop.iter:
            case ast.Tuple(elts=[a, b]), ast.Call(func=ast.Name(id="zip"), args=[first, second]):
                text = f"{site.text(a)} in {site.text(first)} for {site.text(b)} in {site.text(second)}"
                span = site.code.span(loop.target)[0], site.code.span(loop.iter)[1]
                yield site.splice(*span, text, Slip.WRONG_FUNCTION, 3.5)


RULES = [
    zipped_for_all_pairs,
    sibling_function,
    stray_call,
    missing_call,
    wrong_arguments,
    swapped_values,
    missing_value,
]
