"""Which answers are open in which marker's browser, so that no two are given the same one.

They are in the gradebook so that they outlast a restart, and hold between two `mark` commands.
"""

import time
from collections.abc import Iterable

import sqlalchemy as sql

from .marking_tables import Answer, claims

# A browser may run the timers of a hidden tab only once a minute, so a claim must outlast that.
LAPSES_AFTER = 150  # seconds
RENEWED_AFTER = 30
FORGOTTEN_AFTER = 86400


class Claims:
    """`tab` is an id that the page makes up each time it is loaded."""

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment

    def of_other_tabs(self, db: sql.Connection, tab: str) -> dict[Answer, str]:
        """Return the marker who has each answer open."""
        query = claims.select().filter_by(assignment=self._assignment)
        query = query.where(claims.c.tab != tab, claims.c.renewed > time.time() - LAPSES_AFTER)
        return {Answer(row.question, row.student): row.marker for row in db.execute(query)}

    def take(self, db: sql.Connection, tab: str, marker: str, answers: Iterable[Answer]) -> None:
        """Let go of whatever the tab had open, and claim these instead."""
        own = {"assignment": self._assignment, "tab": tab, "marker": marker}
        db.execute(claims.delete().filter_by(**own))
        db.execute(claims.delete().where(claims.c.renewed < time.time() - FORGOTTEN_AFTER))
        rows = [own | answer._asdict() | {"renewed": time.time()} for answer in set(answers)]
        if rows:
            db.execute(claims.insert(), rows)

    def need_renewing(self, db: sql.Connection, tab: str) -> bool:
        query = claims.select().filter_by(assignment=self._assignment, tab=tab)
        old = query.where(claims.c.renewed < time.time() - RENEWED_AFTER)
        return db.execute(old).first() is not None

    def renew(self, db: sql.Connection, tab: str) -> None:
        own = claims.update().filter_by(assignment=self._assignment, tab=tab)
        db.execute(own, {"renewed": time.time()})
