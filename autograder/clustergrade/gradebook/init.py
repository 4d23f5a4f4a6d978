"""`clustergrade init`: a new nbgrader course, or our assignments in one that exists."""

import re
import shutil
from pathlib import Path

from ..assignment import CONTENT_FOLDERS, SHIPPED, Assignment, assignment_names
from ..errors import UserError
from ..files import write_file
from .build import build, refuse_to_overwrite
from .course import CONFIG_FILE, Course

_NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821
course = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "{course_id}"
c.CourseDirectory.root = str(course)
c.Exchange.root = str(course / "exchange")
"""
_HOOKS = {
    "Autograde.exporter_class": "Autograder",
    "GenerateFeedback.exporter_class": "FeedbackPage",
    "ExchangeFactory.release_feedback": "ReleaseFeedback",
}
_PRIVATE = (*CONTENT_FOLDERS, "source", "submitted", "autograded", "feedback")


def init(folder: Path) -> list[str]:
    """Adds only what is missing. Returns a warning for each setting that it could not make."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    if folder.resolve() == SHIPPED:
        raise UserError(
            f"{folder} is where clustergrade keeps its own content; choose another folder."
        )
    new = not any((folder / name).exists() for name in (CONFIG_FILE, "gradebook.db", "source"))
    fresh = [folder / name for name in (*_PRIVATE, "gradebook.db") if not (folder / name).exists()]
    if new:
        course_id = re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip("-.") or "course"
        write_file(folder / CONFIG_FILE, _NEW_CONFIG.format(course_id=course_id).encode())
        (folder / "exchange").mkdir(exist_ok=True)
    elif not (folder / CONFIG_FILE).exists():  # a course that is configured elsewhere
        write_file(folder / CONFIG_FILE, b"c = get_config()  # noqa: F821\n")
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
    # Students must be able to enter the course folder to reach the exchange inside it.
    shared = 0o070 * course.directory.groupshared
    for path in fresh:
        if new and path.name in _PRIVATE:
            path.mkdir(exist_ok=True)
        if path.exists():
            path.chmod(path.stat().st_mode & (0o7700 | shared))
    return _add_hooks(folder / CONFIG_FILE, course)


def _add_hooks(path: Path, course: Course) -> list[str]:
    lines, warnings = [], []
    for setting, name in _HOOKS.items():
        section, key = setting.split(".")
        ours = f"clustergrade.plugin.{name}"
        if key not in course.config[section] and (
            section == "ExchangeFactory" or key not in course.config.BaseConverter
        ):
            lines.append(f'c.{setting} = "{ours}"\n')
        elif course.config[section].get(key) != ours:
            warnings.append(
                f"{path} has its own {setting}, which was kept; see the instructor's guide."
            )
    if lines:
        header = "\n# clustergrade takes over for the folders in assignments/, and leaves the rest alone.\n"
        write_file(path.resolve(), path.read_bytes() + "".join([header, *lines]).encode())
    return warnings
