"""Slips in turning mathematics into NumPy: a logarithm, an inverse, an angle or a factor."""

import ast
from collections.abc import Iterator

from ..precedence import POWER, PRODUCT
from ..program import Change, parsed
from ..sites import ARRAYS, NUMBERS, Site, called_name
from ..slips import Slip

# Each function is tried only in code that has one of these words, since it is rare elsewhere.
_SIGNS_OF = {
    "log": ("log",),
    "exp": ("log",),
    "degrees": ("arctan", "atan"),
    "sqrt": ("eig", "svd"),
    "linalg.inv": ("det", "inv"),
}


def missing_function(site: Site) -> Iterator[Change]:
    is_computed = isinstance(site.node, ast.Name | ast.Subscript | ast.Call | ast.BinOp)
    if not (site.numpy and site.is_value and is_computed and site.may_be("float", *ARRAYS)):
        return
    is_term = site.is_result or isinstance(site.parent, ast.BinOp)
    for name, signs in _SIGNS_OF.items():
        if any(sign in site.code.definition.source for sign in signs):
            cost = 2.5 if site.is_result else 3.5 if is_term else 5.5
            slip = Slip.MISSING_ROOT if name == "sqrt" else Slip.MISSING_STEP
            yield site.becomes(f"{site.numpy}.{name}({site.text()})", slip, cost)


def entries_for_the_matrix(site: Site) -> Iterator[Change]:
    """`1 / M` and `M ** -1` invert each entry, and not the matrix."""
    match site.node:
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Div(), right=matrix):
            pass
        case ast.BinOp(left=matrix, op=ast.Pow(), right=ast.UnaryOp(op=ast.USub())):
            pass
        case _:
            return
    if site.numpy and site.may_be("matrix", node=matrix):
        yield site.becomes(
            f"{site.numpy}.linalg.inv({site.text(matrix)})", Slip.WRONG_FUNCTION, 1.5
        )


def wrong_factor(site: Site) -> Iterator[Change]:
    match site.node, site.parent:
        case ast.Attribute(attr="pi"), _:
            yield site.becomes(f"2 * {site.text()}", Slip.MISSING_STEP, 2.5)
        case ast.Constant(value=int(value) | float(value)), ast.BinOp(op=ast.Mult() | ast.Div()):
            for other in value * 2, value / 2:
                yield site.becomes(f"{other:g}", Slip.WRONG_CONSTANT, 3.5)
    if site.is_value and isinstance(site.node, ast.Constant) and site.kind() == "float":
        mantissa, e, exponent = site.text().lower().partition("e")
        if e:  # the sign of its exponent
            yield site.becomes(f"{mantissa}e{-int(exponent)}", Slip.WRONG_CONSTANT, 2.5)


def unused_item(site: Site) -> Iterator[Change]:
    """An array that nothing reads, whose item for this round of a loop was to be a factor or term."""
    if not (site.is_result or isinstance(site.parent, ast.BinOp)) or not site.is_value:
        return
    for name in site.variables_of("vector"):
        for index in site.variables_of("int") if name in site.unused else ():
            item = f"{name}[{index}]"
            yield site.becomes(f"{item} * {site.operand(needed=POWER)}", Slip.MISSING_STEP, 3)
            if site.numpy and "log" in site.code.definition.source:
                text = f"{site.numpy}.log({item}) + {site.operand(needed=PRODUCT)}"
                yield site.becomes(text, Slip.MISSING_STEP, 3)


def wrong_divisor(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.BinOp(op=ast.Div(), right=right):
            if called_name(right) in ("sum", "count_nonzero"):
                yield site.replaces(right, f"({site.text(right)} - 1)", Slip.OFF_BY_ONE, 3)
            # A total was used where each round of the loop has its own.
            if site.may_be(*NUMBERS, node=right):
                for name in site.variables_of("vector"):
                    for index in site.variables_of("int"):
                        yield site.replaces(right, f"{name}[{index}]", Slip.WRONG_NAME, 4.5)


def divisor_without_brackets(site: Site) -> Iterator[Change]:
    """`a / n * (n - 1) / 2`, where all that follows the first `/` was meant to divide."""
    if not isinstance(site.node, ast.BinOp):
        return
    source, end, node = site.code.definition.source, site.code.span(site.node)[1], site.node
    while isinstance(node.op, ast.Mult | ast.Div) and isinstance(node.left, ast.BinOp):
        node = node.left
        if isinstance(node.op, ast.Div):
            start = source.index("/", site.code.span(node.left)[1]) + 1
            divisor = source[start:end].strip()
            if parsed(f"({divisor})"):  # it is not, if the division has brackets of its own
                yield site.splice(start, end, f" ({divisor})", Slip.WRONG_ARITHMETIC, 2.5)


RULES = [
    missing_function,
    entries_for_the_matrix,
    wrong_factor,
    unused_item,
    wrong_divisor,
    divisor_without_brackets,
]
