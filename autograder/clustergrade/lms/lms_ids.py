"""The class list, and how the LMS knows each student on it."""

from collections.abc import Mapping

import msgspec
import sqlalchemy as sql
from nbgrader import api

from ..gradebook import store
from .match_students import UNKNOWN, Link
from .roster_index import Person

_students = api.Student.__table__


def enrolled(db: sql.Connection) -> dict[str, Person]:
    return {
        row.id: Person(
            "",
            email=row.email or "",
            name=" ".join(filter(None, [row.first_name, row.last_name])),
        )
        for row in db.execute(_students.select())
    }


def load(db: sql.Connection) -> dict[str, dict[str, Link]]:
    """By assignment, then student."""
    found: dict[str, dict[str, Link]] = {}
    for row in store.readable(db.execute(store.links.select()).all()):
        link = msgspec.json.decode(row.link, type=Link)
        found.setdefault(row.assignment, {})[row.student] = link
    return found


def save(db: sql.Connection, assignment: str, links: Mapping[str, Link]) -> None:
    """Also enrols them, and fills in names and addresses that nbgrader lacks."""
    db.execute(store.links.delete().filter_by(assignment=assignment))
    known = enrolled(db)
    for student, link in links.items():
        whose = {"assignment": assignment, "student": student, "format": store.FORMAT}
        db.execute(store.links.insert(), whose | {"link": msgspec.json.encode(link).decode()})
        if student == UNKNOWN:
            continue
        if student not in known:
            db.execute(_students.insert(), {"id": student})
        if link.people and not link.group:
            person, before = link.people[0], known.get(student, Person(""))
            details = {} if before.name else _name_parts(person.name)
            details |= {} if before.email else {"email": person.email}
            if details := {key: value[:128] for key, value in details.items() if value}:
                db.execute(_students.update().filter_by(id=student), details)


def _name_parts(name: str) -> dict[str, str]:
    first, last = name.split(",", 1)[::-1] if "," in name else name.rpartition(" ")[::2]
    return {"first_name": first.strip(), "last_name": last.strip()}
