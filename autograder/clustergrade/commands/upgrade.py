"""`clustergrade upgrade`: bring the shipped fixes into a course, and keep the instructor's edits."""

import itertools
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from nbgrader.exchange.default import Exchange

from ..content.assignment import SHIPPED, Assignment
from ..content.merging import Side, diff, merge
from ..content.origin import (
    Files,
    Origin,
    content_of,
    differing,
    find_origin,
    is_what_is_asked,
    record_origin,
    unfinished_marker,
)
from ..core.errors import UserError
from ..core.files import write_file, write_zip
from ..core.notices import count
from ..gradebook.course import QUIET, Course
from ..gradebook.permissions import make_private
from ..sandbox.host.launcher import Sandbox
from .build import refuse_to_overwrite, write_notebooks
from .init import bring_settings_up_to_date
from .opening import chosen_assignments
from .terminal import note, say, say_lines
from .upgrade_trial import marks_that_would_move, trial_copy, write_changes
from .verify import verify


@dataclass(frozen=True)
class Options:
    unreleased: bool = False  # the instructor's word that no student has the worksheet
    prefer: Side | None = None
    dry_run: bool = False
    jobs: int | None = None
    isolate: bool = True


@dataclass(frozen=True)
class Plan:
    """One assignment's upgrade."""

    before: Files
    after: Files
    origin: Files  # what this upgrade merges from
    next_origin: Files
    held_back: list[str]  # the diff of the shipped questions that are not taken


def upgrade(folder: Path, name: str | None, options: Options, shipped: Path = SHIPPED) -> None:
    """One assignment's trouble does not stop another's upgrade."""
    course, problems = Course.open(folder), list[str]()
    for assignment in chosen_assignments(name, course.root):
        try:
            _upgrade(course, assignment, Assignment(shipped, assignment.name), options)
        except UserError as error:
            problems += [*error.args, f"{assignment.name} was not changed."]
    if problems:
        raise UserError(*problems)
    if not options.dry_run:
        for warning in bring_settings_up_to_date(course, folder):
            note(warning)


def _upgrade(course: Course, assignment: Assignment, shipped: Assignment, options: Options) -> None:
    name = assignment.name
    if (origin := find_origin(assignment, shipped)) is None:
        say(f"{name} is your own, so nothing is shipped for it.")
        return
    if origin.is_from_a_newer_release:
        raise UserError(
            f"{name} is from clustergrade {origin.version}; install that or a later one."
        )
    if options.unreleased:
        _refuse_if_out(course, name)
        refuse_to_overwrite(course, name)
    plan = plan_upgrade(assignment, shipped, origin, options)
    if plan.before == plan.after and not unfinished_marker(assignment).exists():
        say(f"{name} has all the shipped {'checks' if plan.held_back else 'fixes'}.", "bold")
        _show_held_back(name, plan, in_full=options.dry_run)
        if not options.dry_run and (plan.next_origin != plan.origin or not origin.version):
            with course.lock():
                record_origin(assignment, plan.next_origin)
        return
    _show_changes(name, plan, in_full=options.dry_run)
    _show_held_back(name, plan, in_full=True)
    is_graded = bool(course.students(name, "autograded"))
    _try_out(course, assignment, plan, options, is_graded)
    if options.dry_run:
        say(f"{name} was not changed, as this is a dry run.", "bold")
        return
    backup = _apply(course, assignment, plan, rebuild=options.unreleased)
    say(f"Upgraded {name}. {backup} has the files as they were, and a diff.", "bold")
    if not options.unreleased:
        say(f"To give out the new self-checks too: `clustergrade build {name}`, and release again.")
    if is_graded:
        say(f"No mark has moved yet. Next: `clustergrade grade {name}`.")


def plan_upgrade(
    assignment: Assignment, shipped: Assignment, origin: Origin, options: Options
) -> Plan:
    """Nothing shows for certain that a worksheet is not out, so the instructor has to say so."""
    before, newest = content_of(assignment), content_of(shipped)
    offered = newest
    if not options.unreleased:
        offered = {path: data for path, data in newest.items() if not is_what_is_asked(path)}
        offered |= {path: data for path, data in origin.files.items() if is_what_is_asked(path)}
    merged = merge(origin.files, before, offered, options.prefer)
    if merged.clashes:
        lines = []
        for path, clash in merged.clashes.items():
            lines += [f"Your edit of {path} clashes with a shipped one:"]
            lines += [f"  {line}" for line in clash]
        raise UserError(
            *lines,
            "Add `--prefer mine` or `--prefer shipped` to settle these. Every other edit is kept "
            "either way, and the backup has all of yours.",
        )
    held_back = list(itertools.chain(*diff(offered, newest).values()))
    return Plan(before, merged.files, origin.files, offered, held_back)


