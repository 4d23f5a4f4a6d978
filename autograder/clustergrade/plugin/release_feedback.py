"""`nbgrader release_feedback`: pages that are up to date, laid out as the exchange expects."""

import glob
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.exchange import abc, default

from ..commands.batch import open_writer
from ..commands.held_back import hold_back
from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.notices import Notices
from ..gradebook.course import Course
from ..gradebook.folders import Folders
from ..gradebook.globbing import matching
from ..gradebook.mark_store import MarkStore
from ..intake.folder import read_receipts
from .bridge import changed, exchange_command, our_assignments


class ReleaseFeedback(default.ExchangeReleaseFeedback):
    """Makes the course's own release command, with our safeguards for an assignment of ours."""

    def __new__(cls, /, **options: Any) -> Any:
        if cls is not ReleaseFeedback:  # the instructor's subclass, which is their own class
            return super().__new__(cls, **options)
        return exchange_command(_Safeguards, "release_feedback", options)


class _Safeguards(abc.ExchangeReleaseFeedback):
    """A mixin that redraws stale pages, then has the course's own class send a copy of them.

    The copy suits every exchange: its path has no glob characters, and it has a submitted notebook
    for each page. It leaves out anyone whose extension is still running.
    """

    def start(self) -> None:
        course, pattern = Course(self.coursedir, self.config), self.coursedir.assignment_id
        ours = our_assignments(self.coursedir)
        for name in ours:
            with changed(self.coursedir, assignment_id=name):
                self._send_ours(course, name)
        # A pattern may take in other assignments too.
        in_source = [folder.name for folder in course.folder("source", ".").glob("[!.]*")]
        for name in sorted(set(matching(in_source, pattern)) - set(ours)):
            with changed(self.coursedir, assignment_id=name):
                super().start()

    def _send_ours(self, course: Course, name: str) -> None:
        wanted = self.coursedir.student_id
        with tempfile.TemporaryDirectory(prefix="clustergrade-") as scratch:
            try:
                students, notices = self._copy_pages(course, name, Path(scratch))
            except UserError as error:
                self.fail(str(error))
            if not students and not notices.lists:
                self.log.warning("There is no feedback to release; grade the work first.")
            with changed(
                self.coursedir,
                directory_structure="{nbgrader_step}/{student_id}/{assignment_id}",
                feedback_directory=str(Path(scratch, "feedback")),
                submitted_directory=str(Path(scratch, "submitted")),
                student_id=glob.escape(wanted) if wanted in students else wanted,
            ):
                super().start()
        for heading, lines in notices.lists.items():
            for line in lines:
                self.log.warning("%s: %r", heading, line)

    def _copy_pages(self, course: Course, name: str, scratch: Path) -> tuple[list[str], Notices]:
        """Return the students whose pages were copied, and what to say of the others."""
        assignment, wanted = Assignment(course.root, name), self.coursedir.student_id
        with open_writer(course, assignment) as writer, MarkStore(course, assignment) as mark_store:
            writer.redraw(matching(course.students(name, "autograded"), wanted))
            with_pages, notices = course.students(name, "feedback"), Notices()
            held = hold_back(assignment, mark_store, with_pages, notices)
            students = [each for each in matching(with_pages, wanted) if each not in held]
            for student in students:
                _copy_for_sending(
                    Folders.of(course, name, student),
                    scratch / "feedback" / student / name,
                    scratch / "submitted" / student / name,
                    by_students_names=isinstance(self, default.ExchangeReleaseFeedback),
                )
        return students, notices


def _copy_for_sending(
    folders: Folders, feedback: Path, submitted: Path, by_students_names: bool
) -> None:
    """Copy one student's pages to `feedback`, and their receipts and notebooks to `submitted`.

    nbgrader's default exchange finds a page by the name that the student gave their notebook, so it
    needs `by_students_names`. nbexchange refuses any name but the released one, and reads the
    submitted notebook of that name.
    """
    shutil.copytree(folders.page.parent, feedback)
    submitted.mkdir(parents=True)
    for name, data in read_receipts(folders.submitted).items():
        (submitted / name).write_bytes(data)
    for page in list(feedback.glob("*.html")):
        if page.name != folders.page.name and not by_students_names:
            page.unlink()
            continue
        own = folders.submitted / f"{page.stem}.ipynb"
        is_plain = own.is_file() and not own.is_symlink() and not folders.submitted.is_symlink()
        notebook = own if is_plain else folders.notebook
        if notebook.exists():
            shutil.copyfile(notebook, submitted / own.name)
