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


def upload(roster: Roster, column: Column, marks: Mapping[int, str]) -> bytes:
    """Who each student is and their mark, for the rows that have one. `marks` are by row number."""
    rows = set(marks)
    if roster.system == "Canvas":
        rows.add(points_possible(roster).number)
    return roster.sheet.excerpt(rows, {*_identity(roster), column.index}, column.index, marks)


def _identity(roster: Roster) -> set[int]:
    header, known = roster.sheet.header, roster.columns
    if roster.system == "Moodle":
        # It needs the time of grading. In any language, the comments come after that.
        up_to_grading = range(known.get("graded", len(header) - 1) + 1)
        return {*up_to_grading, *known.values()} - {known.get("comments", -1)}
    if roster.system == "Canvas":
        fields = ["name", "first", "last", "id", "number", "login", "section"]
        more = {n for n, title in enumerate(header) if squashed(title) in _CANVAS_IDENTITY}
    else:
        fields = ["first", "last", "login", "number"]
        first_marks = next(n for n, title in enumerate(header) if "|" in title)
        own = [n for n in range(first_marks) if n != known.get("group")]
        more = set(own[:_BLACKBOARD_IDENTITY])
    return more | {known[field] for field in fields if field in known}
