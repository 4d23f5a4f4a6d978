"""The pack's own two pages: its index with the class's statistics, and the marking scheme."""

import statistics
from collections.abc import Mapping, Sequence

from ...content.assignment import Assignment
from ...content.rubrics import Item
from ...content.worksheet import Worksheet
from ...core.records import Marks, Result
from ..rendering import templates
from ..report.page import BANDS, question_figures
from ..totals import histogram


def render_index(
    worksheet: Worksheet,
    marks: Mapping[str, Marks],
    results: Mapping[str, Result],
    sample: Sequence[tuple[Marks, bool]],
    unfinished: int,
    left_out: int,
) -> str:
    """`sample` has each script's marks under its number, and whether they are final."""
    totals = sorted(each.total for each in marks.values())
    page = templates("pack").get_template("index.html")
    return page.render(
        worksheet=worksheet,
        sample=sample,
        unfinished=unfinished,
        left_out=left_out,
        students=len(totals) + left_out,
        totals=totals,
        median=statistics.median(totals),
        mean=statistics.fmean(totals),
        deviation=statistics.pstdev(totals),
        late=sum(each.is_late for each in marks.values()),
        bands=histogram(totals, worksheet.points, BANDS),
        questions=[
            question_figures(task, marks, results) for task in worksheet.tasks if task.points
        ],
    )


def render_scheme(assignment: Assignment, rubrics: Mapping[str, list[Item]]) -> str:
    """Return the worksheet, with each question's model answer and what its marks are for."""
    shares: dict[str, list[tuple[str, float]]] = {}
    for task in assignment.code_tasks:
        checks = [check for check in assignment.questions[task.id].checks if check.weight]
        weight = sum(check.weight for check in checks)
        shares[task.id] = [(each.sentence, task.points * each.weight / weight) for each in checks]
    page = templates("pack").get_template("scheme.html")
    return page.render(
        worksheet=assignment.worksheet, solved=assignment.solved, shares=shares, rubrics=rubrics
    )
