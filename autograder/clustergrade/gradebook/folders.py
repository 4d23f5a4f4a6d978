"""A student's `autograded/` and `feedback/` folders."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..core.files import write_folder
from .course import Course


@dataclass(frozen=True)
class Folders:
    """Plain paths, so that a worker can be handed them."""

    submitted: Path
    notebook: Path
    page: Path
    file_mode: int

    @classmethod
    def of(cls, course: Course, name: str, student: str) -> "Folders":
        return cls(
            course.folder("submitted", name, student),
            course.folder("autograded", name, student) / f"{name}.ipynb",
            course.folder("feedback", name, student) / f"{name}.html",
            course.file_mode,
        )

    def write_notebook(self, notebook: bytes, receipts: Mapping[str, bytes]) -> None:
        """Nothing else that was handed in is copied: nbgrader would send it on as feedback."""
        write_folder(
            self.notebook.parent, {**receipts, self.notebook.name: notebook}, self.file_mode
        )
