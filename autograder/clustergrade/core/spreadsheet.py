"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_CONTROL = re.compile(r"[\0-\x1f]")
_BEFORE_FORMULA = re.compile(r"(^|;)(?=\s*[=+\-@])")


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """Return the rows as a file in which no cell is a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert_cell, row) for row in rows)
    # Without the byte-order mark of "utf-8-sig", Excel garbles accents.
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert_cell(cell: str) -> str:
    """Put an apostrophe before anything in the cell that a spreadsheet would run as a formula.

    That includes what follows a semicolon, since some spreadsheets split cells there. Those would
    also start a row at a line break, so a cell is kept to one line.
    """
    if not cell or _PLAIN_NUMBER.fullmatch(cell):
        return cell
    return _BEFORE_FORMULA.sub(r"\1'", _CONTROL.sub(" ", cell))
