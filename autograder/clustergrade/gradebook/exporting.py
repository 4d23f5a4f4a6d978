"""`export`, `feedback` and `handout`: from the course to files that an LMS takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..assignment import Assignment, assignment_names
from ..errors import UserError
from ..files import back_up, keep_foreign, write_file, write_zip
from ..lms.columns import find_column
from ..lms.marks import STALE, Standing, filled_sheet, plain_sheet
from ..lms.people import Person
from ..lms.placing import Link
from ..lms.roster import Roster
from ..terminal import Notices, count
from . import links
from .batch import Writer
from .book import Book
from .course import Course

_UPLOAD = {
    "Canvas": "Upload it with Re-Upload Submissions. Canvas shows each page under the name of the "
    "student's own file, so tell the class to rename it feedback.html.",
    "Moodle": "Upload the marks first, then this with Upload multiple feedback files in a zip. "
    "Once a student has new feedback, Moodle skips their row of an older worksheet.",
}
_UPLOAD_MARKS = {
    "Canvas": "It holds only these marks. Upload it with Grades, Import.",
    "Blackboard": "It holds only these marks. Upload it with Work Offline, Upload.",
    "Moodle": "It holds only these marks, and no comments. Upload it with Upload grading worksheet, "
    "before the feedback: Moodle skips a row whose grade or feedback is newer than the worksheet. "
    "If the feedback is up already, download a new worksheet and export again, or tick the box "
    "that allows updating records modified more recently.",
}
_RENAME = b"<!-- To read your feedback, rename this file feedback.html and open it. -->\n"
_FEEDBACK, _HANDOUT = b"Feedback written by clustergrade", b"A handout written by clustergrade"


@contextmanager
def _standings(course: Course, assignment: Assignment) -> Iterator[tuple[Writer, list[Standing]]]:
    name = assignment.name
    with course.lock(), Book(course, assignment) as book:
        writer = Writer(course, assignment, book)
        marks, students = book.marks(), course.students(name)
        if not marks:
            raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
        with book.engine.connect() as db:
            linked, enrolled = links.load(db).get(name, {}), links.enrolled(db)
        stale, handed_in = writer.outdated(students), {*students, *marks}
        standings = [
            Standing(
                student,
                enrolled.get(student, Person("")),
                linked.get(student, Link()),
                student in handed_in,
                None if student in stale else marks.get(student),
                book.due is not None,
            )
            for student in sorted(book.enrolled() | handed_in)
        ]
        yield writer, standings


def export_marks(
    course: Course,
    assignment: Assignment,
    path: Path,
    into: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
) -> Notices:
    if into is None and (column or out_of):
        raise UserError("--column and --out-of describe the sheet that --into names.")
    name, worksheet, notices = assignment.name, assignment.worksheet, Notices()
    roster = Roster(into) if into else None
    with _standings(course, assignment) as (_, standings):
        if roster:
            others = set(assignment_names(course.root)) - {name}
            chosen = find_column(roster, column, name, others)
            data, done = filled_sheet(roster, chosen, out_of, worksheet, standings, notices)
            notices.headline = f"Wrote {path}, with {count(done, 'mark')} under {chosen.header}."
        else:
            data = plain_sheet(worksheet, standings, notices)
            done = sum(not each.obstacle for each in standings)
            notices.headline = f"Wrote {path}, with {count(done, 'total')}."
    for each in standings:
        if each.late and each.marks and not each.marks.penalty:
            notices.add("Late, with no penalty taken here", each.student)
    if roster and roster.system and done:
        notices.remarks.append(_UPLOAD_MARKS[roster.system])
    replaces_the_sheet = into and path.exists() and path.samefile(into)
    kept = _keep_unless_same(path, data)
    notices.remarks += kept
    if kept and replaces_the_sheet and roster and roster.system:
        notices.remarks.append(
            "That one has all your rows and columns; give it to --into next time."
        )
    write_file(path, data, private=not course.directory.groupshared)
    return notices


def _keep_unless_same(path: Path, data: bytes) -> list[str]:
    """Somebody may have typed anywhere in an earlier sheet, so no part of it shows it to be ours."""
    size = path.stat().st_size if path.is_file() else 0
    if not size or (size == len(data) and path.read_bytes() == data):
        return []
    return back_up(path)


def _reply_to(link: Link) -> str:
    """Some versions of Moodle would read a group's number as a person's, and give them its page."""
    if link.work is None or (link.group and link.work.system == "Moodle"):
        return ""
    return link.work.reply_to


def export_feedback(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    """A zip for those whose LMS takes one, and a folder of the same name for the rest."""
    notices, private = Notices(), not course.directory.groupshared
    base = path or course.root / f"{assignment.name}-feedback"
    folder = base.with_suffix("") if base.suffix.lower() == ".zip" else base
    archive = base if base != folder else folder.with_name(f"{folder.name}.zip")
    with _standings(course, assignment) as (writer, standings):
        ready = [
            each
            for each in standings
            if each.marks and writer.folders(each.student).notebook.exists()
        ]
        writer.redraw([each.student for each in ready])
        packed = [each for each in ready if _reply_to(each.link)]
        systems = {each.link.work.system for each in packed if each.link.work}

        def page(standing: Standing) -> bytes:
            return writer.folders(standing.student).page.read_bytes()

        if packed:
            start = _RENAME * ("Canvas" in systems)
            pages = (
                (f"{_reply_to(each.link)}feedback.html", start + page(each)) for each in packed
            )
            notices.remarks += keep_foreign(archive, _FEEDBACK)
            write_zip(archive, pages, _FEEDBACK, private)
            notices.remarks += [_UPLOAD[system] for system in sorted(systems)]
        loose = [each for each in ready if not _reply_to(each.link)]
        for each in loose:
            file = folder / f"{each.student}.html"
            notices.remarks += keep_foreign(file, b'<meta name="clustergrade"')
            write_file(file, page(each), private)
    places = [(packed, archive), (loose, folder)]
    written = [f"{count(len(pages), 'page')} to {place}" for pages, place in places if pages]
    notices.headline = f"Wrote {', and '.join(written) or 'no pages'}."
    if "Moodle" in systems and not any(each.link.people for each in packed):
        notices.remarks.append("If this is group work, import it again with --roster before that.")
    if loose:
        notices.remarks.append("Attach each page in the folder to its student's work.")
    for each in standings:
        if each.obstacle == STALE:
            notices.add(f"No page, as {STALE}", each.student)
        elif each.marks and each.obstacle:
            notices.add("Their page says that marking is not finished", each.student)
    return notices


def write_handout(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    name, release = assignment.name, course.folder("release", assignment.name)
    if not (release / f"{name}.ipynb").is_file():
        raise UserError(f"{release} has no notebook; run `clustergrade build {name}` first.")
    path = path or course.root / f"{name}.zip"
    files = [file for file in sorted(release.rglob("*")) if file.is_file()]
    wanted = (
        (f"{name}/{file.relative_to(release).as_posix()}", file.read_bytes())
        for file in files
        if file.resolve() != path.resolve()
        and not any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(release).parts
        )
    )
    notices = Notices(f"Post {path} for your students.", remarks=keep_foreign(path, _HANDOUT))
    write_zip(path, wanted, _HANDOUT)
    return notices
