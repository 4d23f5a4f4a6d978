"""The command line: parse, call, print. The imports are lazy, so `--help` is quick."""

import atexit
import gc
import io
import os
import sys
import time
from pathlib import Path
from typing import Annotated, Any, Literal
lazy from importlib.metadata import version

import typer
from typer.core import TyperGroup

from .core.errors import UserError
from .sandbox.host.launcher import ONE_THREAD, Sandbox
lazy from .commands import check as check_command
lazy from .commands import demo as demo_command
lazy from .commands import extend as extend_command
lazy from .commands import grade as grade_command
lazy from .commands import mark as mark_command
lazy from .commands import new as new_command
lazy from .commands import upgrade as upgrade_command
lazy from .commands import verify as verify_command
lazy from .commands.build import build_chosen
lazy from .commands.export import export_marks
lazy from .commands.export_totals import export_totals
lazy from .commands.feedback import export_feedback
lazy from .commands.handout import write_handout
lazy from .commands.history import show_history
lazy from .commands.import_ import import_download
lazy from .commands.init import set_up_course
lazy from .commands.opening import chosen_assignments, content_root
lazy from .commands.report import write_report
lazy from .commands.sample import write_pack
lazy from .commands.terminal import note, show
lazy from .content.assignment import Assignment
lazy from .gradebook.course import Course
lazy from .lms.extension_sheet import Request, read_requests
lazy from .lms.gradescope.bundle import write_bundle

# The commands in the order of a term, which docs/instructors.md follows too.
ROUTINE = {
    "Before the term": ("demo", "init", "new", "build", "verify", "upgrade"),
    "Hand out": ("handout", "gradescope", "extend"),
    "Take in and mark": ("import", "grade", "check", "mark", "report"),
    "Give back": ("feedback", "export"),
    "Appeals and examiners": ("history",),
}


class _ByRoutine(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for stage, names in ROUTINE.items():
            with formatter.section(stage):
                formatter.write_dl([(f"{n:<10}", self.commands[n].help or "") for n in names])


app = typer.Typer(
    cls=_ByRoutine,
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
Worksheets = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="The worksheets; by default, all that are shipped."),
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


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"clustergrade {version('clustergrade')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Show the version and exit."),
    ] = False,
) -> None:
    """The options that come before any command."""


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("demo-course"),
    names: Worksheets = None,
) -> None:
    """Take a made-up class from release to feedback."""
    demo_command.demo(folder, names or None)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    names: Worksheets = None,
    empty: Annotated[
        bool, typer.Option("--empty", help="Add none of them, as you will write your own.")
    ] = False,
) -> None:
    """Make an nbgrader course, or add the assignments to one."""
    if empty and names:
        raise typer.BadParameter("give either names or --empty")
    set_up_course(folder, [] if empty else names or None)


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    course: CourseFolder = HERE,
) -> None:
    """Start an assignment of your own, from a small one that works."""
    new_command.new(course, name)


@app.command()
def build(name: AnyName = None, course: CourseFolder = HERE) -> None:
    """Check an assignment for mistakes, and write its solved and its released notebook."""
    with Sandbox(1, isolate=None) as sandbox:
        build_chosen(course, name, sandbox)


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
    passed = [
        verify_command.verify(each, seeds, jobs)
        for each in chosen_assignments(name, content_root(course))
    ]
    raise typer.Exit(0 if all(passed) else 1)


@app.command()
def grade(
    name: Name,
    course: CourseFolder = HERE,
    jobs: Jobs = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Grade only this one.")] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade what was collected: marks into the gradebook, and a page for each student."""
    started = time.monotonic()
    with Sandbox(jobs, not no_sandbox, [course]) as sandbox:  # it warms up during the import
        grade_command.grade(course, name, sandbox, force, started, student)


@app.command()
def mark(
    name: Name,
    course: CourseFolder = HERE,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="By default, the same as last time.")
    ] = 0,
    markers: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Who marks, such as ann,bo; by default, you."),
    ] = None,
    second_sample: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Mark N answers to each written question twice."),
    ] = None,
    withdraw: Annotated[
        str | None, typer.Option(metavar="NAMES", help="End these markers' addresses, and stop.")
    ] = None,
) -> None:
    """Mark written answers and clear flags, on a local web page."""
    if withdraw is None:
        mark_command.mark(*_open(course, name), port, markers, second_sample)
    elif port or markers is not None or second_sample is not None:
        raise typer.BadParameter("give --withdraw by itself")
    else:
        mark_command.withdraw(*_open(course, name), withdraw)


