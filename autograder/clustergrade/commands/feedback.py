"""`clustergrade feedback`: the pages, packed for an LMS."""

from pathlib import Path

from ..content.assignment import Assignment
from ..core.files import has_signature, keep_foreign, write_file, write_zip
from ..core.notices import Notices, count
from ..gradebook.course import Course
from ..lms.match_students import Link
from ..lms.standing import Obstacle, Standing
from .batch import Writer
from .held_back import hold_back
from .standings import open_standings

_UPLOAD = {
    "Canvas": "Upload it with Re-Upload Submissions. Canvas shows each page under the name of the "
    "student's own file, so tell the class to rename it feedback.html.",
    "Moodle": "Upload the marks first, then this with Upload multiple feedback files in a zip. "
    "Once a student has new feedback, Moodle skips their row of an older worksheet.",
}
_RENAME = b"<!-- To read your feedback, rename this file feedback.html and open it. -->\n"
# These show that a file is our own earlier output, which can be replaced without a backup.
_ZIP_SIGNATURE = b"Feedback written by clustergrade"
_PAGE_SIGNATURE = b'<meta name="clustergrade"'


def _reply_to(link: Link) -> str:
    """Return how this student's page must be named in the zip, or "" if it cannot go in one.

    A Moodle group's cannot: some versions would read the group's number as a person's, and give
    that person the page.
    """
    if link.work is None or (link.group and link.work.system == "Moodle"):
        return ""
    return link.work.reply_to


def export_feedback(course: Course, assignment: Assignment, path: Path | None) -> Notices:
    """Write a zip of the pages that an LMS can deliver, and a folder of that name for the rest."""
    notices = Notices()
    private = not course.directory.groupshared
    archive, folder = _zip_and_folder(path or course.root / f"{assignment.name}-feedback")
    with open_standings(course, assignment) as (writer, mark_store, standings):
        ready = [
            standing
            for standing in standings
            if standing.marks and writer.folders(standing.student).notebook.exists()
        ]
        held = hold_back(assignment, mark_store, {each.student for each in ready}, notices)
        ready = [standing for standing in ready if standing.student not in held]
        # What an earlier run wrote must not be uploaded for those who are held back now.
        for standing in standings:
            if standing.student in held:
                _remove_if_ours(folder / f"{standing.student}.html", _PAGE_SIGNATURE)
                if _reply_to(standing.link):
                    _remove_if_ours(archive, _ZIP_SIGNATURE)
        writer.redraw([standing.student for standing in ready])
        zipped = [standing for standing in ready if _reply_to(standing.link)]
        loose = [standing for standing in ready if not _reply_to(standing.link)]
        systems = {standing.link.work.system for standing in zipped if standing.link.work}
        if zipped:
            preamble = _RENAME if "Canvas" in systems else b""
            pages = (
                (f"{_reply_to(standing.link)}feedback.html", preamble + _page(writer, standing))
                for standing in zipped
            )
            notices.remarks += keep_foreign(archive, _ZIP_SIGNATURE)
            write_zip(archive, pages, _ZIP_SIGNATURE, private)
            notices.remarks += [_UPLOAD[system] for system in sorted(systems)]
        for standing in loose:
            file = folder / f"{standing.student}.html"
            notices.remarks += keep_foreign(file, _PAGE_SIGNATURE)
            write_file(file, _page(writer, standing), private)
    written = []
    if zipped:
        written.append(f"{count(len(zipped), 'page')} to {archive}")
    if loose:
        written.append(f"{count(len(loose), 'page')} to {folder}")
    notices.headline = f"Wrote {', and '.join(written) or 'no pages'}."
    if "Moodle" in systems and not any(standing.link.people for standing in zipped):
        notices.remarks.append("If this is group work, import it again with --roster before that.")
    if loose:
        notices.remarks.append("Attach each page in the folder to its student's work.")
    for standing in standings:
        if standing.obstacle is Obstacle.STALE:
            notices.add(f"No page, as {Obstacle.STALE.explanation}", standing.student)
        elif standing.obstacle is Obstacle.AWAITS_PERSON and standing.student not in held:
            notices.add("Their page says that marking is not finished", standing.student)
    return notices


def _remove_if_ours(path: Path, signature: bytes) -> None:
    if has_signature(path, signature):
        path.unlink()


def _zip_and_folder(path: Path) -> tuple[Path, Path]:
    """Return the paths NAME.zip and NAME, given either."""
    if path.suffix.lower() == ".zip":
        return path, path.with_suffix("")
    return path.with_name(f"{path.name}.zip"), path


def _page(writer: Writer, standing: Standing) -> bytes:
    return writer.folders(standing.student).page.read_bytes()
