"""From what a marker chose for an answer to its score and comment, and back."""

from dataclasses import dataclass, replace

from ..content.rubrics import Item
from ..core.errors import UserError
from ..core.files import digest
from ..core.records import Mark


@dataclass(frozen=True)
class Decision:
    """What a marker chose for one answer."""

    items: tuple[int, ...] = ()  # positions in the rubric
    score: float | None = None  # typed, in place of what the items come to
    note: str = ""
    flagged: bool = False  # keeps the answer waiting for a person, although it has a score
    start: float | None = None  # what the items are added to, if a mark was typed before them


class Scheme:
    """A question's points and rubric. Each item moves the mark by its own points.

    Wherever `automatic` is asked for, it is the answer's automatic mark, or None if it has none.
    """

    def __init__(self, points: float, items: list[Item]) -> None:
        self.points, self.items = points, items
        self.version = digest([points, items])

    def score_for(self, decision: Decision, automatic: float | None) -> float | None:
        """Return the manual mark, or None if the decision gives none."""
        if decision.score is not None or not decision.items:
            return decision.score
        start = self._usual_start(automatic) if decision.start is None else decision.start
        return self.in_range(start + self._sum(decision.items))

    def comment_for(self, decision: Decision) -> str | None:
        """Return a line for each chosen item and then the note, or None if there is neither."""
        comment = "\n".join([*self._lines(decision.items), "", decision.note])
        return comment.strip() or None

    def decision_behind(self, mark: Mark, chosen: tuple[int, ...], start: float | None) -> Decision:
        """Recover the decision from the gradebook's mark, and the items and start that we stored."""
        item_lines = self._lines(chosen)
        note = "\n".join(
            line for line in mark.comment.split("\n") if line not in item_lines
        ).strip()
        flagged = mark.awaits_person and mark.score is not None
        if mark.manual is None:  # any items went with a score that the formgrader has cleared
            return Decision(note=note, flagged=flagged)
        from_items = Decision(chosen, None, note, flagged, start)
        if self.score_for(from_items, mark.automatic) == mark.manual:
            return from_items
        return Decision(chosen, mark.manual, note, flagged)

    def toggled(self, decision: Decision, position: int) -> Decision:
        """Tick or untick an item. Doing so twice gives the same score as before."""
        if not 0 <= position < len(self.items):
            raise UserError("The rubric has no such item.")
        start = decision.start
        if decision.score is not None:
            start = round(decision.score - self._sum(decision.items), 6)
        items = tuple(sorted(set(decision.items) ^ {position}))
        if start is not None and not items:
            return replace(decision, items=(), score=self.in_range(start), start=None)
        return replace(decision, items=items, score=None, start=start)

    def with_full_marks(self, decision: Decision) -> Decision:
        """Give all the points, and tick every item that earns any.

        If those add up to more than the points, some are alternatives, and only the marker knows
        which were met. Then the ones that are ticked already stay, if they fit.
        """
        earning = tuple(position for position, item in enumerate(self.items) if item.points > 0)
        ticked = tuple(position for position in earning if position in decision.items)
        items = next(each for each in (earning, ticked, ()) if self._sum(each) <= self.points)
        return replace(decision, items=items, score=self.points, start=None)

    def in_range(self, score: float) -> float:
        return float(min(max(round(score, 2), 0), self.points))

    def _usual_start(self, automatic: float | None) -> float:
        if automatic is not None:
            return automatic
        only_deducts = all(item.points <= 0 for item in self.items)
        return self.points if only_deducts and any(item.points for item in self.items) else 0

    def _sum(self, chosen: tuple[int, ...]) -> float:
        return round(sum(self.items[position].points for position in chosen), 6)

    def _lines(self, chosen: tuple[int, ...]) -> list[str]:
        return [
            f"- {self.items[position].text} ({self.items[position].points:+g})"
            for position in chosen
        ]
