"""Marks as a plain CSV, or filled into the instructor's own sheet. Unfinished work stays blank."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..content.worksheet import Worksheet
from ..core.errors import UserError
from ..core.notices import Notices
from ..core.records import Marks
from .columns import Column
from .match_students import Link
from .roster import Roster
from .roster_index import Person, squashed
from .sheet import Row, number_in
from .upload import upload

MISSING = "handed in nothing"
STALE = "not graded since the work or the checks changed; run `clustergrade grade`"
ANONYMITY = (
    "Anonymous until you import a download that has the names; "
    "any that remain after that were replaced by a resubmission"
)
_NO = {"no", "nein", "non", "nao", "nee"}
_YES = {"yes", "ja", "oui", "si", "sim"}
_AWAITING = re.compile(r"(?i)-*|(needs (grading|marking)|in progress) *(\(.*\))?")
_EXCUSED = ("ex", "excused", "exempt", "exempted")


@dataclass(frozen=True)
class Standing:
    """Where one student is. `marks` is None unless they are for what is in `submitted/` now."""

    student: str
    person: Person  # as nbgrader knows them
    link: Link
    handed_in: bool
    marks: Marks | None
    has_deadline: bool

    @property
    def obstacle(self) -> str:
        """Why there is no total yet."""
        if self.marks is None:
            return STALE if self.handed_in else MISSING
        waiting = [m for m in self.marks.questions.values() if m.awaits_person or m.score is None]
        return "awaiting marking or review; run `clustergrade mark`" if waiting else ""

    @property
    def late(self) -> bool:
        return bool(
            (self.marks and self.marks.seconds_late) or (self.link.work and self.link.work.late)
        )


def _text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, or splits into one."""
    return re.sub(r"(^|[;\t])(?=\s*[=+\-@])", r"\1'", re.sub(r"[\0-\x1f]", " ", cell))


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def plain_sheet(worksheet: Worksheet, standings: list[Standing], notices: Notices) -> bytes:
    """A row for each person, so a group has several."""
    text, ids = io.StringIO(), [task.id for task in worksheet.tasks]
    writer = csv.writer(text)
    about = ["student", "name", "student_number", "email", "group"]
    writer.writerow([*about, *ids, "late", "late_penalty", "total", "max_score", "status"])
    for standing in standings:
        marks, obstacle, group = standing.marks, standing.obstacle, standing.link.group
        scores = [
            marks.questions[id].score if marks and not marks.questions[id].awaits_person else None
            for id in ids
        ]
        final = [marks.penalty, marks.total] if marks and not obstacle else [None, None]
        for person in standing.link.people or [standing.person]:
            student = person.familiar_id if group else standing.student
            writer.writerow(
                [
                    *map(_text, [student, person.name, person.number, person.email, group]),
                    *map(_figure, scores),
                    "yes" if standing.late else "",
                    *map(_figure, [*final, worksheet.points]),
                    obstacle.partition(";")[0] or "marked",
                ]
            )
        if obstacle:
            notices.add(f"Left blank, as {obstacle}", standing.student)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark, for accents


def _is_for_another_assignment(roster: Roster, standings: list[Standing]) -> bool:
    """Moodle numbers its participants anew for each assignment."""
    links = [each.link for each in standings]
    senders = [each for link in links for each in link.senders if each.system == "Moodle"]
    if any(sender.id for sender in senders):
        return not any(map(roster.people.behind, senders))
    earlier = {each.id for link in links for each in link.people if each.system == "Moodle"}
    return bool(earlier) and earlier.isdisjoint(person.id for person in roster.rows)


def _owners(
    roster: Roster, standings: list[Standing], notices: Notices
) -> dict[Person, list[Standing]]:
    people, owners = roster.people, dict[Person, list[Standing]]()
    if roster.system == "Moodle" and _is_for_another_assignment(roster, standings):
        raise UserError(f"{roster.sheet.path} is the worksheet of another Moodle assignment.")
    for standing in (each for each in standings if each.handed_in):
        link = standing.link
        # The sheet's own ids come first, then what a roster said, and names last.
        own = [sender for sender in link.senders if sender.system == roster.system != ""]
        found = [person for sender in own for person in people.behind(sender)]
        if link.group or not found:
            found += [person for known in link.people for person in people.same_as(known)]
        found = found or [person for sender in link.senders for person in people.behind(sender)]
        if not found and not any(sender.system in ("Canvas", "Moodle") for sender in link.senders):
            found = people.identified(standing.student) or people.same_as(standing.person)
        for person in dict.fromkeys(found):
            owners.setdefault(person, []).append(standing)
        if not found and link.anonymous:
            notices.add(ANONYMITY, standing.student)
        elif not found:
            notices.add("Handed in work, but not in the sheet", standing.student)
    return owners


