"""`clustergrade export`: the marks, as a plain CSV or in an LMS's own sheet."""

from pathlib import Path

from ..content.assignment import Assignment, assignment_names
from ..core.errors import UserError
from ..core.files import back_up, write_file
from ..core.notices import Notices, count
from ..gradebook.course import Course
from ..lms.columns import find_column
from ..lms.marks import filled_sheet, plain_sheet
from ..lms.roster import Roster
from .standings import open_standings

_UPLOAD_MARKS = {
    "Canvas": "It holds only these marks. Upload it with Grades, Import.",
    "Blackboard": "It holds only these marks. Upload it with Work Offline, Upload.",
    "Moodle": "It holds only these marks, and no comments. Upload it with Upload grading worksheet, "
    "before the feedback: Moodle skips a row whose grade or feedback is newer than the worksheet. "
    "If the feedback is up already, download a new worksheet and export again, or tick the box "
    "that allows updating records modified more recently.",
}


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
    with open_standings(course, assignment) as (_, standings):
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
