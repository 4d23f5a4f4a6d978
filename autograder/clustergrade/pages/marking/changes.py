"""Saving what a marker does. Each change is one transaction, with its entries in the history."""

import math
from dataclasses import replace

import sqlalchemy as sql

from ...core.errors import UserError
from ...gradebook.manual import Conflict, Entry
from ...gradebook.marking_tables import Answer
from ...gradebook.rubric_file import tidied
from ...gradebook.scheme import Decision, Scheme
from ...gradebook.second_marking import Verdict
from ...gradebook.steps import Steps, Undoing
from ...grading.scores import flags_held_by
from . import protocol
from .cards import Card
from .parts import MarkingParts
from .review import marks_for_earlier_answers


class MarkingChanges:
    """A change whose id has been saved already is not made again."""

    def __init__(self, parts: MarkingParts) -> None:
        self._parts = parts
        self._steps = Steps(parts.assignment.name)

    def change(self, marker: str, asked: protocol.Change) -> bool:
        """Save a change to the card in view. Returns whether there is anything to undo."""
        with self._parts.mark_store.transaction() as db:
            undoing = self._steps.find(db, asked.id, marker)
            if undoing is None:
                undoing = self._change(db, marker, asked, self.as_shown(db, marker, asked.card))
                self._steps.record(db, asked.id, marker, undoing)
            elif not all(self._still_stands(db, marker, each) for each in undoing):
                # Otherwise the reply would bring in the other change, as if the marker had seen it.
                raise Conflict("This answer was changed elsewhere while yours was on its way.")
        return bool(undoing)

    def undo(self, marker: str, asked: protocol.Undo) -> None:
        """Take back all of one step, or none of it if any of its answers has changed since."""
        with self._parts.mark_store.transaction() as db:
            if self._steps.find(db, asked.id, marker) is not None:
                return
            undoing = self._steps.find(db, asked.step, marker)
            if undoing is None:
                raise UserError("There is no such change of yours to undo.")
            for each in undoing:
                if not self._still_stands(db, marker, each):
                    raise Conflict("That cannot be undone, as the answer or its mark has moved on.")
                _, is_blind = self._seen(db, marker, each.answer)
                self._write(db, each.answer, is_blind, each.decision, each.marker, marker, "undo")
            self._steps.record(db, asked.id, marker, [])

    def edit_rubric(self, marker: str, asked: protocol.EditRubric) -> None:
        """Save every edit, or none if somebody else has edited one of the same items."""
        with self._parts.mark_store.transaction() as db:
            if self._steps.find(db, asked.id, marker) is not None:
                return
            items = list(self._parts.marks.scheme(db, asked.question).items)
            for edit in asked.edits:
                item = tidied(edit.now)
                if not item.text:
                    raise UserError("An item needs some words.")
                if edit.position is None:
                    items.append(item)
                    continue
                exists = 0 <= edit.position < len(items)
                if not exists or items[edit.position] not in (edit.was, item):
                    raise Conflict(f"Item {edit.position + 1} was changed elsewhere.")
                items[edit.position] = item
            self._parts.marks.set_items(db, asked.question, items, marker, "the rubric was edited")
            self._parts.rubric_file.pass_over(db, asked.question)
            self._steps.record(db, asked.id, marker, [])

    def as_shown(self, db: sql.Connection, marker: str, shown: protocol.Shown) -> Card:
        """Return the card, if it is still as the marker saw it."""
        self._parts.answers.reload(db, shown.answer.student)
        card = self._parts.cards.card(db, marker, shown.answer, shown.students)
        if card.version != shown.version:
            raise Conflict("This answer or its mark was changed elsewhere.")
        return card

    def _change(
        self, db: sql.Connection, marker: str, asked: protocol.Change, card: Card
    ) -> list[Undoing]:
        parts, action = self._parts, asked.action
        match action:
            case protocol.Split():
                parts.cards.split(db, card)
                parts.claims.take(db, asked.tab, marker, [card.answer])
                return []
            case protocol.Confirm() if card.is_blind:
                self._hand_in(db, marker, card)
                return []
            case protocol.ZeroRest():
                decisions = self._zeros(db, marker, asked.view, card)
                return self._save(db, marker, decisions, "0 for all that was unmarked")
            case protocol.Accept():
                decisions = self._automatic_marks(db, card)
                return self._save(db, marker, decisions, "accepted the new automatic marks")
        scheme = parts.marks.scheme(db, card.answer.question)
        if isinstance(action, protocol.Toggle | protocol.Full) and scheme.version != asked.rubric:
            raise Conflict("The rubric was changed elsewhere.")
        decision = self._decided(db, action, card, scheme)
        only_comments = isinstance(action, protocol.Note)
        if not only_comments and not 0 <= (decision.score or 0) <= scheme.points:
            raise UserError(f"A mark must be from 0 to {scheme.points:g}.")
        why = "commented" if only_comments else self._why_marked(db, card)
        return self._save(db, marker, dict.fromkeys(card.answers, decision), why, only_comments)

    def _decided(
        self, db: sql.Connection, action: protocol.Decide, card: Card, scheme: Scheme
    ) -> Decision:
        """Return the card's decision after the action. All but a comment clear its flag."""
        before, mark = card.entry.decision, card.entry.mark
        cleared = replace(before, flagged=False)
        match action:
            case protocol.Note(text):
                return replace(before, note=text.strip())
            case protocol.Toggle(position):
                return scheme.toggled(cleared, position)
            case protocol.Full():
                return scheme.with_full_marks(cleared)
            case protocol.Zero():
                return Decision(score=0, note=before.note)
            case protocol.Typed(text):
                return replace(cleared, score=_number(text), start=None)
            case protocol.Nudge(by):
                given = mark.automatic if mark.manual is None else mark.manual
                return replace(cleared, score=scheme.in_range((given or 0) + by), start=None)
            case protocol.Take(which):
                sampled = self._parts.seconds.sample(db, *card.answer).get(card.answer)
                if not (sampled and sampled.comparison and sampled.is_disputed):
                    raise UserError("This answer has no two marks to choose between.")
                verdict: Verdict = getattr(sampled.comparison, which)
                return verdict.decision
            case protocol.Confirm():
                return cleared

    def _why_marked(self, db: sql.Connection, card: Card) -> str:
        if card.is_blind:
            return "second marking"
        if not card.entry.decision.flagged:
            return "marked by hand"
        sampled = self._parts.seconds.sample(db, *card.answer).get(card.answer)
        return "settled a disagreement" if sampled and sampled.is_disputed else "reviewed"

    def _hand_in(self, db: sql.Connection, marker: str, card: Card) -> None:
        if card.entry.mark.manual is None:
            raise UserError("This has no second mark yet.")
        second = Verdict(marker, card.entry.decision, card.entry.mark.manual)
        for answer in card.answers:
            self._parts.seconds.hand_in(db, answer, second)

    def _zeros(
        self, db: sql.Connection, marker: str, view: str, card: Card
    ) -> dict[Answer, Decision]:
        listing, _ = self._parts.lists.read(db, marker, view)
        entries = {
            answer: self._parts.marks.entry(db, answer)
            for answer in listing.answers
            if answer.student == card.answer.student
        }
        return {
            answer: Decision(score=0, note=entry.decision.note)
            for answer, entry in entries.items()
            if entry.mark.score is None
        }

    def _automatic_marks(self, db: sql.Connection, card: Card) -> dict[Answer, Decision]:
        """A flag that grading raised for another reason stays, so that somebody still sees it."""
        parts, decisions = self._parts, {}
        result = parts.answers.results[card.answer.student]
        for answer in marks_for_earlier_answers(db, parts, card.answer.student):
            task = parts.answers.tasks[answer.question]
            flagged = bool(flags_held_by(task, parts.assignment.worksheet, result))
            decisions[answer] = Decision(flagged=flagged)
        return decisions

    def _save(
        self,
        db: sql.Connection,
        marker: str,
        decisions: dict[Answer, Decision],
        why: str,
        only_comments: bool = False,
    ) -> list[Undoing]:
        """A comment alone does not make another marker's mark this marker's."""
        undoing = []
        for answer, decision in decisions.items():
            before, is_blind = self._seen(db, marker, answer)
            owner = before.marker if only_comments else marker
            self._write(db, answer, is_blind, decision, owner, marker, why)
            after, is_blind_now = self._seen(db, marker, answer)
            if after != before:
                version = _left_as(after, is_blind_now)
                undoing.append(Undoing(answer, before.decision, before.marker, version))
        return undoing

    def _still_stands(self, db: sql.Connection, marker: str, undoing: Undoing) -> bool:
        return _left_as(*self._seen(db, marker, undoing.answer)) == undoing.version

    def _seen(self, db: sql.Connection, marker: str, answer: Answer) -> tuple[Entry, bool]:
        seen = self._parts.cards.seen_by(db, marker, answer.question, [answer.student])
        return seen[answer.student]

    def _write(
        self,
        db: sql.Connection,
        answer: Answer,
        is_blind: bool,
        decision: Decision,
        owner: str,
        marker: str,
        why: str,
    ) -> None:
        if is_blind:
            self._parts.seconds.write(db, answer, decision, marker, why)
        else:
            self._parts.marks.write(db, answer, decision, owner, marker, why)


def _left_as(entry: Entry, is_blind: bool) -> str:
    """A second mark's version must never match a first mark's, or an undo could cross over."""
    return f"second {entry.version}" if is_blind else entry.version


def _number(text: str) -> float | None:
    """Read a typed mark, with a decimal point or comma. A blank is no mark."""
    if not text.strip():
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UserError(f"“{text.strip():.40}” is not a number.")
    return round(number, 2) or 0.0  # never "-0"
