"""`nbgrader release_feedback`: pages that are up to date, laid out as the exchange expects."""

import glob
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.exchange import abc, default

from ..commands.batch import open_writer
from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import Course
from ..gradebook.folders import Folders
from ..gradebook.globbing import matching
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
    for each page.
    """

    def start(self) -> None:
        course = Course(self.coursedir, self.config)
        ours, wanted = our_assignments(self.coursedir), self.coursedir.student_id
        try:
            for name in ours:
                with open_writer(course, Assignment(course.root, name)) as writer:
                    writer.redraw(matching(course.students(name, "autograded"), wanted))
        except UserError as error:
            self.fail(str(error))
        if ours != [self.coursedir.assignment_id]:  # a pattern, which may take in other assignments
            super().start()
            return
        [name] = ours
        with tempfile.TemporaryDirectory(prefix="clustergrade-") as scratch:
            with course.lock():
                students = matching(course.students(name, "feedback"), wanted)
                for student in students:
                    _copy_for_sending(
                        Folders.of(course, name, student),
                        Path(scratch, "feedback", student, name),
                        Path(scratch, "submitted", student, name),
                        by_students_names=isinstance(self, default.ExchangeReleaseFeedback),
                    )
            if not students:
                self.log.warning("There is no feedback to release; grade the work first.")
            with changed(
                self.coursedir,
                directory_structure="{nbgrader_step}/{student_id}/{assignment_id}",
                feedback_directory=str(Path(scratch, "feedback")),
                submitted_directory=str(Path(scratch, "submitted")),
                student_id=glob.escape(wanted) if wanted in students else wanted,
            ):
                super().start()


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
