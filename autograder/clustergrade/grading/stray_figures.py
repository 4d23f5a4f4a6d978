"""Marking the figures that were drawn away from their question, by the kit's rule for them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..content.assignment import Assignment
from ..core.records import Piece
from ..kit.runtime.strays import Drawn, Strays
from .run import Run, Verdict

# These faults say only that the figure is of something else.
_UNRELATED = {"wrong-plot", "wrong-data", "not-attempted"}


@dataclass(frozen=True)
class FigureMatch:
    """A question, and its verdict when it is given figures that were drawn elsewhere."""

    question: str
    verdict: Verdict
    pieces: list[Piece]  # the cells that drew the figures
    doubtful: bool = False  # they would earn more under a question that is already answered


class StrayFigures:
    """Offers the figures that no question needs to the questions that lack one."""

    def __init__(self, run: Run, assignment: Assignment, verdicts: Mapping[str, Verdict]) -> None:
        self._run, self._questions, self._template = run, assignment.questions, assignment.template
        self._verdicts = {id: verdict for id, verdict in verdicts.items() if verdict.wanted_figures}
        self.spare_cells: list[Piece] = []  # whose figures no question has taken, after `matches`

    def matches(self) -> Iterator[FigureMatch]:
        if (
            all(verdict.passed for verdict in self._verdicts.values())
            or not self._has_added_cells()
        ):
            return
        strays = Strays(
            self._read_figures(),
            {id: verdict.fraction for id, verdict in self._verdicts.items()},
            lambda id, drawn: self._check(id, drawn).fraction,
            [id for id, names in self._template.names.items() if names],
        )
        for match in strays.matches():
            verdict = self._check(match.question, match.figures)
            pieces = [drawn.cell for drawn in match.figures]
            yield FigureMatch(match.question, verdict, pieces, match.doubtful)
        self.spare_cells = [drawn.cell for drawn in strays.spare]
        yield from self._wrong_answers(strays)

    def _has_added_cells(self) -> bool:
        cells = [ran for block in self._run.cells for ran in self._run.own_cells(block)]
        return any(ran.piece.role != "answer" for ran in cells)

    def _read_figures(self) -> list[Drawn]:
        drawn = []
        for block in self._run.cells:
            for ran in self._run.own_cells(block):
                figures = self._run.session.figures([ran.cell.id])
                drawn += [Drawn(block, ran.piece.role, figure, ran.piece) for figure in figures]
        return drawn

    def _check(self, id: str, drawn: list[Drawn]) -> Verdict:
        return self._run.check(self._questions[id], figures=[each.figure for each in drawn])

    def _wrong_answers(self, strays: Strays) -> Iterator[FigureMatch]:
        """Match each leftover plot to the blank question that it most resembles.

        It earns nothing there, but the student is told what is wrong with it.
        """
        blank = [
            id
            for id in strays.unanswered
            if not self._template.names[id] and not strays.drawn_under(id)
        ]
        for piece in dict.fromkeys(each.cell for each in strays.spare if each.role == "loose"):
            drawn = [each for each in strays.spare if each.cell == piece]
            likeness = {id: self._template.likeness(id, piece.source) for id in blank}
            for id in sorted(blank, key=lambda id: likeness[id], reverse=True):
                verdict = self._check(id, drawn)
                faults = {outcome.fault for outcome in verdict.outcomes}
                if not verdict.fraction and _UNRELATED.isdisjoint(faults):
                    blank.remove(id)
                    yield FigureMatch(id, verdict, [piece])
                    break
