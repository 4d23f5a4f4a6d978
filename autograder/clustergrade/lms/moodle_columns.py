"""The columns of a Moodle grading worksheet, known in any language by their order and contents.

The order is: identifier; name and other details, unless marking is anonymous; status; perhaps
dates, group and marker; grade; maximum; perhaps a workflow state; whether the grade can be changed;
time of submission; perhaps online text; time of grading; feedback.
"""

import re
from collections.abc import Mapping

from .sheet import Row, number_in

PARTICIPANT = re.compile(r"(?:[^\W\d]{2}[^\d@]{2,}|[^\0-\x7f][^\d@]*)(\d+)")
STATUS_SEPARATOR = " - "
CLOCK = re.compile(r"\d ?[:.h\u6642\u65f6\uc2dc] ?\d\d")  # or "hour" in Japanese, Chinese or Korean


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
    grade = found.setdefault("grade", found["maximum"] - 1)
    times = [n for n in timed if n > found["maximum"]][:2]
    if times:
        found.setdefault("graded", times[-1])
        if times[0] != found["graded"]:
            found.setdefault("submitted", times[0])
        if times[0] - 1 > found["maximum"]:
            found.setdefault("changeable", times[0] - 1)
    return _details(cells[:grade], found)


def _details(cells: list[list[str]], known: dict[str, int]) -> dict[str, int]:
    """`cells` are the columns before the grade."""
    found = dict(known)

    def unclaimed(after: int) -> list[int]:
        return [n for n in range(after + 1, len(cells)) if n not in found.values()]

    if addresses := [n for n in unclaimed(0) if any("@" in cell for cell in cells[n])]:
        found.setdefault("email", addresses[-1])
    if len(cells) > 2 and 1 in unclaimed(0) and ("email" in found or _mostly_differ(cells[1])):
        found.setdefault("name", 1)
    if statuses := [n for n in unclaimed(found.get("email", 0)) if _could_be_statuses(cells[n])]:
        found.setdefault("status", max(statuses, key=lambda n: _likeness_to_statuses(cells[n])))
    if "status" in found:
        after = [n for n in unclaimed(found["status"]) if not _holds_times(cells[n])]
        if after:
            found.setdefault("group", after[0])
    return found


def _is_one_number(cells: list[str]) -> bool:
    numbers = set(map(number_in, cells))
    return len(numbers) == 1 and bool(numbers.pop())


def _holds_times(cells: list[str]) -> bool:
    """Moodle writes a dash where there is no time, so an empty column is something else."""
    return any(cells) and all(_is_time(cell) for cell in cells if re.search(r"\w", cell))


def _is_time(cell: str) -> bool:
    has_date = re.search(r"\d{4}|\d[/.-]\d\d?[/.-]\d", cell)
    return bool(has_date and CLOCK.search(cell)) and len(cell) < 80


def _mostly_differ(cells: list[str]) -> bool:
    return len(set(cells)) > 0.75 * len(cells)


def _could_be_statuses(cells: list[str]) -> bool:
    states = [cell.partition(STATUS_SEPARATOR)[0] for cell in cells]
    return all(re.search(r"\w", state) and not re.search(r"[\d@]", state) for state in states)


def _likeness_to_statuses(cells: list[str]) -> tuple[bool, bool, int]:
    """Tells them from usernames, departments and the like: they vary, and are longer."""
    has_notes = any(STATUS_SEPARATOR in cell for cell in cells)
    return has_notes, len(set(cells)) > 1, sum(map(len, cells))
