"""`clustergrade grade`: mark what was collected, and say how it went."""

import time
from functools import partial
from pathlib import Path

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import HAS_EXCHANGE, Course
from ..grading.pool import Pool
from ..sandbox.host.launcher import Sandbox
from .batch import open_writer
from .init import newer_checks_advice, upgrade_advice
from .leads import current_lead_lines
from .summary import show_summary
from .terminal import note, progress


def grade(
    folder: Path, name: str, sandbox: Sandbox, force: bool, started: float, only: str | None = None
) -> None:
    """`started` is the reading of `time.monotonic` as the command began. `only` is a student."""
    course = Course.open(folder)
    assignment = Assignment.find(name, course.root)
    if advice := upgrade_advice(course, folder):
        note(advice)
    if advice := newer_checks_advice(assignment):
        note(advice)
    if not (students := course.students(name)):
        collect = f"`nbgrader collect {name}` or " if HAS_EXCHANGE else ""
        raise UserError(
            f"There are no submissions of {name!r} yet; run {collect}`clustergrade import` first."
        )
    if only is not None:
        if only not in students:
            raise UserError(f"{only!r} has no submission of {name!r}.")
        students = [only]
    waiting = partial(note, "Waiting for another run to finish.")
    with open_writer(course, assignment, waiting) as writer, progress("Grading") as advance:
        summary = writer.grade(Pool(assignment, sandbox), students, force, advance)
    if only is not None:
        summary.missing = summary.extended = []  # the others were not looked for
    leads = current_lead_lines(course, assignment) if only is None else []
    show_summary(summary, assignment, time.monotonic() - started, leads)
