"""The tests that keep an edit honest: it must not be the answer, nor hide the fault."""

import ast

from .bench import Observed
from .program import Program
from .sites import LOOPS

_WORDS_FOR_AN_EDIT = 4


def edits_allowed(program: Program) -> int:
    """With only a few names and numbers of the student's own, an edit would be the whole answer."""
    words = 0
    for definition in program.definitions:
        if definition.tree is None:
            words += len(definition.source.split())
            continue
        for node in definition.nodes:
            is_number = isinstance(node, ast.Constant) and isinstance(node.value, int | float)
            words += is_number or isinstance(node, ast.Name | ast.Attribute)
    return words // _WORDS_FOR_AN_EDIT


def pasted(program: Program) -> set[str]:
    """Return the functions that have one body between three or more. That is a guess, not a slip."""
    by_body: dict[str, set[str]] = {}
    for definition in program.definitions:
        match definition.nodes[1:2]:
            case [ast.FunctionDef(body=body) as function]:
                code = body[1:] if ast.get_docstring(function) else body
                by_body.setdefault("".join(map(ast.dump, code)), set()).add(definition.name)
    return {name for names in by_body.values() if len(names) > 2 for name in names}


def idle_exits(program: Program, observed: Observed) -> int:
    """Count the ways out of a loop that were never taken, though their test was made."""
    idle = set()
    for place, definition in enumerate(program.definitions):
        loops = [each for each in definition.nodes if isinstance(each, LOOPS)]
        for test in (each for loop in loops for each in ast.walk(loop) if isinstance(each, ast.If)):
            last, above = test.body[-1], definition.first_line - 1
            was_tested = (place, above + test.lineno) in observed.lines
            is_exit = isinstance(last, ast.Break | ast.Return)
            if was_tested and is_exit and (place, above + last.lineno) not in observed.lines:
                idle.add((place, last.lineno))
    return len(idle)
