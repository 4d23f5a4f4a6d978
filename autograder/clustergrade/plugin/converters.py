"""`nbgrader autograde`, `generate_assignment`, `generate_feedback` and `generate_solution`.

No setting replaces a converter, and its hooks come too late. Before it calls one it has given up on
a folder with no notebook, deleted the earlier output, and copied whatever the links point to. So
the converters' public `start` is wrapped, and the formgrader's buttons go through it too.
"""

import os
import re
from collections.abc import Callable
from contextlib import chdir
from functools import wraps
from glob import glob
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader import api, converters
from nbgrader.converters import BaseConverter, NbGraderException
from traitlets import Bool

from ..commands.batch import open_writer
from ..commands.build import build
from ..commands.init import newer_checks_advice, upgrade_advice
from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.files import umask
from ..gradebook.course import Course
from ..gradebook.globbing import matching, plain_path
from ..gradebook.permissions import make_private
from ..grading.pool import Pool
from ..sandbox.host.launcher import Sandbox
from .bridge import changed, our_assignments

Start = Callable[[BaseConverter], None]
Action = Callable[[BaseConverter, Course, Assignment], None]
_stock_start: Start = BaseConverter.start


class Autograder(NotebookExporter):
    """Holds the settings of `nbgrader autograde` for our assignments. It exports as stock does."""

    sandbox = Bool(True, help="Isolate students' code. False is `--no-sandbox`.").tag(config=True)


def _autograde(converter: BaseConverter, course: Course, assignment: Assignment) -> None:
    students = _students(course, assignment.name, "submitted")
    unknown = [] if converter.create_student else _not_enrolled(course, students)
    students = [student for student in students if student not in unknown]
    with open_writer(course, assignment) as writer:
        to_grade = students if converter.force else sorted(writer.outdated(students))
    folders = [course.folder("submitted", assignment.name, student) for student in to_grade]
    _run_hook(converter.run_pre_convert_hook, converter, folders)
    settings = Autograder(parent=converter, config=converter.config)
    # There is one worker, since this may be inside a Jupyter server, which is not safe to fork.
    sandbox = Sandbox(1, settings.sandbox, [course.root])
    with sandbox, open_writer(course, assignment) as writer:
        summary = writer.grade(Pool(assignment, sandbox), students, converter.force)
    _run_hook(converter.run_post_convert_hook, converter, folders)
    if advice := upgrade_advice(course, course.root):
        converter.log.warning(advice)
    if advice := newer_checks_advice(assignment):
        converter.log.warning(advice)
    converter.log.info("Graded %d of %d submissions", len(summary.graded), len(students))
    for student, reasons in summary.to_look_at.items():
        for reason in reasons:
            converter.log.warning("%r needs a look: %r", student, reason)
    if unknown:
        raise UserError(f"Not graded, as they are not in the gradebook: {', '.join(unknown)}.")


def _generate_feedback(converter: BaseConverter, course: Course, assignment: Assignment) -> None:
    students = _students(course, assignment.name, "autograded")
    folders = [course.folder("autograded", assignment.name, student) for student in students]
    _run_hook(converter.run_pre_convert_hook, converter, folders)
    with open_writer(course, assignment) as writer:
        current = writer.redraw(students, forced=students if converter.force else ())
    _run_hook(converter.run_post_convert_hook, converter, folders)
    converter.log.info("%d feedback pages are up to date", len(current))


def _generate_assignment(converter: BaseConverter, course: Course, assignment: Assignment) -> None:
    release = course.folder("release", assignment.name)
    if release.exists() and not converter.force:
        converter.log.info("Skipping existing assignment: %s", release)
        return
    folders = [course.folder("source", assignment.name)]
    _run_hook(converter.run_pre_convert_hook, converter, folders)
    build(course, assignment)
    _run_hook(converter.run_post_convert_hook, converter, folders)
    converter.log.info("Built %s from %s", release, assignment.folder)


