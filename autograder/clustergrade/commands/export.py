"""`clustergrade export`: the marks, as a plain CSV or in an LMS's own sheet."""

from pathlib import Path

from ..content.assignment import Assignment, assignment_names
from ..core.errors import UserError
from ..core.files import back_up_unless_same, write_file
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
    with_comments: bool = False,
) -> Notices:
    """Write the marks to `path`, as a plain CSV or filled into a copy of the sheet `into`."""
    if into is None and (column or out_of):
        raise UserError("--column and --out-of describe the sheet that --into names.")
    if into and with_comments:
        raise UserError("--comments is for the plain sheet, so leave out --into.")
    name, worksheet, notices = assignment.name, assignment.worksheet, Notices()
    roster = Roster(into) if into else None
    with open_standings(course, assignment) as (_, _, standings):
        if roster:
            others = set(assignment_names(course.root)) - {name}
            chosen = find_column(roster, column, name, others)
            data, mark_count = filled_sheet(roster, chosen, out_of, worksheet, standings, notices)
            notices.headline = (
                f"Wrote {path}, with {count(mark_count, 'mark')} under {chosen.header}."
            )
        else:
            data = plain_sheet(worksheet, standings, notices, with_comments)
            mark_count = sum(not standing.obstacle for standing in standings)
            notices.headline = f"Wrote {path}, with {count(mark_count, 'total')}."
    for standing in standings:
        if standing.is_late_without_penalty:
            notices.add("Late, with no penalty taken here", standing.student)
    if roster and roster.system and mark_count:
        notices.remarks.append(_UPLOAD_MARKS[roster.system])
    replaces_lms_sheet = (
        roster and roster.system and path.exists() and path.samefile(roster.sheet.path)
    )
    backup_remarks = back_up_unless_same(path, data)
    notices.remarks += backup_remarks
    if backup_remarks and replaces_lms_sheet:
        notices.remarks.append(
            "That one has all your rows and columns; give it to --into next time."
        )
    write_file(path, data, private=not course.directory.groupshared)
    return notices
