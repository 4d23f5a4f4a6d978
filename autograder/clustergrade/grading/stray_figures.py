"""Finding the question for a figure that was drawn away from it. A figure counts only once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..content.assignment import Assignment
from ..core.records import Piece
from .run import Run, Verdict

MAX_STRAYS = 30
# These faults say only that the figure is of something else.
_UNRELATED = {"wrong-plot", "wrong-data", "not-attempted"}


@dataclass(frozen=True, eq=False)
class _Drawn:
    block: str
    piece: Piece
    figure: Any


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
        self._drawn: list[_Drawn] = []  # every figure from the student's cells
        self._shared: list[_Drawn] = []  # those in use whose other panels may answer more

    def matches(self) -> Iterator[FigureMatch]:
        """Match greedily: the question that earns most from the spare figures takes them first."""
        not_right = [id for id, verdict in self._verdicts.items() if not verdict.passed]
        if not not_right or not self._has_added_cells():
            return
        self._drawn = self._read_figures()
        lacking = [id for id in not_right if not self._surely_has_a_figure(id)]
        if not lacking:
            return
        spare, self._shared = self._spare_and_shared(not_right)
        unanswered = []
        while lacking and (spare or self._shared):
            # A later question tends to ask for more, so it has the first pick in a tie.
            earned = {
                id: self._check(id, self._usable(id, spare)).fraction for id in reversed(lacking)
            }
            id = max(earned, key=lambda question: earned[question])
            lacking.remove(id)
            if earned[id] <= self._verdicts[id].fraction:
                unanswered.append(id)
                continue
            used = self._fewest(id, self._usable(id, spare))
            answered = self._verdicts.keys() - {id, *lacking, *unanswered}
            doubtful = self._fits_another_better(used, earned[id], answered)
            # A doubtful figure that was drawn under some question is left with that question.
            if not doubtful or all(drawn.piece.role == "loose" for drawn in used):
                spare = [drawn for drawn in spare if drawn not in used]
                pieces = [drawn.piece for drawn in used]
                yield FigureMatch(id, self._check(id, used), pieces, doubtful)
        yield from self._wrong_answers(unanswered, spare)

    def _has_added_cells(self) -> bool:
        cells = [ran for block in self._run.cells for ran in self._run.own_cells(block)]
        return any(ran.piece.role != "answer" for ran in cells)

    def _read_figures(self) -> list[_Drawn]:
        drawn = []
        for block in self._run.cells:
            for ran in self._run.own_cells(block):
                figures = self._run.session.figures([ran.cell.id])
                drawn += [_Drawn(block, ran.piece, figure) for figure in figures]
        return drawn

    def _drawn_under(self, id: str) -> list[_Drawn]:
        return [drawn for drawn in self._drawn if drawn.block == id]

    def _surely_has_a_figure(self, id: str) -> bool:
        return any(drawn.piece.role != "loose" for drawn in self._drawn_under(id))

    def _asks_only_for_a_figure(self, id: str) -> bool:
        return not self._template.names[id]

    def _fits_another_better(self, figures: list[_Drawn], earned: float, others: set[str]) -> bool:
        return any(
            self._asks_only_for_a_figure(id) and self._check(id, figures).fraction > earned
            for id in sorted(others)
        )

    def _spare_and_shared(self, not_right: list[str]) -> tuple[list[_Drawn], list[_Drawn]]:
        """Return the figures of added cells that are not needed, and those that may serve twice."""
        needed = []
        for id in self._verdicts:
            needed += self._fewest(id, self._drawn_under(id))
        # Under a question that is not right, a figure is an attempt at it, however little it earns.
        needed += [
            drawn for drawn in self._drawn if drawn.block in not_right and drawn.piece.role == "own"
        ]
        added = [drawn for drawn in self._drawn if drawn.piece.role != "answer"]
        spare = [drawn for drawn in added if drawn not in needed]
        # A figure with several panels may answer two questions side by side.
        shared = [drawn for drawn in added if drawn in needed and len(drawn.figure or []) > 1]
        return spare[-MAX_STRAYS:], shared

    def _usable(self, id: str, spare: list[_Drawn]) -> list[_Drawn]:
        """Return the figures that a question may be checked on.

        Two questions may share a figure only if one of them also asks for values, which show the
        panel that is meant for it.
        """
        names = self._template.names
        shared = [drawn for drawn in self._shared if names[id] or names[drawn.block]]
        return list(dict.fromkeys([*self._drawn_under(id), *spare, *shared]))

    def _check(self, id: str, drawn: list[_Drawn]) -> Verdict:
        return self._run.check(self._questions[id], figures=[each.figure for each in drawn])

    def _fewest(self, id: str, drawn: list[_Drawn]) -> list[_Drawn]:
        """Drop figures, the latest first, for as long as the rest earn as much as all of them did."""
        optional = [each for each in drawn if each.piece.role != "answer"][-MAX_STRAYS:]
        if not optional:
            return drawn
        earned = self._check(id, drawn).fraction
        for candidate in reversed(optional):
            rest = [each for each in drawn if each is not candidate]
            if self._check(id, rest).fraction >= earned:
                drawn = rest
        return drawn

    def _wrong_answers(self, unanswered: list[str], spare: list[_Drawn]) -> Iterator[FigureMatch]:
        """Match each leftover plot to the blank question that it most resembles.

        It earns nothing there, but the student is told what is wrong with it.
        """
        blank = [
            id
            for id in unanswered
            if self._asks_only_for_a_figure(id) and not self._drawn_under(id)
        ]
        for piece in dict.fromkeys(each.piece for each in spare if each.piece.role == "loose"):
            drawn = [each for each in spare if each.piece == piece]
            likeness = {id: self._template.likeness(id, piece.source) for id in blank}
            for id in sorted(blank, key=lambda id: likeness[id], reverse=True):
                verdict = self._check(id, drawn)
                faults = {outcome.fault for outcome in verdict.outcomes}
                if not verdict.fraction and _UNRELATED.isdisjoint(faults):
                    blank.remove(id)
                    yield FigureMatch(id, verdict, [piece])
                    break
