"""`clustergrade import`: from an LMS download to `submitted/`."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from ..content.assignment import Assignment, assignment_names
from ..core.errors import UserError
from ..core.notices import Notices, count
from ..core.times import zone_named
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms import lms_ids
from ..lms.archive import open_download
from ..lms.arrivals import Arrival, AttemptWriter, Change
from ..lms.download import Download, recognise
from ..lms.marks import ANONYMITY
from ..lms.match_students import UNKNOWN, Link, StudentMatcher, Work
from ..lms.moodle_status import report_statuses
from ..lms.roster import Roster
from ..lms.roster_index import People, Person, spellings, squashed

_GRADE_ID = re.compile(rb'"grade_id": *"([^"]+)"')
_FURTHEST_ZONE = timedelta(hours=14)  # from UTC


def import_download(
    course: Course, assignment: Assignment, path: Path, sheet: Path | None, zone: str | None
) -> Notices:
    """Import the download at `path`. All of it is read and checked before anything is written."""
    name = assignment.name
    roster = Roster(sheet) if sheet else None
    moodle_worksheet = roster if roster and roster.system == "Moodle" else None
    timezone = zone_named(zone) if zone else None
    course_zone = assignment.settings.late.timezone
    _refuse_overlap(course, name, path)
    with open_download(path) as entries, course.lock(), MarkStore(course, assignment) as mark_store:
        people, matcher = _start_matching(mark_store, name, roster)
        download = recognise(entries, name, people)
        _refuse_mismatch(download, path, roster)
        if roster:
            _add_lateness(download, roster)
        arrivals: dict[str, list[Arrival]] = {}
        for arrival in _read_arrivals(download, assignment, path):
            student = matcher.add(arrival.attempt)
            arrivals.setdefault(student, []).append(arrival)
        matcher.add_rest_of_roster()
        if not zone and not course_zone and mark_store.due:
            _refuse_unknown_zone(download, {mark_store.due, *mark_store.extension_ends().values()})

        writer = AttemptWriter(course, assignment, timezone, moodle_worksheet is not None)
        for student, own_arrivals in arrivals.items():
            link = matcher.links[student]
            work = writer.write(student, link.work, own_arrivals)
            matcher.links[student] = replace(link, work=work)
        with mark_store.transaction() as db:
            lms_ids.save(db, name, matcher.links)
    notices = _notices(writer, download, matcher.links, people, set(course.students(name)))
    if not zone and any(attempt.time for attempt in download.attempts.values()):
        read_as = course_zone or "UTC"
        notices.remarks.append(f"Times were read as {read_as}; if they are not, add --timezone.")
    if moodle_worksheet:
        imported = [person for sender in download.senders for person in people.behind(sender)]
        report_statuses({person: moodle_worksheet.status(person) for person in imported}, notices)
    elif download.system == "Moodle":
        notices.remarks.append("Only a fresh worksheet, as --roster, says which work is late.")
    return notices


def _refuse_overlap(course: Course, name: str, path: Path) -> None:
    submitted = course.folder("submitted", name, "anyone").parent.parent.resolve()
    if path.resolve().is_relative_to(submitted) or submitted.is_relative_to(path.resolve()):
        raise UserError(f"{path} overlaps the course's own {submitted.name}/; name the download.")


def _start_matching(
    mark_store: MarkStore, name: str, roster: Roster | None
) -> tuple[People, StudentMatcher]:
    """Return the people who may have handed in, and a matcher that knows of earlier imports.

    With no roster, the people are those of an earlier import, or else nbgrader's class list.
    """
    with mark_store.engine.connect() as db:
        links_by_assignment = lms_ids.load(db)
        enrolled = lms_ids.enrolled(db)
    earlier = links_by_assignment.pop(name, {})
    elsewhere = [pair for links in links_by_assignment.values() for pair in links.items()]
    if roster:
        people = roster.people
    elif remembered := [person for link in earlier.values() for person in link.people]:
        people = People(remembered)
    else:
        people = People(_class_list(enrolled, [*elsewhere, *earlier.items()]))
    emails = {student: person.email for student, person in enrolled.items()}
    return people, StudentMatcher(people, earlier, elsewhere, emails)


def _class_list(enrolled: dict[str, Person], linked: list[tuple[str, Link]]) -> list[Person]:
    """Return nbgrader's students, less the groups and unknown senders that imports have added."""
    added = {student for student, link in linked if link.group or not link.people}
    return [replace(person, login=id) for id, person in enrolled.items() if id not in added]


