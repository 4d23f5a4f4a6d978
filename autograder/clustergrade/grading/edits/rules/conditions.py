"""Slips in a test: the comparison, its sense, or a part too many or too few."""

import ast
from collections.abc import Iterator

from ..precedence import COMPARISON
from ..program import Change
from ..sites import ARRAYS, COLLECTIONS, Site, called_name, names_in
from ..slips import Slip
from .arithmetic import between

_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
# What was typed -> what may have been meant, with the cost of each.
_MEANT: dict[str, dict[str, float]] = {
    "<": {">": 2.5, "<=": 2.5, ">=": 3.5, "==": 5, "!=": 5},
    ">": {"<": 2.5, ">=": 2.5, "<=": 3.5, "==": 5, "!=": 5},
    "<=": {"<": 2, ">=": 2.5, ">": 3.5, "==": 4.5},
    ">=": {">": 2, "<=": 2.5, "<": 3.5, "==": 4.5},
    "==": {"!=": 3, "<=": 4.5, ">=": 4.5, "<": 5, ">": 5},
    "!=": {"==": 3, "<": 4.5, ">": 4.5},
    "is": {"==": 1.5, "is not": 3},
    "is not": {"!=": 1.5, "is": 3},
    "in": {"not in": 3},
    "not in": {"in": 3},
}


def wrong_comparison(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            typed, slip = _SYMBOLS[type(op)], Slip.WRONG_COMPARISON
            for symbol, cost in _MEANT[typed].items():
                yield between(site, left, right, typed, symbol, cost, slip)
            if site.text(right) in ("None", "[]") and site.may_be(*COLLECTIONS, node=left):
                test = "==" if typed in ("is", "==") else ">"
                yield site.becomes(f"len({site.text(left)}) {test} 0", slip, 2.5)
            are_arrays = site.may_be(*ARRAYS, node=left) and site.may_be(*ARRAYS, node=right)
            if are_arrays and site.numpy and typed in ("==", "is", "!=", "is not"):
                # `a.all() == b.all()` is a common way to try to compare two arrays.
                sides = [
                    site.text(side).removesuffix(".all()").removesuffix(".any()")
                    for side in (left, right)
                ]
                test = f"{site.numpy}.array_equal({', '.join(sides)})"
                yield site.becomes(test if typed in ("==", "is") else f"not {test}", slip, 2)
            if _is_test(site) and site.may_be(*ARRAYS, node=left):
                for method in "all", "any":
                    yield site.becomes(f"({site.text()}).{method}()", slip, 4)
        case ast.BoolOp(op=op, values=values):
            typed, other = ("and", "or") if isinstance(op, ast.And) else ("or", "and")
            yield between(site, values[0], values[1], typed, other, 2.5, Slip.WRONG_COMPARISON)
            symbol = " & " if typed == "and" else " | "
            yield site.becomes(symbol.join(map(site.operand, values)), Slip.WRONG_COMPARISON, 5)
            for value in values:
                rest = [site.operand(each, COMPARISON - 1) for each in values if each is not value]
                yield site.becomes(f" {typed} ".join(rest), Slip.STRAY_CODE, 4.5)


def _is_test(site: Site) -> bool:
    if isinstance(site.parent, ast.comprehension):
        return site.node in site.parent.ifs
    return getattr(site.parent, "test", None) is site.node or isinstance(site.parent, ast.BoolOp)


def wrong_sense(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.Invert):
        yield site.becomes(site.text(node.operand), Slip.WRONG_COMPARISON, 3)
        if isinstance(node.op, ast.Not):
            yield site.becomes(f"~{site.operand(node.operand)}", Slip.WRONG_COMPARISON, 5)
    elif _is_test(site) and not isinstance(node, ast.Compare | ast.Constant):
        yield site.becomes(f"not {site.operand(needed=COMPARISON)}", Slip.WRONG_COMPARISON, 3)
        # A position of 0, or a distance of 0, counts as false.
        for test in "is not None", "> 0":
            yield site.becomes(f"{site.operand()} {test}", Slip.WRONG_COMPARISON, 4)
        if called_name(node) in ("isclose", "equal"):
            yield site.becomes(f"{site.text()}.all()", Slip.WRONG_COMPARISON, 2.5)
    elif site.is_value and site.kind() == "vector":
        yield site.becomes(f"~{site.text()}", Slip.WRONG_COMPARISON, 4.5)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield site.becomes(f"{site.operand(node.operand)} is None", Slip.WRONG_COMPARISON, 4)


def wrong_filter(site: Site) -> Iterator[Change]:
    """A comprehension that keeps an item which it should leave out, or the other way round."""
    for loop in getattr(site.node, "generators", []):
        end = site.code.span(loop.iter)[1]
        if loop.ifs:
            yield site.splice(end, site.code.span(loop.ifs[-1])[1], "", Slip.STRAY_CODE, 4.5)
        elif isinstance(loop.target, ast.Name):
            mentioned = {name.id for name in names_in(site.node, ast.Load)} - {loop.target.id}
            for other in sorted(mentioned & set(site.variables_of("int"))):
                test = f" if {loop.target.id} != {other}"
                yield site.splice(end, end, test, Slip.WRONG_COMPARISON, 3.5)


RULES = [wrong_comparison, wrong_sense, wrong_filter]
