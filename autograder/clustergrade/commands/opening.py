"""Finding the assignments that a command line names."""

from pathlib import Path

from ..content.assignment import SHIPPED, Assignment, assignment_names


def content_root(course: Path) -> Path:
    """Outside any course, and with none named, the shipped assignments are used."""
    return course if course != Path() or assignment_names(course) else SHIPPED


def chosen_assignments(name: str | None, root: Path) -> list[Assignment]:
    """With no name, all of them."""
    names = [name] if name else assignment_names(root)
    # Looking for "" makes `find` explain that there are none.
    return [Assignment.find(each, root) for each in names or [""]]
