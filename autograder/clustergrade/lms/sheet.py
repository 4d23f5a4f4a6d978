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
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet counts
    start: int
    raw: list[str]

    def __getitem__(self, column: int | None) -> str:
        text = self.raw[column].strip() if column is not None and column < len(self.raw) else ""
        if len(text) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"').strip()
        return unicodedata.normalize("NFKC", text)

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The csv module would do, but it forgets how each cell was quoted."""
    cell = re.compile(
        rf'( *"(?:[^"]++|"")*+" *|[^{separator}\r\n]*+)(?:([{separator}])|\r*\n|\r|\Z)'
    )
    number, start, raw = 1, 0, []
    for found in cell.finditer(text):
        raw.append(found[1])
        if not found[2]:
            yield Row(number, start, raw)
            number, start, raw = number + 1, found.end(), []


def no_header(path: Path) -> UserError:
    return UserError(
        f"{path} has no header row that names the students, such as ID, Username or Email, "
        "and is not a Moodle worksheet in points with its columns as they were downloaded."
    )


class Sheet:
    """`is_header` scores a row's cells; the best row near the top, by any separator, is the header."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], float]) -> None:
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        if path.stat().st_size > MAX_SHEET:
            raise UserError(f"{path} is larger than {MAX_SHEET // MB} MB.")
        self.path, data = path, path.read_bytes()
        if data.startswith(_WORKBOOKS):
            raise UserError(f"{path} is a workbook or an archive; save the sheet as CSV.")
        self._text, self._encoding = decoded(data)
        self._byte_order_mark = data[: len(data) - len(self._text.encode(self._encoding))]
        score, self.separator, top = max(
            (
                (is_header(row.cells), separator, row)
                for separator in _SEPARATORS
                for row in islice(_rows(self._text[:MB], separator), MAX_TITLE_ROWS)
            ),
            key=lambda found: found[0],
        )
        if not score:
            raise no_header(path)
        self._top, self.header = top, top.cells
        below = list(islice(_rows(self._text, self.separator), top.number, MAX_ROWS + 1))
        if below and below[-1].number > MAX_ROWS:
            raise UserError(f"{path} has more than {MAX_ROWS:,} rows.")
        self.rows = [row for row in below if any(cells := row.cells) and cells != self.header]
        for row in self.rows:
            if any(row.cells[len(self.header) :]):
                raise self.mistake(row, "there are more cells than the header has")

    def mistake(self, row: Row, what: str) -> UserError:
        return UserError(f"{self.path}, row {row.number}: {what}.")

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The whole sheet. `values` are by row number."""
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
        """As `with_column`, but only the header and these rows, and only these columns."""
        line_end = "\r\n" if self._text.startswith("\r", self._end_of(self._top)) else "\n"
        lines = []
        for row in [self._top, *(row for row in self.rows if row.number in rows)]:
            raw = self._filled(row, column, values[row.number]) if row.number in values else row.raw
            cells = (raw[n] if n < len(raw) else "" for n in sorted(columns))
            lines.append(self.separator.join(cells) + line_end)
        return self._encoded("".join(lines))

    def _filled(self, row: Row, column: int, value: str) -> list[str]:
        """The value is quoted if its cell was, or its whole row is."""
        raw = row.raw + [""] * (column + 1 - len(row.raw))
        quotes = [cell.startswith('"') for cell in raw if cell]
        quoted = raw[column].startswith('"') or all(quotes) or self.separator in value
        raw[column] = f'"{value}"' if quoted else value
        return raw

    def _end_of(self, row: Row) -> int:
        return row.start + len(self.separator.join(row.raw))

    def _encoded(self, text: str) -> bytes:
        return self._byte_order_mark + text.encode(self._encoding)
