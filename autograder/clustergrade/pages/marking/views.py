"""What the marking page is sent: the card in view, and how the whole team is getting on."""

from collections.abc import Collection
from typing import Any

import msgspec
import sqlalchemy as sql

from ...gradebook.marking_tables import Answer
from . import protocol
from .cards import Card
from .lists import REVIEW, Listing
from .parts import MarkingParts
from .work import work_html

Json = dict[str, Any]


class MarkingViews:
    def __init__(self, parts: MarkingParts) -> None:
        self._parts = parts

    def first_view(self, marker: str) -> str:
        """Return the first list in which anything waits, or else the first."""
        with self._parts.mark_store.engine.connect() as db:
            self._parts.answers.refresh(db)
            _, tabs = self._parts.lists.read(db, marker, REVIEW)
        return next((view for view in tabs if tabs[view]), next(iter(tabs)))

    def open(self, marker: str, asked: protocol.Open) -> Json:
        """Move to a card and claim it. There is none if Next finds nothing left for this marker."""
        parts, at = self._parts, asked.card.answer if asked.card else None
        # Finding and claiming are one transaction, so two markers cannot be given the same answer.
        with parts.mark_store.transaction() as db:
            parts.answers.refresh(db)
            listing, tabs = parts.lists.read(db, marker, asked.view, at)
            taken = parts.claims.of_other_tabs(db, asked.tab)
            card = None
            if answer := _destination(asked, listing, taken):
                parts.answers.reload(db, answer.student)
                # This also gives the history whatever the formgrader has changed.
                parts.mark_store.update_penalties(db, answer.student)
                twins = set(parts.answers.twins(answer))
                if asked.to == "next":
                    twins -= {each.student for each in taken if each.question == answer.question}
                card = parts.cards.card(db, marker, answer, twins)
            parts.claims.take(db, asked.tab, marker, _claimed(card, asked.view, listing))
        with parts.mark_store.engine.connect() as db:
            return {
                "card": card and self._described(db, card),
                "work": work_html(db, parts, card) if card else "",
                "progress": self._progress(db, marker, asked, tabs, listing, card),
            }

    def card(self, marker: str, shown: protocol.Shown) -> Json:
        with self._parts.mark_store.engine.connect() as db:
            card = self._parts.cards.card(db, marker, shown.answer, shown.students)
            return self._described(db, card)

    def refresh(self, marker: str, asked: protocol.Refresh) -> Json:
        """Describe things as they now stand, and keep the tab's claim alive."""
        parts, shown = self._parts, asked.card
        parts.rubric_file.take_in()
        with parts.mark_store.engine.connect() as db:
            parts.answers.refresh(db)
            listing, tabs = parts.lists.read(
                db, marker, asked.view, shown.answer if shown else None
            )
            card = parts.cards.card(db, marker, shown.answer, shown.students) if shown else None
            reply = {
                "card": card and self._described(db, card),
                "progress": self._progress(db, marker, asked, tabs, listing, card),
            }
            needs_renewing = parts.claims.need_renewing(db, asked.tab)
        if needs_renewing:
            with parts.mark_store.transaction() as db:
                parts.claims.renew(db, asked.tab)
        return reply

    def leave(self, marker: str, asked: protocol.FromTab) -> Json:
        with self._parts.mark_store.transaction() as db:
            self._parts.claims.take(db, asked.tab, marker, [])
        return {}

    def _described(self, db: sql.Connection, card: Card) -> Json:
        parts, (question, student) = self._parts, card.answer
        decision, mark = card.entry.decision, card.entry.mark
        scheme, task = parts.marks.scheme(db, question), parts.answers.tasks[question]
        history = [] if card.is_blind else parts.mark_store.history.entries(db, student, question)
        return {
            "answer": card.answer,
            "students": card.students,
            "version": card.version,
            "title": f"{task.number}. {task.title}",
            "blind": card.is_blind,
            "items": decision.items,
            "typed": decision.score,
            "note": decision.note,
            "flagged": decision.flagged,
            "score": mark.score,
            "automatic": mark.automatic,
            "history": [
                {"time": f"{entry.time:%Y-%m-%dT%H:%M:%S}Z", "text": entry.sentence}
                for entry in history
            ],
            "rubric": {
                "points": scheme.points,
                "version": scheme.version,
                "items": msgspec.to_builtins(scheme.items),
                "in_file": msgspec.to_builtins(parts.rubric_file.undecided.get(question)),
            },
        }

    def _progress(
        self,
        db: sql.Connection,
        marker: str,
        asked: protocol.InView,
        tabs: dict[str, int],
        listing: Listing,
        card: Card | None,
    ) -> Json:
        parts = self._parts
        taken = parts.claims.of_other_tabs(db, asked.tab)
        kind, _, which = asked.view.partition(":")
        counts = parts.marks.counts_by_marker(db, which if kind == "question" else None)
        here = {marker, *taken.values()}
        shown = card.answers if card else []
        places = (n for n, answer in enumerate(listing.answers, 1) if answer in shown)
        return {
            "tabs": tabs,
            "total": len(listing.answers),
            "left": len(listing.waiting),
            "place": next(places, None),
            "left_with": sorted({taken[answer] for answer in listing.waiting & taken.keys()}),
            "also_open": sorted({taken[answer] for answer in shown if answer in taken}),
            "team": [
                {"name": name, "marked": counts.get(name, 0), "here": name in here}
                for name in sorted({*counts, *here} - {""})
            ],
            "rubric_mistake": parts.rubric_file.mistake,
        }


def _destination(
    asked: protocol.Open, listing: Listing, taken: Collection[Answer]
) -> Answer | None:
    answers, shown = listing.answers, asked.card
    if shown is None:
        later, earlier, at = answers, answers, None
    else:
        at, own = shown.answer, {Answer(shown.answer.question, each) for each in shown.students}
        if at not in answers:
            raise KeyError(at)
        place = answers.index(at)
        later = [answer for answer in answers[place:] if answer not in own]
        earlier = [answer for answer in answers[:place] if answer not in own]
    match asked.to:
        case "here":
            return at
        case "forward":
            return later[0] if later else at
        case "back":
            return earlier[-1] if earlier else at
    choices = [answer for answer in (*later, *earlier) if answer in listing.waiting]
    if listing.is_for_browsing:
        choices += later
    elif at in listing.waiting:
        choices.append(at)
    return next((answer for answer in choices if answer not in taken), None)


def _claimed(card: Card | None, view: str, listing: Listing) -> list[Answer]:
    """A review is of a whole submission, so the student's other flags are claimed with the card."""
    if card is None:
        return []
    same_student = [answer for answer in listing.waiting if answer.student == card.answer.student]
    return card.answers + (same_student if view == REVIEW else [])
