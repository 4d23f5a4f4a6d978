"""The part of an LMS's sheet that goes back to it.

An LMS takes each cell that differs from its own as a change, and a blank too. Whatever we copied
from a sheet would therefore undo what has been entered since the sheet was downloaded.
"""

from collections.abc import Mapping

from .columns import Column, points_possible
from .roster import Roster
from .roster_index import squashed

_CANVAS_IDENTITY = ("integrationid", "rootaccount")  # besides those that a roster reads
_BLACKBOARD_IDENTITY = 6  # the names, username, student id, last access and availability


def sheet_to_upload(roster: Roster, column: Column, marks: Mapping[int, str]) -> bytes:
    """Return the rows that have a mark, with only that mark and the cells that say whose it is.

    `marks` are by row number.
    """
    rows = set(marks)
    if roster.system == "Canvas":
        rows.add(points_possible(roster).number)
    return roster.sheet.excerpt(
        rows, {*_identity_columns(roster), column.index}, column.index, marks
    )


def _identity_columns(roster: Roster) -> set[int]:
    """Return the columns that the LMS needs in order to accept a row."""
    header, known = roster.sheet.header, roster.columns
    if roster.system == "Moodle":
        # Moodle needs the time of grading. In any language, the comments come after that.
        last_needed = known.get("graded", len(header) - 1)
        columns = {*range(last_needed + 1), *known.values()}
        if "comments" in known:
            columns.remove(known["comments"])
        return columns
    if roster.system == "Canvas":
        fields = ["name", "first", "last", "id", "number", "login", "section"]
        columns = {n for n, title in enumerate(header) if squashed(title) in _CANVAS_IDENTITY}
    else:
        fields = ["first", "last", "login", "number"]
        # Blackboard ends the header of each column of marks with "|" and that column's id.
        first_marks = next(n for n, title in enumerate(header) if "|" in title)
        leading = [n for n in range(first_marks) if n != known.get("group")]
        columns = set(leading[:_BLACKBOARD_IDENTITY])
    return columns | {known[field] for field in fields if field in known}
