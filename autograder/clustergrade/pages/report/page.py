"""The figures of the class report, and its page."""

import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ...content.worksheet import Task, Worksheet
from ...core.records import UNPLACED, Marks, Result
from ...grading.scores import automatic_score, reasons_to_look
from ...kit.runtime.questions import Outcome
from ..rendering import templates
from .likeness import Answer, Match, common_limit, matches

MAX_MISTAKES = 12
MAX_PAIRS = 30
BANDS = 10


@dataclass(frozen=True)
class QuestionFigures:
    task: Task
    marked: int
    blank: int
    mean: float | None  # as a share of the points
    discrimination: float | None


@dataclass(frozen=True)
class Mistake:
    task: Task
    count: int
    example: Outcome
    answer: str


def question_figures(
    task: Task, marks: Mapping[str, Marks], results: Mapping[str, Result]
) -> QuestionFigures:
    """Discrimination is the correlation of this question's mark with the total of the others."""
    scored = [
        (score, each.earned - score)
        for each in marks.values()
        if (score := each.questions[task.id].score) is not None
    ]
    blank = sum(
        each.questions[task.id].blank and automatic_score(task, each) is not None
        for each in results.values()
    )
    own, rest = [round(score, 6) for score, _ in scored], [round(others, 6) for _, others in scored]
    varied = len(scored) > 2 and len(set(own)) > 1 and len(set(rest)) > 1
    # Until a person starts, the only prose with a mark is the blanks.
    mean = statistics.fmean(own) / task.points if len(own) > blank * task.prose else None
    return QuestionFigures(
        task, len(scored), blank, mean, statistics.correlation(own, rest) if varied else None
    )


def commonest(worksheet: Worksheet, results: Mapping[str, Result], choices: bool) -> list[Mistake]:
    """Named mistakes by their id or, with `choices`, wrong answers by what was answered."""
    counts: Counter[tuple[Task, str]] = Counter()
    examples: dict[tuple[Task, str], tuple[Outcome, str]] = {}
    for result in results.values():
        for task in worksheet.tasks:
            question = result.questions[task.id]
            faults = [each for each in question.outcomes if each.fault not in ("", "not-attempted")]
            found = {
                (task, each.seen if choices else each.fault): each
                for each in faults
                if (each.fault == "wrong-answer") == choices
            }
            counts.update(found.keys())
            for kind, outcome in found.items():
                if (
                    kind not in examples
                    or len(question.answer) < len(examples[kind][1])
                    or not examples[kind][1]
                ):
                    examples[kind] = (outcome, question.answer)
    return [
        Mistake(kind[0], count, *examples[kind]) for kind, count in counts.most_common(MAX_MISTAKES)
    ]


def alike_pairs(worksheet: Worksheet, results: Mapping[str, Result]) -> list[list[Match]]:
    """The matches of each pair of students, the most alike pair first."""
    answers = []
    for student, result in sorted(results.items()):
        code = {
            task.id: result.questions[task.id].answer for task in worksheet.tasks if not task.prose
        }
        answers += [
            Answer(student, id, text)
            for id, text in (code | {UNPLACED: result.unplaced}).items()
            if text
        ]
    pairs: dict[tuple[str, str], list[Match]] = {}
    for match in matches(answers, (cell.source for cell in worksheet.cells if cell.kind != "text")):
        pairs.setdefault((match.first.student, match.second.student), []).append(match)
    return sorted(pairs.values(), key=lambda found: -sum(match.runs for match in found))


def render_report(
    worksheet: Worksheet,
    marks: Mapping[str, Marks],
    results: Mapping[str, Result],
    missing: list[str],
    ungraded: list[str],
    outdated: list[str],
) -> str:
    marked = {
        student: each
        for student, each in marks.items()
        if any(m.score is not None for m in each.questions.values())
    }
    totals = sorted(each.total for each in marked.values())
    bands = Counter(
        min(BANDS - 1, int(BANDS * total / (worksheet.points or 1))) for total in totals
    )
    pairs = alike_pairs(worksheet, results)
    flagged = {
        student: reasons_to_look(worksheet, each, results[student])
        for student, each in sorted(marks.items())
    }
    return (
        templates("report")
        .get_template("report.html")
        .render(
            worksheet=worksheet,
            titles={task.id: f"{task.number}. {task.title}" for task in worksheet.tasks}
            | {UNPLACED: "a script"},
            students=len(marks),
            totals=totals,
            median=statistics.median(totals or [0]),
            bands=[bands[band] for band in range(BANDS)],
            unmarked=sum(
                mark.score is None for each in marked.values() for mark in each.questions.values()
            ),
            questions=[
                question_figures(task, marked, results) for task in worksheet.tasks if task.points
            ],
            mistakes=commonest(worksheet, results, choices=False),
            choices=commonest(worksheet, results, choices=True),
            missing=missing,
            ungraded=ungraded,
            outdated=outdated,
            late=[each for _, each in sorted(marks.items()) if each.seconds_late],
            flagged={student: reasons for student, reasons in flagged.items() if reasons},
            pairs=pairs[:MAX_PAIRS],
            pair_count=len(pairs),
            common=common_limit(len(marks)),
        )
    )
