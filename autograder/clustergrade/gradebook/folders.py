"""A student's `autograded/` and `feedback/` folders."""

import secrets
from collections.abc import Mapping
from pathlib import Path

from ..assignment import Assignment
from ..feedback.page import Answers, render_answers, render_page, stamp, stamp_in
from ..files import write_folder
from ..intake.choose import read_submission
from ..intake.folder import RECEIPTS, read_receipts
from ..records import Marks
from .course import Course
from .store import Stored


class Folders:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment, self._name = course, assignment, assignment.name

    def submitted(self, student: str) -> Path:
        return self._course.folder("submitted", self._name, student)

    def notebook(self, student: str) -> Path:
        return self._course.folder("autograded", self._name, student) / f"{self._name}.ipynb"

    def page(self, student: str) -> Path:
        return self._course.folder("feedback", self._name, student) / f"{self._name}.html"

    def write_notebook(self, student: str, notebook: bytes, receipts: Mapping[str, bytes]) -> None:
        """Nothing else that was handed in is copied: nbgrader would send it on as feedback."""
        path = self.notebook(student)
        write_folder(path.parent, {**receipts, path.name: notebook}, self._course.file_mode)

    def page_is_current(self, key: str, marks: Marks) -> bool:
        try:
            with self.page(marks.student).open("rb") as page:
                return stamp_in(page.read(400)) == stamp(self._assignment.worksheet, key, marks)
        except FileNotFoundError:
            return False

    def _render(self, stored: Stored, marks: Marks, answers: Answers | None) -> str:
        worksheet = self._assignment.worksheet
        if answers is None:
            # The student's saved pictures are kept only in the autograded notebook.
            work = read_submission(self.notebook(marks.student), self._assignment)
            answers = render_answers(worksheet, stored.result, work)
        return render_page(
            worksheet, stored.result, marks, answers, stamp(worksheet, stored.key, marks)
        )

    def write_page(self, stored: Stored, marks: Marks, answers: Answers | None = None) -> None:
        path = self.page(marks.student)
        # `release_feedback` stops at the first folder that lacks either receipt.
        files = dict(zip(RECEIPTS, (b"", secrets.token_hex(64).encode()), strict=True))
        # These belong to the work that was marked, even if more has been collected since.
        files |= read_receipts(self.notebook(marks.student).parent)
        page = self._render(stored, marks, answers).encode(errors="replace")
        files[path.name] = page
        # `fetch_feedback` asks for a page by the name of the notebook that the student submitted.
        submitted = self.submitted(marks.student)
        names = (
            []
            if submitted.is_symlink()
            else sorted(each.stem for each in submitted.glob("*.ipynb"))
        )
        files |= {f"{name}.html": page for name in names[:5] if self._name not in names}
        write_folder(path.parent, files, self._course.file_mode)
