"""Grading one submission: run each block, then put its question's checks to the process."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from ..assignment import Assignment
from ..errors import UserError
from ..kit.questions import Outcome, Question
from ..kit.seeding import seed_from
from ..kit.student import Failed, Student
from ..records import WHOLE, QuestionResult, Result, Submission
from ..sandbox.launcher import Launcher
from ..sandbox.session import CellRun, OverBudget, Session
from .explain import explained, repairs

# Not the self-checks' seed, so that answers cannot be looked up for the data that students see.
SEED = 7919
_BINDING = re.compile(r"^(?:def +)?(\w+)(?=\(.*:$| *=[^=])", re.MULTILINE)


def grade(
    submission: Submission,
    assignment: Assignment,
    launcher: Launcher,
    seed: int = SEED,
    only: Collection[str] | None = None,
) -> Result:
    if submission.unreadable:
        return ungraded(submission, assignment, submission.review)
    questions = {
        id: each for id, each in assignment.questions.items() if only is None or id in only
    }
    session = Session(launcher, submission.support | assignment.files)
    try:
        return _Run(submission, questions, session, seed).result()
    except (UserError, OSError):  # the machine's trouble, which would strike everyone alike
        raise
    except Exception as error:
        cause = f"the grader failed ({type(error).__name__}: {error})"
        return ungraded(submission, assignment, cause)
    finally:
        session.close()


def ungraded(submission: Submission, assignment: Assignment, cause: str) -> Result:
    tasks = assignment.worksheet.tasks
    questions = {
        task.id: QuestionResult(submission.answer(task.id), review=cause) for task in tasks
    }
    return Result(questions, submission.answer(WHOLE), ungraded=cause)


def _fraction(outcomes: list[Outcome]) -> float:
    return QuestionResult(outcomes=outcomes).fraction


class _Run:
    """Also the `Work` that the checks' `Student` looks at."""

    def __init__(
        self, submission: Submission, questions: Mapping[str, Question], session: Session, seed: int
    ) -> None:
        self._submission, self._questions, self._session, self._seed = (
            submission,
            questions,
            session,
            seed,
        )
        self.probe = session.probe
        self._runs: dict[str, list[CellRun]] = {block: [] for block in submission.blocks}
        self._outcomes: dict[str, list[Outcome]] = {}
        self._loose_cells: list[int] = []  # cells that are not known to answer any one question
        self._saw_figures: set[str] = set()
        self._guessed: set[str] = set()
        self._finished = False

    def figures(self, question: str) -> list[Any]:
        self._saw_figures.add(question)
        cells = {run.id for block in (WHOLE, question) for run in self._runs.get(block, [])}
        return self._session.figures(cells | set(self._loose_cells if self._finished else ()))

    def printed(self, question: str) -> str:
        pieces = self._submission.written(question) or self._submission.written(WHOLE)
        return "\n".join(piece.text for piece in pieces)

    def result(self) -> Result:
        unfinished = ""
        try:
            for block in self._submission.blocks:
                self._run_block(block)
                self._check(block)
            self._finished = True
            for id in self._outcomes:
                self._try_again(id)
                self._try_earlier_drafts(id)
        except OverBudget as cause:
            unfinished = str(cause)
        submission = self._submission
        failures = {block: self._failures(block) for block in submission.blocks}
        questions = {
            id: QuestionResult(submission.answer(id)) for id in submission.blocks if id != WHOLE
        }
        for id in self._questions:
            questions[id] = explained(
                id, self._outcomes.get(id, []), submission, failures, unfinished
            )
        for id in self._guessed:
            guess = f"{id} was answered in several cells, and an earlier, better one was marked"
            questions[id] = replace(questions[id], review=questions[id].review or guess)
        if self._submission.review:
            first = next(iter(questions))
            questions[first] = replace(questions[first], review=self._submission.review)
        used_shell = any(run.used_shell for runs in self._runs.values() for run in runs)
        return Result(
            questions, submission.answer(WHOLE), submission.repairs + repairs(failures, used_shell)
        )

    def _run_block(self, block: str, count: int | None = None) -> None:
        self._runs[block] = []
        pieces = [piece for piece in self._submission.blocks[block] if not piece.prose][:count]
        for index, piece in enumerate(pieces):
            run = self._session.run_cell(
                piece.source, None if index else seed_from(self._seed, block)
            )
            if piece.role != "setup":
                self._runs[block].append(run)
                self._loose_cells += [run.id] * (piece.role == "own")
            elif run.failures and not any(self._runs.values()):
                raise RuntimeError(f"a given cell of worksheet.py {run.failures[0].what}")

    def _check(self, id: str, settled: Mapping[str, Outcome] | None = None) -> None:
        if id in self._questions:
            student = Student(self, self._seed, self._session.patience)
            self._outcomes[id] = self._questions[id].run(student, settled)

    def _try_again(self, id: str) -> None:
        """What was missing may have been defined or drawn further down. Wrong answers stand."""
        before = self._outcomes[id]
        located = any(piece.role == "answer" for piece in self._submission.blocks[id])
        misplaced = id in self._saw_figures and not located
        lacked_a_name = any(failure.kind == "NameError" for failure in self._failures(id))
        if WHOLE in self._runs or all(outcome.passed for outcome in before):
            return
        if lacked_a_name and not any(failure.id == "timeout" for failure in self._failures(id)):
            first_runs = self._runs[id]
            self._run_block(id)
            if len(self._failures(id)) < sum(len(run.failures) for run in first_runs):
                misplaced = True  # the first attempt was not what the student saw
        if not (misplaced or any(each.undefined for each in before)):
            return
        # A choice that was made stands. Checks of code share notes, so they all run again.
        made = [each for each in before if each.passed or not (each.undefined or misplaced)]
        self._check(id, {each.check: each for each in made if self._questions[id].form_only})
        gain = _fraction(self._outcomes[id]) - _fraction(before)
        # Other questions' figures explain nothing.
        if gain < 0 or (gain == 0 and id in self._saw_figures):
            self._outcomes[id] = before

    def _try_earlier_drafts(self, id: str) -> None:
        """A later cell may have overwritten good work with an experiment. Choices get one try."""
        pieces = [piece for piece in self._submission.blocks[id] if not piece.prose]
        bound = [
            set(_BINDING.findall(each.source)) if each.role != "setup" else set() for each in pieces
        ]
        rebinding = [n for n, names in enumerate(bound) if names & set().union(*bound[:n])]
        for count in rebinding[::-1][:2]:
            before, runs = self._outcomes[id], self._runs[id]
            hung = any(each.id == "timeout" for each in self._failures(id))
            if self._questions[id].form_only or hung or all(each.passed for each in before):
                return
            self._run_block(id, count)
            self._check(id)
            if _fraction(self._outcomes[id]) > _fraction(before):
                self._guessed.add(id)
            else:
                self._outcomes[id], self._runs[id] = before, runs

    def _failures(self, block: str) -> list[Failed]:
        failures = [failure for run in self._runs.get(block, []) for failure in run.failures]
        return [failure for failure in failures if failure.kind != "NotImplementedError"]