def _refuse_mismatch(download: Download, path: Path, roster: Roster | None) -> None:
    """Refuse a download that holds no work, or that does not go with the roster."""
    if not download.attempts:
        reasons = "".join(f" {file}: {why}." for file, why in list(download.unplaced.items())[:20])
        raise UserError(f"{path} holds no work that can be imported.{reasons}")
    files = [entry.name for each in download.attempts.values() for _, entry in each.files]
    if not download.system and len(files) == 1 and files[0].lower().endswith(".zip"):
        raise UserError(f"{path} holds only an archive, {files[0]}; import that.")
    if roster is None:
        return
    if download.system and roster.system not in ("", download.system):
        raise UserError(f"{path} is from {download.system}, but the roster is {roster.system}'s.")
    named = [sender for sender in download.senders if not sender.is_anonymous]
    if named and not any(map(roster.people.behind, named)):
        raise UserError(
            f"Nobody in {path}, such as {named[0].name or named[0].id}, is in {roster.sheet.path}; "
            "is it for another course or assignment?"
        )


def _add_lateness(download: Download, roster: Roster) -> None:
    """Update each attempt with what a Moodle worksheet says about whether and when it was late."""
    for attempt in download.attempts.values():
        if people := roster.people.behind(attempt.sender):
            status = roster.status(people[0])
            attempt.late = attempt.late or status.is_late
            attempt.time = attempt.time or status.late_at


def _read_arrivals(download: Download, assignment: Assignment, path: Path) -> list[Arrival]:
    """Read every attempt, and refuse them all if most are for another of the course's assignments."""
    name = assignment.name
    # This assignment comes first, so that it wins any tie.
    names = [name, *(other for other in assignment_names(assignment.root) if other != name)]
    grade_ids = {each: _grade_ids(Assignment(assignment.root, each)) for each in names}
    arrivals = []
    votes = Counter[str]()
    for attempt in download.attempts.values():
        notebook = attempt.contents(name).get(f"{name}.ipynb", b"")
        ids_in_notebook = set(_GRADE_ID.findall(notebook))
        closest = max(names, key=lambda each: len(ids_in_notebook & grade_ids[each]))
        votes[closest] += 1
        work = Work(
            attempt.digest(name), download.system, attempt.order, attempt.late, attempt.reply_to
        )
        arrivals.append(Arrival(attempt, work))
    [(likeliest, most_votes)] = votes.most_common(1)
    if most_votes > votes[name]:
        raise UserError(f"Most notebooks in {path} are for {likeliest}, not {name}.")
    return arrivals


def _grade_ids(assignment: Assignment) -> set[bytes]:
    return {task.grade_id.encode() for task in assignment.worksheet.tasks}


def _refuse_unknown_zone(download: Download, deadlines: set[datetime]) -> None:
    """Refuse the download if any work is so near a deadline that the time zone decides it."""
    for attempt in download.attempts.values():
        if attempt.time and any(abs(attempt.time - due) < _FURTHEST_ZONE for due in deadlines):
            raise UserError(
                f"Whether work from {attempt.time:%Y-%m-%d %H:%M} is late depends on "
                f"{download.system}'s time zone; give it, as in --timezone Europe/London."
            )


def _notices(
    writer: AttemptWriter,
    download: Download,
    links: dict[str, Link],
    people: People,
    handed_in: set[str],
) -> Notices:
    notices, tally = writer.notices, writer.tally
    source = f"a {download.system} download" if download.system else "a plain folder"
    kinds = (
        f"{tally[Change.NEW]} new, {tally[Change.RESUBMITTED]} resubmitted, "
        f"{tally[Change.UNCHANGED]} unchanged"
    )
    notices.headline = f"Found {count(tally.total(), 'submission')} in {source}: {kinds}."
    for file, why in download.unplaced.items():
        notices.add("Could not be placed", f"{file}: {why}")
    for student, link in sorted(links.items()):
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
    return notices


def _names_somebody_else(link: Link) -> bool:
    """Whether Canvas named the files for someone other than the person whose id they bear.

    That is how it names a group's files: the group's name, with the id of one member.
    """
    if not link.senders or not link.people:
        return False
    sender, person = link.senders[-1], link.people[0]
    if sender.system != "Canvas" or not person.name:
        return False
    return squashed(sender.name) not in spellings(person.name)
