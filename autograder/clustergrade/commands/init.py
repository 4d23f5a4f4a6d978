"""`clustergrade init`: make an nbgrader course, join one, or bring one up to date."""

import re
import shlex
import shutil
from pathlib import Path

from ..content.assignment import SHIPPED, Assignment, assignment_names
from ..core.errors import UserError
from ..core.files import write_file
from ..gradebook import hooks, permissions
from ..gradebook.course import CONFIG_FILE, Course
from .build import build, refuse_to_overwrite
from .terminal import note, say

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
    command = shlex.join(["clustergrade", "init", str(folder)])
    return f"This course's settings or permissions are out of date; run `{command}`."


def set_up_course(folder: Path) -> None:
    for warning in init(folder):
        note(warning)
    names = assignment_names(SHIPPED)
    say(f"{folder} is ready, with: {', '.join(names)}.", "bold")
    say("The installed package holds the solutions, so keep it where students cannot read it.")
    say(f"Next, in {folder}: `nbgrader release_assignment {names[0]}`.")


def init(folder: Path) -> list[str]:
    """Adds only what is missing. Returns a warning for each thing that it could not put right."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    if folder.resolve() == SHIPPED:
        raise UserError(
            f"{folder} is where clustergrade keeps its own content; choose another folder."
        )
    new = not any((folder / name).exists() for name in (CONFIG_FILE, "gradebook.db", "source"))
    if new:
        course_id = re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip("-.") or "course"
        write_file(folder / CONFIG_FILE, _NEW_CONFIG.format(course_id=course_id).encode())
        (folder / "exchange").mkdir(exist_ok=True)
    else:
        _ensure_config(folder)
    course = Course.open(folder)
    names = [
        name for name in assignment_names(SHIPPED) if name not in assignment_names(course.root)
    ]
    for name in names:
        refuse_to_overwrite(course, name)
    for name in names:
        shipped, copy = Assignment(SHIPPED, name), Assignment(course.root, name)
        if copy.folder.exists() or copy.reference.exists():
            raise UserError(
                f"{copy.folder} or {copy.reference} is in the way; move it and try again."
            )
        copy.reference.parent.mkdir(exist_ok=True)
        shutil.copyfile(shipped.reference, copy.reference)
        shutil.copytree(shipped.folder, copy.folder, ignore=shutil.ignore_patterns("__pycache__"))
    if not (settings := course.root / "assignments" / "settings.toml").exists():
        shutil.copyfile(SHIPPED / "assignments" / settings.name, settings)
    for name in assignment_names(SHIPPED):
        if not (course.folder("source", name) / f"{name}.ipynb").exists():
            build(course, Assignment(course.root, name))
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


def _ensure_config(folder: Path) -> None:
    """A course that is configured elsewhere may have no file of its own."""
    if not (folder / CONFIG_FILE).exists():
        write_file(folder / CONFIG_FILE, b"c = get_config()  # noqa: F821\n")
