"""How generous each marker was, and how well first and second marks agreed."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean

from ...content.worksheet import Worksheet
from ...core.records import Marks
from ...gradebook.manual import GivenMark
from ...gradebook.marking_tables import Answer
from ...gradebook.second_marking import Sampled


@dataclass(frozen=True)
class Agreement:
    """Each difference is one mark less the other for the same answer, as a share of its points."""

    differences: list[float]

    @property
    def exact(self) -> float:
        return fmean(difference == 0 for difference in self.differences)

    @property
    def mean(self) -> float:
        return fmean(self.differences)

    @property
    def mean_size(self) -> float:
        return fmean(map(abs, self.differences))


@dataclass(frozen=True)
class MarkerFigures:
    name: str
    marked: int
    mean: float | None  # as a share of the points
    class_mean: float | None  # of all markers, on the same mix of questions
    agreement: Agreement  # their marks less the other marker's


@dataclass(frozen=True)
class TeamFigures:
    markers: list[MarkerFigures]
    agreement: Agreement  # second marks less first marks
    sample_size: int
    unsettled: int


def team_figures(
    worksheet: Worksheet,
    marks: Mapping[str, Marks],
    given: Collection[GivenMark],
    sample: Mapping[Answer, Sampled],
) -> TeamFigures:
    """Only written answers count. Identical ones count once in the agreement, being one judgement."""
    points = {task.id: task.points for task in worksheet.tasks if task.prose and task.points}
    by_question, by_marker = defaultdict(list), defaultdict(list)
    for mark in given:
        if mark.question in points:
            by_question[mark.question].append(mark.score / points[mark.question])
            by_marker[mark.marker].append(mark)
    question_means = {question: fmean(shares) for question, shares in by_question.items()}

    drawn = {
        answer: sampled
        for answer, sampled in sample.items()
        if answer.question in points and answer.student in marks and not sampled.is_copy
    }
    overall, differences, unsettled = [], defaultdict(list), 0
    for (question, student), sampled in drawn.items():
        if sampled.comparison:
            first, second = sampled.comparison.first, sampled.comparison.second
            difference = (second.score - first.score) / points[question]
            overall.append(difference)
            differences[second.marker].append(difference)
            differences[first.marker].append(-difference)
            unsettled += sampled.is_disputed and marks[student].questions[question].awaits_person

    def figures_of(name: str) -> MarkerFigures:
        own, mean, class_mean = by_marker[name], None, None
        if own:
            mean = fmean(mark.score / points[mark.question] for mark in own)
            class_mean = fmean(question_means[mark.question] for mark in own)
        return MarkerFigures(name, len(own), mean, class_mean, Agreement(differences[name]))

    names = sorted({*by_marker, *differences} - {""})
    return TeamFigures([*map(figures_of, names)], Agreement(overall), len(drawn), unsettled)
