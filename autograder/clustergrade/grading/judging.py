"""Judging each question at its check cell, as the student saw it, and then looking further."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..content.assignment import Assignment
from ..core.code_text import statements
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece
from .doubts import both_versions
from .near_misses import near_misses
from .run import Run, Verdict
from .stray_figures import StrayFigures

SELF_CHECK_SEED = 0  # as in the student's notebook
_NO_CHOICE = ("not-attempted", "wrong-form")
_LIMITS = (Reason.OUT_OF_TIME, Reason.OVER_A_LIMIT)
_MAX_DRAFTS = 2


@dataclass
class Judgement:
    verdict: Verdict = field(default_factory=Verdict)
    objections: list[Flag] = field(default_factory=list)  # signs that lost marks were earned
    guesses: list[Flag] = field(default_factory=list)  # where it was not clear what to mark
    elsewhere: list[Piece] = field(default_factory=list)  # other cells, which drew its figures


class Judge:
    """`judgements` is filled in as it goes, so it still holds something if the budget runs out."""

    def __init__(self, run: Run, assignment: Assignment, asked: list[str]) -> None:
        self._run, self._submission, self._assignment = run, run.submission, assignment
        self._template, self._questions = assignment.template, assignment.questions
        self.judgements = {id: Judgement() for id in self._submission.blocks if id in asked}

    def judge_all(self) -> None:
        run = self._run
        for block in self._submission.blocks:
            run.start(block, run.code(block))
            if block in self.judgements:
                self._accept(block, self._check(block))
            run.go_on(block, below := run.code(block, after_check=True))
            if block in self.judgements and below:
                self._look_below_the_check(block, below)
        for id in self.judgements:
            self._look_for_missing_names(id)
            self._look_in_later_blocks(id)
        self._look_for_stray_figures()
        for id, judgement in self.judgements.items():
            question = self._questions[id]
            judgement.objections += near_misses(question, judgement.verdict, run, self._template)
        # These come last, since they run cells again and so change what the names hold.
        for id in self.judgements:
            self._try_in_its_own_place(id)
            self._try_earlier_drafts(id)

    def answer(self, id: str) -> str:
        """The question's own cells or, if it has none, those elsewhere that were marked for it."""
        judgement = self.judgements[id]
        pieces = self._submission.written(id) + judgement.elsewhere
        if not pieces:
            earned = judgement.verdict.fraction > 0
            pieces = [each for each in self._cells_that_set(id) if earned or each.role != "answer"]
        return "\n\n".join(dict.fromkeys(piece.source for piece in pieces))

    def _verdict(self, id: str) -> Verdict:
        return self.judgements[id].verdict

    def _check(self, id: str) -> Verdict:
        return self._run.check(self._questions[id])

    def _check_again(self, id: str) -> Verdict:
        """A choice that was made stands, so only the choices that were missing are read again."""
        question, before = self._questions[id], self._verdict(id).outcomes
        made = {each.check: each for each in before if not each.undefined and not each.skipped}
        return self._run.check(question, settled=made if question.form_only else None)

    def _accept(self, id: str, verdict: Verdict) -> None:
        judgement = self.judgements[id]
        judgement.verdict = verdict
        judgement.objections = [] if verdict.passed else list(self._saved_evidence(id, verdict))

    def _accept_unless_worse(self, id: str, verdict: Verdict) -> bool:
        if accepted := verdict.fraction >= self._verdict(id).fraction:
            self._accept(id, verdict)
        return accepted

    def _saved_evidence(self, id: str, verdict: Verdict) -> Iterator[Flag]:
        """Saved outputs can be forged, so they earn a person's look and never a mark."""
        run, submission = self._run, self._submission
        self_check = self._assignment.self_checks.get(id) if id in submission.passed else None
        if self_check and not run.check(self_check, seed=SELF_CHECK_SEED).passed:
            yield flag(Reason.PASSED_FOR_THE_STUDENT, both_versions(submission.versions))
        if verdict.wanted_outputs:
            as_saved = run.check(self._questions[id], with_saved_outputs=True)
            if as_saved.fraction > verdict.fraction:
                yield flag(Reason.SAVED_OUTPUT, both_versions(submission.versions))

    def _look_below_the_check(self, id: str, below: list[Piece]) -> None:
        """Code may be finished or put right there. A choice that changes there is for a person."""
        before = self._verdict(id)
        if before.lacks_something:
            self._accept_unless_worse(id, self._check_again(id))
        elif not before.passed and self._improves(id, again := self._check_again(id)):
            self._accept(id, again)
        if self._questions[id].form_only and any(self._sets_names(piece, id) for piece in below):
            self._flag_a_change(id)

    def _improves(self, id: str, later: Verdict) -> bool:
        """One of several names may be set again for another purpose, and gain a little by chance."""
        is_whole_answer = later.passed or len(self._template.names[id]) <= 1
        return is_whole_answer and later.fraction > self._verdict(id).fraction

    def _flag_a_change(self, id: str) -> None:
        before, now = self._verdict(id), self._check(id)
        new_faults = {each.fault for each in now.outcomes if each not in before.outcomes}
        is_a_new_choice = self._questions[id].form_only and new_faults.isdisjoint(_NO_CHOICE)
        if self._improves(id, now) or (is_a_new_choice and now.fraction != before.fraction):
            self.judgements[id].guesses.append(flag(Reason.CHANGED_AFTER_CHECK, id))

    def _look_for_missing_names(self, id: str) -> None:
        """An answer, a helper or an import may be further down."""
        if self._verdict(id).lacks_something:
            self._accept_unless_worse(id, self._check_again(id))
        run, mishaps = self._run, self._run.mishaps(id)
        helpers = {each.missing for each in mishaps} - {"", *self._template.names[id]}
        if self._verdict(id).passed or self._met_a_limit(id) or not helpers:
            return
        first_cells = run.cells[id]
        run.start(id, run.code(id))
        again = self._check(id)
        if not again.passed and (below := run.code(id, after_check=True)):
            run.go_on(id, below)
            again = self._check(id)
        # With fewer failures, it is the second run that is as the student saw it.
        is_better_run = len(run.mishaps(id)) < len(mishaps)
        if not (is_better_run and self._accept_unless_worse(id, again)):
            run.cells[id] = first_cells

    def _look_in_later_blocks(self, id: str) -> None:
        """An added cell far below may hold a second answer."""
        is_choice, blocks = self._questions[id].form_only, list(self._submission.blocks)
        if self._verdict(id).passed and not is_choice:
            return
        later = self._cells_that_set(id, blocks[blocks.index(id) + 1 :])
        if all(piece.role == "answer" for piece in later):
            return
        if is_choice or not self._submission.standalone:
            self._flag_a_change(id)
        elif self._improves(id, again := self._check(id)):
            self._accept(id, again)  # a script has no check cell, so its last word counts

    def _look_for_stray_figures(self) -> None:
        verdicts = {id: judgement.verdict for id, judgement in self.judgements.items()}
        for found in StrayFigures(self._run, self._assignment, verdicts).found():
            judgement = self.judgements[found.question]
            judgement.verdict, judgement.elsewhere = found.verdict, found.pieces
            if found.doubtful:
                judgement.guesses.append(flag(Reason.GUESSED_FIGURE, found.question))

    def _try_in_its_own_place(self, id: str) -> None:
        """An answer that is far from its question may need that question's given cells."""
        if self._verdict(id).passed or self._submission.written(id):
            return
        found = [
            piece
            for piece in self._cells_that_set(id)
            if piece.role != "answer" and self._template.questions_answered_by(piece.source) == {id}
        ]
        if found:
            self._try_instead(id, self._run.code(id) + found)

    def _try_earlier_drafts(self, id: str) -> None:
        """A cell above the check may have overwritten good work with an experiment."""
        if self._verdict(id).passed or self._questions[id].form_only or self._met_a_limit(id):
            return
        pieces = self._run.code(id)
        for count in _overwriting(pieces)[::-1][:_MAX_DRAFTS]:
            if not self._verdict(id).passed and self._try_instead(id, pieces[:count]):
                self.judgements[id].guesses.append(flag(Reason.EARLIER_DRAFT, id))

    def _try_instead(self, id: str, pieces: list[Piece]) -> bool:
        """Run these as the question's cells, and keep them if they earn more."""
        cells = self._run.cells[id]
        self._run.start(id, pieces)
        verdict = self._check(id)
        if is_better := verdict.fraction > self._verdict(id).fraction:
            self._accept(id, verdict)
        else:
            self._run.cells[id] = cells
        return is_better

    def _met_a_limit(self, id: str) -> bool:
        """Running such a block again would only meet the same limit."""
        return any(mishap.cause in _LIMITS for mishap in self._run.mishaps(id))

    def _sets_names(self, piece: Piece, id: str) -> bool:
        # Looking for the bare names first is much quicker than reading the statements.
        mentions_one = any(name in piece.source for name in self._template.names[id])
        return mentions_one and id in self._template.questions_answered_by(piece.source)

    def _cells_that_set(self, id: str, blocks: list[str] | None = None) -> list[Piece]:
        """The student's, in these blocks or in all, that set any of the question's names."""
        return [
            piece
            for block in (self._submission.blocks if blocks is None else blocks)
            for piece in self._submission.written(block)
            if not piece.prose and self._sets_names(piece, id)
        ]


def _overwriting(pieces: list[Piece]) -> list[int]:
    """The places of the student's cells that set a name which an earlier one of theirs has set."""
    places, bound = [], set[str]()
    for place, piece in enumerate(pieces):
        code = [] if piece.role == "setup" else statements(piece.source)
        names = {name for each in code if not each.is_import for name in each.binds}
        if names & bound:
            places.append(place)
        bound |= names
    return places
