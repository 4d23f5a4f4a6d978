"""nbgrader's own tables, and the reads and writes of them that need no worksheet.

We use the tables directly because each of nbgrader's methods commits, whereas a student's marks
must be written in one transaction.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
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
SELECT_GRADES = grades.select().filter_by(notebook_id=NOTEBOOK)
SELECT_COMMENTS = sql.select(*comments.c["cell_id", "manual_comment"]).filter_by(
    notebook_id=NOTEBOOK
)
UPDATE_GRADE = grades.update().filter_by(id=ROW)
UPDATE_GRADE_OF_CELL = grades.update().filter_by(notebook_id=NOTEBOOK, cell_id=CELL)
UPDATE_COMMENT = comments.update().filter_by(notebook_id=NOTEBOOK, cell_id=CELL)
UPDATE_NOTEBOOK = notebooks.update().filter_by(id=ROW)
UPDATE_SUBMISSION = submissions.update().filter_by(id=ROW)
UPDATE_ASSIGNMENT = assignments.update().filter_by(id=ROW)
_OF_ASSIGNMENT = submissions.c.assignment_id == sql.bindparam("assignment")
_OF_STUDENT = submissions.c.student_id == sql.bindparam("student")
SELECT_NOTEBOOK = sql.select(notebooks.c.id).join(submissions).where(_OF_ASSIGNMENT, _OF_STUDENT)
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
    db: sql.Connection, assignment_id: str, cells: Mapping[str, tuple[str, str]], only: str | None
) -> dict[str, Marks]:
    """Return the marks of `only` one student or, if that is None, of the whole class.

    `cells` has, for each question in order, the ids of its grade's cell and its comment's.
    """
    whose = {"assignment": assignment_id, "student": only}
    notebook_rows, grade_rows, comment_rows = (
        db.execute(query, whose).all() for query in _select_marks(of_one=only is not None)
    )
    # Rows are unpacked, as reading their fields by name would be slow on a large class.
    graded = {(notebook, cell): values for notebook, cell, *values in grade_rows}
    commented = {(notebook, cell): comment for notebook, cell, comment in comment_rows}
    marks = {}
    for notebook, student, timestamp, extension, penalty in notebook_rows:
        questions = {}
        for question, (grade_cell, comment_cell) in cells.items():
            automatic, manual, extra, awaits = graded[notebook, grade_cell]
            comment = commented.get((notebook, comment_cell), "")
            questions[question] = Mark(automatic, manual, extra, awaits, comment)
        marks[student] = Marks(student, questions, timestamp, penalty=penalty, extension=extension)
    return marks


@cache
def _select_marks(of_one: bool) -> list[sql.Executable]:
    handed_in = notebooks.join(submissions)
    about_work = submissions.c["student_id", "timestamp", "extension"]
    scores = grades.c["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
    queries = [
        sql.select(notebooks.c.id, *about_work, notebooks.c.late_submission_penalty).select_from(
            handed_in
        ),
        sql.select(*grades.c["notebook_id", "cell_id"], *scores).select_from(
            handed_in.join(grades)
        ),
        sql.select(*comments.c["notebook_id", "cell_id", "manual_comment"])
        .select_from(handed_in.join(comments))
        .where(comments.c.manual_comment.is_not(None)),
    ]
    whose = [_OF_ASSIGNMENT, _OF_STUDENT] if of_one else [_OF_ASSIGNMENT]
    return [query.where(*whose) for query in queries]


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