def filled_sheet(
    roster: Roster,
    column: Column,
    out_of: float | None,
    worksheet: Worksheet,
    standings: list[Standing],
    notices: Notices,
) -> tuple[bytes, int]:
    """The sheet, or as much of it as its LMS should get, and how many marks went into it."""
    owners, comma = _owners(roster, standings, notices), _uses_decimal_comma(roster, column)
    if not owners:
        listed = ", ".join(each.student for each in standings[:3])
        message = (
            f"No row of {roster.sheet.path} matches a student who handed in work, such as {listed}."
        )
        if any(each.link.anonymous for each in standings):
            message += " Anonymous work needs a download that has the names."
        raise UserError(message)
    values, perhaps_locked = {}, _perhaps_locked(roster)
    for person, row in ((person, row) for person, rows in roster.rows.items() for row in rows):
        maximum, old = _maximum(roster, column, row, out_of), row[column.index]
        found = owners.get(person, [])
        if reason := next(_reasons_to_leave(roster, column, person, row, found), ""):
            notices.add(reason, str(person))
            continue
        if row.number in perhaps_locked:
            heading = "Written, but Moodle will skip it if this word says that the grade is locked"
            notices.add(heading, f"{person}: {row[roster.columns['changeable']]}")
        assert found[0].marks
        score = round(found[0].marks.total / (worksheet.points or 1) * maximum, 2)
        if roster.system == "Moodle" and score > maximum:
            notices.add("Held to the maximum, above which Moodle takes no mark", str(person))
            score = maximum
        if number_in(old) != score:
            values[row.number] = _figure(score).replace(".", "," if comma else ".")
            if number_in(old) is not None:
                notices.add("Replaced an earlier mark", f"{person}: {old} -> {values[row.number]}")
        else:
            values[row.number] = old
    if roster.system:
        return upload(roster, column, values), len(values)
    return roster.sheet.with_column(column.index, values), len(values)


def _perhaps_locked(roster: Roster) -> set[int]:
    """The rows where "Grade can be changed" is a word that we do not know, and not the usual one."""
    index = roster.columns.get("changeable")
    words = {rows[0].number: squashed(rows[0][index]) for rows in roster.rows.values()}
    uses = Counter(words.values())
    return {n for n, word in words.items() if word not in _YES and uses[word] <= len(words) / 2}


def _reasons_to_leave(
    roster: Roster, column: Column, person: Person, row: Row, found: list[Standing]
) -> Iterator[str]:
    old = row[column.index]
    if roster.system:
        left = f"Left as it is in {roster.system}"
    else:
        left = "Left blank" if number_in(old) is None else "Left with the sheet's own mark"
    if old.casefold() in _EXCUSED:
        yield "Left excused"
    if number_in(old) is None and not _AWAITING.fullmatch(old):
        yield f"Left as {old[:40]}; clear the cell to have it filled"
    if squashed(row[roster.columns.get("changeable")]) in _NO:
        yield "Left as it was, as Moodle has locked the grade"
    if len(found) > 1:
        yield f"{left}, as it fits {' and '.join(each.student for each in found)} alike"
    if obstacle := found[0].obstacle if found else MISSING:
        yield f"{left}, as {obstacle}"
    elif (
        found[0].has_deadline
        and found[0].link.work
        and not found[0].late
        and roster.status(person).is_late
    ):
        yield f"{left}, as Moodle calls it late; import again with this worksheet as --roster"


def _maximum(roster: Roster, column: Column, row: Row, out_of: float | None) -> float:
    if maximum := out_of or number_in(column.maximum_in(row)):
        return maximum
    raise UserError(
        f"{roster.sheet.path} does not say how many points {column.header} is out of; "
        "give that with --out-of."
    )


def _uses_decimal_comma(roster: Roster, column: Column) -> bool:
    """As the sheet's own numbers do, this column's first. Without any, semicolons imply it."""
    rows = roster.sheet.rows
    own = [column.maximum, *(row[n] for row in rows for n in (column.index, column.maximum_at))]
    others = (cell for row in rows[:200] for cell in row.cells)
    decimals = (
        cell for cells in (own, others) for cell in cells if re.fullmatch(r"\d+[.,]\d\d?", cell)
    )
    return "," in next(decimals, "," if roster.sheet.separator == ";" else ".")
