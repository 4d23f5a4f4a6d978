"""A person's choice of which file to mark, when a student handed in several."""

from .history import Change, What
from .mark_store import MarkStore
from .marking_tables import chosen_files, put


class ChosenFiles:
    """The choices for one assignment, as they were when this was made.

    A choice is among the files that the person saw, so it lapses when other files are handed in.
    `among` is always the fingerprint of the student's submitted folder.
    """

    def __init__(self, mark_store: MarkStore, assignment: str) -> None:
        self._mark_store, self._assignment = mark_store, assignment
        with mark_store.engine.connect() as db:
            rows = db.execute(chosen_files.select().filter_by(assignment=assignment))
            self._files = {(row.student, row.among): row.file for row in rows}

    def of(self, student: str, among: str) -> str:
        """Return the name of the chosen file, or "" if there is none."""
        return self._files.get((student, among), "")

    def choose(self, student: str, among: str, was: str, file: str, marker: str) -> None:
        """Have `file` marked in place of `was`, from the next time that the student is graded."""
        with self._mark_store.transaction() as db:
            whose = {"assignment": self._assignment, "student": student}
            put(db, chosen_files, whose, file=file, among=among)
            change = Change(student, "", What.FILE, was, file)
            self._mark_store.history.append(db, [change], marker, "chosen by hand")
        self._files[student, among] = file
