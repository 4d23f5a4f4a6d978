"""Finding the assignment's column in an instructor's sheet, and what it is out of."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ..core.errors import UserError
from .roster import Roster
from .roster_index import squashed, words
from .sheet import Row, number_in

_BLACKBOARD_COLUMN = re.compile(r"(.*?)\s*(?:\[([^\[]*)\])?\s*\|(\d+)", re.DOTALL)
_ANY_TITLE = {"lab", "assignment", "homework", "hw", "worksheet", "coursework", "real", "points"}
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    title: str
    maximum: str = ""  # as the sheet spells it
    maximum_at: int | None = None  # Moodle gives it in every row

    def maximum_in(self, row: Row) -> str:
        return row[self.maximum_at] or self.maximum


def points_possible(roster: Roster) -> Row:
    """Canvas's row of maximums, or an empty one."""
    rows = (row for row in roster.sheet.rows if "pointspossible" in map(squashed, row.cells))
    return next(rows, Row(0, 0, []))


def _canvas(roster: Roster) -> Iterator[Column]:
    possible = points_possible(roster)
    for index, header in enumerate(roster.sheet.header):
        numbered = re.fullmatch(r"(.*?)\s*\(\d+\)", header, re.DOTALL)
        if numbered or number_in(possible[index]) is not None:
            yield Column(index, header, numbered[1] if numbered else header, possible[index])


def _blackboard(roster: Roster) -> Iterator[Column]:
    for index, header in enumerate(roster.sheet.header):
        found = _BLACKBOARD_COLUMN.fullmatch(header[-500:])
        if not found or "up to" in (found[2] or "").lower():  # a calculated total
            continue
        points = re.search(r"(\d[\d.,]*)\s*(.*)", found[2] or "")
        in_points = points and points[2].lower() not in _NOT_POINTS
        maximum = re.sub(r",(?=\d{3}\b)", "", points[1]) if points and in_points else ""
        yield Column(index, header, found[1], maximum)


def _moodle(roster: Roster) -> Iterator[Column]:
    if "scale" in map(squashed, roster.sheet.header):
        raise UserError(f"{roster.sheet.path} is marked on a scale; set the grade to points.")
    if (index := roster.columns.get("grade")) is not None:
        title = roster.sheet.header[index]
        yield Column(index, title, title, maximum_at=roster.columns.get("maximum"))


def _plain(roster: Roster) -> Iterator[Column]:
    for index, header in enumerate(roster.sheet.header):
        if header and index not in roster.columns.values():
            stated = re.fullmatch(r"(?i)(.*?)[ (\[]+(?:/|out of|max\.?) *([\d.,]+)[)\]]?", header)
            yield Column(index, header, *(stated.groups() if stated else [header]))


_READERS = {"Canvas": _canvas, "Blackboard": _blackboard, "Moodle": _moodle, "": _plain}


def find_column(roster: Roster, wanted: str | None, name: str, others: Collection[str]) -> Column:
    """`others` are the course's other assignments. A title that only mentions `name` is not enough."""
    path, columns = roster.sheet.path, list(_READERS[roster.system](roster))
    if not columns:
        raise UserError(f"{path} has no column for marks; download it with this assignment's.")
    if wanted is not None:
        exact = [c for c in columns if c.header == wanted] or [
            c for c in columns if squashed(wanted) in map(squashed, (c.header, c.title))
        ]
        phrase = f" {' '.join(words(wanted))} "
        fitting = exact or [c for c in columns if phrase in f" {' '.join(words(c.header))} "]
    else:
        fitting = [c for c in columns if _topic(c.title) == _topic(name)]
        if not fitting and len(columns) == 1 and _could_be(columns[0], roster, name, others):
            fitting = columns
    if len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(column.header for column in fitting or columns)
    raise UserError(
        f"Which column of {path} is for {name}? Pick one with --column, by title or number: {listed}."
    )


def _could_be(column: Column, roster: Roster, name: str, others: Collection[str]) -> bool:
    """Marks that are already there, under some other title, are probably for something else."""
    title = squashed(column.title)
    if any(squashed(other) in title for other in others):
        return False
    filled = any(number_in(rows[0][column.index]) is not None for rows in roster.rows.values())
    return roster.system == "Moodle" or squashed(name) in title or not filled


def _topic(title: str) -> list[str]:
    return [
        word for word in words(title) if word not in _ANY_TITLE and not word.isdigit()
    ] or words(title)
