"""Cutting a cell into top-level statements, so that one bad line spoils only itself."""

import __future__

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from types import CodeType

from ...core.code_text import STARTS_STATEMENT
from ...core.flags import Reason
from ...kit.runtime.probes import Message
from .causes import is_newer_python

_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(?:time|timeit|capture|prun|python3?)\b.*")
_LOOKAHEAD = 30  # a string or bracket may hide this many lines that look like statements
_MAX_ERRORS = 20
_BROKEN = (SyntaxError, ValueError, RecursionError, MemoryError)
_ANNOTATIONS = __future__.annotations.compiler_flag


class _NewerSyntax(SyntaxError):
    """A later release of Python would accept it."""


def split(
    source: str, name: str, to_python: Callable[[str], str]
) -> tuple[list[tuple[int, CodeType]], list[Message]]:
    """The statements that compile, with their lines, and an error for each that does not."""
    lines = _WRAPPING_MAGIC.sub(r"\1#", source).split("\n")
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in lines], name)

    def parse(first: int, end: int) -> list[ast.stmt]:
        text = "\n".join(lines[first:end])
        try:
            tree = ast.parse(text)
        except SyntaxError:
            tree = ast.parse(to_python(text))
        return (ast.increment_lineno(tree, first) if first else tree).body

    statements, errors = [], []
    for found in _parsed(lines, parse):
        try:
            if isinstance(found, BaseException):
                raise found
            # Annotations are left unevaluated, as from Python 3.14, so a student's version is moot.
            code = compile(ast.Module([found], []), name, "exec", _ANNOTATIONS, dont_inherit=True)
            statements.append((found.lineno, code))
        except _BROKEN as error:
            line = min(getattr(error, "lineno", None) or 1, len(lines))
            text = str(getattr(error, "msg", error))[:300]
            code_there = lines[line - 1].strip()[:200]
            errors.append({"kind": "SyntaxError", "text": text, "line": line, "code": code_there})
            if isinstance(error, _NewerSyntax):
                errors[-1]["cause"] = Reason.NEWER_PYTHON
    return statements, errors[:_MAX_ERRORS]


def _parsed(
    lines: list[str], parse: Callable[[int, int], list[ast.stmt]]
) -> Iterator[ast.stmt | BaseException]:
    try:
        yield from parse(0, len(lines))
        return
    except _BROKEN:
        pass
    starts = sorted(
        {0, *(n for n, line in enumerate(lines) if STARTS_STATEMENT.match(line)), len(lines)}
    )
    index, tries_left = 0, _MAX_ERRORS
    while index < len(starts) - 1:
        first, failures = starts[index], []
        for ahead, end in enumerate(starts[index + 1 : index + 1 + _LOOKAHEAD], 1):
            try:
                yield from parse(first, end)
            except _BROKEN as failure:
                failures.append(failure)
            else:
                index += ahead
                break
        else:
            error = failures[0]
            yield from _before_stray_indent(error, first, parse)
            ends = starts[index + 1 : index + 1 + _LOOKAHEAD] if tries_left else []
            tries_left = max(0, tries_left - 1)
            if any(is_newer_python("\n".join(lines[first:end])) for end in ends):
                error = _NewerSyntax(*error.args)
            if isinstance(error, SyntaxError):
                error.lineno = first + (error.lineno or 1)
            index += 1
            yield error


def _before_stray_indent(
    error: BaseException, first: int, parse: Callable[[int, int], list[ast.stmt]]
) -> list[ast.stmt]:
    """A line that is wrongly indented does not touch the finished statement above it."""
    if not isinstance(error, IndentationError) or not error.lineno:
        return []
    try:
        above = parse(first, first + error.lineno - 1)
    except _BROKEN:
        return []
    return [
        node for node in above if not hasattr(node, "body") or isinstance(node.body[-1], ast.Return)
    ]
