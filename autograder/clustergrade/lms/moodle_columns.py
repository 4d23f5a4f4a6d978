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

PARTICIPANT = re.compile(r"([^\W\d]{2}[^\d@]{2,}|[^\0-\x7f][^\d@]*)(\d+)")
STATUS_SEPARATOR = re.compile(r" [-\u2013\u2014] ")
_KINDS_OF_STATE = 4  # nothing yet, a draft, submitted and reopened
CLOCK = re.compile(r"\d ?[:.h\u6642\u65f6\uc2dc] ?\d\d")  # or "hour" in Japanese, Chinese or Korean


def participant_word(ids: list[str]) -> str:
    """The word before the number, if most of these are one word and a number."""
    numbered = [id for id in ids if re.search(r"\d", id)]
    words = [squashed(found[1]) for id in numbered if (found := PARTICIPANT.fullmatch(id))]
    word = statistics.mode(words or [""])
    return word if words.count(word) > len(numbered) / 2 else ""


def worksheet_columns(rows: list[Row], named: Mapping[str, int]) -> dict[str, int]:
    """Adds to those that were `named` by a header that we know. `rows` are the participants'."""
    width = max(len(row.raw) for row in rows)
    cells = [[row[index] for row in rows] for index in range(width)]
    found = dict(named)
    numbers = [n for n in range(2, width) if n not in named.values() and _is_one_number(cells[n])]
    # The same number may also be in every row's feedback, which comes after the last time.
    timed = [n for n in range(width) if _holds_times(cells[n])]
    before_a_time = [n for n in numbers if n < max(timed, default=0)]
    if numbers:
        found.setdefault("maximum", max(before_a_time or numbers))
    if "maximum" not in found:
        return found
    found.setdefault("grade", found["maximum"] - 1)
    times = [n for n in timed if n > found["maximum"]][:2]
    if times:
        found.setdefault("graded", times[-1])
        if times[0] != found["graded"]:
            found.setdefault("submitted", times[0])
        if times[0] - 1 > found["maximum"]:
            found.setdefault("changeable", times[0] - 1)
    # In English, the header would have named any other details.
    return found if {"grade", "status"} <= named.keys() else _details(cells, found)


def _details(cells: list[list[str]], known: dict[str, int]) -> dict[str, int]:
    """Adds the columns that come before the grade."""
    found = dict(known)

    def unclaimed(after: int) -> list[int]:
        return [n for n in range(after + 1, found["grade"]) if n not in found.values()]

    if addresses := [n for n in unclaimed(0) if any("@" in cell for cell in cells[n])]:
        found.setdefault("email", addresses[-1])
    if found["grade"] > 2 and 1 in unclaimed(0) and ("email" in found or _mostly_differ(cells[1])):
        found.setdefault("name", 1)
    if statuses := [n for n in unclaimed(found.get("email", 0)) if _could_be_statuses(cells[n])]:
        times = cells[found["submitted"]] if "submitted" in found else [""] * len(cells[0])
        found.setdefault(
            "status", max(statuses, key=lambda n: _likeness_to_statuses(cells[n], times))
        )
    # The group follows the status. Taking a marker or department for it is harmless, since no
    # folder bears their names, whereas missing it could give a group's mark to somebody else.
    others = unclaimed(found.get("status", 0)) + unclaimed(found.get("email", 0))
    if groups := [n for n in others if not _holds_times(cells[n])]:
        found.setdefault("group", groups[0])
    return found


def _is_one_number(cells: list[str]) -> bool:
    numbers = set(map(number_in, cells))
    return len(numbers) == 1 and bool(numbers.pop())


def _holds_times(cells: list[str]) -> bool:
    """Moodle writes a dash where there is no time, so a mostly empty column is something else."""
    times = [cell for cell in cells if re.search(r"\w", cell)]
    return cells.count("") <= len(cells) / 2 and all(map(_is_time, times))


def _is_time(cell: str) -> bool:
    has_date = re.search(r"\d{4}|\d[/.-]\d\d?[/.-]\d", cell)
    return bool(has_date and CLOCK.search(cell)) and len(cell) < 80


def _mostly_differ(cells: list[str]) -> bool:
    return len(set(_states(cells))) > 0.75 * len(cells)


def _states(cells: list[str]) -> list[str]:
    """What each would be without its notes, if it were a status."""
    return [STATUS_SEPARATOR.split(cell)[0] for cell in cells]


def _could_be_statuses(cells: list[str]) -> bool:
    return all(re.search(r"\w", each) and not re.search(r"[\d@]", each) for each in _states(cells))


def _likeness_to_statuses(cells: list[str], times: list[str]) -> tuple[bool, bool]:
    """Unlike a username or department, a status may have notes, and tells who has handed in."""
    states = _states(cells)
    meanings = set(zip(states, map(_is_time, times), strict=True))
    return states != cells, len(meanings) == len(set(states)) <= _KINDS_OF_STATE
