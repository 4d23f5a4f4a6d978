"""`clustergrade history`: every change of a mark, oldest first."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.files import back_up_unless_same, write_file
from ..core.notices import Notices, count
from ..core.spreadsheet import as_csv
from ..core.times import moment
from ..gradebook.course import Course
from ..gradebook.events import Event, events
from ..gradebook.history import What, as_text
from ..gradebook.mark_store import MarkStore
from .terminal import say, say_lines, show

_COLUMNS = ["time", "student", "question", "what", "from", "to", "who", "why", "total"]


def show_history(
    course: Course, assignment: Assignment, student: str | None, path: Path | None
) -> None:
    """List the class's history or one student's or, given a `path`, write it there as CSV."""
    with MarkStore(course, assignment) as mark_store:
        mark_store.refresh_marks(student)  # which records what other programs changed
        happened = read_events(mark_store, student)
    if not any(event.student for event in happened):
        whose = "Nothing" if student is None else f"No work by {student!r}"
        raise UserError(f"{whose} has been graded for {assignment.name}, so there is no history.")
    changes = count(sum(len(event.changes) for event in happened), "change")
    if path:
        data = history_sheet(happened)
        remarks = back_up_unless_same(path, data)
        write_file(path, data, private=not course.directory.groupshared)
        show(Notices(f"Wrote {path}, with {changes}.", remarks=remarks))
        return
    say(f"The history of {student or assignment.name} has {changes}, oldest first.", "bold")
    zone = assignment.settings.late.timezone
    say_lines(line for event in happened for line in _lines(event, zone))
    if regrades := [event for event in happened if event.is_regrade]:
        say(f"Marks that a regrade moved ({len(regrades)}):", "bold")
        say_lines(
            f"  {event.student}: {_totals(event)} ({event.why}; {moment(event.time, zone)})"
            for event in regrades
        )


def read_events(mark_store: MarkStore, student: str | None) -> list[Event]:
    """Return the whole history, or one student's together with what changed for the class."""
    with mark_store.engine.connect() as db:
        return events(mark_store.history.entries(db, student, with_class=True))


def history_sheet(happened: Iterable[Event]) -> bytes:
    """Return a CSV with a row for each change, and the total once its whole event was made."""
    rows = [_COLUMNS]
    for event in happened:
        time, total = f"{event.time:%Y-%m-%d %H:%M:%S} UTC", as_text(event.total)
        rows += [[time, *change, event.who, event.why, total] for change in event.changes]
    return as_csv(rows)


def _totals(event: Event) -> str:
    return _from_to(as_text(event.total_before), as_text(event.total))


def _from_to(before: str, after: str) -> str:
    return f"{before} -> {after or 'none'}" if before else after or "none"


def _lines(event: Event, zone: str) -> Iterator[str]:
    whose = event.student or "the class"
    yield f"{moment(event.time, zone)}  {whose}  by {event.who} ({event.why})"
    automatic = []  # grading sets one for each question, so they share a line
    for _, question, what, before, after in event.changes:
        if what is What.AUTOMATIC:
            automatic.append(f"{question} {_from_to(before, after)}")
        else:
            where = f"{question}, {what}" if question else what
            yield f"    {where}: {_from_to(what.shown(before, zone), what.shown(after, zone))}"
    if automatic:
        yield f"    automatic marks: {', '.join(automatic)}"
    if event.total != event.total_before:
        yield f"    total: {_totals(event)}"
