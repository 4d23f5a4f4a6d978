"""nbgrader's own tables, and the reads and writes of them that need no worksheet.

We use the tables directly because each of nbgrader's methods commits, whereas a student's marks
must be written in one transaction.
"""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from ..core.records import Mark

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
SELECT_GRADES = grades.select().filter_by(notebook_id=NOTEBOOK)
SELECT_COMMENTS = sql.select(*comments.c["cell_id", "manual_comment"]).filter_by(
    notebook_id=NOTEBOOK
)
UPDATE_GRADE = grades.update().filter_by(id=ROW)
UPDATE_COMMENT = comments.update().filter_by(notebook_id=NOTEBOOK, cell_id=CELL)
UPDATE_NOTEBOOK = notebooks.update().filter_by(id=ROW)
UPDATE_SUBMISSION = submissions.update().filter_by(id=ROW)
UPDATE_ASSIGNMENT = assignments.update().filter_by(id=ROW)


def as_mark(grade: Any, comment: str | None) -> Mark:
    """Turn a row of `grades`, and the manual comment beside it, into a `Mark`."""
    return Mark(
        automatic=grade.auto_score,
        manual=grade.manual_score,
        extra=grade.extra_credit,
        awaits_person=grade.needs_manual_grade,
        comment=comment or "",
    )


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
