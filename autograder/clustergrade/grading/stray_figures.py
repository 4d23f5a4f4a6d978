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
class Found:
    question: str
    verdict: Verdict
    pieces: list[Piece]  # which drew its figures
    doubtful: bool = False  # they would earn more under a question that is already answered


class StrayFigures:
    def __init__(self, run: Run, assignment: Assignment, verdicts: Mapping[str, Verdict]) -> None:
        self._run, self._questions, self._template = run, assignment.questions, assignment.template
        self._verdicts = {id: verdict for id, verdict in verdicts.items() if verdict.wanted_figures}
        self._drawn: list[_Drawn] = []
        self._shared: list[_Drawn] = []

    def found(self) -> Iterator[Found]:
        if not (lacking := self._lacking()):
            return
        spare, unanswered = self._spare(), []
        while lacking and (spare or self._shared):
            # A later question tends to ask for more, so it has the first pick in a tie.
            tried = {id: self._check(id, self._usable(id, spare)) for id in reversed(lacking)}
            id = max(tried, key=lambda each: tried[each].fraction)
            lacking.remove(id)
            if tried[id].fraction <= self._verdicts[id].fraction:
                unanswered.append(id)
                continue
            used = self._fewest(id, self._usable(id, spare))
            rivals = self._verdicts.keys() - {id, *lacking, *unanswered}
            doubtful = any(
                not self._template.names[rival]
                and self._check(rival, used).fraction > tried[id].fraction
                for rival in sorted(rivals)
            )
            # Where a landmark is near the figure, its place settles the doubt.
            if not doubtful or all(each.piece.role == "loose" for each in used):
                spare = [each for each in spare if each not in used]
                yield Found(id, self._check(id, used), [each.piece for each in used], doubtful)
        yield from self._wrong_answers(unanswered, spare)

    def _lacking(self) -> list[str]:
        """The questions that are not right, and have no figure which is surely their own."""
        cells = [(block, ran) for block in self._run.cells for ran in self._run.own_cells(block)]
        not_right = [id for id, verdict in self._verdicts.items() if not verdict.passed]
        if not not_right or all(ran.piece.role == "answer" for _, ran in cells):
            return []
        for block, ran in cells:
            figures = self._run.session.figures([ran.cell.id])
            self._drawn += [_Drawn(block, ran.piece, figure) for figure in figures]
        return [id for id in not_right if all(each.piece.role == "loose" for each in self._own(id))]

    def _own(self, id: str) -> list[_Drawn]:
        return [each for each in self._drawn if each.block == id]

    def _spare(self) -> list[_Drawn]:
        """Those from added cells that the question above them can do without."""
        needed = [each for id in self._verdicts for each in self._fewest(id, self._own(id))]
        # Under a question that is not right, a figure is an attempt at it, however little it earns.
        attempted = {id for id, verdict in self._verdicts.items() if not verdict.passed}
        needed += [
            each for each in self._drawn if each.block in attempted and each.piece.role == "own"
        ]
        added = [each for each in self._drawn if each.piece.role != "answer"]
        # One figure may hold panels for two questions, such as two elbow curves side by side.
        self._shared = [each for each in added if each in needed and len(each.figure or []) > 1]
        return [each for each in added if each not in needed][-MAX_STRAYS:]

    def _usable(self, id: str, spare: list[_Drawn]) -> list[_Drawn]:
        """Two questions may share a figure only if one has values of its own to find in it."""
        names = self._template.names
        shared = [each for each in self._shared if names[id] or names[each.block]]
        return list(dict.fromkeys([*self._own(id), *spare, *shared]))

    def _check(self, id: str, drawn: list[_Drawn]) -> Verdict:
        return self._run.check(self._questions[id], figures=[each.figure for each in drawn])

    def _fewest(self, id: str, drawn: list[_Drawn]) -> list[_Drawn]:
        """The earliest of these that earn as much as all of them do."""
        optional = [each for each in drawn if each.piece.role != "answer"][-MAX_STRAYS:]
        earned = self._check(id, drawn).fraction if optional else 0
        for candidate in reversed(optional):
            rest = [each for each in drawn if each is not candidate]
            if self._check(id, rest).fraction >= earned:
                drawn = rest
        return drawn

    def _wrong_answers(self, unanswered: list[str], spare: list[_Drawn]) -> Iterator[Found]:
        """A plot that earns nothing is still told its mistake, under the likeliest question."""
        blank = [id for id in unanswered if not self._template.names[id] and not self._own(id)]
        for piece in dict.fromkeys(each.piece for each in spare if each.piece.role == "loose"):
            drawn = [each for each in spare if each.piece == piece]
            for id in sorted(blank, key=lambda id: -self._template.likeness(id, piece.source)):
                verdict = self._check(id, drawn)
                faults = {outcome.fault for outcome in verdict.outcomes}
                if not verdict.fraction and _UNRELATED.isdisjoint(faults):
                    blank.remove(id)
                    yield Found(id, verdict, [piece])
                    break
