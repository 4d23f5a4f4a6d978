"""Spelling out the cells that a worksheet's author may leave implied."""

import ast
import inspect
from dataclasses import replace

from ..core.code_text import statements
from .percent import PercentCell
from .placeholders import HEADING

_IMPORT_CHECK = "from labkit import check"


def is_question(cell: PercentCell) -> bool:
    # Options that could not be read are kept as one string.
    unreadable = str(cell.options.get("incorrectly_encoded_metadata"))
    return "question" in cell.options or "points" in cell.options or "question" in unreadable


def spelt_out(cells: list[PercentCell]) -> list[PercentCell]:
    return _with_check_imported(_with_prompts(cells))


def _with_prompts(cells: list[PercentCell]) -> list[PercentCell]:
    """A docstring at the top of a question's cell becomes its heading and its text."""
    result, has_heading = [], False
    for cell in cells:
        if not is_question(cell):
            has_heading = has_heading or HEADING in cell.source
            result.append(cell)
            continue
        prompt, rest = _split_prompt(cell)
        if prompt is None:
            result.append(cell)
        else:
            text = prompt if has_heading else f"{HEADING}\n\n{prompt}".rstrip()
            # The line is set so that a place in the text is reported where the docstring has it.
            line = cell.line if has_heading else cell.line - 2
            result.append(replace(cell, source=text, is_code=False, options={}, line=line))
            result.append(replace(cell, source=rest, is_code=bool(rest)))  # no code, so prose
        has_heading = False
    return result


def _split_prompt(cell: PercentCell) -> tuple[str | None, str]:
    """The docstring exactly as it was typed, so that LaTeX keeps its backslashes, and the code."""
    try:
        tree = ast.parse(cell.source)
    except SyntaxError:  # it has been reported, or it is not code
        return None, cell.source
    if not cell.is_code or ast.get_docstring(tree) is None:
        return None, cell.source
    quoted = (ast.get_source_segment(cell.source, tree.body[0]) or "").lstrip("rRuU")
    quotes = 3 if quoted.startswith(('"""', "'''")) else 1
    rest = cell.source.split("\n")[tree.body[0].end_lineno :]
    return inspect.cleandoc(quoted[quotes:-quotes]), "\n".join(rest).strip("\n")


def _with_check_imported(cells: list[PercentCell]) -> list[PercentCell]:
    given = "\n".join(cell.source for cell in cells if cell.is_code and not is_question(cell))
    if "import *" in given or any("check" in each.binds for each in statements(given)):
        return cells
    for place, cell in enumerate(cells):
        if cell.is_code or is_question(cell) or HEADING in cell.source:
            added = replace(cell, source=_IMPORT_CHECK, is_code=True, options={})
            return [*cells[:place], added, *cells[place:]]
    return cells
