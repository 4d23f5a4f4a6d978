"""Finding the question for a figure that was drawn away from it. A figure counts only once."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

MAX_STRAYS = 30


@dataclass(frozen=True, eq=False)
class Drawn:
    """A figure, and where it was drawn.

    `role` is "answer" for the question's own cell, "own" for a cell that the student added under
    the question, and "loose" where `block` is only a guess.
    """

    block: str
    role: str
    figure: Any
    cell: Any = None  # whatever the caller knows the cell by


@dataclass(frozen=True)
class Match:
    question: str
    figures: list[Drawn]
    doubtful: bool  # they would earn more under a question that is already answered


class Strays:
    """Offers the figures that no question needs to the questions that lack one.

    `earned` has the share that each question which looks at figures earns so far, and `score`
    gives its share on other figures. `with_names` are the questions that ask for values too.
    """

    def __init__(
        self,
        drawn: list[Drawn],
        earned: Mapping[str, float],
        score: Callable[[str, list[Drawn]], float],
        with_names: Collection[str],
    ) -> None:
        self._drawn, self._earned, self._score = drawn, earned, score
        self._with_names = with_names
        self._shared: list[Drawn] = []  # those in use whose other panels may answer more
        # These two hold what is left over, once `matches` has finished.
        self.spare: list[Drawn] = []
        self.unanswered: list[str] = []

    def matches(self) -> Iterator[Match]:
        """Match greedily: the question that earns most from the spare figures takes them first."""
        not_right = [id for id, share in self._earned.items() if share < 1]
        lacking = [id for id in not_right if not self._surely_has_a_figure(id)]
        if not lacking:
            return
        self.spare, self._shared = self._spare_and_shared(not_right)
        while lacking and (self.spare or self._shared):
            # A later question tends to ask for more, so it has the first pick in a tie.
            earned = {id: self._score(id, self._usable(id)) for id in reversed(lacking)}
            id = max(earned, key=lambda question: earned[question])
            lacking.remove(id)
            if earned[id] <= self._earned[id]:
                self.unanswered.append(id)
                continue
            used = self._fewest(id, self._usable(id))
            answered = self._earned.keys() - {id, *lacking, *self.unanswered}
            doubtful = self._fits_another_better(used, earned[id], answered)
            # A doubtful figure that was drawn under some question is left with that question.
            if not doubtful or all(drawn.role == "loose" for drawn in used):
                self.spare = [drawn for drawn in self.spare if drawn not in used]
                yield Match(id, used, doubtful)

    def drawn_under(self, id: str) -> list[Drawn]:
        return [drawn for drawn in self._drawn if drawn.block == id]

    def _surely_has_a_figure(self, id: str) -> bool:
        return any(drawn.role != "loose" for drawn in self.drawn_under(id))

    def _fits_another_better(self, figures: list[Drawn], earned: float, others: set[str]) -> bool:
        return any(
            id not in self._with_names and self._score(id, figures) > earned
            for id in sorted(others)
        )

    def _spare_and_shared(self, not_right: list[str]) -> tuple[list[Drawn], list[Drawn]]:
        """Return the figures of added cells that are not needed, and those that may serve twice."""
        needed = []
        for id in self._earned:
            needed += self._fewest(id, self.drawn_under(id))
        # Under a question that is not right, a figure is an attempt at it, however little it earns.
        needed += [
            drawn for drawn in self._drawn if drawn.block in not_right and drawn.role == "own"
        ]
        added = [drawn for drawn in self._drawn if drawn.role != "answer"]
        spare = [drawn for drawn in added if drawn not in needed]
        # A figure with several panels may answer two questions side by side.
        shared = [drawn for drawn in added if drawn in needed and len(drawn.figure or []) > 1]
        return spare[-MAX_STRAYS:], shared

    def _usable(self, id: str) -> list[Drawn]:
        """Return the figures that a question may be checked on.

        Two questions may share a figure only if one of them also asks for values, which show the
        panel that is meant for it.
        """
        shared = [drawn for drawn in self._shared if {id, drawn.block} & set(self._with_names)]
        return list(dict.fromkeys([*self.drawn_under(id), *self.spare, *shared]))

    def _fewest(self, id: str, drawn: list[Drawn]) -> list[Drawn]:
        """Drop figures, the latest first, for as long as the rest earn as much as all of them did."""
        optional = [each for each in drawn if each.role != "answer"][-MAX_STRAYS:]
        if not optional:
            return drawn
        earned = self._score(id, drawn)
        for candidate in reversed(optional):
            rest = [each for each in drawn if each is not candidate]
            if self._score(id, rest) >= earned:
                drawn = rest
        return drawn
