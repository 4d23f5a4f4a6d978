"""nbgrader's own tables, and the reads and writes of them that need no worksheet.

We use the tables directly because each of nbgrader's methods commits, whereas a student's marks
must be written in one transaction.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from ..core.records import Mark, Marks

assignments = api.Assignment.__table__
students = api.Student.__table__
submissions = api.SubmittedAssignment.__table__
notebooks = api.SubmittedNotebook.__table__
grades = api.Grade.__table__
comments = api.Comment.__table__

# These statements are built once, because building one costs more than running it and every worker
# waits for the writer. An update sets whichever columns are passed along with these parameters.
ROW = sql.bindparam("row", type_=sql.String)
NOTEBOOK = sql.bindparam("notebook", type_=sql.String)
CELL = sql.bindparam("cell", type_=sql.String)
# nbgrader's indexes start with the cell, or with the source notebook. A query that names those too
# finds one student's rows without reading the whole class's.
CELLS = sql.bindparam("cells", type_=sql.String, expanding=True)
UPDATE_GRADE = grades.update().filter_by(id=ROW)
UPDATE_GRADE_OF_CELL = grades.update().filter_by(notebook_id=NOTEBOOK, cell_id=CELL)
UPDATE_COMMENT = comments.update().filter_by(notebook_id=NOTEBOOK, cell_id=CELL)
UPDATE_NOTEBOOK = notebooks.update().filter_by(id=ROW)
UPDATE_SUBMISSION = submissions.update().filter_by(id=ROW)
UPDATE_ASSIGNMENT = assignments.update().filter_by(id=ROW)
_SELECT_HANDED_IN = (
    sql.select(
        notebooks.c.id,
        *submissions.c["student_id", "timestamp", "extension"],
        notebooks.c.late_submission_penalty,
    )
    .join(submissions)
    .where(submissions.c.assignment_id == sql.bindparam("assignment"))
    .where(notebooks.c.notebook_id == sql.bindparam("source"))
)
SELECT_NOTEBOOK = _SELECT_HANDED_IN.where(submissions.c.student_id == sql.bindparam("student"))
SELECT_DEADLINE = sql.select(assignments.c.duedate).filter_by(id=sql.bindparam("assignment"))


def as_mark(grade: Any, comment: str | None) -> Mark:
    """Turn a row of `grades`, and the manual comment beside it, into a `Mark`."""
    return Mark(
        automatic=grade.auto_score,
        manual=grade.manual_score,
        extra=grade.extra_credit,
        awaits_person=grade.needs_manual_grade,
        comment=comment or "",
    )


def read_marks(
    db: sql.Connection,
    work: Mapping[str, str],
    cells: Mapping[str, tuple[str, str]],
    only: str | None,
) -> dict[str, Marks]:
    """Return the marks of `only` one student or, if that is None, of the whole class.

    `work` has the ids of the "assignment" and of its "source" notebook. `cells` has, for each
    question in order, the ids of its grade's cell and its comment's.
    """
    query: sql.Executable = _SELECT_HANDED_IN if only is None else SELECT_NOTEBOOK
    handed_in = db.execute(query, {**work, "student": only}).all()
    if not handed_in:
        return {}
    wanted = {"notebook": handed_in[0].id, "cells": list(chain(*cells.values()))}
    grade_rows, comment_rows = (
        db.execute(query, wanted).all() for query in _select_marks(of_one=only is not None)
    )
    # Rows are unpacked, as reading their fields by name would be slow on a large class.
    graded = {(notebook, cell): values for notebook, cell, *values in grade_rows}
    commented = {(notebook, cell): comment for notebook, cell, comment in comment_rows}
    marks = {}
    for notebook, student, timestamp, extension, penalty in handed_in:
        questions = {}
        for question, (grade_cell, comment_cell) in cells.items():
            automatic, manual, extra, awaits = graded[notebook, grade_cell]
            comment = commented.get((notebook, comment_cell), "")
            questions[question] = Mark(automatic, manual, extra, awaits, comment)
        marks[student] = Marks(student, questions, timestamp, penalty=penalty, extension=extension)
    return marks


@cache
def _select_marks(of_one: bool) -> list[sql.Executable]:
    """Return the queries for the grades and the manual comments, of one notebook or of all."""
    scores = ["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
    queries: list[sql.Executable] = []
    for table, columns in [(grades, scores), (comments, ["manual_comment"])]:
        query = sql.select(*table.c["notebook_id", "cell_id", *columns])
        query = query.where(table.c.cell_id.in_(CELLS))
        if table is comments:
            query = query.where(comments.c.manual_comment.is_not(None))
        queries.append(query.filter_by(notebook_id=NOTEBOOK) if of_one else query)
    return queries


def write_submission(
    db: sql.Connection, assignment_id: str, student: str, timestamp: datetime | None
) -> str:
    """Record when the student handed in, enrolling them if need be. Returns the submission's id."""
    if not _find_id(db, students, id=student):
        db.execute(students.insert(), {"id": student})
    whose = {"assignment_id": assignment_id, "student_id": student}
    submission = _find_id(db, submissions, **whose) or _insert(db, submissions, **whose)
    db.execute(UPDATE_SUBMISSION, {"row": submission, "timestamp": timestamp})
    return submission


def find_or_add_notebook(
    db: sql.Connection,
    submission: str,
    source_notebook: str,
    grade_cells: Iterable[str],
    answer_cells: Iterable[str],
) -> str:
    """Return the id of the submission's notebook. A new one is given empty grades and comments."""
    # nbgrader calls the column that points to the submission "assignment_id".
    whose = {"assignment_id": submission, "notebook_id": source_notebook}
    if notebook := _find_id(db, notebooks, **whose):
        return notebook
    notebook = _insert(db, notebooks, **whose)
    for table, cells in ((grades, grade_cells), (comments, answer_cells)):
        db.execute(table.insert(), [{"notebook_id": notebook, "cell_id": cell} for cell in cells])
    return notebook


def _find_id(db: sql.Connection, table: sql.Table, **values: str) -> str | None:
    return db.scalar(_select_id(table, *values), values)


@cache
def _select_id(table: sql.Table, *columns: str) -> sql.Select[Any]:
    return sql.select(table.c.id).where(*(table.c[name] == sql.bindparam(name) for name in columns))


def _insert(db: sql.Connection, table: sql.Table, **values: str) -> str:
    """Add a row, and return its new id."""
    row_id: str = api.new_uuid()
    db.execute(table.insert(), {"id": row_id, **values})
    return row_id
