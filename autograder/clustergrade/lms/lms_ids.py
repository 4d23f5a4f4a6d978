"""The class list, and how the LMS knows each student on it."""

from collections.abc import Mapping

import msgspec
import sqlalchemy as sql

from ..gradebook import nbgrader_tables, store
from .match_students import UNKNOWN, Link
from .roster_index import Person

_COLUMN_WIDTH = 128  # of the names and the address in nbgrader's table


def enrolled(db: sql.Connection) -> dict[str, Person]:
    """Return the students in nbgrader's gradebook, by id."""
    students = {}
    for row in db.execute(nbgrader_tables.students.select()):
        name = " ".join(part for part in (row.first_name, row.last_name) if part)
        students[row.id] = Person(system="", email=row.email or "", name=name)
    return students


def load(db: sql.Connection) -> dict[str, dict[str, Link]]:
    """Return every stored link, by assignment and then by student."""
    rows = db.execute(store.links.select()).all()
    store.refuse_newer_format(rows, store.LINK_FORMAT)
    links: dict[str, dict[str, Link]] = {}
    for row in rows:
        links.setdefault(row.assignment, {})[row.student] = msgspec.json.decode(row.link, type=Link)
    return links


def save(db: sql.Connection, assignment: str, links: Mapping[str, Link]) -> None:
    """Replace the assignment's links, and enrol any of their students whom nbgrader lacks."""
    db.execute(store.links.delete().filter_by(assignment=assignment))
    known = enrolled(db)
    for student, link in links.items():
        row = {
            "assignment": assignment,
            "student": student,
            "format": store.LINK_FORMAT,
            "link": msgspec.json.encode(link).decode(),
        }
        db.execute(store.links.insert(), row)
        if student == UNKNOWN:
            continue
        if student not in known:
            db.execute(nbgrader_tables.students.insert(), {"id": student})
        if link.people and not link.group:
            details = _missing_details(known.get(student, Person(system="")), link.people[0])
            if details:
                db.execute(nbgrader_tables.students.update().filter_by(id=student), details)


def _missing_details(in_gradebook: Person, in_roster: Person) -> dict[str, str]:
    """Return the name and address that the roster has and nbgrader lacks, by nbgrader's columns."""
    details: dict[str, str] = {}
    if not in_gradebook.name:
        details |= _name_parts(in_roster.name)
    if not in_gradebook.email:
        details["email"] = in_roster.email
    return {column: value[:_COLUMN_WIDTH] for column, value in details.items() if value}


def _name_parts(name: str) -> dict[str, str]:
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return {"first_name": first.strip(), "last_name": last.strip()}
