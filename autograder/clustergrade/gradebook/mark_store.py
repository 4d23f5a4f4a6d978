"""One assignment's marks in nbgrader's database. A student's are written in one transaction.

It works on nbgrader's tables directly, since nbgrader's methods each commit. Grading never
writes a manual mark or comment: only `write_manual` does, for a person.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Self

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.markdown import inert_markdown
from ..core.records import Mark, Marks, Result
from ..grading.scores import automatic_score, flags_held_by, message
from . import store
from .awaiting import awaits_person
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
_assignments = api.Assignment.__table__
# The writer's statements are built once, as all workers wait for it.
_row, _notebook, _cell = (
    sql.bindparam(name, type_=sql.String) for name in ("row", "notebook", "cell")
)
_GRADES = _grades.select().filter_by(notebook_id=_notebook)
_MARKED_BY_HAND = (
    sql.select(
        *_grades.c["id", "cell_id", "manual_score"], *store.withdrawn_marks.c["score", "answer"]
    )
    .outerjoin(store.withdrawn_marks, store.withdrawn_marks.c.grade == _grades.c.id)
    .where(_grades.c.notebook_id == _notebook)
    .where(_grades.c.manual_score.is_not(None) | store.withdrawn_marks.c.score.is_not(None))
)
_SET_GRADE = _grades.update().filter_by(id=_row)
_SET_HINT = _comments.update().filter_by(notebook_id=_notebook, cell_id=_cell)
_SET_SUBMISSION = _submissions.update().filter_by(id=_row)
_SET_ASSIGNMENT = _assignments.update().filter_by(id=_row)


@cache
def _id_where(table: sql.Table, *columns: str) -> sql.Select[Any]:
    return sql.select(table.c.id).where(*(table.c[name] == sql.bindparam(name) for name in columns))


class MarkStore:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._name, self._tasks = assignment.name, assignment.worksheet.tasks
        self._worksheet = assignment.worksheet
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
            self.due = notebook.assignment.duedate
            grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
            self._grade_cell = {task.id: grade_cells[task.grade_id] for task in self._tasks}
            self._answer_cell = {cell.name: cell.id for cell in notebook.solution_cells}
        sqlite = course.directory.db_url.startswith("sqlite")
        self.engine = sql.create_engine(
            course.directory.db_url, connect_args={"timeout": 120} if sqlite else {}
        )
        store.tables.create_all(self.engine)
        penalties = AssignLatePenalties(config=course.config, log=QUIET)
        self._late_policy = penalties.plugin_class(parent=penalties)
        self._late_policy.log = QUIET

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        """Holds the write lock from the start, so that what it reads stays true until it commits."""
        with self.engine.begin() as db:
            db.execute(_SET_ASSIGNMENT, {"row": self._assignment_id, "name": self._name})
            yield db

    def keys(self, student: str | None = None) -> dict[str, str]:
        with self.engine.connect() as db:
            return store.keys(db, self._name, student)

    def stored(self, student: str) -> store.Stored | None:
        with self.engine.connect() as db:
            return store.load(db, self._name, student)

    def encoded_results(self, students: list[str]) -> Iterator[tuple[str, bytes]]:
        for student in students:
            with self.engine.connect() as db:
                found = store.load_encoded(db, self._name, student)
            if found:
                yield student, found[1]

    def typed_ids(self) -> dict[str, str]:
        with self.engine.connect() as db:
            return store.typed_ids(db, self._name)

    def imported(self) -> set[str]:
        listed = sql.select(store.links.c.student).filter_by(assignment=self._name)
        with self.engine.connect() as db:
            return set(filter(None, db.scalars(listed)))

    def enrolled(self) -> set[str]:
        """After an import, the LMS's list for this assignment: groups differ from one to the next."""
        with self.engine.connect() as db:
            return self.imported() or set(db.scalars(sql.select(_students.c.id)))

    def marks(self, student: str | None = None) -> dict[str, Marks]:
        """One student's or everyone's, with late penalties brought up to date."""
        with self.transaction() as db:
            return self.update_penalties(db, student)

    def snapshot(self) -> tuple[dict[str, Marks], dict[str, Result]]:
        """The marks and results of all who were graded, at one moment, even while `grade` runs."""
        with self.transaction() as db:
            marks = self.update_penalties(db)
            encoded = {student: store.load_encoded(db, self._name, student) for student in marks}
        results = {
            student: store.decode_result(each[1]) for student, each in encoded.items() if each
        }
        return {student: marks[student] for student in results}, results

    def is_proven(self, key: str) -> bool:
        with self.engine.connect() as db:
            return bool(
                db.execute(store.proofs.select().filter_by(assignment=self._name, key=key)).first()
            )

    def save_proof(self, key: str) -> None:
        with self.transaction() as db:
            db.execute(store.proofs.delete().filter_by(assignment=self._name))
            db.execute(store.proofs.insert(), {"assignment": self._name, "key": key})

    def write(
        self, student: str, stored: store.Stored, timestamp: datetime | None, earlier: Result | None
    ) -> None:
        """`earlier` is the result that any manual marks were given to."""
        with self.transaction() as db:
            store.save(db, self._name, student, stored)
            notebook = self._open_submission(db, student, timestamp)
            if earlier:
                self._move_withdrawn_marks(db, notebook, stored.result, earlier)
            grades = {row.cell_id: row for row in db.execute(_GRADES, {"notebook": notebook})}
            result, scores, hints = stored.result, [], []
            for task in self._tasks:
                grade = grades[self._grade_cell[task.id]]
                mark = replace(_mark(grade, ""), automatic=automatic_score(task, result))
                awaits = awaits_person(task, self._worksheet, mark, result, earlier)
                scores.append(
                    {"row": grade.id, "auto_score": mark.automatic, "needs_manual_grade": awaits}
                )
                hint = inert_markdown(message(task, self._worksheet, result))
                if mark.automatic is None and not flags_held_by(task, self._worksheet, result):
                    hint = ""  # the marker's own comment will take its place
                cell = self._answer_cell[task.id]
                hints.append({"notebook": notebook, "cell": cell, "auto_comment": hint or None})
            db.execute(_SET_GRADE, scores)
            db.execute(_SET_HINT, hints)
            if self.due and timestamp and timestamp > self.due:
                self.update_penalties(db, student)

    def _move_withdrawn_marks(
        self, db: sql.Connection, notebook: str, now: Result, earlier: Result
    ) -> None:
        """A manual mark is set aside while its question has no points, and comes back with them."""
        aside = store.withdrawn_marks
        tasks = {self._grade_cell[task.id]: task for task in self._tasks}
        for grade in db.execute(_MARKED_BY_HAND, {"notebook": notebook}).all():
            task, forget = tasks[grade.cell_id], aside.delete().filter_by(grade=grade.id)
            if not task.points and grade.manual_score:
                answer = earlier.questions[task.id].answer
                db.execute(forget)
                db.execute(
                    aside.insert(),
                    {"grade": grade.id, "score": grade.manual_score, "answer": answer},
                )
                db.execute(_SET_GRADE, {"row": grade.id, "manual_score": None})
            elif task.points and grade.score is not None:
                changed = grade.answer != now.questions[task.id].answer
                db.execute(forget)
                db.execute(
                    _SET_GRADE,
                    {"row": grade.id, "manual_score": grade.score, "needs_manual_grade": changed},
                )

    def question_marks(
        self, db: sql.Connection, question: str, student: str | None = None
    ) -> dict[str, Mark]:
        query = (
            sql.select(_submissions.c.student_id, _grades, _comments.c.manual_comment)
            .select_from(_notebooks.join(_submissions).join(_grades).join(_comments))
            .where(
                _grades.c.cell_id == self._grade_cell[question],
                _comments.c.cell_id == self._answer_cell[question],
            )
        )
        rows = db.execute(query if student is None else query.where(self._is(student)))
        return {row.student_id: _mark(row, row.manual_comment) for row in rows}

    def waiting(self) -> tuple[dict[str, int], int]:
        """How many answers to each question await a person, and how many of all those are flags."""
        marked_before = sql.func.coalesce(*_grades.c["manual_score", "auto_score"]).is_not(None)
        query = sql.select(_grades.c.cell_id, marked_before, sql.func.count()).where(
            _grades.c.needs_manual_grade, _grades.c.cell_id.in_(self._grade_cell.values())
        )
        tasks = {self._grade_cell[task.id]: task for task in self._tasks}
        counts: Counter[str] = Counter()
        flags = 0
        with self.engine.connect() as db:
            for cell, again, count in db.execute(query.group_by(_grades.c.cell_id, marked_before)):
                counts[tasks[cell].id] += count
                flags += count * bool(again or not tasks[cell].prose)
        return counts, flags

    def write_manual(
        self,
        db: sql.Connection,
        question: str,
        student: str,
        score: float | None,
        comment: str | None,
        awaits: bool,
    ) -> None:
        notebook = db.scalar(
            sql.select(_notebooks.c.id).join(_submissions).where(self._is(student))
        )
        grade = _grades.update().filter_by(notebook_id=notebook, cell_id=self._grade_cell[question])
        db.execute(grade, {"manual_score": score, "needs_manual_grade": awaits})
        remark = _comments.update().filter_by(
            notebook_id=notebook, cell_id=self._answer_cell[question]
        )
        db.execute(remark, {"manual_comment": comment})

    def late_students(self, db: sql.Connection) -> set[str]:
        """Those who handed in after the deadline, before any extension."""
        handed_in = sql.select(_submissions.c.student_id).join(_assignments)
        late = _submissions.c.timestamp > _assignments.c.duedate
        return set(db.scalars(handed_in.where(_assignments.c.id == self._assignment_id, late)))

    def _is(self, student: str) -> sql.ColumnElement[bool]:
        return sql.and_(
            _submissions.c.assignment_id == self._assignment_id,
            _submissions.c.student_id == student,
        )

    def _open_submission(self, db: sql.Connection, student: str, timestamp: datetime | None) -> str:
        """The id of the student's notebook, made with its empty grades and comments if need be."""

        def row_id(table: sql.Table, **values: str) -> tuple[str, bool]:
            if found := db.scalar(_id_where(table, *values), values):
                return found, False
            values = {"id": api.new_uuid()} | values
            db.execute(table.insert(), values)
            return values["id"], True

        row_id(_students, id=student)
        submission, _ = row_id(_submissions, assignment_id=self._assignment_id, student_id=student)
        db.execute(_SET_SUBMISSION, {"row": submission, "timestamp": timestamp})
        notebook, new = row_id(_notebooks, assignment_id=submission, notebook_id=self._notebook_id)
        for table, cells in [(_grades, self._grade_cell), (_comments, self._answer_cell)] * new:
            db.execute(
                table.insert(), [{"notebook_id": notebook, "cell_id": id} for id in cells.values()]
            )
        return notebook

    def update_penalties(self, db: sql.Connection, student: str | None = None) -> dict[str, Marks]:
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
                questions[task.id] = _mark(
                    grade, comments.get((row.id, self._answer_cell[task.id]))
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
        if marks.timestamp is None or self.due is None:
            return marks
        late = (marks.timestamp - self.due - (extension or timedelta())).total_seconds()
        if late <= 0:
            return marks
        penalty = self._late_policy.late_submission_penalty(marks.student, marks.earned, late)
        penalty = None if penalty is None else float(min(max(penalty, 0), marks.earned))
        return replace(marks, seconds_late=late, penalty=penalty)


def _mark(grade: Any, comment: str | None) -> Mark:
    return Mark(
        grade.auto_score,
        grade.manual_score,
        grade.extra_credit,
        grade.needs_manual_grade,
        comment or "",
    )
