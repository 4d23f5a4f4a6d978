"""A student's `autograded/` and `feedback/` folders."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..core.files import write_folder
from .course import Course


@dataclass(frozen=True)
class Folders:
    """Where one student's files are. It holds plain paths, so that it can be sent to a worker."""

    submitted: Path
    notebook: Path
    page: Path
    file_mode: int

    @classmethod
    def of(cls, course: Course, name: str, student: str) -> Folders:
        return cls(
            course.folder("submitted", name, student),
            course.folder("autograded", name, student) / f"{name}.ipynb",
            course.folder("feedback", name, student) / f"{name}.html",
            course.file_mode,
        )

    def write_notebook(self, notebook: bytes, receipts: Mapping[str, bytes]) -> None:
        """Replace the `autograded/` folder with one that has only the notebook and the receipts.

        The student's other files are left out, since nbgrader would send them on as feedback.
        """
        write_folder(
            self.notebook.parent, {**receipts, self.notebook.name: notebook}, self.file_mode
        )
