"""Slips in a whole statement: its `return`, its indentation, its keyword, or being there at all."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations

from ..program import Change
from ..sites import LOOPS, Site, called_name, names_in
from ..slips import Slip
from .arithmetic import between, subject_of

_EXITS = (ast.Break, ast.Return)
_CHANGES_IN_PLACE = {"append", "extend", "sort", "reverse", "remove", "add", "update", "shuffle"}


def _siblings(site: Site) -> list[ast.stmt]:
    """Return the block that holds this statement, or nothing if it is not inside a function."""
    for part in "body", "orelse":
        block = getattr(site.parent, part, None)
        if isinstance(block, list) and site.node in block:
            return block
    return []


def _lines(site: Site, statement: ast.stmt) -> tuple[int, int]:
    return site.code.offset(statement.lineno), site.code.end_of_line(statement.end_lineno or 0)


def missing_return(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, ast.FunctionDef) and not isinstance(last := node.body[-1], ast.Return):
        inside = Site(site.code, last, (*site.ancestors, node))
        end, indent = _lines(site, last)[1], site.code.indent_of(last)
        has_none = not any(isinstance(each, ast.Return) and each.value for each in ast.walk(node))
        for values, cost in _returnable(inside):
            text = f"\n{indent}return {values}"
            yield site.splice(end, end, text, Slip.MISSING_RETURN, cost + (0 if has_none else 3))
    elif isinstance(node, ast.Return) and node.value is None:
        for values, cost in _returnable(site):
            yield site.becomes(f"return {values}", Slip.MISSING_RETURN, cost - 1)


def _returnable(site: Site) -> Iterator[tuple[str, float]]:
    for name in site.variables:
        yield name, 2.5 if name in site.unused else 3.5
    for pair in permutations(site.variables_of("vector", "matrix", "list"), 2):
        yield ", ".join(pair), 4.5


def lost_result(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Expr(value=value) if not isinstance(value, ast.Constant):
            is_last = _siblings(site)[-1:] == [site.node]
            if isinstance(value, ast.Call) and called_name(value) == "print":
                shown = [each for each in value.args if not isinstance(each, ast.Constant)]
                text = f"return {', '.join(map(site.text, shown))}"
                yield site.becomes(text, Slip.MISSING_RETURN, 1 if is_last else 6)
                return
            if is_last:
                yield site.becomes(f"return {site.text()}", Slip.MISSING_RETURN, 1.5)
            if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
                yield between(
                    site, value.left, value.comparators[0], "==", "=", 0.5, Slip.LOST_RESULT
                )
            subject = subject_of(site, value) if isinstance(value, ast.Call) else None
            subject = value.left if isinstance(value, ast.BinOp) else subject
            if subject and called_name(value) not in _CHANGES_IN_PLACE - {"append"}:
                text = f"{site.text(subject)} = {site.text()}"
                yield site.becomes(text, Slip.LOST_RESULT, 3 if called_name(value) else 1)
            if called_name(value) in site.code.program.names:
                for name in site.variables:
                    yield site.becomes(f"{name} = {site.text()}", Slip.LOST_RESULT, 2)
        case ast.Assign(targets=[target], value=value):
            if called_name(value) in _CHANGES_IN_PLACE:
                yield site.becomes(site.text(value), Slip.LOST_RESULT, 1)
            if isinstance(target, ast.Name | ast.Tuple) and _siblings(site)[-1:] == [site.node]:
                cost = 2 if site.text(target) in site.unused else 7
                yield site.becomes(f"return {site.text(value)}", Slip.MISSING_RETURN, cost)
            if isinstance(target, ast.Name | ast.Subscript):
                text = f"{site.text(target)}.append({site.text(value)})"
                yield site.becomes(text, Slip.LOST_RESULT, 5.5)
            if isinstance(target, ast.Name | ast.Subscript) and isinstance(value, type(target)):
                yield site.swaps(target, value, Slip.SWAPPED, 2)
            if isinstance(target, ast.Subscript) and isinstance(value, ast.Name):
                yield site.swaps(target.slice, value, Slip.SWAPPED, 3)
        case ast.AugAssign(target=target, op=ast.Add(), value=value):
            text = f"{site.text(target)}.append({site.text(value)})"
            yield site.becomes(text, Slip.WRONG_FUNCTION, 5)
        case ast.Delete(targets=[ast.Subscript(value=items, slice=index)]):
            text = f"{site.operand(items)}.remove({site.text(index)})"
            yield site.becomes(text, Slip.WRONG_INDEX, 3)


def never_collected(site: Site) -> Iterator[Change]:
    """A loop that works a value out, and does not add it to the list that waits for it."""
    if isinstance(site.node, LOOPS):
        last = site.node.body[-1]
        inside = Site(site.code, last, (*site.ancestors, site.node))
        end, indent = _lines(site, last)[1], site.code.indent_of(last)
        for items in site.variables:
            if site.code.kinds.get(items) == "list" and f"{items}.append" not in site.text():
                for name in inside.variables:
                    cost = 3 if name in inside.unused else 6.5
                    text = f"\n{indent}{items}.append({name})"
                    yield site.splice(end, end, text, Slip.MISSING_APPEND, cost)


def stray_statement(site: Site) -> Iterator[Change]:
    node, block = site.node, _siblings(site)
    if not isinstance(node, ast.stmt) or len(block) < 2 or not site.code.starts_its_line(node):
        return
    if hasattr(node, "body") and not (isinstance(node, ast.If) and len(node.body) == 1):
        return
    # Without its way out a loop may run until it has settled, and yet that was not the slip.
    inner = getattr(node, "body", [node])
    if isinstance(inner[-1], _EXITS) and (
        isinstance(node, ast.If) or isinstance(site.parent, ast.If)
    ):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    cost = 5.5 if isinstance(node, ast.If) else 3.5
    if isinstance(node, ast.Assign):
        set_above = {
            name.id for name in names_in(site.ancestors[0], ast.Store) if name.lineno < node.lineno
        }
        parameters = {each.arg for each in ast.walk(site.ancestors[0]) if isinstance(each, ast.arg)}
        is_first_value = {name.id for name in names_in(node, ast.Store)} - set_above - parameters
        cost = 6 if is_first_value else 3
    yield site.splice(*_lines(site, node), "", Slip.STRAY_CODE, cost)


def wrong_indentation(site: Site) -> Iterator[Change]:
    node, block = site.node, _siblings(site)
    if not isinstance(node, ast.stmt) or not block or not site.code.starts_its_line(node):
        return
    cost = 1.5 if isinstance(node, _EXITS) else 2.5
    place = block.index(node)
    if 0 < place == len(block) - 1 and isinstance(site.parent, (*LOOPS, ast.If)):
        yield _indented(site, [node], site.code.indent_of(site.parent), cost)
    if 0 < place == len(block) - 2 and isinstance(site.parent, LOOPS):
        yield _indented(site, block[place:], site.code.indent_of(site.parent), 4.5)
    if place and isinstance(above := block[place - 1], (*LOOPS, ast.If)):
        yield _indented(site, [node], site.code.indent_of(above.body[-1]), cost + 0.5)
    if place and isinstance(node, ast.Assign) and isinstance(block[place - 1], ast.Assign):
        yield site.swaps(block[place - 1], node, Slip.SWAPPED, 5)
    # A total that is started on the wrong side of a loop's first line.
    if isinstance(node, LOOPS) and len(node.body) > 1:
        header_end = site.code.offset(node.body[0].lineno) - 1
        header = site.code.definition.source[_lines(site, node)[0] : header_end]
        inner, outer = site.code.indent_of(node.body[0]), site.code.indent_of(node)
        if isinstance(first := node.body[0], ast.Assign):
            span = _lines(site, node)[0], _lines(site, first)[1]
            yield site.splice(*span, f"{outer}{site.text(first)}\n{header}", Slip.INDENTATION, 4.5)
        if place and isinstance(before := block[place - 1], ast.Assign):
            span = _lines(site, before)[0], header_end
            yield site.splice(*span, f"{header}\n{inner}{site.text(before)}", Slip.INDENTATION, 4.5)


def _indented(site: Site, statements: list[ast.stmt], indent: str, cost: float) -> Change:
    start, end = _lines(site, statements[0])[0], _lines(site, statements[-1])[1]
    old = re.escape(site.code.indent_of(statements[0]))
    text = re.sub(f"(?m)^{old}", lambda _: indent, site.code.definition.source[start:end])
    return site.splice(start, end, text, Slip.INDENTATION, cost)


def wrong_keyword(site: Site) -> Iterator[Change]:
    meant = {
        "break": ["continue"],
        "continue": ["break"],
        "pass": ["continue", "break"],
        "if": ["elif", "while"],
        "elif": ["if"],
    }
    if isinstance(site.node, ast.stmt) and (typed := re.match(r"[a-z]+\b", site.text())):
        start = site.code.span(site.node)[0]
        for keyword in meant.get(typed[0], []):
            cost = 2.5 if typed[0] in ("continue", "pass") else 4
            yield site.splice(start, start + typed.end(), keyword, Slip.WRONG_FLOW, cost)


RULES = [
    missing_return,
    never_collected,
    lost_result,
    stray_statement,
    wrong_indentation,
    wrong_keyword,
]
