"""Marks as a plain CSV, or filled into the instructor's own sheet. Unfinished work stays blank."""

import re
from collections import Counter

from ..content.worksheet import Worksheet
from ..core.errors import UserError
from ..core.notices import Notices
from ..core.records import Mark
from ..core.spreadsheet import as_csv
from .columns import Column
from .roster import Roster
from .roster_index import Person, Sender, squashed
from .sheet import Row, number_in
from .standing import Obstacle, Standing
from .upload import sheet_to_upload

ANONYMITY = (
    "Anonymous until you import a download that has the names; "
    "any that remain after that were replaced by a resubmission"
)
# What Moodle writes under "Grade can be changed", in the languages that we know.
_NO = {"no", "nein", "non", "nao", "nee"}
_YES = {"yes", "ja", "oui", "si", "sim"}
# What an LMS writes in a cell that has no mark yet.
_AWAITING = re.compile(r"(?i)-*|(needs (grading|marking)|in progress) *(\(.*\))?")
_EXCUSED = ("ex", "excused", "exempt", "exempted")


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def plain_sheet(
    worksheet: Worksheet, standings: list[Standing], notices: Notices, with_comments: bool = False
) -> bytes:
    """Return a CSV with a row for each person, so that a group has several."""
    questions = [task.id for task in worksheet.tasks]
    commented = questions if with_comments else []
    about = ["student", "name", "student_number", "email", "group"]
    outcome = ["late", "late_penalty", "total", "max_score", "status", "late_by"]
    rows = [[*about, *questions, *outcome, *(f"{id}_comment" for id in commented)]]
    for standing in standings:
        group = standing.link.group
        cells = _mark_cells(worksheet, standing)
        cells += [mark.comment if (mark := _final_mark(standing, id)) else "" for id in commented]
        for person in standing.link.people or [standing.person]:
            student = person.familiar_id if group else standing.student
            rows.append([student, person.name, person.number, person.email, group, *cells])
        if standing.obstacle:
            notices.add(f"Left blank, as {standing.obstacle.explanation}", standing.student)
    return as_csv(rows)


def _final_mark(standing: Standing, question: str) -> Mark | None:
    mark = standing.marks.questions[question] if standing.marks else None
    return mark if mark and not mark.awaits_person else None


def _mark_cells(worksheet: Worksheet, standing: Standing) -> list[str]:
    """Return the plain sheet's cells from the first question on. What is not final is blank."""
    marks, obstacle = standing.marks, standing.obstacle
    final_marks = [_final_mark(standing, task.id) for task in worksheet.tasks]
    scores = [figure(mark.score) if mark else "" for mark in final_marks]
    penalty = total = ""
    if marks and not obstacle:
        penalty, total = figure(marks.penalty), figure(marks.total)
    late = "yes" if standing.late else ""
    status = obstacle.cause if obstacle else "marked"
    late_by = marks.lateness if marks else ""
    return [*scores, late, penalty, total, figure(worksheet.points), status, late_by]


def _is_for_another_assignment(roster: Roster, standings: list[Standing]) -> bool:
    """Whether a Moodle worksheet has none of the participant numbers that were imported.

    Moodle numbers its participants anew for each assignment.
    """
    senders: list[Sender] = []
    people: list[Person] = []
    for standing in standings:
        senders += [sender for sender in standing.link.senders if sender.system == "Moodle"]
        people += [person for person in standing.link.people if person.system == "Moodle"]
    if any(sender.id for sender in senders):
        return not any(roster.people.behind(sender) for sender in senders)
    imported_ids = {person.id for person in people}
    return bool(imported_ids) and imported_ids.isdisjoint(person.id for person in roster.rows)


def _people_in_sheet(roster: Roster, standing: Standing) -> list[Person]:
    """Return the people in the sheet who should get this student's mark.

    The ids of the sheet's own LMS are tried first, then what an earlier roster said, then names.
    """
    people, link = roster.people, standing.link
    matches = []
    for sender in link.senders:
        if roster.system and sender.system == roster.system:
            matches += people.behind(sender)
    if link.group or not matches:
        for person in link.people:
            matches += people.same_as(person)
    if not matches:
        for sender in link.senders:
            matches += people.behind(sender)
    # For an unknown sender from Canvas or Moodle, the import made the student's id up.
    id_may_be_made_up = any(sender.system in ("Canvas", "Moodle") for sender in link.senders)
    if not matches and not id_may_be_made_up:
        matches = people.with_id(standing.student) or people.same_as(standing.person)
    return list(dict.fromkeys(matches))