@app.command()
def report(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[Path | None, _output("By default, NAME-report.html in the course.")] = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="COURSE", help="Compare with that course's work too. May be repeated."
        ),
    ] = None,
) -> None:
    """Write one page on how the class did, and what it misunderstood."""
    show(write_report(*_open(course, name), output, earlier or []))


@app.command()
def handout(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[
        Path | None, _output("FILE.ipynb for one notebook; by default, NAME.zip in the course.")
    ] = None,
) -> None:
    """Write the one file that students need, to post on an LMS."""
    show(write_handout(*_open(course, name), output))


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
    notices = import_download(*_open(course, name), archive, roster, timezone)
    notices.remarks.append(f"Next: `clustergrade grade {name}`.")
    show(notices)


@app.command()
def extend(
    name: Name,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help="Their id.")] = None,
    course: CourseFolder = HERE,
    until: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Such as '25 March 5pm'; `none` cancels an extension."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="CSV", help="Many, under `student,until`.")
    ] = None,
) -> None:
    """Give a student a later deadline, before or after they hand in."""
    if csv and student is None:
        requests = read_requests(csv, until)
    elif student is not None and until is not None and not csv:
        requests = [Request(student, until)]
    else:
        raise typer.BadParameter("give either STUDENT and --until TIME, or --csv CSV")
    show(extend_command.extend(*_open(course, name), requests))


@app.command()
def export(
    output: Annotated[Path, _output("Where the marks go.")],
    name: AnyName = None,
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
    comments: Annotated[
        bool, typer.Option("--comments", help="Add the markers' comments to the plain CSV.")
    ] = False,
) -> None:
    """Write the marks as a plain CSV, or into the LMS's own sheet; with no name, the totals."""
    if name is not None:
        show(export_marks(*_open(course, name), output, into, column, out_of, comments))
    elif into or column or out_of or comments:
        raise typer.BadParameter("--into, --column, --out-of and --comments need a NAME")
    else:
        show(export_totals(Course.open(course), output))


@app.command()
def feedback(
    name: Name,
    course: CourseFolder = HERE,
    output: Annotated[
        Path | None, _output("By default, NAME-feedback or NAME-sample in the course.", "PATH")
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write the examiner's pack instead, with N scripts."),
    ] = None,
) -> None:
    """Write the feedback pages as a zip that the LMS takes, or else as a folder."""
    if sample:
        show(write_pack(*_open(course, name), sample, output))
    else:
        show(export_feedback(*_open(course, name), output))


@app.command()
def history(
    name: Name,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="By default, the whole class.")
    ] = None,
    course: CourseFolder = HERE,
    output: Annotated[Path | None, _output("Write it there, and do not print it.", "CSV")] = None,
) -> None:
    """List every change of a mark, oldest first: who made it, when and why."""
    show_history(*_open(course, name), student, output)


@app.command()
def upgrade(
    name: AnyName = None,
    course: CourseFolder = HERE,
    unreleased: Annotated[
        bool, typer.Option("--unreleased", help="No student has the worksheet: upgrade it too.")
    ] = False,
    prefer: Annotated[
        Literal["mine", "shipped"] | None, typer.Option(help="Whose edit wins where two clash.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the changes and their effect, and make none.")
    ] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Bring the shipped fixes into a course, and keep your own edits."""
    upgrade_command.upgrade(
        course, name, upgrade_command.Options(unreleased, prefer, dry_run, jobs, not no_sandbox)
    )


@app.command()
def gradescope(
    name: Name,
    output: Annotated[Path, _output("Where the autograder goes.", "ZIP")],
    course: CourseFolder = HERE,
) -> None:
    """Build a Gradescope autograder, from the course's assignment or the shipped one."""
    show(write_bundle(Assignment.find(name, content_root(course)), output))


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
        check_command.check(course, name, files, sandbox, as_json)


def _open(folder: Path, name: str) -> tuple[Course, Assignment]:
    course = Course.open(folder)
    return course, Assignment.find(name, course.root)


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
        _stop(*error.args)
    except OSError as error:
        problem = f"{error.strerror or error}: {error.filename or 'while writing'}."
        if sys.platform == "win32" and isinstance(error, PermissionError):
            problem += " Another program, such as Excel, may have it open."
        _stop(f"{problem} {retry}")
    except Exception as error:
        if not type(error).__module__.startswith("sqlalchemy"):
            raise
        _stop(f"The gradebook cannot be used: {getattr(error, 'orig', error)}. {retry}")


def _stop(*lines: str) -> None:
    for line in lines:
        note(line)
    sys.exit(1)
