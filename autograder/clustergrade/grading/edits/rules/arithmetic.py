"""Slips in a formula: an operator, a bracket, a power, a sign, or one too many."""

import ast
from collections.abc import Iterator

from ..precedence import ATOM, POWER, PRODUCT, SUM, binding
from ..program import Change
from ..sites import ARRAYS, COLLECTIONS, NUMBERS, Site, called_name
from ..slips import Slip

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
# What was typed -> what may have been meant, with the cost of each.
_MEANT: dict[str, dict[str, float]] = {
    "+": {"-": 3, "*": 3.5, "|": 5},
    "-": {"+": 3.5, "/": 5.5},
    "*": {"+": 4, "/": 4, "**": 1.5, "@": 5},
    "/": {"*": 4, "//": 4.5, "-": 5.5},
    "//": {"/": 1.5, "%": 4},
    "%": {"//": 4, "/": 4.5},
    "**": {"*": 5.5},
    "@": {"*": 4},
    "^": {"**": 0.5},
    "&": {"|": 3.5},
    "|": {"&": 3.5},
}


def wrong_operator(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.BinOp(left=left, op=op, right=right):
            for symbol, cost in _MEANT.get(SYMBOLS.get(type(op), ""), {}).items():
                needed = {"+": SUM, "-": SUM, "**": ATOM}.get(symbol, PRODUCT)
                sides = site.operand(left, needed), site.operand(right, min(needed + 1, ATOM))
                yield site.becomes(f" {symbol} ".join(sides), Slip.WRONG_ARITHMETIC, cost)
                # In `a - b ^ 2` the power was meant for `b` alone, though Python reads it otherwise.
                yield between(site, left, right, SYMBOLS[type(op)], symbol, cost + 0.5)
            if isinstance(op, ast.Sub | ast.Div | ast.FloorDiv | ast.MatMult | ast.Add):
                sides = site.operand(right, binding(site.node)), site.operand(left, PRODUCT + 1)
                cost = 6 if isinstance(op, ast.Add) else 3
                yield site.becomes(f" {SYMBOLS[type(op)]} ".join(sides), Slip.SWAPPED, cost)
        case ast.AugAssign(target=target, op=op, value=value) if type(op) in SYMBOLS:
            typed = SYMBOLS[type(op)]
            for symbol, cost in {**_MEANT[typed], "": 4}.items():
                yield between(site, target, value, f"{typed}=", f"{symbol}=", cost)
            for name in site.variables_of(*NUMBERS):
                cost = 3.5 if name in site.unused else 6
                yield site.becomes(f"{site.text(target)} = {name}", Slip.WRONG_ARITHMETIC, cost)
        case ast.Assign(targets=[target], value=value):
            if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd | ast.USub):
                symbol = "+" if isinstance(value.op, ast.UAdd) else "-"  # `a =+ 1`
                text = f"{site.text(target)} {symbol}= {site.text(value.operand)}"
                yield site.becomes(text, Slip.WRONG_ARITHMETIC, 1.5)
            if any(isinstance(each, ast.For | ast.While) for each in site.ancestors):
                yield between(site, target, value, "=", "+=", 3)
                if site.kind(target) in ("set", "vector"):
                    yield between(site, target, value, "=", "|=", 3.5)


def between(
    site: Site,
    left: ast.expr,
    right: ast.expr,
    old: str,
    new: str,
    cost: float,
    slip: Slip = Slip.WRONG_ARITHMETIC,
) -> Change:
    """Replace the operator that stands between two nodes."""
    start, end = site.code.span(left)[1], site.code.span(right)[0]
    text = site.code.definition.source[start:end].replace(old, new, 1)
    return site.splice(start, end, text, slip, cost)


