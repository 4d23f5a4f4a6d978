"""`clustergrade export` with no name: every assignment, and their weighted total."""

from pathlib import Path

from ..content.assignment import Assignment, assignment_names
from ..content.rubrics import read_settings
from ..core.errors import UserError
from ..core.files import back_up_unless_same, write_file
from ..core.notices import Notices, count
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..lms.course_totals import Part, totals_sheet
from ..lms.marks import ANONYMITY
from .standings import read_standings

_WEIGHTS = "[weights] in assignments/settings.toml"


def export_totals(course: Course, path: Path) -> Notices:
    notices, parts = Notices(), []
    names, weights = assignment_names(course.root), read_settings(course.root).weights
    if unknown := sorted(weights.keys() - set(names)):
        raise UserError(f"{_WEIGHTS} names {unknown[0]!r}; choose from: {', '.join(names)}.")
    with course.lock():
        for name in names:
            if not course.students(name) and not course.students(name, "autograded"):
                notices.add("Left out, as nobody has handed it in", name)
                continue
            if weights and name not in weights:
                raise UserError(f"{_WEIGHTS} lacks {name}; give it a weight, or 0 to not count it.")
            assignment = Assignment(course.root, name)
            with MarkStore(course, assignment) as mark_store:
                standings = read_standings(course, assignment, mark_store)
            points = assignment.worksheet.points
            parts.append(Part(name, points, weights.get(name, 1) if points else 0, standings))
    if not (whole := sum(part.weight for part in parts)):
        raise UserError("Nothing that counts towards the total has been handed in yet.")
    data, totals = totals_sheet(parts, notices)
    for part in parts:
        for standing in part.standings:
            if standing.link.anonymous:
                notices.add(ANONYMITY, f"{standing.student} ({part.name})")
            if standing.is_late_without_penalty:
                notices.add("Late, with no penalty taken here", f"{standing.student} ({part.name})")
    shares = ", ".join(
        f"{part.name} (out of {part.points:g}) {100 * part.weight / whole:.4g}%" for part in parts
    )
    notices.headline = f"Wrote {path}, with {count(totals, 'total')}."
    notices.remarks.append(f"The total is out of 100, and is made of: {shares}.")
    if not weights and len(parts) > 1:
        notices.remarks.append(f"They count equally, as there are no {_WEIGHTS}.")
    notices.remarks += back_up_unless_same(path, data)
    write_file(path, data, private=not course.directory.groupshared)
    return notices