def _work_by_person(
    roster: Roster, standings: list[Standing], notices: Notices
) -> dict[Person, list[Standing]]:
    """Match the work that was handed in to the people in the sheet, and note any that fits nobody."""
    path = roster.sheet.path
    if roster.system == "Moodle" and _is_for_another_assignment(roster, standings):
        raise UserError(f"{path} is the worksheet of another Moodle assignment.")
    work: dict[Person, list[Standing]] = {}
    for standing in standings:
        if not standing.handed_in:
            continue
        people = _people_in_sheet(roster, standing)
        for person in people:
            work.setdefault(person, []).append(standing)
        if not people and standing.link.anonymous:
            notices.add(ANONYMITY, standing.student)
        elif not people:
            notices.add("Handed in work, but not in the sheet", standing.student)
    if not work:
        listed = ", ".join(standing.student for standing in standings[:3])
        message = f"No row of {path} matches a student who handed in work, such as {listed}."
        if any(standing.link.anonymous for standing in standings):
            message += " Anonymous work needs a download that has the names."
        raise UserError(message)
    return work


def filled_sheet(
    roster: Roster,
    column: Column,
    out_of: float | None,
    worksheet: Worksheet,
    standings: list[Standing],
    notices: Notices,
) -> tuple[bytes, int]:
    """Return the sheet with the marks filled in, and how many marks that is.

    An LMS's sheet is cut down to the rows and columns that should be uploaded.
    """
    work = _work_by_person(roster, standings, notices)
    decimal_mark = _decimal_mark(roster, column)
    perhaps_locked = _perhaps_locked(roster)
    cells = {}  # by row number
    for person, row in roster.people_and_rows():
        maximum = _maximum(roster, column, row, out_of)
        candidates = work.get(person, [])
        if reason := _reason_to_leave(roster, column, person, row, candidates):
            notices.add(reason, str(person))
            continue
        if row.number in perhaps_locked:
            heading = "Written, but Moodle will skip it if this word says that the grade is locked"
            notices.add(heading, f"{person}: {row[roster.columns['changeable']]}")
        [standing] = candidates
        assert standing.marks
        score = round(standing.marks.total / (worksheet.points or 1) * maximum, 2)
        if roster.system == "Moodle" and score > maximum:
            notices.add("Held to the maximum, above which Moodle takes no mark", str(person))
            score = maximum
        old = row[column.index]
        if number_in(old) == score:
            cells[row.number] = old
        else:
            cells[row.number] = figure(score).replace(".", decimal_mark)
            if number_in(old) is not None:
                notices.add("Replaced an earlier mark", f"{person}: {old} -> {cells[row.number]}")
    if roster.system:
        return sheet_to_upload(roster, column, cells), len(cells)
    return roster.sheet.with_column(column.index, cells), len(cells)


def _perhaps_locked(roster: Roster) -> set[int]:
    """Return the numbers of the rows that Moodle may have locked, in a language we cannot read.

    Most rows are not locked, so the word that most have under "Grade can be changed" means yes.
    """
    index = roster.columns.get("changeable")
    words = {row.number: squashed(row[index]) for row in roster.first_rows.values()}
    uses = Counter(words.values())
    majority = {word for word, times in uses.items() if times > len(words) / 2}
    return {number for number, word in words.items() if word not in _YES | majority}


def _reason_to_leave(
    roster: Roster, column: Column, person: Person, row: Row, candidates: list[Standing]
) -> str | None:
    """Return a heading that says why this cell must stay as it is, or None if it can be filled.

    `candidates` are the students whose work was matched to this person.
    """
    old = row[column.index]
    if old.casefold() in _EXCUSED:
        return "Left excused"
    if number_in(old) is None and not _AWAITING.fullmatch(old):
        return f"Left as {old[:40]}; clear the cell to have it filled"
    if squashed(row[roster.columns.get("changeable")]) in _NO:
        return "Left as it was, as Moodle has locked the grade"

    if roster.system:
        left = f"Left as it is in {roster.system}"
    elif number_in(old) is None:
        left = "Left blank"
    else:
        left = "Left with the sheet's own mark"
    if not candidates:
        return f"{left}, as {Obstacle.MISSING.explanation}"
    if len(candidates) > 1:
        return f"{left}, as it fits {' and '.join(each.student for each in candidates)} alike"
    [standing] = candidates
    if standing.obstacle:
        return f"{left}, as {standing.obstacle.explanation}"
    imported_as_on_time = standing.link.work and not standing.link.work.late and not standing.late
    if standing.has_deadline and imported_as_on_time and roster.status(person).is_late:
        return f"{left}, as Moodle calls it late; import again with this worksheet as --roster"
    return None


def _maximum(roster: Roster, column: Column, row: Row, out_of: float | None) -> float:
    if maximum := out_of or number_in(column.maximum_in(row)):
        return maximum
    raise UserError(
        f"{roster.sheet.path} does not say how many points {column.header} is out of; "
        "give that with --out-of."
    )


def _decimal_mark(roster: Roster, column: Column) -> str:
    """Return "." or ",", whichever the sheet's own numbers use, looking first in this column."""
    rows = roster.sheet.rows
    cells = [column.maximum]
    for row in rows:
        cells += [row[column.index], row[column.maximum_at]]
    for row in rows[:200]:
        cells += row.cells
    for cell in cells:
        if decimal := re.fullmatch(r"\d+(?P<mark>[.,])\d\d?", cell):
            return decimal["mark"]
    # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
    return "," if roster.sheet.separator == ";" else "."
