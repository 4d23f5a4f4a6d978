"""The changes that the marking page has saved, so that each is made once and can be undone."""

from dataclasses import dataclass

import msgspec
import sqlalchemy as sql

from .marking_tables import Answer, steps
from .scheme import Decision


@dataclass(frozen=True)
class Undoing:
    """How to take back a change to one answer."""

    answer: Answer
    decision: Decision  # as it was before
    marker: str  # whose decision that was
    version: str  # as the change left it; if it has any other, somebody's later work is in the way


class Steps:
    """The page makes up each step's id, and sends the same one again if it got no reply."""

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment

    def record(self, db: sql.Connection, id: str, marker: str, undoing: list[Undoing]) -> None:
        row = {"id": id, "marker": marker, "undoing": msgspec.json.encode(undoing).decode()}
        db.execute(steps.insert(), row | {"assignment": self._assignment})

    def find(self, db: sql.Connection, id: str, marker: str) -> list[Undoing] | None:
        """Return how to undo this marker's step, or None if they have made no such step."""
        query = sql.select(steps.c.undoing)
        encoded = db.scalar(query.filter_by(assignment=self._assignment, id=id, marker=marker))
        return None if encoded is None else msgspec.json.decode(encoded, type=list[Undoing])