def _privately(step: str) -> Action:
    """Return an action that runs stock's conversion, but keeps its output at `step` private.

    It is for the steps whose output holds the solutions.
    """

    def convert(converter: BaseConverter, course: Course, assignment: Assignment) -> None:
        # Reading this fixes its default, which must come from the real root and not from a link.
        _ = course.directory.db_url
        with (
            course.lock(),
            umask(deny=course.outsiders),
            plain_path(course.root) as root,
            changed(course.directory, root=str(root), assignment_id=assignment.name),
        ):
            _stock_start(converter)
            make_private(course, course.folder(step, assignment.name))

    return convert


def _students(course: Course, name: str, step: str) -> list[str]:
    """Return the students with a folder at `step` whom the command was asked to act on."""
    return matching(course.students(name, step), course.directory.student_id)


def _not_enrolled(course: Course, students: list[str]) -> list[str]:
    with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
        return sorted(set(students) - {student.id for student in gradebook.students})


def _run_hook(hook: Callable[[], None], converter: BaseConverter, folders: list[Path]) -> None:
    """Run the instructor's own hook once for each folder, as stock nbgrader does."""
    for folder in folders:
        converter.notebooks = sorted(map(str, folder.glob("*.ipynb")))
        hook()


# Each converter, with the step whose folders it reads and what is done in its place.
_ACTIONS: dict[type[BaseConverter], tuple[str, Action]] = {
    converters.Autograde: ("submitted", _autograde),
    converters.GenerateFeedback: ("autograded", _generate_feedback),
    converters.GenerateAssignment: ("source", _generate_assignment),
    converters.GenerateSolution: ("source", _privately("solution")),
    converters.GenerateSourceWithTests: ("source", _privately("source_with_tests")),
}


def _names_with_notebooks(course: Course, step: str) -> set[str]:
    """Return the assignments that stock nbgrader would convert. A pattern may match several."""
    directory = course.directory
    folder, student = getattr(directory, f"{step}_directory"), directory.student_id
    pattern = directory.format_path(folder, student, directory.assignment_id)
    named = re.compile(directory.format_path(folder, ".*", "(.*)", escape=True))
    notebooks = glob(os.path.join(pattern, f"{directory.notebook_id}.ipynb"))
    matches = (named.match(os.path.dirname(path)) for path in notebooks)
    return {os.path.normpath(match[1]) for match in matches if match}


def _convert(converter: BaseConverter, ours: list[str], step: str, action: Action) -> None:
    """Convert each chosen assignment: ours with `action`, and any other as stock nbgrader does.

    As in stock nbgrader, one assignment's failure does not hold back the rest.
    """
    course, failures = Course(converter.coursedir, converter.config), []
    names = _names_with_notebooks(course, step)
    names |= {name for name in ours if step == "source" or _students(course, name, step)}
    if not names:
        folder = course.folder(step, course.directory.assignment_id, course.directory.student_id)
        converter.log.error("There is no work at %s", folder)
        raise NbGraderException(f"There is no work at {folder}")
    for name in sorted(names):
        try:
            if name in ours:
                with chdir(course.root):
                    action(converter, course, Assignment(course.root, name))
            else:
                with changed(course.directory, assignment_id=name):
                    _stock_start(converter)
        except UserError as error:
            converter.log.error("%s", error)
            failures.append(str(error))
        except NbGraderException as error:
            failures.append(str(error))
    if failures:
        raise NbGraderException("\n".join(failures))


def take_over_converters() -> None:
    """Wrap `BaseConverter.start`, so that our assignments are given the actions above."""

    @wraps(_stock_start)
    def start(converter: BaseConverter) -> None:
        for kind, (step, action) in _ACTIONS.items():
            if isinstance(converter, kind) and (ours := our_assignments(converter.coursedir)):
                _convert(converter, ours, step, action)
                return
        _stock_start(converter)

    BaseConverter.start = start