def _refuse_if_out(course: Course, name: str) -> None:
    exchange = Path(Exchange(config=course.config, log=QUIET).root)
    released = exchange / course.directory.course_id / "outbound" / name
    if course.students(name) or course.students(name, "autograded"):
        raise UserError(f"Work on {name} has been handed in, so leave out --unreleased.")
    for path in (released, course.root / f"{name}.zip"):
        if path.exists():
            raise UserError(
                f"{name} is out, as {path}, so leave out --unreleased. "
                "If no student has taken it, remove that first."
            )


def _show_changes(name: str, plan: Plan, in_full: bool) -> None:
    changes = diff(plan.before, plan.after)
    say(f"The upgrade of {name} changes {count(len(changes), 'file')}:", "bold")
    for path, lines in changes.items():
        added, removed = (sum(line[0] == sign for line in lines[2:]) for sign in "+-")
        kind = "changed" if path in plan.after else "removed"
        say(f"  {kind if path in plan.before else 'added':<8}{path} (+{added} -{removed})")
    if in_full:
        say_lines(itertools.chain(*changes.values()))


def _show_held_back(name: str, plan: Plan, in_full: bool) -> None:
    if not plan.held_back:
        return
    say("The shipped worksheet has changed too. Yours stays as it is, as students may have it.")
    if in_full:
        say("The shipped checks go with this wording, so read it for any rule that is new to them:")
        say_lines(f"  {line}" for line in plan.held_back)
    say(f"If no student has it yet: `clustergrade upgrade {name} --unreleased`.")


def _try_out(
    course: Course, assignment: Assignment, plan: Plan, options: Options, is_graded: bool
) -> None:
    """A copy that fails is left in place, since the messages point to its lines."""
    folder = Path(tempfile.mkdtemp(prefix="clustergrade-upgrade-")).resolve()
    trial = trial_copy(assignment, plan.before, plan.after, folder)
    failed = (
        f"With the upgrade, {assignment.name} does not pass `verify`; that copy is in {folder}."
    )
    try:
        passed = verify(trial, 1, options.jobs)
    except UserError as error:
        raise UserError(*error.args, failed) from None
    if not passed:
        raise UserError(failed)
    try:
        if is_graded:
            with Sandbox(options.jobs, options.isolate, [course.root, folder]) as sandbox:
                moves = marks_that_would_move(course, assignment, trial, sandbox)
            say(f"Marks that the next `grade` will move, with this upgrade ({len(moves)}):", "bold")
            say_lines(f"  {move}" for move in moves or ["none"])
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _apply(course: Course, assignment: Assignment, plan: Plan, rebuild: bool) -> Path:
    """Return the backup. The record moves on last, so that an interrupted run can be repeated."""
    with course.lock():
        if edited := differing(content_of(assignment), plan.before):
            raise UserError(f"{edited[0]} changed while the upgrade was being tried; run it again.")
        backup = _back_up(course, assignment, plan)
        # A course may have no record yet, and its origin could not be told from a mix of files.
        record_origin(assignment, plan.origin)
        write_file(unfinished_marker(assignment), b"")
        write_changes(course.root, plan.before, plan.after)
        record_origin(assignment, plan.next_origin)
    if rebuild:  # this takes the lock itself
        write_notebooks(course, Assignment(course.root, assignment.name))
    unfinished_marker(assignment).unlink(missing_ok=True)
    return backup


def _back_up(course: Course, assignment: Assignment, plan: Plan) -> Path:
    folder = course.root / "backups"
    folder.mkdir(exist_ok=True)
    make_private(course, folder)
    names = (folder / f"{assignment.name}-{number}.zip" for number in itertools.count(1))
    backup = next(path for path in names if not path.exists())
    files = {
        path.relative_to(course.root).as_posix(): path.read_bytes()
        for path in [*assignment.folder.rglob("*"), assignment.reference]
        if path.is_file() and "__pycache__" not in path.parts
    }
    changes = itertools.chain(*diff(plan.before, plan.after).values())
    files[f"{folder.name}/{backup.stem}.diff"] = "".join(f"{line}\n" for line in changes).encode()
    write_zip(backup, files.items(), private=not course.directory.groupshared)
    return backup
