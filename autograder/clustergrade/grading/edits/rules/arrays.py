"""Slips with arrays and lists: a copy, an axis, an index or a type."""

import ast
from collections.abc import Iterator
from itertools import product

from ..precedence import PRODUCT
from ..program import Change
from ..sites import ARRAYS, COLLECTIONS, Site, called_name
from ..slips import Slip
from .arithmetic import SYMBOLS, subject_of

_TAKES_AN_AXIS = {
    *(
        "sum",
        "mean",
        "std",
        "var",
        "median",
        "min",
        "max",
        "argmin",
        "argmax",
        "norm",
        "any",
        "all",
    ),
    *("average", "amin", "amax", "nanmean", "nanmin", "nanmax", "nanargmin", "argsort", "prod"),
    *("concatenate", "stack", "delete", "append", "unique", "cumsum"),
}
_MAKES_AN_ARRAY = {"zeros_like", "empty_like", "ones_like", "full_like", "full", "array", "asarray"}
_MAKES_FLOATS = {"zeros", "empty", "ones"}
_SHALLOW_COPIES = {"copy", "list", "asarray", "view"}


def with_argument(site: Site, argument: str, slip: Slip, cost: float) -> Change:
    """Add a last argument to the call at this site."""
    assert isinstance(site.node, ast.Call)
    given: list[ast.expr | ast.keyword] = [*site.node.args, *site.node.keywords]
    end = site.code.span(site.node)[1] - 1
    if not given:
        return site.splice(end, end, argument, slip, cost)
    # A generator that is the only argument shares the call's own brackets.
    end = min(end, max(site.code.span(each)[1] for each in given))
    return site.splice(end, end, f", {argument}", slip, cost)


def missing_copy(site: Site) -> Iterator[Change]:
    node = site.node
    match node:
        case ast.Name() | ast.Subscript() | ast.Attribute() if site.is_result:
            is_returned = any(isinstance(each, ast.Return) for each in site.ancestors)
            if site.may_be(*COLLECTIONS) and not is_returned:
                is_slice = isinstance(node, ast.Subscript) and site.text(node.slice) == ":"
                shared = node.value if isinstance(node, ast.Subscript) and is_slice else node
                cost = 1 if isinstance(shared, ast.Name) else 2.5
                yield site.becomes(f"{site.operand(shared)}.copy()", Slip.MISSING_COPY, cost)
                yield _deep_copy(site, shared, cost + 1.5)
        case ast.Call() if called_name(node) in _SHALLOW_COPIES:
            if subject := subject_of(site, node):
                yield site.becomes(f"{site.text()}.copy()", Slip.MISSING_COPY, 2.5)
                yield _deep_copy(site, subject, 3)
        case ast.BinOp(
            left=ast.List(elts=[ast.List() | ast.BinOp() | ast.Call() as row]), op=ast.Mult()
        ):
            text = f"[{site.text(row)} for _ in range({site.text(node.right)})]"
            yield site.becomes(text, Slip.MISSING_COPY, 0.5)
        case ast.Call(args=[keys, shared]) if called_name(node) == "fromkeys":
            text = f"{{key: {site.text(shared)} for key in {site.text(keys)}}}"
            yield site.becomes(text, Slip.MISSING_COPY, 0.5)
        case ast.AugAssign(target=ast.Name(id=name), op=op, value=value) if type(op) in SYMBOLS:
            if site.may_be(*COLLECTIONS, node=node.target):
                text = f"{name} = {name} {SYMBOLS[type(op)]} {site.operand(value, PRODUCT + 1)}"
                yield site.becomes(text, Slip.MISSING_COPY, 2)
        case ast.Assign(targets=[first, second], value=value):
            text = (
                f"{site.text(first)}, {site.text(second)} = {site.text(value)}, {site.text(value)}"
            )
            yield site.becomes(text, Slip.MISSING_COPY, 2)


def _deep_copy(site: Site, node: ast.expr, cost: float) -> Change:
    return site.becomes(f"[row.copy() for row in {site.text(node)}]", Slip.MISSING_COPY, cost)


def argument_used_as_it_came(site: Site) -> Iterator[Change]:
    """Copy or convert an argument, on the line above its first use."""
    if not isinstance(site.node, ast.FunctionDef):
        return
    for name in (each.arg for each in site.node.args.args):
        uses = [
            statement
            for statement in site.node.body
            if any(getattr(each, "id", "") == name for each in ast.walk(statement))
        ]
        if uses and site.code.kinds.get(name) in COLLECTIONS:
            for method, slip in [("copy()", Slip.MISSING_COPY), ("astype(float)", Slip.WRONG_TYPE)]:
                yield site.inserts_above(uses[0], f"{name} = {name}.{method}", slip, 5.5)


