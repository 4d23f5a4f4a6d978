"""`clustergrade demo`: a made-up class, taken through nbgrader's own exchange."""

import shutil
import sys
import time
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from traitlets.config import Configurable

from ..content.assignment import Assignment
from ..content.edition_file import write_edition
from ..content.notebooks import notebook, to_bytes
from ..content.solutions import unmarked
from ..content.variants import read_variants
from ..core.errors import UserError
from ..gradebook.course import HAS_EXCHANGE, QUIET, Course
from ..gradebook.globbing import plain_path
from ..sandbox.host.launcher import Sandbox
from .grade import grade
from .init import init
from .opening import chosen_assignments
from .report import write_report
from .terminal import command_line, say, show

_MARKER = ".clustergrade-demo"


def demo(folder: Path, names: list[str] | None = None) -> None:
    # The made-up students' code is our own, so it may run where there is no isolation.
    with Sandbox(isolate=None, secrets=[folder]) as sandbox:
        _demo(folder, names, sandbox)


def _demo(folder: Path, names: list[str] | None, sandbox: Sandbox) -> None:
    course = new_course(folder, names)
    assignments = chosen_assignments(None, course.root)
    for assignment in assignments:
        doing = "releasing, handing in and collecting through nbgrader's exchange"
        say(f"{assignment.name}: {doing if HAS_EXCHANGE else 'handing in'}", "bold")
        pages = run_class(course, assignment, partial(_grade, folder, assignment.name, sandbox))
        say()
        done = "released and fetched" if HAS_EXCHANGE else "written"
        say(f"Feedback was {done}. Open a page:", "bold")
        for page in pages:
            say(f"  {page}")
        say()
    for assignment in assignments:
        show(write_report(course, assignment))
    ran_as_module = sys.argv[0].endswith(".py")
    program = [sys.executable, "-m", "clustergrade"] if ran_as_module else sys.argv[:1]
    command = command_line(*program, "mark", assignments[0].name, "--course", str(folder))
    say(f"To mark the written answers: {command}", "bold")


def _grade(folder: Path, name: str, sandbox: Sandbox) -> None:
    grade(folder, name, sandbox, force=False, started=time.monotonic())


def new_course(folder: Path, names: list[str] | None = None) -> Course:
    """Make a course in `folder`, which must be new, empty or an earlier demo's."""
    if (folder / _MARKER).exists():
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is not empty; give the demo a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).write_text("The next `clustergrade demo` here replaces this folder.\n")
    write_edition(folder, "")  # the made-up students typed their answers for this one
    init(folder, names)
    return Course.open(folder)


def sample_class(assignment: Assignment) -> dict[str, bytes]:
    """The notebook of each student in the assignment's `demo.toml`."""
    solved = {id: unmarked(source) for id, source in assignment.solved.items()}
    variants = {(each.question, each.name): each.source for each in read_variants(assignment)}
    students = tomllib.loads((assignment.folder / "demo.toml").read_text("utf-8"))
    notebooks = {}
    for student, choices in students.items():
        answers = {} if choices.pop("blank", False) else dict(solved)
        answers |= {question: variants[question, name] for question, name in choices.items()}
        notebooks[student] = to_bytes(notebook(assignment.worksheet, answers))
    return notebooks


def _exchange(course: Course, action: str, name: str, student: str = "*") -> None:
    """What `nbgrader release_assignment`, `submit` and the rest each run."""
    options: dict[str, Any] = {"config": course.config, "log": QUIET}
    directory = CourseDirectory(assignment_id=name, student_id=student, **options)
    # The course's config names our classes for a factory that has a parent, as nbgrader's own do.
    factory = ExchangeFactory(parent=Configurable(config=course.config), log=QUIET)
    with plain_path(course.root) as root:
        home = root / "students" / student
        command = getattr(factory, action)(
            coursedir=directory,
            authenticator=Authenticator(**options),
            assignment_dir=str(home),
            cache=str(home / ".cache"),
            **options,
        )
        if action == "Collect":
            command.check_owner = False  # one account plays every student
        command.start()


def run_class(
    course: Course, assignment: Assignment, grade_class: Callable[[], None]
) -> list[Path]:
    """Release, hand in, collect, grade and give back. Returns the pages that the students get."""
    name, notebooks = assignment.name, sample_class(assignment)
    if not HAS_EXCHANGE:
        for student, work in notebooks.items():
            course.folder("submitted", name, student).mkdir(parents=True)
            (course.folder("submitted", name, student) / f"{name}.ipynb").write_bytes(work)
    else:
        _exchange(course, "ReleaseAssignment", name)
        for student, work in notebooks.items():
            (course.root / "students" / student).mkdir(parents=True, exist_ok=True)
            _exchange(course, "FetchAssignment", name, student)
            (course.root / "students" / student / name / f"{name}.ipynb").write_bytes(work)
            _exchange(course, "Submit", name, student)
        _exchange(course, "Collect", name)
    grade_class()
    if HAS_EXCHANGE:
        _exchange(course, "ReleaseFeedback", name)
        for student in notebooks:
            _exchange(course, "FetchFeedback", name, student)
    return [course.folder("feedback", name, student) / f"{name}.html" for student in notebooks]
