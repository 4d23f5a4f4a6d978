"""Who is late and what it costs, by `[late]` in settings.toml or else by nbgrader's own policy."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from ..content.rubrics import Late
from ..core.errors import UserError
from ..core.notices import count
from ..core.records import Marks
from ..core.times import duration
from .course import CONFIG_FILE, QUIET, Course


class LatePolicy:
    def __init__(self, course: Course, settings: Late, points: float) -> None:
        self._settings, self._points = settings, points
        preprocessor = AssignLatePenalties(config=course.config, log=QUIET)
        self._plugin = preprocessor.plugin_class(parent=preprocessor)
        self._plugin.log = QUIET
        is_stock = type(self._plugin) is LateSubmissionPlugin
        if settings.is_a_policy and not (is_stock and self._plugin.penalty_method == "none"):
            setting = "penalty_method" if is_stock else "AssignLatePenalties.plugin_class"
            raise UserError(
                "This course has two late policies: [late] in assignments/settings.toml, and "
                f"{setting} in {CONFIG_FILE}. Remove one; `timezone` can stay with either."
            )

    def with_penalty(self, marks: Marks, due: datetime | None, lms_says_late: bool) -> Marks:
        """Return the marks with their deadline, their lateness and their penalty.

        The LMS's word counts only where the times are not known, and there is no extension.
        """
        deadline = due + (marks.extension or timedelta()) if due else None
        marks = replace(marks, deadline=deadline, penalty=None, zone=self._settings.timezone)
        if deadline is None or marks.timestamp is None:
            is_late = lms_says_late and not marks.extension
            return replace(marks, lateness="says the LMS" if is_late else "")
        if marks.timestamp <= deadline:
            return marks
        late_by = marks.timestamp - deadline
        penalty = self._penalty(marks.student, marks.earned, late_by)
        at_best = self._points - (self._penalty(marks.student, self._points, late_by) or 0)
        return replace(
            marks,
            lateness=duration(late_by.total_seconds()),
            seconds_late=late_by.total_seconds(),
            penalty=penalty,
            late_rule=self._share_lost(late_by)[1],
            further_marks_count=at_best > marks.earned - (penalty or 0),
        )

    def _penalty(self, student: str, earned: float, late_by: timedelta) -> float | None:
        """Return the penalty, held between 0 and what was earned."""
        if self._settings.is_a_policy:
            share, _ = self._share_lost(late_by)
            penalty = earned if share >= 1 else round(share * self._points, 2)
        else:
            penalty = self._plugin.late_submission_penalty(student, earned, late_by.total_seconds())
        return None if penalty is None else float(min(max(penalty, 0), earned))

    def _share_lost(self, late_by: timedelta) -> tuple[float, str]:
        """Return the share of the points that `[late]` takes, and its reason for the student."""
        late, days = self._settings, math.ceil(late_by / timedelta(days=1))
        if late_by <= timedelta(minutes=late.grace_minutes):
            return 0, f"That is within the grace period of {count(late.grace_minutes, 'minute')}."
        if late.last_day is not None and days > late.last_day:
            limit = f"more than {count(late.last_day, 'day')} " if late.last_day else ""
            return 1, f"Work that is {limit}late earns nothing."
        if not late.percent_per_day:
            return 0, ""
        return days * late.percent_per_day / 100, (
            f"Each day or part of one costs {late.percent_per_day:g}% of the {self._points:g} "
            f"points, and this counts as {count(days, 'day')}."
        )
