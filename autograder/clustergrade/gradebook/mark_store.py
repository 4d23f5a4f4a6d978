"""One assignment's marks in nbgrader's database. Each student's are written in one transaction.

Grading never sets a manual mark or comment. Only `write_manual` does, on a person's behalf.
Every write is recorded in the history, in the same transaction.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Self

import sqlalchemy as sql
from nbgrader import api

from ..content.assignment import Assignment
from ..content.rubrics import Item
from ..content.worksheet import Task
from ..core.errors import UserError
from ..core.markdown import inert_markdown
from ..core.records import Mark, Marks, Result
from ..core.times import duration
from ..grading.scores import automatic_score, flags_held_by, message
from . import nbgrader_tables as tables
from . import store, tracking
from .awaiting import awaits_person
from .course import Course
from .extensions import Extensions
from .history import Change, History, current_user
from .lateness import LatePolicy
from .nbgrader_tables import as_mark, comments, grades, notebooks, submissions
from .replaced_answers import keep_replaced_answers
from .withdrawn import move_withdrawn_marks


class MarkStore:
    """Where a method takes an optional `student`, leaving it out means the whole class."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._name = assignment.name
        self._worksheet = assignment.worksheet
        self._tasks = assignment.worksheet.tasks
        self._assignment = assignment
        url = course.directory.db_url
        with api.Gradebook(url, course.directory.course_id) as gradebook:
            notebook = self._built_notebook(gradebook)
            self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
            self._ids = {"assignment": notebook.assignment_id, "source": notebook.id}
            self.due = notebook.assignment.duedate
            # nbgrader ties a question's grade to one cell, and its comment to the answer's cell.
            cell_ids = {cell.name: cell.id for cell in notebook.grade_cells}
            self._grade_cell = {task.id: cell_ids[task.grade_id] for task in self._tasks}
            self._answer_cell = {cell.name: cell.id for cell in notebook.solution_cells}
        self._tasks_by_cell = {self._grade_cell[task.id]: task for task in self._tasks}
        self.engine = sql.create_engine(
            url, connect_args={"timeout": 120} if url.startswith("sqlite") else {}
        )
        store.tables.create_all(self.engine)
        self._late_policy = LatePolicy(course, assignment.settings.late, self._worksheet.points)
        self.history = History(self._name)
        self._extensions = Extensions(self._name, self._assignment_id, self.history)

    def _built_notebook(self, gradebook: api.Gradebook) -> api.Notebook:
        """Return nbgrader's record of the worksheet, which must have its questions and points."""
        not_built = UserError(
            f"The gradebook does not have this worksheet's questions and points; "
            f"run `clustergrade build {self._name}` first."
        )
        try:
            notebook = gradebook.find_notebook(self._name, self._name)
        except api.MissingEntry:
            raise not_built from None
        points = {cell.name: cell.max_score for cell in notebook.grade_cells}
        if points != {task.grade_id: task.points for task in self._tasks}:
            raise not_built
        return notebook

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        """Hold the write lock from the start, so that what is read stays true until the commit."""
        with self.engine.begin() as db:
            # This update changes nothing. It takes the lock in a way that suits every database.
            db.execute(tables.UPDATE_ASSIGNMENT, {"row": self._assignment_id, "name": self._name})
            yield db

    def keys(self, student: str | None = None) -> dict[str, str]:
        """Return the key that is stored with each student's result."""
        with self.engine.connect() as db:
            return store.keys(db, self._name, student)

    def stored(self, student: str) -> store.Stored | None:
        with self.engine.connect() as db:
            return store.load(db, self._name, student)

    def encoded_results(self, students: list[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each student with their result as JSON, loading only one at a time."""
        for student in students:
            with self.engine.connect() as db:
                encoded = store.load_encoded(db, self._name, student)
            if encoded:
                yield student, encoded.result

    def typed_ids(self) -> dict[str, str]:
        """Return the id that each student typed into their work, if they typed one."""
        with self.engine.connect() as db:
            return store.typed_ids(db, self._name)

    def rubrics(self) -> dict[str, list[Item]]:
        """Return each question's rubric: the markers' copy, or the author's if they have none."""
        query = store.rubric_items.select().filter_by(assignment=self._name).order_by("position")
        copied: dict[str, list[Item]] = {}
        with self.engine.connect() as db:
            for row in db.execute(query):
                copied.setdefault(row.question, []).append(Item(row.points, row.text))
        return {id: rubric.items for id, rubric in self._assignment.rubrics.items()} | copied

    def imported(self) -> set[str]:
        """Return the students whom an import has listed for this assignment."""
        query = sql.select(store.links.c.student).filter_by(assignment=self._name)
        with self.engine.connect() as db:
            # A blank id holds the people who may be behind anonymous work, and is not a student.
            return {student for student in db.scalars(query) if student}

    def enrolled(self) -> set[str]:
        """Return the students who are expected to hand in.

        An import's list is preferred to nbgrader's, which also has other assignments' groups.
        """
        with self.engine.connect() as db:
            return self.imported() or set(db.scalars(sql.select(tables.students.c.id)))

    def refresh_marks(self, student: str | None = None) -> dict[str, Marks]:
        """Bring the stored late penalties and the history up to date, and return the marks."""
        with self.transaction() as db:
            return self.update_penalties(db, student)

    def refresh_marks_with_results(self) -> tuple[dict[str, Marks], dict[str, Result]]:
        """Like `refresh_marks`, but also return the results, for the students who have one.

        Both are read in one transaction, so they agree even while `grade` is running.
        """
        with self.transaction() as db:
            marks = self.update_penalties(db)
            rows = {student: store.load_encoded(db, self._name, student) for student in marks}
        # Decoding is slow, so it is done after the lock is released.
        results = {student: store.decode_result(row.result) for student, row in rows.items() if row}
        return {student: marks[student] for student in results}, results

    def extend(self, deadlines: Mapping[str, datetime | None], why: str) -> None:
        """Give each student their own deadline or, with None, the class's again."""
        cause = current_user(), why
        with self.transaction() as db:
            for student, until in deadlines.items():
                with self._recording(db, student, *cause) as changes:
                    changes.append(self._extensions.grant(db, student, until))

    def granted_extensions(self) -> dict[str, datetime]:
        """Like `extension_ends`, but with only those that `extend` gave, so it reads no marks."""
        with self.engine.connect() as db:
            return self._extensions.ends(db, {})

    def extension_ends(self) -> dict[str, datetime]:
        """Return the deadline of each student who has an extension, handed in or not."""
        with self.transaction() as db:
            return self._extensions.ends(db, self.update_penalties(db))

    def is_proven(self, key: str) -> bool:
        """Whether the model answers have earned full marks from the checks that `key` stands for."""
        query = store.proofs.select().filter_by(assignment=self._name, key=key)
        with self.engine.connect() as db:
            return db.execute(query).first() is not None

    def save_proof(self, key: str) -> None:
        with self.transaction() as db:
            db.execute(store.proofs.delete().filter_by(assignment=self._name))
            db.execute(store.proofs.insert(), {"assignment": self._name, "key": key})

    def write(
        self,
        student: str,
        stored: store.Stored,
        timestamp: datetime | None,
        earlier: Result | None,
        why: str,
    ) -> None:
        """Save a result and its automatic marks. Any manual marks were given to `earlier`."""
        who = f"{current_user()}'s run of grade"
        with self.transaction() as db, self._recording(db, student, who, why):
            store.save(db, self._name, student, stored)
            submission = tables.write_submission(db, self._assignment_id, student, timestamp)
            notebook = tables.find_or_add_notebook(
                db,
                submission,
                self._notebook_id,
                self._grade_cell.values(),
                self._answer_cell.values(),
            )
            if earlier:
                move_withdrawn_marks(db, notebook, self._tasks_by_cell, stored.result, earlier)
                keep_replaced_answers(
                    db, self._name, student, notebook, self._tasks_by_cell, stored.result, earlier
                )
            marks = self._stored_marks(db, student)[student]
            self._write_automatic_marks(db, notebook, marks, stored.result, earlier)

    @contextmanager
    def _recording(
        self, db: sql.Connection, student: str, who: str, why: str
    ) -> Iterator[list[Change]]:
        """Record what the block changes in a student's marks, with any change of their penalty.

        The block can add, to the list that it is given, changes that the marks do not show.
        """
        before = self.update_penalties(db, student).get(student)
        changes: list[Change] = []
        yield changes
        after = self._with_lateness(db, self._stored_marks(db, student), student).get(student)
        if after:
            changes += tracking.changes_between(before, after)
        self.history.append(db, changes, who, why)

    def _write_automatic_marks(
        self,
        db: sql.Connection,
        notebook: str,
        marks: Marks,
        result: Result,
        earlier: Result | None,
    ) -> None:
        new_grades, new_comments = [], []
        for task in self._tasks:
            score = automatic_score(task, result)
            mark = replace(marks.questions[task.id], automatic=score)
            awaits = awaits_person(task, self._worksheet, mark, result, earlier)
            grade = {"notebook": notebook, "cell": self._grade_cell[task.id]}
            new_grades.append(grade | {"auto_score": score, "needs_manual_grade": awaits})
            cell, comment = self._answer_cell[task.id], self._automatic_comment(task, result, score)
            new_comments.append({"notebook": notebook, "cell": cell, "auto_comment": comment})
        db.execute(tables.UPDATE_GRADE_OF_CELL, new_grades)
        db.execute(tables.UPDATE_COMMENT, new_comments)

    def _automatic_comment(self, task: Task, result: Result, score: float | None) -> str | None:
        if score is None and not flags_held_by(task, self._worksheet, result):
            return None  # a person will mark this answer, and write their own comment
        return inert_markdown(message(task, self._worksheet, result)) or None

    def question_marks(
        self, db: sql.Connection, question: str, student: str | None = None
    ) -> dict[str, Mark]:
        """Return each student's mark for one question."""
        query = (
            sql.select(submissions.c.student_id, grades, comments.c.manual_comment)
            .select_from(notebooks.join(submissions).join(grades).join(comments))
            .where(
                grades.c.cell_id == self._grade_cell[question],
                comments.c.cell_id == self._answer_cell[question],
            )
        )
        if student is not None:
            query = query.where(self._submitted_by(student))
        return {row.student_id: as_mark(row, row.manual_comment) for row in db.execute(query)}

    def students_with_marks(self, db: sql.Connection) -> set[str]:
        return set(db.scalars(sql.select(submissions.c.student_id).where(self._submitted_by(None))))

    def waiting_marks(self, db: sql.Connection) -> dict[str, dict[str, bool]]:
        """Return who awaits a person on each question, and whether they have a score for it yet."""
        # The marking page asks this at every move. One pass over the grades is several times
        # quicker than a join, so other assignments' rows are left out afterwards.
        whose = sql.select(notebooks.c.id, submissions.c.student_id).join(submissions)
        students: dict[str, str] = dict(db.execute(whose.where(self._submitted_by(None))).all())
        score = sql.func.coalesce(grades.c.manual_score, grades.c.auto_score)
        query = sql.select(grades.c.cell_id, grades.c.notebook_id, score)
        by_cell: dict[str, dict[str, bool]] = {cell: {} for cell in self._tasks_by_cell}
        for cell, notebook, given in db.execute(query.where(grades.c.needs_manual_grade)).all():
            if cell in by_cell and notebook in students:  # `grade` may just have added one
                by_cell[cell][students[notebook]] = given is not None
        return {self._tasks_by_cell[cell].id: waiting for cell, waiting in by_cell.items()}

    def write_manual(
        self,
        db: sql.Connection,
        question: str,
        student: str,
        score: float | None,
        comment: str | None,
        awaits: bool,
        who: str,
        why: str,
    ) -> None:
        """Save a person's mark and comment, and record in the history whatever that changes."""
        with self._recording(db, student, who, why):
            notebook = self._notebook_of(db, student)
            grade = {"notebook": notebook, "cell": self._grade_cell[question]}
            grade_values = {"manual_score": score, "needs_manual_grade": awaits}
            db.execute(tables.UPDATE_GRADE_OF_CELL, grade | grade_values)
            cell = self._answer_cell[question]
            db.execute(
                tables.UPDATE_COMMENT,
                {"notebook": notebook, "cell": cell, "manual_comment": comment},
            )

    def _notebook_of(self, db: sql.Connection, student: str) -> str:
        return str(db.execute(tables.SELECT_NOTEBOOK, self._ids | {"student": student}).one().id)

    def update_penalties(self, db: sql.Connection, student: str | None = None) -> dict[str, Marks]:
        """Work out the late penalties again, save any that have changed, and return the marks.

        First the history is given whatever other programs have changed.
        """
        stored = self._stored_marks(db, student)
        tracking.record_deadline(db, self.history, self._read_deadline(db))
        tracking.record_unseen(db, self.history, stored, student)
        fresh = self._with_lateness(db, stored, student)
        for whose, marks in fresh.items():
            if (marks.penalty, marks.extension) != (stored[whose].penalty, stored[whose].extension):
                changes = tracking.changes_between(stored[whose], marks)
                why = f"{duration(marks.seconds_late)} late" if marks.seconds_late else "not late"
                self.history.append(db, changes, "the late policy", why)
        return fresh

    def _read_deadline(self, db: sql.Connection) -> datetime | None:
        """Read the deadline again, since it may be moved while the marking page is being served."""
        self.due = db.scalar(tables.SELECT_DEADLINE, self._ids)
        return self.due

    def _with_lateness(
        self, db: sql.Connection, stored: dict[str, Marks], student: str | None
    ) -> dict[str, Marks]:
        """Return the marks with the extensions and penalties that apply now, having saved those."""
        said_late = store.late_says_lms(db, self._name, student)
        fresh = {}
        for whose, marks in self._extensions.apply(db, stored, self.due, student).items():
            fresh[whose] = self._late_policy.with_penalty(marks, self.due, whose in said_late)
            if (penalty := fresh[whose].penalty) != marks.penalty:
                values = {"row": self._notebook_of(db, whose), "late_submission_penalty": penalty}
                db.execute(tables.UPDATE_NOTEBOOK, values)
        return fresh

    def _stored_marks(self, db: sql.Connection, student: str | None) -> dict[str, Marks]:
        """Return each student's marks, with the penalty as it was last saved."""
        cells = {id: (cell, self._answer_cell[id]) for id, cell in self._grade_cell.items()}
        return tables.read_marks(db, self._ids, cells, student)

    def _submitted_by(self, student: str | None) -> sql.ColumnElement[bool]:
        """Return the condition that selects this assignment's submissions, or one student's."""
        in_assignment = submissions.c.assignment_id == self._assignment_id
        if student is None:
            return in_assignment
        return sql.and_(in_assignment, submissions.c.student_id == student)
