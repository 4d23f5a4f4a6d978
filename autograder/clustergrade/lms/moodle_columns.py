"""The columns of a Moodle grading worksheet, known in any language by their order and contents.

The order is: identifier; name and other details, unless marking is anonymous; status; perhaps
dates, group and marker; grade; maximum; perhaps a workflow state; whether the grade can be changed;
time of submission; perhaps online text; time of grading; feedback.
"""

import re
import statistics
from collections.abc import Mapping

from .roster_index import squashed
from .sheet import Row, number_in

# An identifier such as "Participant 5511", in any language.
PARTICIPANT = re.compile(r"(?P<word>[^\W\d]{2}[^\d@]{2,}|[^\0-\x7f][^\d@]*)(?P<number>\d+)")
STATUS_SEPARATOR = re.compile(r" [-\u2013\u2014] ")
_KINDS_OF_STATE = 4  # nothing yet, a draft, submitted and reopened
# A time of day. The escapes are the signs for "hour" in Japanese, Chinese and Korean.
CLOCK = re.compile(r"\d ?[:.h\u6642\u65f6\uc2dc] ?\d\d")
_NAME_COLUMN = 1  # unless marking is anonymous


def participant_word(ids: list[str]) -> str:
    """Return the site's word for "Participant", or "" unless most numbered ids start with one word."""
    numbered = [id for id in ids if re.search(r"\d", id)]
    words = [squashed(match["word"]) for id in numbered if (match := PARTICIPANT.fullmatch(id))]
    commonest = statistics.mode(words or [""])
    return commonest if words.count(commonest) > len(numbered) / 2 else ""


def worksheet_columns(rows: list[Row], named: Mapping[str, int]) -> dict[str, int]:
    """Return the index of each field's column, judging by the participants' `rows`.

    `named` has the columns that were already recognised by their headers, which are kept.
    """
    width = max(len(row.raw) for row in rows)
    cells = [[row[index] for row in rows] for index in range(width)]
    columns = dict(named)
    time_columns = [n for n in range(width) if _holds_times(cells[n])]
    # The maximum is the same number on every row. So may the feedback be, but that comes after the
    # last of the times.
    constant = [n for n in range(2, width) if n not in named.values() and _is_one_number(cells[n])]
    before_a_time = [n for n in constant if n < max(time_columns, default=0)]
    if constant:
        columns.setdefault("maximum", max(before_a_time or constant))
    if "maximum" not in columns:
        return columns
    columns.setdefault("grade", columns["maximum"] - 1)
    later_times = [n for n in time_columns if n > columns["maximum"]][:2]
    if later_times:
        first_time, last_time = later_times[0], later_times[-1]
        columns.setdefault("graded", last_time)
        if first_time != columns["graded"]:
            columns.setdefault("submitted", first_time)
        if first_time - 1 > columns["maximum"]:
            columns.setdefault("changeable", first_time - 1)
    is_english = "grade" in named and "status" in named
    if is_english:  # so the headers have already named any other details
        return columns
    return _with_details(cells, columns)


def _with_details(cells: list[list[str]], known: dict[str, int]) -> dict[str, int]:
    """Return `known` with the columns that come before the grade: email, name, status and group."""
    columns = dict(known)

    def unclaimed(after: int) -> list[int]:
        return [n for n in range(after + 1, columns["grade"]) if n not in columns.values()]

    if addresses := [n for n in unclaimed(after=0) if any("@" in cell for cell in cells[n])]:
        columns.setdefault("email", addresses[-1])
    # The status needs a column before the grade too.
    has_room_for_name = columns["grade"] > _NAME_COLUMN + 1 and _NAME_COLUMN in unclaimed(after=0)
    if has_room_for_name and ("email" in columns or _mostly_differ(cells[_NAME_COLUMN])):
        columns.setdefault("name", _NAME_COLUMN)
    email_column = columns.get("email", 0)
    if statuses := [n for n in unclaimed(after=email_column) if _could_be_statuses(cells[n])]:
        times = cells[columns["submitted"]] if "submitted" in columns else [""] * len(cells[0])
        columns.setdefault("status", _likeliest_status_column(statuses, cells, times))
    # The group follows the status. Taking a marker or department for it is harmless, since no
    # folder bears their names, whereas missing it could give a group's mark to somebody else.
    others = unclaimed(after=columns.get("status", 0)) + unclaimed(after=email_column)
    if groups := [n for n in others if not _holds_times(cells[n])]:
        columns.setdefault("group", groups[0])
    return columns


def _is_one_number(cells: list[str]) -> bool:
    """Whether every cell holds the same number, and it is not zero."""
    numbers = set(map(number_in, cells))
    return len(numbers) == 1 and bool(numbers.pop())


def _holds_times(cells: list[str]) -> bool:
    """Whether this is a column of times.

    Moodle writes a dash where there is no time, so a mostly empty column is something else.
    """
    times = [cell for cell in cells if re.search(r"\w", cell)]
    return cells.count("") <= len(cells) / 2 and all(map(_is_time, times))


def _is_time(cell: str) -> bool:
    has_date = re.search(r"\d{4}|\d[/.-]\d\d?[/.-]\d", cell)
    return bool(has_date and CLOCK.search(cell)) and len(cell) < 80


def _mostly_differ(cells: list[str]) -> bool:
    return len(set(_states(cells))) > 0.75 * len(cells)


def _states(cells: list[str]) -> list[str]:
    """Read each cell as a status, and return its state without the notes that follow."""
    return [STATUS_SEPARATOR.split(cell)[0] for cell in cells]


def _could_be_statuses(cells: list[str]) -> bool:
    return all(re.search(r"\w", each) and not re.search(r"[\d@]", each) for each in _states(cells))


def _likeliest_status_column(
    candidates: list[int], cells: list[list[str]], times: list[str]
) -> int:
    """Tell the status from a username or a department. `times` are the times of submission.

    The best sign is that some cells have notes. The next best is that the column has only a few
    states, each of which goes either always or never with a time of submission.
    """

    def tells_who_handed_in(column: int) -> bool:
        states = _states(cells[column])
        meanings = set(zip(states, map(_is_time, times), strict=True))
        return len(meanings) == len(set(states)) <= _KINDS_OF_STATE

    with_notes = [n for n in candidates if _states(cells[n]) != cells[n]]
    candidates = with_notes or candidates
    telling = [n for n in candidates if tells_who_handed_in(n)]
    return (telling or candidates)[0]
