"""`clustergrade init`: make an nbgrader course, join one, or bring one up to date."""

import re
import shutil
from pathlib import Path

from nbgrader import api

from ..content.assignment import SHIPPED, Assignment, assignment_names
from ..content.edition_file import EDITION_FILE, new_edition, write_edition
from ..content.loading import CONTENT_FOLDERS
from ..content.origin import content_of, has_newer_checks, record_origin
from ..content.worksheet import KIT
from ..core.errors import UserError
from ..core.files import write_file
from ..gradebook import hooks, permissions
from ..gradebook.course import CONFIG_FILE, HAS_EXCHANGE, Course
from .build import build, refuse_to_overwrite, write_notebooks
from .terminal import command_line, note, say

_NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821
course = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "{course_id}"
c.CourseDirectory.root = str(course)
c.Exchange.root = str(course / "exchange")
"""


def upgrade_advice(course: Course, opened_in: Path) -> str:
    """Empty if the course has the settings and permissions that `init` would give it."""
    if hooks.are_set(course) and permissions.are_set(course):
        return ""
    # In a folder with no config of its own, `init` would start a new course.
    folder = opened_in if (opened_in / CONFIG_FILE).is_file() else course.root
    # With no names, `init` would also add the shipped worksheets that the course does without.
    lacks_some = set(assignment_names(SHIPPED)) - set(assignment_names(course.root))
    names = assignment_names(course.root) if lacks_some else []
    command = command_line("clustergrade", "init", str(folder), *names)
    return f"This course's settings or permissions are out of date; run `{command}`."


def newer_checks_advice(assignment: Assignment) -> str:
    """Empty unless the assignment is a copy of a shipped one whose checks have changed since."""
    if not has_newer_checks(assignment, Assignment(SHIPPED, assignment.name)):
        return ""
    return (
        f"This clustergrade ships newer checks for {assignment.name} than the course has; "
        f"see `clustergrade upgrade {assignment.name} --dry-run`."
    )


def set_up_course(folder: Path, names: list[str] | None) -> None:
    for warning in init(folder, names):
        note(warning)
    present = assignment_names(Course.open(folder).root)
    if not present:
        say(f"{folder} is ready. Next, in {folder}: `clustergrade new NAME`.", "bold")
        return
    say(f"{folder} is ready, with: {', '.join(present)}.", "bold")
    say("The installed package holds the solutions, so keep it where students cannot read it.")
    release = "nbgrader release_assignment" if HAS_EXCHANGE else "clustergrade handout"
    say(f"Next, in {folder}: `{release} {(names or present)[0]}`.")


def init(folder: Path, names: list[str] | None = None) -> list[str]:
    """Adds only what is missing. Returns a warning for each thing that it could not put right.

    `names` are the worksheets that the course should have; by default, all that are shipped.
    """
    shipped = assignment_names(SHIPPED)
    names = shipped if names is None else list(dict.fromkeys(names))
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    if folder.resolve() == SHIPPED:
        raise UserError(
            f"{folder} is where clustergrade keeps its own content; choose another folder."
        )
    is_new = not any((folder / name).exists() for name in (CONFIG_FILE, "gradebook.db", "source"))
    if is_new:
        _refuse_unknown(names, shipped + assignment_names(folder))
        course_id = re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip("-.") or "course"
        write_file(folder / CONFIG_FILE, _NEW_CONFIG.format(course_id=course_id).encode())
        (folder / "exchange").mkdir(exist_ok=True)
    else:
        _ensure_config(folder)
    course = Course.open(folder)
    present = assignment_names(course.root)
    _refuse_unknown(names, shipped + present)
    copies = [Assignment(course.root, name) for name in names if name not in present]
    _refuse_what_is_in_the_way(course, copies)
    if (is_new or not present) and not _has_numbers_already(course):
        write_edition(course.root, new_edition())
    _copy_in(course, copies)
    for name in names:
        if (course.folder("source", name) / f"{name}.ipynb").exists():
            continue
        if name in present:
            build(course, Assignment(course.root, name))
        else:  # a fresh copy has no mistakes to look for, and `grade` proves it on this machine
            write_notebooks(course, Assignment(course.root, name))
    if not names:  # a build would have made it; made later, it would be open for all to read
        api.Gradebook(course.directory.db_url, course.directory.course_id).close()
    return bring_settings_up_to_date(course, folder)


def bring_settings_up_to_date(course: Course, folder: Path) -> list[str]:
    """Write our lines of nbgrader's config, and set the permissions. Returns any warnings."""
    # nbgrader reads the config of the folder that it is run in, and then that of the course's root.
    for place in {folder.resolve(), course.root.resolve()}:
        _ensure_config(place)
        hooks.write(place / CONFIG_FILE)
    warnings = permissions.put_right(course)
    if "?" in str(course.root) and course.gradebook_file:
        warnings.append(
            "nbgrader reads the course's path only as far as the '?', so the gradebook is "
            f"{course.gradebook_file}. Keep that file with the course."
        )
    if not hooks.are_set(Course.open(folder)):
        warnings.append(
            f"clustergrade's lines in {folder / CONFIG_FILE} have no effect; move them to its end."
        )
    return warnings


def _has_numbers_already(course: Course) -> bool:
    """A worksheet that was built with no edition fixes the course's numbers, as an edition does."""
    folders = (course.folder(step, "*") for step in ("source", "release"))
    was_built = any(any(folder.parent.glob(f"*/{KIT}")) for folder in folders)
    return was_built or (course.root / EDITION_FILE).exists()


def _refuse_unknown(names: list[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise UserError(
            f"There is no worksheet called {unknown[0]!r}; choose from: "
            f"{', '.join(sorted(set(known)))}, or write your own with `clustergrade new`."
        )


def _refuse_what_is_in_the_way(course: Course, copies: list[Assignment]) -> None:
    for copy in copies:
        refuse_to_overwrite(course, copy.name)
        if copy.folder.exists() or copy.reference.exists():
            raise UserError(
                f"{copy.folder} or {copy.reference} is in the way; move it and try again."
            )


def _copy_in(course: Course, copies: list[Assignment]) -> None:
    for folder in CONTENT_FOLDERS:
        (course.root / folder).mkdir(exist_ok=True)
    for copy in copies:
        shipped = Assignment(SHIPPED, copy.name)
        shutil.copyfile(shipped.reference, copy.reference)
        shutil.copytree(shipped.folder, copy.folder, ignore=shutil.ignore_patterns("__pycache__"))
        record_origin(copy, content_of(shipped))
    if not (settings := course.root / "assignments" / "settings.toml").exists():
        shutil.copyfile(SHIPPED / "assignments" / settings.name, settings)


def _ensure_config(folder: Path) -> None:
    """A course that is configured elsewhere may have no file of its own."""
    if not (folder / CONFIG_FILE).exists():
        write_file(folder / CONFIG_FILE, b"c = get_config()  # noqa: F821\n")