def misplaced_brackets(site: Site) -> Iterator[Change]:
    if not isinstance(site.node, ast.BinOp) or type(site.node.op) not in SYMBOLS:
        return
    left, outer, right = site.node.left, SYMBOLS[type(site.node.op)], site.node.right
    if isinstance(right, ast.BinOp) and (inner := SYMBOLS.get(type(right.op))):
        grouped = f"{site.text(left)} {outer} {site.operand(right.left, binding(site.node) + 1)}"
        text = f"({grouped}) {inner} {site.operand(right.right, POWER)}"
        yield site.becomes(text, Slip.WRONG_ARITHMETIC, 2.5)
    if isinstance(left, ast.BinOp) and (inner := SYMBOLS.get(type(left.op))):
        grouped = (
            f"{site.operand(left.right, binding(site.node))} {outer} {site.operand(right, POWER)}"
        )
        text = f"{site.operand(left.left, binding(left))} {inner} ({grouped})"
        yield site.becomes(text, Slip.WRONG_ARITHMETIC, 2.5)


def misplaced_step(site: Site) -> Iterator[Change]:
    """`(a - b).sum() ** 2` for `((a - b) ** 2).sum()`, and the other way round."""
    match site.node:
        case ast.BinOp(
            left=ast.Call(args=[a]) as call, op=ast.Sub(), right=ast.Call(args=[b]) as other
        ):
            if called_name(call) == called_name(other):  # the size of a difference was wanted
                text = with_part(site, call, a, f"{site.text(a)} - {site.operand(b, PRODUCT)}")
                yield site.becomes(text, Slip.WRONG_ARITHMETIC, 3)
        case ast.BinOp(left=ast.Call() as call, op=op, right=right) if type(op) in SYMBOLS:
            if (subject := subject_of(site, call)) is None:
                return
            if isinstance(subject, ast.GeneratorExp | ast.ListComp):
                subject = subject.elt
            step = f"{site.operand(subject)} {SYMBOLS[type(op)]} {site.operand(right, POWER)}"
            is_receiver = isinstance(call.func, ast.Attribute) and call.func.value is subject
            text = with_part(site, call, subject, f"({step})" if is_receiver else step)
            is_power = isinstance(op, ast.Pow)
            slip = Slip.MISPLACED_POWER if is_power else Slip.WRONG_ARITHMETIC
            yield site.becomes(text, slip, 1.5 if is_power else 4.5)
        case ast.Call() as call:
            subject = subject_of(site, call)
            if isinstance(subject, ast.BinOp) and type(subject.op) in SYMBOLS:
                inner = with_part(site, call, subject, site.text(subject.left))
                text = f"{inner} {SYMBOLS[type(subject.op)]} {site.operand(subject.right, POWER)}"
                yield site.becomes(text, Slip.WRONG_ARITHMETIC, 4.5)
            elif isinstance(subject, ast.Call) and (core := subject_of(site, subject)):
                inner = with_part(site, call, subject, site.operand(core))
                yield site.becomes(with_part(site, subject, core, inner), Slip.SWAPPED, 4)


def subject_of(site: Site, call: ast.Call) -> ast.expr | None:
    """Return what a call works on: `x` in both `x.sum()` and `np.sum(x)`."""
    if isinstance(call.func, ast.Attribute) and not site.is_library(call.func.value):
        return call.func.value
    return call.args[0] if call.args else None


def with_part(site: Site, whole: ast.expr, part: ast.expr, text: str) -> str:
    """Return the text of `whole`, with `text` in place of one part."""
    (start, end), (part_start, part_end) = site.code.span(whole), site.code.span(part)
    source = site.code.definition.source
    if source[part_start - 1 : part_start] == "(" == text[0] and start < part_start:
        is_bracketed = source[part_end] == ")" and source[part_start - 2 : part_start - 1] in "( "
        text = text[1:-1] if is_bracketed and text.endswith(")") else text
    return source[start:part_start] + text + source[part_end:end]


