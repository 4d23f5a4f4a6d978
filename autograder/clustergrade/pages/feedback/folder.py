"""A student's `feedback/` folder, as nbgrader's exchange expects to find it."""

import secrets
from collections.abc import Mapping

from ...content.assignment import Assignment
from ...core.files import write_folder
from ...core.records import Marks, Result
from ...gradebook.folders import Folders
from ...gradebook.unearned import Unearned
from ...intake.choose import read_submission
from ...intake.folder import SECRET_FILE, TIMESTAMP_FILE, read_receipts
from .page import render_page, stamp_in

MAX_PAGE_COPIES = 5


def stamp_of_page(folders: Folders) -> str | None:
    """Return the stamp of the student's page as it is on disk, or None if they have no page."""
    try:
        with folders.page.open("rb") as page:
            return stamp_in(page.read(400))
    except FileNotFoundError:
        return None


def write_page(
    folders: Folders,
    assignment: Assignment,
    result: Result,
    marks: Marks,
    unearned: Mapping[str, Unearned],
    stamp: str,
) -> None:
    # `release_feedback` stops at the first folder that lacks either receipt.
    files = {TIMESTAMP_FILE: b"", SECRET_FILE: secrets.token_hex(64).encode()}
    # The real receipts come from `autograded/`, since `submitted/` may hold newer work by now.
    files |= read_receipts(folders.notebook.parent)
    # The student's saved pictures are kept only in the autograded notebook.
    work = read_submission(folders.notebook, assignment)
    html = render_page(assignment.worksheet, result, marks, work, unearned, stamp)
    page = html.encode(errors="replace")
    files[folders.page.name] = page
    # `fetch_feedback` asks for a page by the name of the notebook that the student submitted.
    names = _submitted_notebook_names(folders)
    if assignment.name not in names:
        for name in names[:MAX_PAGE_COPIES]:
            files[f"{name}.html"] = page
    write_folder(folders.page.parent, files, folders.file_mode)


def _submitted_notebook_names(folders: Folders) -> list[str]:
    if folders.submitted.is_symlink():
        return []
    return sorted(notebook.stem for notebook in folders.submitted.glob("*.ipynb"))
