"""The command line: parse, call, print. Each command imports what it needs, so `--help` is quick."""

import atexit
import gc
import io
import json
import os
import shlex
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .errors import UserError
from .sandbox.launcher import ONE_THREAD, Sandbox

if TYPE_CHECKING:
    from .assignment import Assignment
    from .gradebook.course import Course

app = typer.Typer(
    help="Auto-graded clustering coursework for nbgrader.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment, such as clustering.")]
AnyName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="The assignment; by default, all.")
]
CourseFolder = Annotated[Path, typer.Option("--course", metavar="DIR", help="The nbgrader course.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=512, metavar="N", help="How many at once; by default, one a core."),
]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run students' code with access to all your files.")
]
HERE = Path()
# Optional parts of libraries that take most of a second to import: a parser of IRIs, which
# notebooks do not use, and jupytext's side of a Jupyter server.
_NEEDLESS = ("rfc3987_syntax", "jupytext.sync_contentsmanager", "jupytext.async_contentsmanager")


def _output(help: str, metavar: str = "FILE") -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=help)


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("demo-course")) -> None:
    """Take a made-up class from release to feedback."""
    from .assignment import assignment_names
    from .demo import new_course, run_class
    from .terminal import say

    course = new_course(folder)
    for assignment in _chosen(None, course.root):
        say(
            f"{assignment.name}: releasing, handing in and collecting through nbgrader's exchange",
            "bold",
        )
        pages = run_class(
            course, assignment, partial(_grade, folder, assignment.name, None, False, None)
        )
        say()
        say("Feedback was released and fetched. Open a page:", "bold")
        for page in pages:
            say(f"  {page}")
        say()
    for assignment in _chosen(None, course.root):
        report(assignment.name, folder)
    program = (
        [sys.executable, "-m", "clustergrade"] if sys.argv[0].endswith(".py") else sys.argv[:1]
    )
    command = shlex.join(
        [*program, "mark", assignment_names(course.root)[0], "--course", str(folder)]
    )
    say(f"To mark the written answers: {command}", "bold")


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an nbgrader course, or add the assignments to one."""
    from .assignment import SHIPPED, assignment_names
    from .gradebook.init import init as set_up
    from .terminal import note, say

    for warning in set_up(folder):
        note(warning)
    names = assignment_names(SHIPPED)
    say(f"{folder} is ready, with: {', '.join(names)}.", "bold")
    say("The installed package holds the solutions, so keep it where students cannot read it.")
    say(f"Next, in {folder}: `nbgrader release_assignment {names[0]}`.")


@app.command()
def build(name: AnyName = None, course: CourseFolder = HERE) -> None:
    """Turn a worksheet into the solved and the released notebook."""
    from .gradebook.build import build as build_one
    from .gradebook.course import Course
    from .terminal import say

    opened = Course.open(course)
    for assignment in _chosen(name, opened.root):
        build_one(opened, assignment)
        say(
            f"Built {opened.folder('release', assignment.name)} ({assignment.worksheet.points:g} points)."
        )


@app.command()
def verify(
    name: AnyName = None,
    course: CourseFolder = HERE,
    seeds: Annotated[
        int, typer.Option(min=1, help="Try each right answer on this many seeds.")
    ] = 1,
    jobs: Jobs = None,
) -> None:
    """Prove an assignment's checks on the reference, the blank and each variant."""
    from .terminal import count, progress, say
    from .verify import trials
    from .verify import verify as run

    failed = False
    for assignment in _chosen(name, _content_root(course)):
        chosen, problems = trials(assignment, seeds), list[str]()
        with progress(f"Verifying {assignment.name}") as advance:
            for done, found in enumerate(run(assignment, chosen, jobs), 1):
                problems += found
                advance(done, len(chosen))
        problems = sorted(set(problems))
        for problem in problems:
            say(problem, "red")
        right, wrong = (sum(trial.name == kind for trial in chosen) for kind in ("right", "wrong"))
        tried = f"the reference, the blank, {right // seeds} right and {wrong} wrong variants"
        verdict = count(len(problems), "problem") if problems else "all as expected"
        say(f"{assignment.name}: {tried}, on {count(seeds, 'seed')}: {verdict}.", "bold")
        failed = failed or bool(problems)
    raise typer.Exit(int(failed))


