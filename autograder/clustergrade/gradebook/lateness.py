"""Late penalties, as the course's own nbgrader plug-in works them out."""

from dataclasses import replace
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from ..core.records import Marks
from .course import QUIET, Course


class LatePolicy:
    def __init__(self, course: Course, due: datetime | None) -> None:
        self._due = due
        preprocessor = AssignLatePenalties(config=course.config, log=QUIET)
        self._plugin = preprocessor.plugin_class(parent=preprocessor)
        self._plugin.log = QUIET

    def with_penalty(self, marks: Marks, extension: timedelta | None) -> Marks:
        """Return the marks with their lateness, and a penalty of no more than they earned."""
        if marks.timestamp is None or self._due is None:
            return marks
        seconds_late = (marks.timestamp - self._due - (extension or timedelta())).total_seconds()
        if seconds_late <= 0:
            return marks
        penalty = self._plugin.late_submission_penalty(marks.student, marks.earned, seconds_late)
        if penalty is not None:
            penalty = float(min(max(penalty, 0), marks.earned))
        return replace(marks, seconds_late=seconds_late, penalty=penalty)
