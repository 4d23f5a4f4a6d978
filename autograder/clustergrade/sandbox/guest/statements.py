"""Cutting a cell into top-level statements, so that one bad line spoils only itself."""

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from types import CodeType

from ...core.code_text import STARTS_STATEMENT
from ...core.flags import Reason
from ...kit.runtime.probes import Message
from .causes import is_newer_python

# A cell magic, such as `%%time`, whose body is ordinary Python.
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(?:time|timeit|capture|prun|python3?)\b.*")
_LOOKAHEAD = 30  # a string or bracket may hide this many lines that look like statements
_MAX_ERRORS = 20
_BROKEN = (SyntaxError, ValueError, RecursionError, MemoryError)
_Parse = Callable[[int, int], list[ast.stmt]]  # parses the cell's lines[first:end]


class _NewerSyntax(SyntaxError):
    """A later release of Python would accept it."""


def split(
    source: str, name: str, to_python: Callable[[str], str]
) -> tuple[list[tuple[int, CodeType]], list[Message]]:
    """Compile a cell. Return each statement with its line, and an error for each that is broken.

    `to_python` turns IPython's magics into Python.
    """
    lines = _WRAPPING_MAGIC.sub(r"\1#", source).split("\n")
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in lines], name)

    def parse(first: int, end: int) -> list[ast.stmt]:
        text = "\n".join(lines[first:end])
        try:
            tree = ast.parse(text)
        except SyntaxError:
            tree = ast.parse(to_python(text))
        if first:
            ast.increment_lineno(tree, first)
        return tree.body

    statements, errors = [], []
    for node in _parsed(lines, parse):
        try:
            if isinstance(node, BaseException):
                raise node
            code = compile(ast.Module([node], []), name, "exec", dont_inherit=True)
            statements.append((node.lineno, code))
        except _BROKEN as error:
            line = min(getattr(error, "lineno", None) or 1, len(lines))
            text = str(getattr(error, "msg", error))[:300]
            code_there = lines[line - 1].strip()[:200]
            errors.append({"kind": "SyntaxError", "text": text, "line": line, "code": code_there})
            if isinstance(error, _NewerSyntax):
                errors[-1]["cause"] = Reason.NEWER_PYTHON
    return statements, errors[:_MAX_ERRORS]


def _parsed(lines: list[str], parse: _Parse) -> Iterator[ast.stmt | BaseException]:
    """Yield each statement of a cell or, in its place, the error that it gives."""
    try:
        yield from parse(0, len(lines))
    except _BROKEN:
        yield from _parsed_in_parts(lines, parse)


def _parsed_in_parts(lines: list[str], parse: _Parse) -> Iterator[ast.stmt | BaseException]:
    """Parse a broken cell, taking each time the fewest lines that are valid by themselves."""
    likely_starts = {number for number, line in enumerate(lines) if STARTS_STATEMENT.match(line)}
    boundaries = sorted({0, *likely_starts, len(lines)})
    index = errors_so_far = 0
    while index < len(boundaries) - 1:
        first = boundaries[index]
        ends = boundaries[index + 1 : index + 1 + _LOOKAHEAD]
        failures = []
        for end in ends:
            try:
                yield from parse(first, end)
                break
            except _BROKEN as failure:
                failures.append(failure)
        if len(failures) < len(ends):
            index += len(failures) + 1
            continue
        # Nothing that starts here is valid, so report it and go on from the next boundary.
        index += 1
        error = failures[0]
        yield from _before_stray_indent(error, first, parse)
        errors_so_far += 1
        # LibCST is slow, so it is asked only about the errors that will be reported.
        if errors_so_far <= _MAX_ERRORS and any(
            is_newer_python("\n".join(lines[first:end])) for end in ends
        ):
            error = _NewerSyntax(*error.args)
        if isinstance(error, SyntaxError):
            error.lineno = first + (error.lineno or 1)
        yield error


def _before_stray_indent(error: BaseException, first: int, parse: _Parse) -> list[ast.stmt]:
    """Return the finished statements above a wrongly indented line, which can still run.

    A block is finished only if it ends in `return`; otherwise the line may have been meant for it.
    """
    if not isinstance(error, IndentationError) or not error.lineno:
        return []
    try:
        above = parse(first, first + error.lineno - 1)
    except _BROKEN:
        return []
    return [
        node for node in above if not hasattr(node, "body") or isinstance(node.body[-1], ast.Return)
    ]
