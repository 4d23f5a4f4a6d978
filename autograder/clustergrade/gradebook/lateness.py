"""Late penalties, as the course's own nbgrader plug-in works them out."""

from dataclasses import replace
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from ..core.records import Marks
from .course import QUIET, Course


class LatePolicy:
    def __init__(self, course: Course, points: float) -> None:
        self._points = points
        preprocessor = AssignLatePenalties(config=course.config, log=QUIET)
        self._plugin = preprocessor.plugin_class(parent=preprocessor)
        self._plugin.log = QUIET

    def with_penalty(self, marks: Marks, due: datetime | None) -> Marks:
        """Return the marks with their deadline, their lateness and their penalty."""
        deadline = due + (marks.extension or timedelta()) if due else None
        if deadline is None or marks.timestamp is None or marks.timestamp <= deadline:
            return replace(marks, deadline=deadline, penalty=None)
        seconds_late = (marks.timestamp - deadline).total_seconds()
        penalty = self._penalty(marks.student, marks.earned, seconds_late)
        at_best = self._points - (self._penalty(marks.student, self._points, seconds_late) or 0)
        return replace(
            marks,
            deadline=deadline,
            seconds_late=seconds_late,
            penalty=penalty,
            further_marks_count=at_best > marks.earned - (penalty or 0),
        )

    def _penalty(self, student: str, earned: float, seconds_late: float) -> float | None:
        """Return the plug-in's penalty, held between 0 and what was earned."""
        penalty = self._plugin.late_submission_penalty(student, earned, seconds_late)
        return None if penalty is None else float(min(max(penalty, 0), earned))
