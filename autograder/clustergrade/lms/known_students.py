"""Finding the course's id for a student whom a person has named by another."""

from collections.abc import Iterable
from dataclasses import replace

import sqlalchemy as sql

from . import lms_ids
from .roster_index import People, Person


class KnownStudents:
    """Everyone who is enrolled, or has `handed_in` the assignment."""

    def __init__(self, db: sql.Connection, assignment: str, handed_in: Iterable[str]) -> None:
        enrolled, links = lms_ids.enrolled(db), lms_ids.load(db)
        self.ids = sorted({*enrolled, *handed_in})
        # A group is one student, but only for its own assignment.
        own_links = links.get(assignment, {}).items()
        self._groups = _Index({id: link.people for id, link in own_links if link.group})
        self._class_list = _Index(
            {id: [replace(enrolled.get(id, Person("")), login=id)] for id in self.ids}
        )
        self._rosters = _Index(
            {
                id: link.people
                for each in links.values()
                for id, link in each.items()
                if id and link.people and not link.group
            }
        )

    def find(self, typed: str) -> str | None:
        """Return the id for a username, number or address. A member's is that of their group."""
        if group := self._groups.find(typed):
            return group
        if typed in self.ids:
            return typed
        return self._class_list.find(typed) or self._rosters.find(typed)


class _Index:
    def __init__(self, people: dict[str, list[Person]]) -> None:
        self._students = {person: id for id, listed in people.items() for person in listed}
        self._people = People(self._students)

    def find(self, typed: str) -> str | None:
        return next((self._students[person] for person in self._people.with_id(typed)), None)