def wrong_axis(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.Call) and called_name(node) in _TAKES_AN_AXIS:
        if isinstance(node.func, ast.Name) and node.func.id != "norm":
            return  # Python's own `sum` and `min` have no axis
        if isinstance(node.func, ast.Attribute) and site.kind(node.func.value) == "list":
            return
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        axis = keywords.get("axis") or next(
            (each for each in node.args if site.text(each).lstrip("-").isdigit()), None
        )
        for number in "0", "1", "2":
            cost = 1.5 + (number == "2")
            if axis:
                yield site.replaces(axis, number, Slip.WRONG_AXIS, cost)
            else:
                yield with_argument(site, f"axis={number}", Slip.WRONG_AXIS, cost)
        if axis and "keepdims" not in keywords:
            yield with_argument(site, "keepdims=True", Slip.WRONG_AXIS, 4)
    if site.is_value and site.may_be(*ARRAYS):
        if isinstance(node, ast.Name | ast.Call | ast.Subscript):
            cost = 5 if site.kind() else 6
            yield site.becomes(
                f"{site.operand()}.T", Slip.WRONG_AXIS, cost + (site.kind() == "vector") * 4
            )
            if isinstance(site.parent, ast.BinOp | ast.Compare):
                yield site.becomes(f"{site.operand()}[:, None]", Slip.WRONG_AXIS, cost - 1.5)
        if isinstance(node, ast.Attribute) and node.attr == "T":
            yield site.becomes(site.text(node.value), Slip.WRONG_AXIS, 3)


def wrong_index(site: Site) -> Iterator[Change]:
    if not isinstance(site.node, ast.Subscript):
        return
    index, array, inside = (
        site.node.slice,
        site.operand(site.node.value),
        site.text(site.node.slice),
    )
    yield site.becomes(array, Slip.WRONG_INDEX, 4.5)
    forms: dict[str, float] = {}
    match index:
        case ast.Tuple(elts=[rows, columns]):
            first, second = site.text(rows), site.text(columns)
            forms = {f"[{first}]": 4, f"[{second}]": 4, f"[{first}][{second}]": 4}
            forms[f"[{first}][:, {second}]"] = 2.5
        case ast.Slice(lower=lower, upper=upper):
            forms = {f"[:, {inside}]": 4, "[:]": 5}
            for bound in filter(None, (lower, upper)):
                forms |= {
                    f"[{shape.format(site.text(bound))}]": 4.5 for shape in ("{}", ":{}", "{}:")
                }
        case ast.expr() if not isinstance(index, ast.Tuple):
            forms = {f"[:, {inside}]": 3.5, f"[:{inside}]": 6, f"[{inside}:]": 6}
            if site.may_be("list", "vector", node=index):
                forms[f"[{inside}][:, {inside}]"] = 3.5
            if isinstance(site.node.ctx, ast.Load):
                yield site.becomes(inside, Slip.WRONG_INDEX, 4.5)
                forms |= {f".pop({inside})": 5, f"({inside})": 7}
            if isinstance(site.node.value, ast.Subscript):  # `a[i][j]`
                outer = site.node.value
                yield site.swaps(outer.slice, index, Slip.SWAPPED, 3.5)
                text = f"{site.operand(outer.value)}[{site.text(outer.slice)}, {inside}]"
                yield site.becomes(text, Slip.WRONG_INDEX, 4)
                # Storing through two indexes in turn changes only a copy.
                text = f"{site.operand(outer.value)}[{site.operand(outer.slice)}[{inside}]]"
                yield site.becomes(text, Slip.WRONG_INDEX, 5 if site.is_value else 2)
    for form, cost in forms.items():
        yield site.becomes(array + form, Slip.WRONG_INDEX, cost)


