"""Reading a file in jupytext's percent format, with the line at which each cell starts."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import jupytext

from ..core.errors import Report, refuse


@dataclass(frozen=True)
class PercentCell:
    source: str
    is_code: bool
    options: dict[str, Any]
    path: Path
    line: int  # of its `# %%`
    is_broken: bool  # a mistake in it has been reported

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"

    def where_is(self, position: int) -> str:
        """The file and line of a position in the source."""
        lines_above = self.source.count("\n", 0, position)
        return f"{self.path}, line {self.line + 1 + lines_above}"


def percent_cells(path: Path, known: set[str], report: Report = refuse) -> Iterator[PercentCell]:
    """`known` are the options that a cell may have."""
    text = path.read_text("utf-8-sig", errors="replace")
    lines = text.split("\n")
    cells = _jupytext_cells(text)
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("# %%")]
    if len(starts) < len(cells):  # the first cell needs no mark
        starts.insert(0, 0)
    whole_file_parses = not _syntax_error(text)
    for cell, start, end in zip(cells, starts, [*starts[1:], len(lines) + 1], strict=False):
        options = {
            key: value for key, value in cell.metadata.items() if key != "lines_to_next_cell"
        }
        mistakes = []
        if mistake := _wrong_option(options, known):
            mistakes.append(f"{path}, line {start}: {mistake}")
        if not whole_file_parses and (error := _syntax_error("\n".join(lines[start : end - 1]))):
            mistakes.append(f"{path}, line {start + (error.lineno or 1)}: {error.msg}.")
        for mistake in mistakes:
            report(mistake)
        is_code = cell.cell_type == "code"
        yield PercentCell(cell.source, is_code, options, path, start, is_broken=bool(mistakes))


@lru_cache(maxsize=16)  # it is the slowest step in loading an assignment, which a server does often
def _jupytext_cells(text: str) -> tuple[Any, ...]:
    return tuple(jupytext.reads(text, "py:percent").cells)


def _syntax_error(text: str) -> SyntaxError | None:
    try:
        ast.parse(text)
    except SyntaxError as error:
        return error
    return None


def _wrong_option(options: dict[str, Any], known: set[str]) -> str:
    has_commas = any(isinstance(value, tuple | list) for value in options.values())
    if "incorrectly_encoded_metadata" in options or has_commas:
        return (
            'write options as `a="text" b=2`, with text in quotes, numbers in digits and no commas.'
        )
    if unknown := options.keys() - known:
        return f"the option {min(unknown)!r} is not one of {', '.join(sorted(known))}."
    return ""
