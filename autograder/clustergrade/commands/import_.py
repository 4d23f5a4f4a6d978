"""`clustergrade import`: from an LMS download to `submitted/`."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from ..content.assignment import Assignment, assignment_names
from ..core.errors import UserError
from ..core.notices import Notices, count
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms import lms_ids
from ..lms.archive import open_download
from ..lms.arrivals import Arrival, Attempts
from ..lms.download import Download, recognise
from ..lms.marks import ANONYMITY
from ..lms.match_students import UNKNOWN, Link, Placer, Work
from ..lms.moodle_status import report_statuses
from ..lms.roster import Roster
from ..lms.roster_index import ANONYMOUS, People, Person, spellings, squashed

_GRADE_ID = re.compile(rb'"grade_id": *"([^"]+)"')
_FURTHEST_ZONE = timedelta(hours=14)


def import_download(
    course: Course, assignment: Assignment, path: Path, sheet: Path | None, zone: str | None
) -> Notices:
    """Everything is read, and anything refused, before the first write."""
    name, roster, timezone = assignment.name, Roster(sheet) if sheet else None, _timezone(zone)
    inside = course.folder("submitted", name, "x").parents[1].resolve()
    if path.resolve().is_relative_to(inside) or inside.is_relative_to(path.resolve()):
        raise UserError(f"{path} overlaps the course's own {inside.name}/; name the download.")
    with open_download(path) as entries, course.lock(), MarkStore(course, assignment) as mark_store:
        with mark_store.engine.connect() as db:
            everywhere, enrolled = lms_ids.load(db), lms_ids.enrolled(db)
        earlier = everywhere.pop(name, {})
        elsewhere = [pair for each in everywhere.values() for pair in each.items()]
        remembered = [person for link in earlier.values() for person in link.people]
        others = [*elsewhere, *earlier.items()]
        people = roster.people if roster else People(remembered or _class_list(enrolled, others))
        download = recognise(entries, name, people)
        _refuse_mismatch(download, path, roster)
        placer = Placer(
            people,
            earlier,
            elsewhere,
            {student: person.email for student, person in enrolled.items()},
        )
        attempts: dict[str, list[Arrival]] = {}
        for read in _read_all(download, assignment, path, roster):
            attempts.setdefault(placer.place(read.attempt), []).append(read)
        placer.add_the_rest()
        if not zone:
            _refuse_unknown_zone(download, mark_store.due)
        importer = Attempts(
            course, assignment, timezone, bool(roster and roster.system == "Moodle")
        )
        for student, found in attempts.items():
            link = placer.links[student]
            placer.links[student] = replace(link, work=importer.take(student, link.work, found))
        with mark_store.transaction() as db:
            lms_ids.save(db, name, placer.links)
    notices = _notices(importer, download, placer.links, people, set(course.students(name)), zone)
    if roster and roster.system == "Moodle":
        senders = [attempt.sender for attempt in download.attempts.values()]
        imported = [person for sender in senders for person in people.behind(sender)]
        report_statuses({person: roster.status(person) for person in imported}, notices)
    elif download.system == "Moodle":
        notices.remarks.append("Only a fresh worksheet, as --roster, says which work is late.")
    return notices


def _class_list(enrolled: dict[str, Person], linked: list[tuple[str, Link]]) -> list[Person]:
    """nbgrader's students, less the groups and unknown senders that imports have added."""
    added = {student for student, link in linked if link.group or not link.people}
    return [replace(person, login=id) for id, person in enrolled.items() if id not in added]


