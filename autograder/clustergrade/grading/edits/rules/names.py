"""Slips in a name: one variable for another, a misspelling, or a missing import."""

import ast
import builtins
import difflib
import sys
from collections.abc import Iterator

import numpy as np

from ..program import Change
from ..sites import Site, names_in
from ..slips import Slip


def wrong_variable(site: Site) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, ast.Name):
        return
    is_local = node.id in site.variables
    if isinstance(node.ctx, ast.Store):
        if not isinstance(site.parent, ast.Assign | ast.AugAssign | ast.Tuple):
            return
        # A value that nothing reads was probably meant for another name.
        base = 3.0 if node.id in site.unused else 5.5
    elif is_local:
        base = 4.5
    elif hasattr(builtins, node.id) or (not site.is_value and node.id != site.code.missing):
        # Looking up an attribute of a notebook's array is told from a module by what it is used for.
        base = 9 if hasattr(builtins, node.id) or node.id == site.numpy else 4
    else:
        base = 2  # inside a function, a notebook's variable is seldom what was meant
    for other in site.variables:
        kinds = site.kind(), site.code.kinds.get(other, "")
        cost = base
        if all(kinds):
            cost += -0.5 if kinds[0] == kinds[1] else 2.5
        if other in site.unused:
            cost -= 2.5
        if _look_alike(node.id, other):
            cost -= 1
        yield site.becomes(other, Slip.WRONG_NAME, cost)


def wrong_parameter(site: Site) -> Iterator[Change]:
    """A parameter that is never used, while the body reads the notebook's variable instead."""
    if isinstance(site.node, ast.arg) and site.node.arg in site.unused:
        read = {name.id for name in names_in(site.ancestors[0], ast.Load)}
        for name in sorted(read - {site.numpy, *dir(builtins), *site.code.kinds}):
            yield site.becomes(name, Slip.WRONG_NAME, 3.5)


def _look_alike(first: str, second: str) -> bool:
    if len(first) == len(second) == 1:
        return True
    return difflib.SequenceMatcher(None, first.lower(), second.lower()).ratio() > 0.6


def undefined_name(site: Site) -> Iterator[Change]:
    name = site.code.missing
    if not isinstance(site.node, ast.Name) or site.node.id != name:
        return
    known = [*dir(builtins), *site.code.program.names]
    for other in difflib.get_close_matches(name, known, 3, 0.6):
        yield site.becomes(other, Slip.WRONG_NAME, 1)
    yield site.becomes(f'"{name}"', Slip.WRONG_TYPE, 4)
    if site.numpy and hasattr(np, name):
        yield site.becomes(f"{site.numpy}.{name}", Slip.MISSING_IMPORT, 2)
    if name in sys.stdlib_module_names:
        statement = [each for each in site.ancestors if isinstance(each, ast.stmt)][-1]
        yield site.inserts_above(statement, f"import {name}", Slip.MISSING_IMPORT, 0.5)


def wrong_expression(site: Site) -> Iterator[Change]:
    """A variable, or another expression of the student's own, in place of this one."""
    node = site.node
    if not site.is_value or not isinstance(node, ast.Name | ast.Subscript | ast.Call | ast.BinOp):
        return
    if not isinstance(node, ast.Name):
        for name in site.variables:
            yield site.becomes(name, Slip.WRONG_NAME, 4 if name in site.unused else 7)
    own = {name.id for name in names_in(node, ast.Load)} & set(site.variables)
    for text, names in site.code.expressions.items():
        if names & own:
            cost = 5.5 if site.is_result and not isinstance(node, ast.Name) else 7
            yield site.becomes(text, Slip.WRONG_NAME, cost)
        elif site.is_result:
            yield site.becomes(text, Slip.WRONG_NAME, 7.5)


RULES = [wrong_variable, wrong_parameter, undefined_name, wrong_expression]
