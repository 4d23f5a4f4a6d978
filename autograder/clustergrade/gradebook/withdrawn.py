"""The manual marks of questions that have been withdrawn, by setting their points to zero.

nbgrader would still add such a mark to the total. So it is moved to a table of ours, and moved back
if the question is given points again.
"""

from collections.abc import Mapping

import sqlalchemy as sql

from ..content.worksheet import Task
from ..core.records import Result
from .nbgrader_tables import NOTEBOOK, UPDATE_GRADE, grades
from .store import withdrawn_marks

_SELECT_MARKED_BY_HAND = (
    sql.select(
        *grades.c["id", "cell_id", "manual_score"],
        withdrawn_marks.c.score.label("withdrawn_score"),
        withdrawn_marks.c.answer.label("withdrawn_answer"),
    )
    .outerjoin(withdrawn_marks, withdrawn_marks.c.grade == grades.c.id)
    .where(grades.c.notebook_id == NOTEBOOK)
    .where(grades.c.manual_score.is_not(None) | withdrawn_marks.c.score.is_not(None))
)


def move_withdrawn_marks(
    db: sql.Connection,
    notebook: str,
    tasks_by_cell: Mapping[str, Task],
    now: Result,
    earlier: Result,
) -> None:
    """Set aside or restore one notebook's manual marks, to suit the questions' present points."""
    for grade in db.execute(_SELECT_MARKED_BY_HAND, {"notebook": notebook}).all():
        task = tasks_by_cell[grade.cell_id]
        if not task.points and grade.manual_score:
            _set_aside(db, grade.id, grade.manual_score, earlier.questions[task.id].answer)
        elif task.points and grade.withdrawn_score is not None:
            answer_changed = grade.withdrawn_answer != now.questions[task.id].answer
            _restore(db, grade.id, grade.withdrawn_score, needs_review=answer_changed)


def _set_aside(db: sql.Connection, grade: str, score: float, answer: str) -> None:
    db.execute(withdrawn_marks.delete().filter_by(grade=grade))
    db.execute(withdrawn_marks.insert(), {"grade": grade, "score": score, "answer": answer})
    db.execute(UPDATE_GRADE, {"row": grade, "manual_score": None})


def _restore(db: sql.Connection, grade: str, score: float, needs_review: bool) -> None:
    db.execute(withdrawn_marks.delete().filter_by(grade=grade))
    db.execute(
        UPDATE_GRADE, {"row": grade, "manual_score": score, "needs_manual_grade": needs_review}
    )
