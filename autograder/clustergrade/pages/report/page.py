"""The figures of the class report, and its page."""

import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...content.worksheet import Task, Worksheet
from ...core.records import UNPLACED, Marks, Result
from ...grading.scores import automatic_score, reasons_to_look
from ...kit.runtime.questions import Outcome
from ..rendering import templates
from ..totals import has_any_score, histogram
from .exhibits import Exhibits
from .markers import TeamFigures
from .slips import slip_groups

MAX_MISTAKES = 12
BANDS = 10


@dataclass(frozen=True)
class QuestionFigures:
    task: Task
    marked: int
    blank: int
    mean: float | None  # as a share of the points
    discrimination: float | None


@dataclass
class Mistake:
    task: Task
    count: int
    example: Outcome
    answer: str


def question_figures(
    task: Task, marks: Mapping[str, Marks], results: Mapping[str, Result]
) -> QuestionFigures:
    """Return how the class did on one question.

    Discrimination is the correlation of this question's mark with the total of the others.
    """
    scores, other_totals = [], []
    for student_marks in marks.values():
        score = student_marks.questions[task.id].score
        if score is not None:
            # Rounding stops floating-point noise from passing for a difference between students.
            scores.append(round(score, 6))
            other_totals.append(round(student_marks.earned - score, 6))
    blank = sum(
        result.questions[task.id].blank and automatic_score(task, result) is not None
        for result in results.values()
    )
    # Until a person starts marking, the only prose with a score is the blanks, whose mean is 0.
    only_blanks_marked = task.prose and len(scores) <= blank
    mean = None
    if scores and not only_blanks_marked:
        mean = statistics.fmean(scores) / task.points
    discrimination = None
    if len(scores) > 2 and len(set(scores)) > 1 and len(set(other_totals)) > 1:
        discrimination = statistics.correlation(scores, other_totals)
    return QuestionFigures(task, len(scores), blank, mean, discrimination)


def _named_mistake(outcome: Outcome) -> str | None:
    """Group outcomes by the fault that a check named."""
    return None if outcome.fault in ("", "not-attempted", "wrong-answer") else outcome.fault


def _wrong_choice(outcome: Outcome) -> str | None:
    """Group answers that are simply wrong by what was answered."""
    return outcome.seen if outcome.fault == "wrong-answer" else None


def commonest(
    worksheet: Worksheet,
    marks: Mapping[str, Marks],
    results: Mapping[str, Result],
    group_of: Callable[[Outcome], str | None],
) -> list[Mistake]:
    """Return the mistakes that the most students made, each with a short answer as an example.

    `group_of` says which outcomes are the same mistake, and gives None for those to leave out.
    An answer whose mark a person has raised is left out too.
    """
    mistakes: dict[tuple[Task, str], Mistake] = {}
    for student, result in results.items():
        for task in worksheet.tasks:
            if marks[student].questions[task.id].overrules_checks:
                continue
            question = result.questions[task.id]
            # A student counts once for a mistake, however many checks found it.
            outcomes = {group_of(outcome): outcome for outcome in question.outcomes}
            for group, outcome in outcomes.items():
                if group is None:
                    continue
                mistake = mistakes.setdefault((task, group), Mistake(task, 0, outcome, ""))
                mistake.count += 1
                if not mistake.answer or len(question.answer) < len(mistake.answer):
                    mistake.example, mistake.answer = outcome, question.answer
    return sorted(mistakes.values(), key=lambda mistake: mistake.count, reverse=True)[:MAX_MISTAKES]


def render_report(
    worksheet: Worksheet,
    marks: Mapping[str, Marks],
    results: Mapping[str, Result],
    missing: list[str],
    ungraded: list[str],
    outdated: list[str],
    team: TeamFigures,
    exhibits: Exhibits,
) -> str:
    marked = {student: marks[student] for student in marks if has_any_score(marks[student])}
    totals = sorted(marks[student].total for student in marked)
    unmarked = sum(
        mark.score is None for student in marked for mark in marks[student].questions.values()
    )
    flagged = {}
    for student in sorted(marks):
        if reasons := reasons_to_look(worksheet, marks[student], results[student]):
            flagged[student] = reasons
    titles = {task.id: f"{task.number}. {task.title}" for task in worksheet.tasks}
    titles[UNPLACED] = "a script"
    page = templates("report").get_template("report.html")
    return page.render(
        worksheet=worksheet,
        titles=titles,
        students=len(marks),
        totals=totals,
        median=statistics.median(totals or [0]),
        bands=histogram(totals, worksheet.points, BANDS),
        unmarked=unmarked,
        questions=[
            question_figures(task, marked, results) for task in worksheet.tasks if task.points
        ],
        mistakes=commonest(worksheet, marks, results, _named_mistake),
        slips=slip_groups(marks, results),
        choices=commonest(worksheet, marks, results, _wrong_choice),
        missing=missing,
        ungraded=ungraded,
        outdated=outdated,
        team=team,
        late=[marks[student] for student in sorted(marks) if marks[student].is_late],
        flagged=flagged,
        exhibits=exhibits,
    )
