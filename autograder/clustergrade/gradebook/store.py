"""Our own tables. They are in nbgrader's database, so that they are written with the marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sql

from ..core.errors import UserError
from ..core.records import Result
from . import format_1

LINK_FORMAT = 1
RESULT_FORMAT = 2

tables = sql.MetaData()

results = sql.Table(
    "clustergrade_result",
    tables,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("key", sql.String(80), nullable=False),  # what was graded, and by which checks
    sql.Column("typed_id", sql.String(128), nullable=False),
    sql.Column("result", sql.Text, nullable=False),
)


def _item_columns() -> list[sql.Column[Any]]:
    return [
        sql.Column("assignment", sql.String(128), primary_key=True),
        sql.Column("question", sql.String(128), primary_key=True),
        sql.Column("position", sql.Integer, primary_key=True),
    ]


rubric_items = sql.Table(
    "clustergrade_rubric_item",
    tables,
    *_item_columns(),
    sql.Column("points", sql.Float, nullable=False),
    sql.Column("text", sql.Text, nullable=False),
)

rubric_choices = sql.Table(
    "clustergrade_rubric_choice",
    tables,
    *_item_columns(),
    sql.Column("student", sql.String(128), primary_key=True),
)

# How the LMS knows each student, and which of their attempts was imported.
links = sql.Table(
    "clustergrade_link",
    tables,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("link", sql.Text, nullable=False),
)

# The manual marks of questions that were withdrawn. nbgrader would count them in the total.
withdrawn_marks = sql.Table(
    "clustergrade_withdrawn_mark",
    tables,
    sql.Column("grade", sql.String(32), primary_key=True),
    sql.Column("score", sql.Float, nullable=False),
    sql.Column("answer", sql.Text, nullable=False),  # the answer that the score was for
)

# The checks and libraries with which an assignment's model answers last earned everything.
proofs = sql.Table(
    "clustergrade_proof",
    tables,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("key", sql.String(80), nullable=False),
)

# Students' own deadlines.
extensions = sql.Table(
    "clustergrade_extension",
    tables,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("until", sql.DateTime, nullable=False),
    sql.Column("length", sql.Interval),  # what nbgrader's own column was last given
)

# What `grade` last said of alike work, and a digest of all that it was worked out from.
lead_summaries = sql.Table(
    "clustergrade_lead_summary",
    tables,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("key", sql.String(80), nullable=False),
    sql.Column("summary", sql.Text, nullable=False),
)

# Every change to a mark. Rows are added, and never changed or removed.
history = sql.Table(
    "clustergrade_history",
    tables,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.String(128), nullable=False),
    sql.Column("student", sql.String(128), nullable=False),
    sql.Column("question", sql.String(128), nullable=False),
    sql.Column("what", sql.String(32), nullable=False),
    sql.Column("before", sql.Text, nullable=False),
    sql.Column("after", sql.Text, nullable=False),
    sql.Column("time", sql.DateTime, nullable=False),
    sql.Column("who", sql.Text, nullable=False),
    sql.Column("why", sql.Text, nullable=False),
    sql.Index("clustergrade_history_place", "assignment", "student", "question", "what"),
)


@dataclass(frozen=True)
class Stored:
    key: str
    result: Result


@dataclass(frozen=True)
class Encoded:
    """A `Stored` whose result is still JSON, which is cheaper to send to a worker."""

    key: str
    result: bytes


def refuse_newer_format(rows: Sequence[Any], newest: int) -> None:
    if any(row.format > newest for row in rows):
        raise UserError("This gradebook was written by a newer clustergrade; upgrade to open it.")


def keys(db: sql.Connection, assignment: str, student: str | None = None) -> dict[str, str]:
    query = sql.select(*results.c["student", "key", "format"]).filter_by(assignment=assignment)
    if student is not None:
        query = query.filter_by(student=student)
    rows = db.execute(query).all()
    refuse_newer_format(rows, RESULT_FORMAT)
    return {row.student: row.key for row in rows}


def typed_ids(db: sql.Connection, assignment: str) -> dict[str, str]:
    rows = db.execute(
        sql.select(results.c.student, results.c.typed_id).filter_by(assignment=assignment)
    )
    return {student: typed for student, typed in rows if typed}


# Built once, since building a statement costs more than running it.
_whose = [results.c[name] == sql.bindparam(name) for name in ("assignment", "student")]
_SELECT = results.select().where(*_whose)
_DELETE = results.delete().where(*_whose)
_INSERT = results.insert()
_SELECT_LINKS = sql.select(*links.c["student", "link"]).filter_by(
    assignment=sql.bindparam("assignment")
)
_SELECT_LINK = _SELECT_LINKS.filter_by(student=sql.bindparam("student"))


def late_says_lms(db: sql.Connection, assignment: str, student: str | None) -> set[str]:
    """Return the students whose imported work the LMS called late."""
    query = _SELECT_LINKS if student is None else _SELECT_LINK
    rows = db.execute(query, {"assignment": assignment, "student": student})
    return {id for id, link in rows if (msgspec.json.decode(link).get("work") or {}).get("late")}


def decode_result(encoded: bytes) -> Result:
    return msgspec.json.decode(encoded, type=Result)


def load_encoded(db: sql.Connection, assignment: str, student: str) -> Encoded | None:
    """Return the student's result as JSON in the present format, or None if there is none."""
    row = db.execute(_SELECT, {"assignment": assignment, "student": student}).first()
    if row is None:
        return None
    refuse_newer_format([row], RESULT_FORMAT)
    if row.format == 1:
        migrated = format_1.migrated(msgspec.json.decode(row.result))
        return Encoded(row.key, msgspec.json.encode(migrated))
    return Encoded(row.key, row.result.encode())


def load(db: sql.Connection, assignment: str, student: str) -> Stored | None:
    encoded = load_encoded(db, assignment, student)
    return Stored(encoded.key, decode_result(encoded.result)) if encoded else None


def save(db: sql.Connection, assignment: str, student: str, stored: Stored) -> None:
    whose = {"assignment": assignment, "student": student}
    result = msgspec.json.encode(stored.result).decode()
    _question, typed_id = stored.result.typed_id
    about = {"format": RESULT_FORMAT, "key": stored.key, "typed_id": typed_id}
    db.execute(_DELETE, whose)
    db.execute(_INSERT, whose | about | {"result": result})
