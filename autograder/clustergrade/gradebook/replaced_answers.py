"""The answers that manual marks were given to, kept when a resubmission replaces them."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sql

from ..content.worksheet import Task
from ..core.records import Result
from .awaiting import same_answer
from .marking_tables import Answer, replaced_answers, second_marks
from .nbgrader_tables import NOTEBOOK, grades

_SELECT_MARKED_BY_HAND = sql.select(grades.c.cell_id).where(
    grades.c.notebook_id == NOTEBOOK, grades.c.manual_score.is_not(None)
)


class ReplacedAnswer(NamedTuple):
    answer: str
    obstacle: str  # why that work could not be graded, or ""
    handed_in: datetime | None


def keep_replaced_answers(
    db: sql.Connection,
    assignment: str,
    student: str,
    notebook: str,
    tasks_by_cell: Mapping[str, Task],
    now: Result,
    earlier: Result,
) -> None:
    """Keep each answer in `earlier` that a person marked, if `now` has another."""
    obstacle = earlier.obstacle.for_staff if earlier.obstacle and earlier.ungraded else ""
    for cell in db.scalars(_SELECT_MARKED_BY_HAND, {"notebook": notebook}).all():
        question = tasks_by_cell[cell].id
        if question not in earlier.questions or same_answer(question, now, earlier):
            continue
        whose = {"assignment": assignment, "question": question, "student": student}
        replaced = ReplacedAnswer(earlier.questions[question].answer, obstacle, earlier.handed_in)
        db.execute(replaced_answers.insert(), whose | replaced._asdict())
        # A second mark was for the old answer too. One that was not handed in yet starts again.
        second_mark = second_marks.update().filter_by(**whose)
        db.execute(second_mark.where(second_marks.c.comparison.is_not(None)), {"is_outdated": True})
        db.execute(second_mark.filter_by(comparison=None), {"marker": "", "decision": "{}"})


def read_replaced_answers(
    db: sql.Connection, assignment: str, answer: Answer
) -> list[ReplacedAnswer]:
    """Return what this answer has replaced, the newest first."""
    query = sql.select(*replaced_answers.c[ReplacedAnswer._fields])
    query = query.filter_by(assignment=assignment, **answer._asdict())
    return [
        ReplacedAnswer(*row) for row in db.execute(query.order_by(replaced_answers.c.id.desc()))
    ]
