"""`clustergrade feedback`: the pages, packed for an LMS."""

from pathlib import Path

from ..content.assignment import Assignment
from ..core.files import keep_foreign, write_file, write_zip
from ..core.notices import Notices, count
from ..gradebook.course import Course
from ..lms.marks import STALE, Standing
from ..lms.match_students import Link
from .standings import open_standings

_UPLOAD = {
    "Canvas": "Upload it with Re-Upload Submissions. Canvas shows each page under the name of the "
    "student's own file, so tell the class to rename it feedback.html.",
    "Moodle": "Upload the marks first, then this with Upload multiple feedback files in a zip. "
    "Once a student has new feedback, Moodle skips their row of an older worksheet.",
}
_RENAME = b"<!-- To read your feedback, rename this file feedback.html and open it. -->\n"
_FEEDBACK = b"Feedback written by clustergrade"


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
    with open_standings(course, assignment) as (writer, standings):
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
