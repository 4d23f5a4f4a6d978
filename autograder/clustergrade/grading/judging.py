"""Judging each question at its check cell, as the student saw it.

If marks are lost there, the judge looks for the answer in other places: below the check cell, in
later cells, among stray figures and in earlier drafts.

A "choice" here is a question whose self-check tests only the form of the answer
(`Question.form_only`). Trying several answers to one and keeping the best would reward guessing, so
its first answer counts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..content.assignment import Assignment
from ..core.code_text import names_set_by
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece
from .doubts import both_versions
from .near_misses import near_misses
from .run import Run, Verdict
from .stray_figures import StrayFigures

SELF_CHECK_SEED = 0  # as in the student's notebook
_NO_CHOICE = ("not-attempted", "wrong-form")  # the faults which mean that no choice was made
_LIMITS = (Reason.OUT_OF_TIME, Reason.OVER_A_LIMIT)
_MAX_DRAFTS = 2
_MAX_PLOTS = 2  # how many of a script's unplaced plots are run again for one blank question


@dataclass
class Judgement:
    verdict: Verdict = field(default_factory=Verdict)
    objections: list[Flag] = field(default_factory=list)  # signs that lost marks were earned
    guesses: list[Flag] = field(default_factory=list)  # where it was not clear what to mark
    elsewhere: list[Piece] = field(default_factory=list)  # other cells, which drew its figures


class Judge:
    """Runs the cells and the checks of one submission.

    `judgements` is filled in along the way, so marks already earned survive if the budget runs out.
    """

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
            below = run.code(block, after_check=True)
            run.go_on(block, below)
            if block in self.judgements and below:
                self._look_below_the_check(block, below)
        for id in self.judgements:
            self._look_for_missing_names(id)
            self._look_in_later_blocks(id)
        spare_cells = self._look_for_stray_figures()
        for id, judgement in self.judgements.items():
            question = self._questions[id]
            judgement.objections += near_misses(question, judgement.verdict, run, self._template)
        # These come last, since they run cells again and so change what the names hold.
        for id in self.judgements:
            self._try_in_its_own_place(id)
            self._try_plots_on_its_data(id, spare_cells)
            self._try_earlier_drafts(id)

    def answer(self, id: str) -> str:
        """Return the code to show for a question: its own cells, or else those that set its names."""
        judgement = self.judgements[id]
        pieces = self._submission.written(id) + judgement.elsewhere
        if not pieces:
            pieces = self._cells_that_set(id)
            if judgement.verdict.fraction <= 0:
                # Another question's answer that earns nothing here only happens to use the name.
                pieces = [piece for piece in pieces if piece.role != "answer"]
        return "\n\n".join(dict.fromkeys(piece.source for piece in pieces))

    def _verdict(self, id: str) -> Verdict:
        return self.judgements[id].verdict

    def _check(self, id: str) -> Verdict:
        return self._run.check(self._questions[id])

    def _check_again(self, id: str) -> Verdict:
        """Run the checks again. For a choice, only the parts that had no answer are read again."""
        question = self._questions[id]
        if not question.form_only:
            return self._run.check(question)
        answered = {
            outcome.check: outcome
            for outcome in self._verdict(id).outcomes
            if not outcome.undefined and not outcome.skipped
        }
        return self._run.check(question, settled=answered)

    def _accept(self, id: str, verdict: Verdict) -> None:
        judgement = self.judgements[id]
        judgement.verdict = verdict
        judgement.objections = [] if verdict.passed else list(self._saved_evidence(id, verdict))

    def _accept_unless_worse(self, id: str, verdict: Verdict) -> bool:
        if accepted := verdict.fraction >= self._verdict(id).fraction:
            self._accept(id, verdict)
        return accepted

    def _saved_evidence(self, id: str, verdict: Verdict) -> Iterator[Flag]:
        """Yield a flag if the saved outputs suggest that the answer worked for the student.

        Saved outputs can be forged, so they never earn a mark by themselves.
        """
        run, submission = self._run, self._submission
        self_check = self._assignment.self_checks.get(id) if id in submission.passed else None
        if self_check and not run.check(self_check, seed=SELF_CHECK_SEED).passed:
            yield flag(Reason.PASSED_FOR_THE_STUDENT, both_versions(submission.versions))
        if verdict.wanted_outputs:
            as_saved = run.check(self._questions[id], with_saved_outputs=True)
            if as_saved.fraction > verdict.fraction:
                yield flag(Reason.SAVED_OUTPUT, both_versions(submission.versions))

    def _look_below_the_check(self, id: str, below: list[Piece]) -> None:
        """Accept code that was finished or corrected below the check cell. Flag a changed choice."""
        before = self._verdict(id)
        if before.lacks_something:
            self._accept_unless_worse(id, self._check_again(id))
        elif not before.passed:
            again = self._check_again(id)
            if self._improves(id, again):
                self._accept(id, again)
        if self._questions[id].form_only and any(self._sets_names(piece, id) for piece in below):
            self._flag_a_change(id)

    def _improves(self, id: str, later: Verdict) -> bool:
        """Whether a later verdict shows a better answer.

        A question with several names must pass outright. Otherwise one of them, set again for
        another purpose, could gain a little by chance.
        """
        is_whole_answer = later.passed or len(self._template.names[id]) <= 1
        return is_whole_answer and later.fraction > self._verdict(id).fraction

    def _flag_a_change(self, id: str) -> None:
        """Flag the question if its names now hold a better answer, or a choice that scores
        differently.
        """
        before, now = self._verdict(id), self._check(id)
        new_faults = {outcome.fault for outcome in now.outcomes if outcome not in before.outcomes}
        is_a_new_choice = self._questions[id].form_only and new_faults.isdisjoint(_NO_CHOICE)
        if self._improves(id, now) or (is_a_new_choice and now.fraction != before.fraction):
            self.judgements[id].guesses.append(flag(Reason.CHANGED_AFTER_CHECK, id))

    def _look_for_missing_names(self, id: str) -> None:
        """Try again once every cell has run, as an answer, helper or import may be further down."""
        if self._verdict(id).lacks_something:
            self._accept_unless_worse(id, self._check_again(id))
        run, mishaps = self._run, self._run.mishaps(id)
        helpers = {mishap.missing for mishap in mishaps} - {"", *self._template.names[id]}
        if self._verdict(id).passed or self._met_a_limit(id) or not helpers:
            return
        first_cells = run.cells[id]
        run.start(id, run.code(id))
        again = self._check(id)
        if not again.passed and (below := run.code(id, after_check=True)):
            run.go_on(id, below)
            again = self._check(id)
        # Fewer failures suggest that the student, too, ran these cells after the later ones.
        is_better_run = len(run.mishaps(id)) < len(mishaps)
        if not (is_better_run and self._accept_unless_worse(id, again)):
            run.cells[id] = first_cells

    def _look_in_later_blocks(self, id: str) -> None:
        """Deal with a second answer in a cell that the student added under a later question."""
        is_choice = self._questions[id].form_only
        blocks = list(self._submission.blocks)
        if self._verdict(id).passed and not is_choice:
            return
        later = self._cells_that_set(id, blocks[blocks.index(id) + 1 :])
        if all(piece.role == "answer" for piece in later):
            return
        if is_choice or not self._submission.standalone:
            self._flag_a_change(id)
            return
        # Work without the template has no check cell to be judged at, so its last answer counts.
        again = self._check(id)
        if self._improves(id, again):
            self._accept(id, again)

    def _look_for_stray_figures(self) -> list[Piece]:
        """Return the cells that drew figures which no question needs."""
        verdicts = {id: judgement.verdict for id, judgement in self.judgements.items()}
        strays = StrayFigures(self._run, self._assignment, verdicts)
        for match in strays.matches():
            judgement = self.judgements[match.question]
            judgement.verdict, judgement.elsewhere = match.verdict, match.pieces
            if match.doubtful:
                judgement.guesses.append(flag(Reason.GUESSED_FIGURE, match.question))
        return strays.spare_cells

    def _try_in_its_own_place(self, id: str) -> None:
        """Run an answer that is far from its question again, after that question's set-up cells."""
        if self._verdict(id).passed or self._submission.written(id):
            return
        misplaced = [
            piece
            for piece in self._cells_that_set(id)
            if piece.role != "answer" and self._template.questions_answered_by(piece.source) == {id}
        ]
        if misplaced:
            self._try_instead(id, self._run.code(id) + misplaced)

    def _try_plots_on_its_data(self, id: str, spare_cells: list[Piece]) -> None:
        """Run a script's failed or spare plots again, after a blank question's set-up cells.

        A plot that sets no name cannot be placed by reading, so it first ran without their data.
        """
        judgement, run = self.judgements[id], self._run
        is_blank = not self._submission.written(id) and not judgement.verdict.fraction
        if not (self._submission.standalone and is_blank) or self._template.names[id]:
            return
        unused = [
            ran.piece
            for block in run.cells
            for ran in run.own_cells(block)
            if (ran.cell.failures or ran.piece in spare_cells) and not self._met_a_limit(block)
        ]
        unused.sort(key=lambda piece: self._template.likeness(id, piece.source), reverse=True)
        for piece in unused[:_MAX_PLOTS]:
            if self._try_instead(id, [*self._template.setups([id]), piece]):
                judgement.elsewhere = [piece]
                judgement.guesses.append(flag(Reason.GUESSED_FIGURE, id))
                return

    def _try_earlier_drafts(self, id: str) -> None:
        """Try the cells without their last overwrites, in case an experiment replaced good work."""
        if self._verdict(id).passed or self._questions[id].form_only or self._met_a_limit(id):
            return
        pieces = self._run.code(id)
        for overwrite in reversed(_overwriting(pieces)[-_MAX_DRAFTS:]):
            if self._verdict(id).passed:
                break
            if self._try_instead(id, pieces[:overwrite]):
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
        """Whether the block hit a limit on time or memory, as it would if it were run again."""
        return any(mishap.cause in _LIMITS for mishap in self._run.mishaps(id))

    def _sets_names(self, piece: Piece, id: str) -> bool:
        # Looking for the bare names first is much quicker than reading the statements.
        mentions_one = any(name in piece.source for name in self._template.names[id])
        return mentions_one and id in self._template.questions_answered_by(piece.source)

    def _cells_that_set(self, id: str, blocks: list[str] | None = None) -> list[Piece]:
        """Return the student's cells, in these blocks or in all, that set any of the question's
        names.
        """
        if blocks is None:
            blocks = list(self._submission.blocks)
        pieces = [piece for block in blocks for piece in self._submission.written(block)]
        return [piece for piece in pieces if not piece.prose and self._sets_names(piece, id)]


def _overwriting(pieces: list[Piece]) -> list[int]:
    """Return the indices of the student's cells that set a name which an earlier one has set."""
    indices = []
    already_set: set[str] = set()
    for index, piece in enumerate(pieces):
        if piece.role == "setup":
            continue
        names = names_set_by(piece.source, with_imports=False)
        if names & already_set:
            indices.append(index)
        already_set |= names
    return indices
