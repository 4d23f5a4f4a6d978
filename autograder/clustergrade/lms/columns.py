"""Finding the assignment's column in an instructor's sheet, and what it is out of."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ..core.errors import UserError
from .roster import Roster
from .roster_index import squashed, words
from .sheet import Row, number_in

# For example, "Lab [Total Pts: 100 Score] |1234".
_BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<about>[^\[]*)\])?\s*\|\d+", re.DOTALL)
_BLACKBOARD_POINTS = re.compile(r"(?P<number>\d[\d.,]*)\s*(?P<unit>.*)")
# For example, "Lab (1234)".
_CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.DOTALL)
# For example, "Lab (out of 20)".
_PLAIN_COLUMN = re.compile(
    r"(?i)(?P<title>.*?)[ (\[]+(?:/|out of|max\.?) *(?P<maximum>[\d.,]+)[)\]]?"
)
# Any assignment's title may have these words, so they do not tell two titles apart.
_GENERIC_WORDS = {
    "lab",
    "assignment",
    "homework",
    "hw",
    "worksheet",
    "coursework",
    "real",
    "points",
}
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    title: str
    maximum: str = ""  # as the sheet spells it
    maximum_at: int | None = None  # the column in which Moodle repeats the maximum on every row

    def maximum_in(self, row: Row) -> str:
        return row[self.maximum_at] or self.maximum


def points_possible(roster: Roster) -> Row:
    """Return the row in which Canvas gives each column's maximum, or an empty row."""
    for row in roster.sheet.rows:
        if any(squashed(cell) == "pointspossible" for cell in row.cells):
            return row
    return Row(number=0, start=0, raw=[])


def _canvas_columns(roster: Roster) -> Iterator[Column]:
    maximums = points_possible(roster)
    for index, header in enumerate(roster.sheet.header):
        if match := _CANVAS_COLUMN.fullmatch(header):
            yield Column(index, header, match["title"], maximums[index])
        elif number_in(maximums[index]) is not None:
            yield Column(index, header, header, maximums[index])


def _blackboard_columns(roster: Roster) -> Iterator[Column]:
    for index, header in enumerate(roster.sheet.header):
        match = _BLACKBOARD_COLUMN.fullmatch(header[-500:])  # cut, to bound the pattern's time
        if not match:
            continue
        about = match["about"] or ""
        is_calculated_total = "up to" in about.lower()
        if not is_calculated_total:
            yield Column(index, header, match["title"], _blackboard_maximum(about))


def _blackboard_maximum(about: str) -> str:
    """Return the maximum in a header's brackets, or "" if the column is not marked in points."""
    points = _BLACKBOARD_POINTS.search(about)
    if not points or points["unit"].lower() in _NOT_POINTS:
        return ""
    return re.sub(r",(?=\d{3}\b)", "", points["number"])  # without thousands separators


def _moodle_columns(roster: Roster) -> Iterator[Column]:
    if "scale" in map(squashed, roster.sheet.header):
        raise UserError(f"{roster.sheet.path} is marked on a scale; set the grade to points.")
    if (index := roster.columns.get("grade")) is not None:
        title = roster.sheet.header[index]
        yield Column(index, title, title, maximum_at=roster.columns.get("maximum"))


def _plain_columns(roster: Roster) -> Iterator[Column]:
    for index, header in enumerate(roster.sheet.header):
        if header and index not in roster.columns.values():
            if match := _PLAIN_COLUMN.fullmatch(header):
                yield Column(index, header, match["title"], match["maximum"])
            else:
                yield Column(index, header, title=header)


_READERS = {
    "Canvas": _canvas_columns,
    "Blackboard": _blackboard_columns,
    "Moodle": _moodle_columns,
    "": _plain_columns,
}


def find_column(roster: Roster, wanted: str | None, name: str, others: Collection[str]) -> Column:
    """Return the column for the assignment `name`, or ask the user to choose one.

    `wanted` is the value of --column, and `others` are the course's other assignments. Without
    --column, a title that merely mentions `name` is not enough to choose among several.
    """
    path = roster.sheet.path
    columns = list(_READERS[roster.system](roster))
    if not columns:
        raise UserError(f"{path} has no column for marks; download it with this assignment's.")
    if wanted is not None:
        fitting = _columns_called(wanted, columns)
    else:
        fitting = [column for column in columns if _topic(column.title) == _topic(name)]
        if not fitting and len(columns) == 1 and _could_be_for(name, columns[0], roster, others):
            fitting = columns
    if len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(column.header for column in fitting or columns)
    raise UserError(
        f"Which column of {path} is for {name}? Pick one with --column, by title or number: {listed}."
    )


def _columns_called(wanted: str, columns: list[Column]) -> list[Column]:
    """Return the columns that fit `wanted`, by the strictest of three tests that any passes."""
    exact = [column for column in columns if column.header == wanted]
    same_letters = [
        column
        for column in columns
        if squashed(wanted) in (squashed(column.header), squashed(column.title))
    ]
    containing = [column for column in columns if _phrase(wanted) in _phrase(column.header)]
    return exact or same_letters or containing


def _phrase(text: str) -> str:
    """Put a space on both sides of each word, so that `in` matches only whole words."""
    return f" {' '.join(words(text))} "


def _could_be_for(name: str, column: Column, roster: Roster, others: Collection[str]) -> bool:
    """Whether a sheet's only column can be taken for this assignment's, despite its title."""
    title = squashed(column.title)
    if any(squashed(other) in title for other in others):
        return False
    if roster.system == "Moodle" or squashed(name) in title:
        return True
    # Marks that are already there, under some other title, are probably for something else.
    return all(number_in(row[column.index]) is None for row in roster.first_rows.values())


def _topic(title: str) -> list[str]:
    """Return the words that set a title apart, such as "regression" in "Lab 3: Regression"."""
    telling = [word for word in words(title) if word not in _GENERIC_WORDS and not word.isdigit()]
    return telling or words(title)
