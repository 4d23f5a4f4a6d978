"""One assignment's marks in nbgrader's database. A student's are written in one transaction.

It works on nbgrader's tables directly, since nbgrader's methods each commit. It never writes
`manual_score`, `extra_credit` or `manual_comment`.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Self

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from ..assignment import Assignment
from ..authoring.worksheet import Task
from ..errors import UserError
from ..feedback.text import inert_markdown
from ..grading.scores import automatic_score, message
from ..records import Mark, Marks, QuestionResult, Result
from . import store
from .course import QUIET, Course

_students, _submissions, _notebooks, _grades, _comments = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)


class Book:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._name, self._tasks = assignment.name, assignment.worksheet.tasks
        with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
            try:
                notebook = gradebook.find_notebook(self._name, self._name)
                points = {cell.name: cell.max_score for cell in notebook.grade_cells}
            except api.MissingEntry:
                points = {}
            if points != {task.grade_id: task.points for task in self._tasks}:
                raise UserError(
                    f"The gradebook does not have this worksheet's questions and points; "
                    f"run `clustergrade build {self._name}` first."
                )
            self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
            self._due = notebook.assignment.duedate
            grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
            self._grade_cell = {task.id: grade_cells[task.grade_id] for task in self._tasks}
            self._answer_cell = {cell.name: cell.id for cell in notebook.solution_cells}
        sqlite = course.directory.db_url.startswith("sqlite")
        self._engine = sql.create_engine(
            course.directory.db_url, connect_args={"timeout": 120} if sqlite else {}
        )
        store.results.create(self._engine, checkfirst=True)
        penalties = AssignLatePenalties(config=course.config, log=QUIET)
        self._late_policy = penalties.plugin_class(parent=penalties)
        self._late_policy.log = QUIET

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    def keys(self) -> dict[str, str]:
        with self._engine.connect() as db:
            return store.keys(db, self._name)

    def stored(self, student: str) -> store.Stored | None:
        with self._engine.connect() as db:
            return store.load(db, self._name, student)

    def typed_ids(self) -> dict[str, str]:
        with self._engine.connect() as db:
            return store.typed_ids(db, self._name)

    def enrolled(self) -> set[str]:
        with self._engine.connect() as db:
            return set(db.scalars(sql.select(_students.c.id)))

    def marks(self, student: str | None = None) -> dict[str, Marks]:
        """One student's or everyone's, with late penalties brought up to date."""
        with self._engine.begin() as db:
            return self._settled(db, student)

    def write(
        self, student: str, stored: store.Stored, timestamp: datetime | None, earlier: Result | None
    ) -> Marks:
        """`earlier` is the result that any manual marks were given to."""
        with self._engine.begin() as db:
            store.save(db, self._name, student, stored)  # first, to take SQLite's write lock
            notebook = self._open_submission(db, student, timestamp)
            rows = db.execute(_grades.select().filter_by(notebook_id=notebook))
            grades = {row.cell_id: row for row in rows}
            scores, hints = [], []
            for task in self._tasks:
                grade, question = (
                    grades[self._grade_cell[task.id]],
                    stored.result.questions[task.id],
                )
                score = automatic_score(task, stored.result)
                before = earlier.questions.get(task.id) if earlier else None
                same_code = task.prose or (
                    earlier is not None and earlier.whole == stored.result.whole
                )
                awaits = _awaits_person(task, grade, score, question, before if same_code else None)
                scores.append({"row": grade.id, "auto_score": score, "needs_manual_grade": awaits})
                hint = (
                    None
                    if score is None and not question.review
                    else inert_markdown(message(task, question))
                )
                hints.append({"cell": self._answer_cell[task.id], "auto_comment": hint})
            db.execute(_grades.update().where(_grades.c.id == sql.bindparam("row")), scores)
            mine = _comments.update().filter_by(notebook_id=notebook)
            db.execute(mine.where(_comments.c.cell_id == sql.bindparam("cell")), hints)
            return self._settled(db, student)[student]

    def _open_submission(self, db: sql.Connection, student: str, timestamp: datetime | None) -> str:
        """The id of the student's notebook, made with its empty grades and comments if need be."""

        def row_id(table: sql.Table, **values: str) -> tuple[str, bool]:
            if found := db.scalar(sql.select(table.c.id).filter_by(**values)):
                return found, False
            values = {"id": api.new_uuid()} | values
            db.execute(table.insert(), values)
            return values["id"], True

        row_id(_students, id=student)
        submission, _ = row_id(_submissions, assignment_id=self._assignment_id, student_id=student)
        db.execute(_submissions.update().filter_by(id=submission), {"timestamp": timestamp})
        notebook, new = row_id(_notebooks, assignment_id=submission, notebook_id=self._notebook_id)
        for table, cells in [(_grades, self._grade_cell), (_comments, self._answer_cell)] * new:
            db.execute(
                table.insert(), [{"notebook_id": notebook, "cell_id": id} for id in cells.values()]
            )
        return notebook

    def _settled(self, db: sql.Connection, student: str | None = None) -> dict[str, Marks]:
        chosen = [_submissions.c.assignment_id == self._assignment_id]
        chosen += [_submissions.c.student_id == student] * (student is not None)

        def rows(table: sql.FromClause, *columns: Any) -> list[Any]:
            joined = _notebooks.join(_submissions)
            joined = joined if table is _notebooks else joined.join(table)
            return list(db.execute(sql.select(*columns).select_from(joined).where(*chosen)))

        grades = {(row.notebook_id, row.cell_id): row for row in rows(_grades, _grades)}
        comments = {
            (notebook, cell): text
            for notebook, cell, text in rows(
                _comments, *_comments.c["notebook_id", "cell_id", "manual_comment"]
            )
        }
        everyone = {}
        for row in rows(
            _notebooks, _notebooks, *_submissions.c["student_id", "timestamp", "extension"]
        ):
            questions = {}
            for task in self._tasks:
                grade = grades[row.id, self._grade_cell[task.id]]
                comment = comments.get((row.id, self._answer_cell[task.id])) or ""
                questions[task.id] = Mark(
                    grade.auto_score,
                    grade.manual_score,
                    grade.extra_credit,
                    grade.needs_manual_grade,
                    comment,
                )
            marks = self._with_penalty(
                Marks(row.student_id, questions, row.timestamp), row.extension
            )
            if marks.penalty != row.late_submission_penalty:
                db.execute(
                    _notebooks.update().filter_by(id=row.id),
                    {"late_submission_penalty": marks.penalty},
                )
            everyone[marks.student] = marks
        return everyone

    def _with_penalty(self, marks: Marks, extension: timedelta | None) -> Marks:
        if marks.timestamp is None or self._due is None:
            return marks
        late = (marks.timestamp - self._due - (extension or timedelta())).total_seconds()
        if late <= 0:
            return marks
        penalty = self._late_policy.late_submission_penalty(marks.student, marks.earned, late)
        penalty = None if penalty is None else float(min(max(penalty, 0), marks.earned))
        return replace(marks, seconds_late=late, penalty=penalty)


def _awaits_person(
    task: Task, grade: Any, score: float | None, now: QuestionResult, before: QuestionResult | None
) -> bool:
    same_work = before is not None and (before.answer, before.review) == (now.answer, now.review)
    if grade.manual_score is not None:
        return not same_work or grade.needs_manual_grade or grade.manual_score > task.points
    if now.review and score is not None:
        return not same_work or bool(grade.needs_manual_grade)  # a person may have cleared it
    return score is None
