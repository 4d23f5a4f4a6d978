"""`clustergrade extend`: give students a deadline of their own, before or after they hand in."""

import difflib
from collections.abc import Mapping
from datetime import datetime

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.notices import Notices, count
from ..core.records import Marks
from ..core.times import duration, moment, now
from ..core.typed_times import typed_time
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms.extension_sheet import Request
from ..lms.known_students import KnownStudents
from .batch import Writer
from .init import upgrade_advice

CANCEL = "none"  # typed in place of a time
_MAX_ID = 128  # characters, as in nbgrader's tables


def extend(course: Course, assignment: Assignment, requests: list[Request]) -> Notices:
    """Grant all of the extensions or, if there is a mistake in any, none."""
    name, zone, notices = assignment.name, assignment.settings.late.timezone, Notices()
    with course.lock(), MarkStore(course, assignment) as mark_store:
        if (due := mark_store.due) is None:
            raise UserError(
                f"{name} has no deadline to extend; set one first, as in "
                f'`nbgrader db assignment add {name} --duedate "2027-03-01 17:00 {zone or "UTC"}"`.'
            )
        with mark_store.engine.connect() as db:
            known = KnownStudents(db, name, course.students(name))
        wanted = _read(requests, known, zone, due)
        before, earlier = mark_store.refresh_marks(), mark_store.extension_ends()
        changed = {id: until for id, until in wanted.items() if until != earlier.get(id)}
        mark_store.extend(changed, "clustergrade extend")
        after = mark_store.refresh_marks()
        writer = Writer(course, assignment, mark_store)
        writer.redraw([student for student in changed if student in after])
    for student, until in wanted.items():
        if student not in changed:
            notices.add("Unchanged", f"{student}: {'had it already' if until else 'had none'}")
            continue
        was = f" (it was until {moment(earlier[student], zone)})" if student in earlier else ""
        if until:
            length = duration((until - due).total_seconds())
            notices.add("Extended", f"{student}: until {moment(until, zone)}, by {length}{was}")
        else:
            notices.add("Cancelled", f"{student}{was}")
        if until and student not in known.ids:
            close = difflib.get_close_matches(student, known.ids, n=1)
            heading = "Not known yet, so check the id; it applies when they hand in"
            notices.add(heading, f"{student} (did you mean {close[0]}?)" if close else student)
        if student in before:
            _note_effect(before[student], after[student], notices)
    done = f"Changed {count(len(changed), 'deadline')} for {name}"
    notices.headline = f"{done}, which the class hands in by {moment(due, zone)}."
    notices.remarks += _remarks(course, changed, after, zone)
    return notices


def _read(
    requests: list[Request], known: KnownStudents, zone: str, due: datetime
) -> dict[str, datetime | None]:
    """Return each student's new deadline, or None to cancel theirs. Lists every mistake."""
    wanted: dict[str, datetime | None] = {}
    mistakes = []
    for request in requests:
        try:
            student, until = _student(request.student, known), _until(request.until, zone, due)
            if wanted.setdefault(student, until) != until:
                raise UserError(f"{student} is listed already, with another time.")
        except UserError as error:
            mistakes.append(f"{request.where}{error}")
    if mistakes:
        raise UserError(*mistakes, *(["Nothing was changed."] if len(requests) > 1 else []))
    return wanted


def _student(typed: str, known: KnownStudents) -> str:
    if not (typed := typed.strip()):
        raise UserError("No student is named.")
    if student := known.find(typed):
        return student
    # An extension under somebody's name would be accepted, and then never apply.
    if len(typed) > _MAX_ID or " " in typed or not typed.isprintable():
        raise UserError(f"{typed[:_MAX_ID]!r} is not an id; give the one that they hand in under.")
    return typed


def _until(typed: str, zone: str, due: datetime) -> datetime | None:
    if typed.strip().casefold() == CANCEL:
        return None
    until = typed_time(typed, zone, near=due)
    if until <= due:
        raise UserError(
            f"{typed!r} is {moment(until, zone)}, which is not after the class's deadline, "
            f"{moment(due, zone)}. To cancel an extension, write `{CANCEL}`."
        )
    return until


def _note_effect(before: Marks, after: Marks, notices: Notices) -> None:
    student = after.student
    if before.total != after.total:
        notices.add("Totals that moved", f"{student}: {before.total:g} -> {after.total:g}")
    if after.is_late:
        notices.add("Still late", f"{student}: {after.lateness}")
    elif before.is_late and after.timestamp is None:
        notices.add("Now counted as on time; the LMS gave no time, so check it there", student)


def _remarks(
    course: Course, changed: Mapping[str, datetime | None], graded: Mapping[str, Marks], zone: str
) -> list[str]:
    remarks = []
    if not zone and any(changed.values()):
        remarks.append(
            "A time with no zone is read as UTC. To use your own, set `timezone` under [late] in "
            "assignments/settings.toml."
        )
    if running := [student for student, until in changed.items() if until and until > now()]:
        remarks.append("Feedback is held back until an extension ends.")
        if advice := upgrade_advice(course, course.root):
            remarks.append(advice)
    if has_page := [student for student in running if student in graded]:
        remarks.append(
            f"A page that was sent earlier cannot be recalled, so check: {', '.join(has_page)}."
        )
    return remarks
