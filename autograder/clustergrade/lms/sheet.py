"""A sheet of separated values, whose cells can be changed without touching another byte."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..core.errors import UserError
from ..intake.folder import MB
from .encoding import decoded

MAX_SHEET = 20 * MB
MAX_ROWS = 100_000
MAX_TITLE_ROWS = 30
_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .xls files start
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


@dataclass(frozen=True)
class Row:
    number: int  # from 1, as a spreadsheet counts
    start: int  # where the row begins in the sheet's text
    raw: list[str]  # the cells as they were written, with their quotes and spaces

    def __getitem__(self, column: int | None) -> str:
        """Return a cell's text without its quotes, or "" if there is no such column."""
        if column is None or column >= len(self.raw):
            return ""
        text = self.raw[column].strip()
        if len(text) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"').strip()
        return unicodedata.normalize("NFKC", text)

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Split text into rows. The csv module is not used since it forgets how a cell was quoted."""
    quoted = r' *"(?:[^"]++|"")*+" *'
    unquoted = rf"[^{separator}\r\n]*+"
    end_of_row = r"\r*\n|\r|\Z"
    cell = re.compile(
        rf"(?P<cell>{quoted}|{unquoted})(?:(?P<separator>[{separator}])|{end_of_row})"
    )
    number, start, raw = 1, 0, []
    for match in cell.finditer(text):
        raw.append(match["cell"])
        if not match["separator"]:
            yield Row(number, start, raw)
            number, start, raw = number + 1, match.end(), []


def no_header(path: Path) -> UserError:
    return UserError(
        f"{path} has no header row that names the students, such as ID, Username or Email, "
        "and is not a Moodle worksheet in points with its columns as they were downloaded."
    )


class Sheet:
    """A sheet whose encoding, separator and header row are worked out from its content.

    `header_score` rates a row's cells. The header is the row near the top that scores best, with
    any of the separators.
    """

    def __init__(
        self,
        path: Path,
        header_score: Callable[[list[str]], float],
        if_no_header: UserError | None = None,
    ) -> None:
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        if path.stat().st_size > MAX_SHEET:
            raise UserError(f"{path} is larger than {MAX_SHEET // MB} MB.")
        self.path, data = path, path.read_bytes()
        if data.startswith(_WORKBOOKS):
            raise UserError(f"{path} is a workbook or an archive; save the sheet as CSV.")
        self._text, self._encoding = decoded(data)
        self._byte_order_mark = data[: len(data) - len(self._text.encode(self._encoding))]
        if not (found := self._find_header(header_score)):
            raise if_no_header or no_header(path)
        self.separator, self._header_row = found
        self.header = self._header_row.cells
        below = list(
            islice(_rows(self._text, self.separator), self._header_row.number, MAX_ROWS + 1)
        )
        if below and below[-1].number > MAX_ROWS:
            raise UserError(f"{path} has more than {MAX_ROWS:,} rows.")
        self.rows = [row for row in below if any(cells := row.cells) and cells != self.header]
        for row in self.rows:
            if any(row.cells[len(self.header) :]):
                raise self.mistake(row, "there are more cells than the header has")

    def _find_header(self, header_score: Callable[[list[str]], float]) -> tuple[str, Row] | None:
        """Return the separator and the header row."""
        best = None
        best_score = 0.0
        for separator in _SEPARATORS:
            for row in islice(_rows(self._text[:MB], separator), MAX_TITLE_ROWS):
                score = header_score(row.cells)
                if score > best_score:
                    best, best_score = (separator, row), score
        return best

    def mistake(self, row: Row, what: str) -> UserError:
        return UserError(f"{self.path}, row {row.number}: {what}.")

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """Return the whole sheet with `values`, which are by row number, put into one column."""
        pieces, copied = [], 0
        for row in self.rows:
            if row.number in values:
                raw = self._filled(row, column, values[row.number])
                pieces += [self._text[copied : row.start], self.separator.join(raw)]
                copied = self._end_of(row)
        return self._encoded("".join([*pieces, self._text[copied:]]))

    def excerpt(
        self,
        rows: Collection[int],
        columns: Collection[int],
        column: int,
        values: Mapping[int, str],
    ) -> bytes:
        """Like `with_column`, but keep only the header and these rows, and only these columns."""
        line_end = "\r\n" if self._text.startswith("\r", self._end_of(self._header_row)) else "\n"
        lines = []
        for row in [self._header_row, *(row for row in self.rows if row.number in rows)]:
            raw = self._filled(row, column, values[row.number]) if row.number in values else row.raw
            cells = (raw[n] if n < len(raw) else "" for n in sorted(columns))
            lines.append(self.separator.join(cells) + line_end)
        return self._encoded("".join(lines))

    def _filled(self, row: Row, column: int, value: str) -> list[str]:
        """Return the row's raw cells with one replaced, and quoted if it or the whole row was."""
        raw = row.raw + [""] * (column + 1 - len(row.raw))
        row_is_quoted = all(cell.startswith('"') for cell in raw if cell)
        quoted = raw[column].startswith('"') or row_is_quoted or self.separator in value
        raw[column] = f'"{value}"' if quoted else value
        return raw

    def _end_of(self, row: Row) -> int:
        return row.start + len(self.separator.join(row.raw))

    def _encoded(self, text: str) -> bytes:
        return self._byte_order_mark + text.encode(self._encoding)