def _timezone(zone: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(zone) if zone else None
    except (LookupError, ValueError, OSError):
        raise UserError(f"{zone!r} is not a time zone; name one like Europe/London.") from None


def _refuse_mismatch(download: Download, path: Path, roster: Roster | None) -> None:
    senders = [attempt.sender for attempt in download.attempts.values()]
    if not senders:
        why = "".join(f" {file}: {why}." for file, why in list(download.unplaced.items())[:20])
        raise UserError(f"{path} holds no work that can be imported.{why}")
    files = [entry.name for each in download.attempts.values() for _, entry in each.files]
    if not download.system and len(files) == 1 and files[0].lower().endswith(".zip"):
        raise UserError(f"{path} holds only an archive, {files[0]}; import that.")
    if roster is None:
        return
    if download.system and roster.system not in ("", download.system):
        raise UserError(f"{path} is from {download.system}, but the roster is {roster.system}'s.")
    named = [sender for sender in senders if not sender.id.startswith(ANONYMOUS)]
    if named and not any(map(roster.people.behind, named)):
        raise UserError(
            f"Nobody in {path}, such as {named[0].name or named[0].id}, is in {roster.sheet.path}; "
            "is it for another course or assignment?"
        )


def _read_all(
    download: Download, assignment: Assignment, path: Path, roster: Roster | None
) -> list[Arrival]:
    cells = {
        name: {task.grade_id.encode() for task in Assignment(assignment.root, name).worksheet.tasks}
        for name in sorted(assignment_names(assignment.root), key=assignment.name.__ne__)
    }
    found, looks_like = [], Counter[str]()
    for attempt in download.attempts.values():
        if roster and (people := roster.people.behind(attempt.sender)):
            status = roster.status(people[0])
            attempt.late = attempt.late or status.is_late
            attempt.time = attempt.time or status.late_at
        files = attempt.contents(assignment.name)
        ids = set(_GRADE_ID.findall(files.get(f"{assignment.name}.ipynb", b"")))
        looks_like[max(cells, key=lambda name: len(ids & cells[name]))] += 1
        about = (download.system, attempt.order, attempt.late, attempt.reply_to)
        found.append(Arrival(attempt, Work(attempt.digest(assignment.name), *about)))
    [(likeliest, number)] = looks_like.most_common(1)
    if likeliest != assignment.name and number > looks_like[assignment.name]:
        raise UserError(f"Most notebooks in {path} are for {likeliest}, not {assignment.name}.")
    return found


def _refuse_unknown_zone(download: Download, due: datetime | None) -> None:
    for attempt in download.attempts.values():
        if due and attempt.time and abs(attempt.time - due) < _FURTHEST_ZONE:
            raise UserError(
                f"Whether work from {attempt.time:%Y-%m-%d %H:%M} is late depends on "
                f"{download.system}'s time zone; give it, as in --timezone Europe/London."
            )


def _notices(
    importer: Attempts,
    download: Download,
    placed: dict[str, Link],
    people: People,
    handed_in: set[str],
    zone: str | None,
) -> Notices:
    notices, tally = importer.notices, importer.tally
    source = f"a {download.system} download" if download.system else "a plain folder"
    kinds = ", ".join(f"{tally[kind]} {kind}" for kind in ("new", "resubmitted", "unchanged"))
    notices.headline = f"Found {count(tally.total(), 'submission')} in {source}: {kinds}."
    for file, why in download.unplaced.items():
        notices.add("Could not be placed", f"{file}: {why}")
    for student, link in sorted(placed.items()):
        if student == UNKNOWN:
            continue
        if student not in handed_in:
            notices.add("Handed in nothing", str(link.people[0]) if link.people else student)
        elif link.group:
            notices.add("Groups", f"{student}: {'; '.join(map(str, link.people))}")
        elif link.anonymous:
            notices.add(ANONYMITY, student)
        elif people.everyone and not link.people:
            notices.add("Imported, but not on the roster", student)
        elif _names_somebody_else(link):
            heading = (
                "Perhaps a group's; to give its members the mark, add a Group column to the roster"
            )
            notices.add(heading, f"{student}: {link.senders[-1].name}")
        if link.work and link.work.late:
            notices.add(f"Late, says {link.work.system}", student)
    if not people.everyone:
        notices.remarks.append(
            "To see who handed in nothing, add --roster with the LMS's own sheet."
        )
    if not zone and any(attempt.time for attempt in download.attempts.values()):
        notices.remarks.append("Times were read as UTC; if they are not, add --timezone.")
    return notices


def _names_somebody_else(link: Link) -> bool:
    sender = link.senders[-1] if link.senders and link.people else None
    if sender is None or sender.system != "Canvas" or not link.people[0].name:
        return False
    return squashed(sender.name) not in spellings(link.people[0].name)
