"""Slips that stop a definition from being read at all. They are mended in the text."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate

from ..program import Change, Definition, changed, parsed
from ..slips import Slip

# Where in a line's code to change something -> what may belong there.
_REPAIRS = {
    r"$": [":"],
    r"(?<=[\w)\]])(?!\w)": [")", "]", ","],
    r"[()\[\]]": [""],
    r"(?<![=!<>])=(?!=)": ["=="],
    r"\belse if\b|\belse(?= \w)": ["elif"],
    r"&&": ["and"],
    r"\|\|": ["or"],
    r"\+\+": [" += 1"],
}
_LONGEST_LINE = 200


def readable_again(definition: Definition) -> Iterator[Change]:
    """Yield the changes, at the error or just above it, after which the definition parses."""
    lines = definition.source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    indents = sorted({line[: len(line) - len(line.lstrip())] for line in lines if line.strip()})
    near = [number for number in range(_error_line(definition)) if lines[number].strip()][-2:]
    for distance, number in enumerate(reversed(near)):
        code, start = lines[number].partition("#")[0].rstrip()[:_LONGEST_LINE], starts[number]
        end = start + len(code) - len(code.lstrip())
        changes = [
            Change(definition, start, end, indent, Slip.INDENTATION, 1 + distance)
            for indent in [*indents, indents[-1] + "    "]
        ]
        for pattern, texts in _REPAIRS.items():
            for found in re.finditer(pattern, code):
                span = start + found.start(), start + found.end()
                changes += [
                    Change(definition, *span, text, Slip.SYNTAX, 2 + distance) for text in texts
                ]
        yield from (each for each in changes if parsed(changed(definition.source, [each])))


def _error_line(definition: Definition) -> int:
    try:
        ast.parse(definition.source)
    except SyntaxError as error:
        return min(error.lineno or 0, definition.source.count("\n") + 1)
    except ValueError, RecursionError, MemoryError:
        pass
    return 0