def missing_index(site: Site) -> Iterator[Change]:
    """The whole for one of its items, or a position for the item that is there."""
    if not isinstance(site.node, ast.Name | ast.Subscript | ast.Call | ast.Attribute):
        return
    is_target = isinstance(site.parent, ast.Assign | ast.AugAssign) and not site.is_value
    if not (site.is_value or is_target):
        return
    doubt = 0 if site.kind() else 1.5
    if site.may_be(*COLLECTIONS):
        for name in site.variables_of("int", "vector", "list"):
            cost = 3.0 if name in site.unused else 5 if site.code.kinds.get(name) == "int" else 6
            yield site.becomes(f"{site.operand()}[{name}]", Slip.WRONG_INDEX, cost + doubt)
            if site.kind() == "matrix" and site.code.kinds.get(name) != "int" and site.is_value:
                yield site.becomes(f"{site.text()}[{name}][:, {name}]", Slip.WRONG_INDEX, cost - 1)
        if site.kind() == "matrix":
            for labels, label in product(site.variables_of("vector"), site.variables_of("int")):
                cost = 3.5 if site.unused & {labels, label} else 6.5
                yield site.becomes(f"{site.text()}[{labels} == {label}]", Slip.WRONG_INDEX, cost)
        for index in "0", "1", "-1":
            is_tuple = called_name(site.node) in ("where", "nonzero") or (
                site.text().endswith("shape") and not isinstance(site.parent, ast.Subscript)
            )
            yield site.becomes(
                f"{site.operand()}[{index}]", Slip.WRONG_INDEX, 2 if is_tuple else 5.5 + doubt
            )
    if site.is_value and site.may_be("int", "vector", "list"):
        is_position = called_name(site.node) in ("argmin", "argmax", "index")
        for name in site.variables_of(*COLLECTIONS):
            cost = 3.5 if is_position or name in site.unused else 4.5 + doubt
            yield site.becomes(f"{name}[{site.text()}]", Slip.WRONG_INDEX, cost)


def one_side_only(site: Site) -> Iterator[Change]:
    """A symmetric table, of which only one of two matching places is set."""
    match site.node:
        case ast.Assign(
            targets=[ast.Subscript(value=table, slice=ast.Tuple(elts=[i, j])) as target]
        ):
            mirrored = f"{site.text(table)}[{site.text(j)}, {site.text(i)}]"
            yield site.replaces(target, f"{site.text(target)} = {mirrored}", Slip.MISSING_STEP, 4)


def wrong_type(site: Site) -> Iterator[Change]:
    node, name = site.node, called_name(site.node)
    if isinstance(node, ast.Name) and node.id in ("int", "float", "bool") and site.is_value:
        for other in sorted({"int", "float", "bool"} - {node.id}):
            yield site.becomes(other, Slip.WRONG_TYPE, 4 if other == "bool" else 2)
    elif isinstance(node, ast.Call) and name in _MAKES_AN_ARRAY | _MAKES_FLOATS:
        for other, cost in {"float": 2.5, "int": 3.5, "bool": 4.5}.items():
            yield with_argument(site, f"dtype={other}", Slip.WRONG_TYPE, cost)
    if not site.is_value or isinstance(node, ast.Constant):
        return
    if site.is_result and site.may_be(*ARRAYS):
        yield site.becomes(f"{site.operand()}.astype(float)", Slip.WRONG_TYPE, 4.5)
        yield site.becomes(f"{site.operand()}.astype(int)", Slip.WRONG_TYPE, 6.5)
    if site.may_be("float") and (site.is_result or isinstance(site.parent, ast.Subscript)):
        yield site.becomes(f"int({site.text()})", Slip.WRONG_TYPE, 4 if site.kind() else 6.5)
    if site.may_be(*COLLECTIONS, "range"):
        cost = 3 if name in ("range", "map", "zip", "keys", "values") else 5.5 if site.kind() else 7
        yield site.becomes(f"list({site.text()})", Slip.WRONG_TYPE, cost)
        if site.numpy and site.may_be("list", "tuple"):
            cost = 3 if site.is_result and site.kind() else 5.5
            yield site.becomes(f"{site.numpy}.array({site.text()})", Slip.WRONG_TYPE, cost)
    # One item where a list of one was wanted, and the other way round.
    if isinstance(node, ast.List | ast.Set) and len(node.elts) == 1:
        yield site.becomes(site.text(node.elts[0]), Slip.WRONG_TYPE, 4)
    elif isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 2 and site.is_result:
        yield site.becomes(" + ".join(map(site.operand, node.elts)), Slip.WRONG_TYPE, 4.5)
    elif site.is_result or isinstance(site.parent, ast.Call | ast.BinOp):
        yield site.becomes(f"[{site.text()}]", Slip.WRONG_TYPE, 6)


RULES = [
    missing_copy,
    argument_used_as_it_came,
    wrong_axis,
    wrong_index,
    missing_index,
    one_side_only,
    wrong_type,
]
