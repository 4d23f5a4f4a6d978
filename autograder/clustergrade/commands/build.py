"""`clustergrade build`: a worksheet -> `source/`, `release/` and the gradebook's list of cells."""

import json
from contextlib import nullcontext
from pathlib import Path

import nbformat
from nbgrader import api
from nbgrader.preprocessors import SaveCells

from ..content.assignment import Assignment
from ..content.labkit import released_kit
from ..content.notebooks import Notebook, notebook, template, to_bytes
from ..content.wording import remember_wording
from ..content.worksheet import KIT
from ..core.errors import UserError
from ..core.files import digest, write_file, write_folder
from ..gradebook.course import QUIET, Course
from ..gradebook.permissions import make_private
from ..grading.survey import survey
from ..sandbox.host.launcher import Sandbox
from .opening import chosen_assignments
from .terminal import note, say


def build_chosen(folder: Path, name: str | None, sandbox: Sandbox) -> None:
    """One assignment's mistakes neither stop another's build nor hide its mistakes."""
    course, mistakes = Course.open(folder), list[str]()
    for assignment in chosen_assignments(name, course.root):
        try:
            remarks = build(course, assignment, sandbox)
        except UserError as error:
            mistakes += error.args
            continue
        for remark in remarks:
            note(remark)
        release = course.folder("release", assignment.name)
        say(f"Built {release} ({assignment.worksheet.points:g} points).")
    if mistakes:
        raise UserError(*mistakes)


def build(course: Course, assignment: Assignment, sandbox: Sandbox | None = None) -> list[str]:
    """Nothing is written unless the model answers earn everything. Returns any remarks."""
    refuse_to_overwrite(course, assignment.name)  # quick, so it need not wait for the survey
    with nullcontext(sandbox) if sandbox else Sandbox(1, isolate=None) as running:
        remarks = survey(assignment, running)
    write_notebooks(course, assignment)
    return remarks


def write_notebooks(course: Course, assignment: Assignment) -> None:
    """Everything that can be refused is tried before any file is touched."""
    name, url = assignment.name, course.directory.db_url
    released = template(assignment.worksheet)
    with course.lock():
        refuse_to_overwrite(course, name)
        _refuse_to_restructure(course, name, released)
        remember_wording(
            assignment.folder,
            assignment.worksheet,
            course.folder("release", name) / f"{name}.ipynb",
        )
        solved = notebook(assignment.worksheet, assignment.solved)
        solved["metadata"]["clustergrade"] = {"cells": _content(solved)}
        kit = released_kit(assignment)
        with api.Gradebook(url, course.directory.course_id) as gradebook:
            gradebook.update_or_create_assignment(name)
        resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": url}}
        SaveCells(log=QUIET).preprocess(nbformat.from_dict(released), resources)
        course.folder("source", name).mkdir(parents=True, exist_ok=True)
        make_private(course, course.folder("source", name))
        for step, book in [("source", solved), ("release", released)]:
            folder = course.folder(step, name)
            write_file(folder / f"{name}.ipynb", to_bytes(book))
            for file, data in assignment.files.items():
                write_file(folder / file, data)
            write_folder(folder / KIT, kit, course.file_mode)


def _content(book: Notebook) -> str:
    return digest(
        "".join(cell["source"]) for cell in book["cells"] if "".join(cell["source"]).strip()
    )


def refuse_to_overwrite(course: Course, name: str) -> None:
    for path in sorted(course.folder("source", name).glob("*.ipynb")):
        if not (stamp := _stamp(path, name)):
            raise UserError(
                f"The course already has its own assignment called {name!r} ({path}); rename one of them."
            )
        if stamp != _content(json.loads(path.read_bytes())):
            raise UserError(
                f"{path} was edited by hand, and building would lose that; "
                f"make the change in assignments/{name}/worksheet.py, and delete the notebook."
            )


def _stamp(path: Path, name: str) -> str | None:
    try:
        return (
            str(json.loads(path.read_bytes())["metadata"]["clustergrade"]["cells"])
            if path.stem == name
            else None
        )
    except ValueError, KeyError, TypeError:
        return None


def _refuse_to_restructure(course: Course, name: str, released: Notebook) -> None:
    cells = {
        cell["metadata"]["nbgrader"]["grade_id"]
        for cell in released["cells"]
        if "nbgrader" in cell["metadata"]
    }
    with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
        try:
            assignment = gradebook.find_assignment(name)
        except api.MissingEntry:
            return
        if any(each.name != name for each in assignment.notebooks):
            raise UserError(
                f"The gradebook already has its own assignment called {name!r}; rename one of them."
            )
        changed = cells ^ {cell.name for each in assignment.notebooks for cell in each.source_cells}
        if changed and assignment.num_submissions:
            questions = ", ".join(sorted({id.removeprefix("check-") for id in changed}))
            raise UserError(
                f"Questions cannot be added or removed ({questions}) once work has been graded, "
                "as nbgrader keeps a mark for each; set a question's points to 0 to withdraw it."
            )
