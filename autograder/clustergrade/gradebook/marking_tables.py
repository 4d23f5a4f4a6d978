"""The tables that marking by hand needs, besides the rubrics'. All are in nbgrader's database."""

from typing import Any, NamedTuple

import sqlalchemy as sql

from .store import tables


class Answer(NamedTuple):
    """One student's answer to one question."""

    question: str
    student: str


def _key(*names: str) -> list[sql.Column[Any]]:
    return [sql.Column(name, sql.String(128), primary_key=True) for name in ("assignment", *names)]


# Who last gave or confirmed each manual mark on the marking page.
given_marks = sql.Table(
    "clustergrade_given_mark",
    tables,
    *_key("question", "student"),
    sql.Column("marker", sql.String(128), nullable=False),
    sql.Column("score", sql.Float, nullable=False),
    sql.Column("start", sql.Float),  # see `Decision.start`
)

# Answers that a marker has split from those with the same words.
split_answers = sql.Table("clustergrade_split_answer", tables, *_key("question", "student"))

# The answers in the sample for second marking, and their second marks.
second_marks = sql.Table(
    "clustergrade_second_mark",
    tables,
    *_key("question", "student"),
    sql.Column("is_copy", sql.Boolean, nullable=False),  # of an identical answer that was drawn
    sql.Column("marker", sql.String(128), nullable=False, default=""),
    sql.Column("decision", sql.Text, nullable=False, default="{}"),
    # Both marks as they stood when the second was handed in, or null until then.
    sql.Column("comparison", sql.Text),
    sql.Column("is_outdated", sql.Boolean, nullable=False, default=False),  # by a new answer
)

# Each change that the marking page has saved, and what undoing it would restore.
steps = sql.Table(
    "clustergrade_step",
    tables,
    *_key("id"),
    sql.Column("marker", sql.String(128), nullable=False),
    sql.Column("undoing", sql.Text, nullable=False),
)

# The answers that are open in each marker's browser tab.
claims = sql.Table(
    "clustergrade_claim",
    tables,
    *_key("tab", "question", "student"),
    sql.Column("marker", sql.String(128), nullable=False),
    sql.Column("renewed", sql.Float, nullable=False),  # in seconds since 1970
)

# Each question's items in `rubrics.toml`, when they were last taken in or passed over.
rubric_files = sql.Table(
    "clustergrade_rubric_file",
    tables,
    *_key("question"),
    sql.Column("digest", sql.String(32), nullable=False),
)

# Answers that a person had marked when a resubmission replaced them.
replaced_answers = sql.Table(
    "clustergrade_replaced_answer",
    tables,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.String(128), nullable=False),
    sql.Column("question", sql.String(128), nullable=False),
    sql.Column("student", sql.String(128), nullable=False),
    sql.Column("answer", sql.Text, nullable=False),
    sql.Column("obstacle", sql.Text, nullable=False),  # why that work could not be graded, or ""
    sql.Column("handed_in", sql.DateTime),
)

# Which of a student's files a person has chosen to be marked.
chosen_files = sql.Table(
    "clustergrade_chosen_file",
    tables,
    *_key("student"),
    sql.Column("file", sql.Text, nullable=False),
    sql.Column("among", sql.String(32), nullable=False),  # the submitted folder's fingerprint
)


def put(db: sql.Connection, table: sql.Table, key: dict[str, str], **values: object) -> None:
    """Write the row that has this key, in place of any that is there."""
    db.execute(table.delete().filter_by(**key))
    db.execute(table.insert(), key | values)