def missing_power_or_sign(site: Site) -> Iterator[Change]:
    if not site.is_value or not site.may_be(*NUMBERS, *ARRAYS):
        return
    node = site.node
    is_difference = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)
    is_computed = isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Name)
    if not is_computed or site.kind() == "int":
        return
    is_measure = called_name(node) in ("sum", "dot", "einsum", "norm", "mean", "var", "cdist")
    is_summed = called_name(site.parent or node) in ("sum", "mean")
    cost = 3 if is_measure else 4 if site.is_result or is_summed else 6
    # A variable's name says whether it is meant to hold a square.
    target = site.text(site.parent.targets[0]) if isinstance(site.parent, ast.Assign) else ""
    is_a_square = "sq" in target.lower() or target.endswith("2")
    square_cost = (3 if is_difference else cost) + (-1 if is_a_square else 1.5 if target else 0)
    yield site.becomes(f"{site.operand()} ** 2", Slip.MISSING_SQUARE, square_cost)
    root = f"{site.numpy}.sqrt({site.text()})" if site.numpy else f"{site.operand()} ** 0.5"
    yield site.becomes(f"abs({site.text()})", Slip.MISSING_ABS, 2.5 if is_difference else cost + 2)
    yield site.becomes(root, Slip.MISSING_ROOT, cost + 2 * is_a_square)
    yield site.becomes(f"-{site.operand(needed=POWER)}", Slip.WRONG_ARITHMETIC, cost + 3.5)
    if (
        called_name(node) in ("abs", "fabs", "absolute")
        and isinstance(node, ast.Call)
        and node.args
    ):
        yield site.becomes(f"{site.operand(node.args[0])} ** 2", Slip.MISSING_SQUARE, 1.5)


def off_by_one(site: Site) -> Iterator[Change]:
    if not site.is_value or isinstance(site.node, ast.Constant) or not site.may_be("int"):
        return
    is_bound = called_name(site.parent or site.node) in ("range", "arange", "randint", "integers")
    is_bound = is_bound or isinstance(site.parent, ast.Slice | ast.Compare)
    if site.kind() == "int" or is_bound or site.is_result:
        cost = (
            3.5
            if isinstance(site.parent, ast.Compare)
            else 2.5
            if is_bound
            else 4
            if site.kind() == "int"
            else 6.5
        )
        for sign in "-+":
            yield site.becomes(f"{site.operand(needed=SUM)} {sign} 1", Slip.OFF_BY_ONE, cost)


def stray_term(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.BinOp(left=left, op=op, right=right):
            by_one = isinstance(op, ast.Add | ast.Sub) and site.text(right) == "1"
            slip = Slip.STRAY_POWER if isinstance(op, ast.Pow) else Slip.STRAY_CODE
            yield site.becomes(
                site.text(left), Slip.OFF_BY_ONE if by_one else slip, 2 if by_one else 3.5
            )
            if not isinstance(op, ast.Pow):
                yield site.becomes(site.text(right), Slip.STRAY_CODE, 4.5)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield site.becomes(site.text(operand), Slip.WRONG_ARITHMETIC, 3.5)


def missing_term(site: Site) -> Iterator[Change]:
    """A variable that should have been added, taken away, multiplied or divided by."""
    is_term = site.is_result or isinstance(site.parent, ast.BinOp | ast.Subscript)
    if not (site.is_value and is_term) or isinstance(site.node, ast.Constant):
        return
    terms = dict.fromkeys(site.variables_of(*NUMBERS), 6.5)
    terms |= {f"len({name})": 7 for name in site.variables_of(*COLLECTIONS)}
    terms |= {name: 3.5 for name in site.variables if name in site.unused}
    terms["2"] = 6.5
    is_count = site.kind() == "int"
    for term, cost in terms.items():
        for symbol, extra in {
            "+": 0 if is_count else 1,
            "/": is_count * 2,
            "*": 1,
            "-": 1.5,
        }.items():
            text = f"{site.operand(needed=SUM if symbol in '+-' else PRODUCT)} {symbol} {term}"
            yield site.becomes(text, Slip.MISSING_STEP, cost + extra)


RULES = [
    wrong_operator,
    misplaced_brackets,
    misplaced_step,
    missing_power_or_sign,
    off_by_one,
    stray_term,
    missing_term,
]
