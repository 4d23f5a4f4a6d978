"""A student's `feedback/` folder, as nbgrader's exchange expects to find it."""

import secrets

from ...content.assignment import Assignment
from ...core.files import write_folder
from ...core.records import Marks, Result
from ...gradebook.folders import Folders
from ...intake.choose import read_submission
from ...intake.folder import RECEIPTS, read_receipts
from .page import render_page, stamp_in


def stamp_of_page(folders: Folders) -> str | None:
    try:
        with folders.page.open("rb") as page:
            return stamp_in(page.read(400))
    except FileNotFoundError:
        return None


def write_page(
    folders: Folders, assignment: Assignment, result: Result, marks: Marks, stamp: str
) -> None:
    # `release_feedback` stops at the first folder that lacks either receipt.
    files = dict(zip(RECEIPTS, (b"", secrets.token_hex(64).encode()), strict=True))
    # These belong to the work that was marked, even if more has been collected since.
    files |= read_receipts(folders.notebook.parent)
    # The student's saved pictures are kept only in the autograded notebook.
    work = read_submission(folders.notebook, assignment)
    page = render_page(assignment.worksheet, result, marks, work, stamp).encode(errors="replace")
    files[folders.page.name] = page
    # `fetch_feedback` asks for a page by the name of the notebook that the student submitted.
    notebooks = [] if folders.submitted.is_symlink() else folders.submitted.glob("*.ipynb")
    names = sorted(each.stem for each in notebooks)
    files |= {f"{name}.html": page for name in names[:5] if assignment.name not in names}
    write_folder(folders.page.parent, files, folders.file_mode)
