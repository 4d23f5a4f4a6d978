"""Who may read and write a course's folders: its instructors, and nobody else."""

import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..content.assignment import assignment_names
from ..content.loading import CONTENT_FOLDERS
from .course import CONFIG_FILE, LOCK_FILE, Course

_SOLUTION_STEPS = ("source", "solution")
_STUDENT_STEPS = ("submitted", "autograded", "feedback")


def make_private(course: Course, path: Path) -> None:
    """Shut everyone but the instructors out of `path`, if this user is allowed to.

    Only a file's owner can change its mode. `grade` warns if a course's folder is left open.
    """
    with suppress(PermissionError):
        _change_mode(path, _private_mode(course, path))


def are_set(course: Course) -> bool:
    """Whether everything that holds solutions or students' work is private."""
    if sys.platform == "win32":  # it has no such modes
        return True
    return all(_mode(path) == _private_mode(course, path) for path in _private_paths(course))


def put_right(course: Course) -> list[str]:
    """Set the course's permissions. Returns a warning if some files belong to someone else."""
    if _has_only_our_assignments(course):
        # Made now, since nbgrader would make them for everyone to read.
        for step in (*_SOLUTION_STEPS, *_STUDENT_STEPS):
            course.folder(step, ".").mkdir(parents=True, exist_ok=True)
    modes = {path: _shared_mode(path) for path in _shared_paths(course)}
    modes |= {path: _private_mode(course, path) for path in _private_paths(course)}
    refused = []
    for path, mode in modes.items():
        try:
            _change_mode(path, mode)
        except PermissionError:
            refused.append(path)
    if not refused:
        return []
    return [f"Only its owner can set the permissions of {min(refused)}; ask them to run this too."]


def _has_only_our_assignments(course: Course) -> bool:
    sources = course.folder("source", ".").glob("[!.]*")
    return {path.name for path in sources if path.is_dir()} <= set(assignment_names(course.root))


def _private_paths(course: Course) -> list[Path]:
    """Return the paths that only instructors may read.

    Whatever other assignments use too is left as the course has it. So is the course's own folder,
    which students pass through to reach the exchange.
    """
    paths = [course.root / name for name in (*CONTENT_FOLDERS, "attempts")]
    for name in assignment_names(course.root):
        paths += [course.folder(step, name) for step in _SOLUTION_STEPS]
    if _has_only_our_assignments(course):
        paths += [course.folder(step, ".") for step in (*_SOLUTION_STEPS, *_STUDENT_STEPS)]
        if course.gradebook_file:
            paths.append(course.gradebook_file)
    return [path for path in paths if path.exists() and path != course.root]


def _shared_paths(course: Course) -> set[Path]:
    """Return all that another instructor of a `groupshared` course must be able to replace."""
    if not course.directory.groupshared:
        return set()
    paths = {course.root / name for name in (CONFIG_FILE, LOCK_FILE, "exchange")}
    if course.gradebook_file:
        paths.add(course.gradebook_file)
    for folder in _our_folders(course):
        paths |= {folder, *folder.rglob("*")}
        paths |= {parent for parent in folder.parents if parent.is_relative_to(course.root)}
    # A student's link may lead anywhere, and changing its mode would change its target's.
    return {path for path in paths if path.exists() and not path.is_symlink()}


def _our_folders(course: Course) -> Iterator[Path]:
    folders = [course.root / name for name in (*CONTENT_FOLDERS, "attempts")]
    for name in assignment_names(course.root):
        folders += [course.folder(step, name) for step in (*_SOLUTION_STEPS, "release")]
        for step in _STUDENT_STEPS:
            folders += [course.folder(step, name, each) for each in course.students(name, step)]
    return (folder for folder in folders if not folder.is_symlink())


def _mode(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


def _shared_mode(path: Path) -> int:
    if path.is_dir():
        return _mode(path) | stat.S_IRWXG | stat.S_ISGID
    return _mode(path) | stat.S_IRGRP | stat.S_IWGRP


def _private_mode(course: Course, path: Path) -> int:
    mode = _shared_mode(path) if course.directory.groupshared else _mode(path)
    return mode & ~course.outsiders


def _change_mode(path: Path, mode: int) -> None:
    if _mode(path) != mode:  # only a file's owner may set its mode, even to what it is
        path.chmod(mode)