@app.command()
def grade(
    name: Name,
    course: CourseFolder = HERE,
    jobs: Jobs = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade what was collected: marks into the gradebook, and a page for each student."""
    _grade(course, name, jobs, force, not no_sandbox)


def _grade(folder: Path, name: str, jobs: int | None, force: bool, isolate: bool | None) -> None:
    started = time.monotonic()
    with Sandbox(jobs, isolate, [folder]) as sandbox:  # it warms up during the imports
        from .gradebook.batch import open_writer
        from .gradebook.init import upgrade_advice
        from .grading.pool import Pool
        from .terminal import note, progress, show_summary

        course, assignment = _open(folder, name)
        if advice := upgrade_advice(course, folder):
            note(advice)
        if not (students := course.students(name)):
            raise UserError(
                f"There are no submissions of {name!r} yet; run `nbgrader collect {name}` "
                "or `clustergrade import` first."
            )
        waiting = partial(note, "Waiting for another run to finish.")
        with open_writer(course, assignment, waiting) as writer, progress("Grading") as advance:
            summary = writer.grade(Pool(assignment, sandbox), students, force, advance)
    show_summary(summary, assignment, time.monotonic() - started)


@app.command()
def mark(
    name: Name,
    course: CourseFolder = HERE,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any that is free.")] = 0,
) -> None:
    """Mark written answers and clear flags, on a local web page."""
    from .gradebook.book import Book
    from .marking.desk import Desk
    from .marking.server import serve
    from .terminal import show_address

    opened, assignment = _open(course, name)
    with Book(opened, assignment) as book:
        serve(Desk(opened, assignment, book), port, show_address)


@app.command()
def report(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[Path | None, _output("By default, NAME-report.html in the course.")] = None,
) -> None:
    """Write one page on how the class did, and what it misunderstood."""
    from .gradebook.reporting import write_report

    write_report(*_open(course, name), output).show()


@app.command()
def handout(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[Path | None, _output("By default, NAME.zip in the course.", "ZIP")] = None,
) -> None:
    """Write the one zip that students need, to post on an LMS."""
    from .gradebook.exporting import write_handout

    write_handout(*_open(course, name), output).show()


@app.command("import")
def import_(
    name: Name,
    archive: Annotated[Path, typer.Argument(metavar="ARCHIVE", help="A zip or a folder.")],
    course: CourseFolder = HERE,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The LMS's own sheet of this class.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The LMS's, such as Europe/London.")
    ] = None,
) -> None:
    """Take submissions from Canvas, Moodle, Blackboard or a plain folder."""
    from .gradebook.importing import import_download

    notices = import_download(*_open(course, name), archive, roster, timezone)
    notices.remarks.append(f"Next: `clustergrade grade {name}`.")
    notices.show()


@app.command()
def export(
    name: Name,
    output: Annotated[Path, _output("Where the marks go.")],
    course: CourseFolder = HERE,
    into: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The LMS's own sheet, to fill a copy of.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column to fill, by title or number.")
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(min=0.01, max=1e6, metavar="N", help="Its maximum; by default, the sheet's."),
    ] = None,
) -> None:
    """Write the marks as a plain CSV, or into the LMS's own sheet."""
    from .gradebook.exporting import export_marks

    export_marks(*_open(course, name), output, into, column, out_of).show()


@app.command()
def feedback(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[
        Path | None, _output("By default, NAME-feedback in the course.", "PATH")
    ] = None,
) -> None:
    """Write the feedback pages as a zip that the LMS takes, or else as a folder."""
    from .gradebook.exporting import export_feedback

    export_feedback(*_open(course, name), output).show()


@app.command()
def gradescope(
    name: Name,
    output: Annotated[Path, _output("Where the autograder goes.", "ZIP")],
    course: CourseFolder = HERE,
) -> None:
    """Build a Gradescope autograder, from the course's assignment or the shipped one."""
    from .gradescope.bundle import write_bundle

    [assignment] = _chosen(name, _content_root(course))
    write_bundle(assignment, output).show()


@app.command()
def check(
    name: Name,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Notebooks or .py files.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one object for each file.")
    ] = False,
    course: CourseFolder = HERE,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade loose files, with the course's assignments or the shipped ones. Writes nothing."""
    with Sandbox(1 if len(files) == 1 else jobs, not no_sandbox, [course]) as sandbox:
        from .grading import loose
        from .terminal import show_file

        [assignment] = _chosen(name, _content_root(course))
        results = loose.grade_files(assignment, [Path(file) for file in files], sandbox)
    reports = [loose.as_json(*pair, assignment) for pair in zip(files, results, strict=True)]
    if as_json:
        print(json.dumps(reports, indent=1))
    for report in [] if as_json else reports:
        show_file(report)


def _open(folder: Path, name: str) -> tuple["Course", "Assignment"]:
    from .assignment import Assignment
    from .gradebook.course import Course

    course = Course.open(folder)
    return course, Assignment.find(name, course.root)


def _content_root(course: Path) -> Path:
    """A course's own content comes before what was shipped."""
    from .assignment import SHIPPED, assignment_names

    return course if course != HERE or assignment_names(course) else SHIPPED


def _chosen(name: str | None, root: Path) -> list["Assignment"]:
    from .assignment import Assignment, assignment_names

    return [
        Assignment.find(each, root) for each in ([name] if name else assignment_names(root) or [""])
    ]


def main() -> None:
    gc.set_threshold(50_000)  # importing the libraries makes many objects, and little garbage
    atexit.register(gc.freeze)  # nor is there any point in collecting on the way out
    os.environ.update(ONE_THREAD)  # before NumPy loads: the parallelism is between submissions
    for name in _NEEDLESS:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    retry = "Put that right and run again; finished work is kept."
    try:
        app(prog_name="clustergrade")
    except UserError as error:
        _stop(str(error))
    except OSError as error:
        _stop(f"{error.strerror or error}: {error.filename or 'while writing'}. {retry}")
    except Exception as error:
        if not type(error).__module__.startswith("sqlalchemy"):
            raise
        _stop(f"The gradebook cannot be used: {getattr(error, 'orig', error)}. {retry}")


def _stop(message: str) -> None:
    from .terminal import note

    note(message)
    sys.exit(1)
