"""Taking `rubrics.toml` into the gradebook, at first and whenever it has been edited."""

import sqlalchemy as sql

from ..content.assignment import Assignment
from ..content.rubrics import Item, read_rubrics
from ..core.errors import UserError, refuse
from ..core.files import digest
from .manual import ManualMarks
from .mark_store import MarkStore
from .marking_tables import put, rubric_files, second_marks


class RubricFile:
    """An edit is taken in unless it could change a mark, or undo an edit made on the page.

    Those are for a person to decide, and wait in `undecided` until one saves the rubric.
    """

    def __init__(self, mark_store: MarkStore, marks: ManualMarks, assignment: Assignment) -> None:
        self._mark_store, self._marks, self._assignment = mark_store, marks, assignment
        self._path = assignment.folder / "rubrics.toml"
        self._text_taken: bytes | None = None
        self.undecided: dict[str, list[Item]] = {}  # the file's items, by question
        self.mistake = ""  # why the file cannot be read

    def take_in(self) -> None:
        """Read the file, if it has changed since the last call."""
        text = self._path.read_bytes() if self._path.exists() else b""
        if text == self._text_taken:
            return
        try:
            rubrics = read_rubrics(self._path, refuse)
        except UserError as error:
            self._text_taken, self.mistake = text, str(error)
            return
        undecided = {}
        with self._mark_store.transaction() as db:
            for task in self._assignment.worksheet.tasks:
                items = [*map(tidied, rubrics[task.id].items)] if task.id in rubrics else []
                if not self._take_in(db, task.id, items):
                    undecided[task.id] = items
        self._text_taken, self.mistake, self.undecided = text, "", undecided

    def pass_over(self, db: sql.Connection, question: str) -> None:
        """Note that a person has saved this rubric, with the file's version before them."""
        if question in self.undecided:
            self._remember(db, question, self.undecided.pop(question))

    def _take_in(self, db: sql.Connection, question: str, items: list[Item]) -> bool:
        """Return False if a person must decide."""
        place = {"assignment": self._assignment.name, "question": question}
        last_read = db.scalar(sql.select(rubric_files.c.digest).filter_by(**place))
        if digest(items) == last_read or (not items and last_read is None):
            return True
        in_use = self._marks.scheme(db, question).items
        only_adds = items[: len(in_use)] == in_use
        was_edited_on_page = digest(in_use) != last_read
        second_marked = second_marks.select().filter_by(**place).where(second_marks.c.marker != "")
        is_marked_by = self._marks.holders(db, question) or db.execute(second_marked).first()
        if not only_adds and (was_edited_on_page or is_marked_by):
            return False
        self._marks.set_items(db, question, items, "rubrics.toml", "read from the file")
        self._remember(db, question, items)
        return True

    def _remember(self, db: sql.Connection, question: str, items: list[Item]) -> None:
        place = {"assignment": self._assignment.name, "question": question}
        put(db, rubric_files, place, digest=digest(items))


def tidied(item: Item) -> Item:
    """Return the item with its words on one line, as a comment lists them."""
    return Item(float(item.points), " ".join(item.text.split()))
