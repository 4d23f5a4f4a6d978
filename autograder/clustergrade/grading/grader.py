"""Grading one submission: from its cells to a `Result`, with a flag for each doubt."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..content.assignment import Assignment
from ..content.template import Template
from ..core.errors import UserError
from ..core.flags import Flag, Reason, flag
from ..core.records import UNPLACED, QuestionResult, Result, Submission
from ..kit.runtime import editions
from ..kit.runtime.questions import Outcome
from ..sandbox.host.launcher import Launcher
from ..sandbox.host.session import OverBudget, Session
from .doubts import Doubts
from .edits.carried import with_carried_faults_flagged
from .edits.mending import with_mends
from .explain import explained, repairs
from .judging import Judge
from .run import Run

# This differs from the self-checks' seed, so that hard-coding the answers to their data earns nothing.
SEED = 7919
_LONG_SCRIPT = 40  # lines


def grade(
    submission: Submission,
    assignment: Assignment,
    launcher: Launcher,
    seed: int = SEED,
    only: Collection[str] | None = None,
    find_edits: bool = True,
) -> Result:
    """Run a submission in the sandbox, and check every question or just those in `only`.

    Without `find_edits`, the code earns only what it does as it stands, whatever the worksheet says.
    """
    if submission.obstacle:
        return ungraded(submission, assignment, submission.obstacle)
    asked = [id for id in assignment.questions if only is None or id in only]
    session = Session(launcher, submission.support | assignment.files)
    try:
        with editions.using(assignment.edition):
            result = _result(Run(submission, session, seed), assignment, asked, find_edits)
    except UserError, OSError:  # a fault of the machine would affect everyone, so stop the run
        raise
    except Exception as error:
        cause = flag(Reason.GRADER_FAILED, secret=f"{type(error).__name__}: {error}")
        result = ungraded(submission, assignment, cause)
    finally:
        session.close()
    lost_marks = any(result.questions[id].fraction < 1 for id in asked)
    if session.patch_failed and lost_marks and launcher.unpatched is not True:
        # Our speed-ups to the plotting libraries may be to blame, so try again without them.
        unpatched = replace(launcher, unpatched=True)
        return grade(submission, assignment, unpatched, seed, only, find_edits)
    return result


def ungraded(submission: Submission, assignment: Assignment, obstacle: Flag) -> Result:
    """Return a result with no marks, which keeps the answers for a person to read."""
    answers = {
        task.id: QuestionResult(submission.answer(task.id)) for task in assignment.worksheet.tasks
    }
    return Result(
        answers,
        submission.answer(UNPLACED),
        obstacle=obstacle,
        unmarked_files=submission.unmarked_files,
    )


def _result(run: Run, assignment: Assignment, asked: list[str], find_edits: bool) -> Result:
    submission, template = run.submission, assignment.template
    judge = Judge(run, assignment, asked)
    unfinished = []
    try:
        judge.judge_all()
    except OverBudget as cause:
        unfinished = [flag(Reason.OVER_BUDGET, str(cause))]
    doubts = Doubts(run)
    questions = {id: QuestionResult(submission.answer(id)) for id in template.tasks}
    for id, judgement in judge.judgements.items():
        verdict = judgement.verdict
        if not submission.written(id):
            # The checks may also read other questions' names. A problem with one of those does not
            # explain why this question was left blank.
            verdict = verdict.keeping_only(template.names[id])
        flags = [*judgement.guesses, *_from_checks(verdict.outcomes)]
        if not verdict.passed:
            possible_causes = [*doubts.about(id, verdict), *judgement.objections, *unfinished]
            if possible_causes:
                flags.append(possible_causes[0])  # a marker needs only the likeliest
        question = explained(id, judge.answer(id), verdict, run)
        questions[id] = replace(question, flags=list(dict.fromkeys(flags)))
    flags = list(submission.flags)
    if _is_unrecognised(submission, questions, template):
        flags.append(flag(Reason.UNRECOGNISED, submission.file))
    if find_edits and assignment.finds_edits:
        questions = with_mends(questions, run, assignment)
        questions = with_carried_faults_flagged(questions, run, assignment)
    return Result(
        questions,
        submission.answer(UNPLACED),
        submission.repairs + repairs(run),
        list(dict.fromkeys(flags)),
        unmarked_files=submission.unmarked_files,
        notes=submission.notes,
    )


def _is_unrecognised(
    submission: Submission, questions: dict[str, QuestionResult], template: Template
) -> bool:
    """Whether work without the template earns nothing and may be meant for another assignment."""
    if not submission.standalone or any(question.fraction for question in questions.values()):
        return False
    answered = [id for id, question in questions.items() if not question.blank]
    lines = sum(submission.answer(block).count("\n") for block in submission.blocks)
    # A long script may set one of the variables by chance, but would hardly define the function.
    has_a_function = any(
        template.is_function(name) for id in answered for name in template.names[id]
    )
    return not answered or (lines > _LONG_SCRIPT and not has_a_function)


def _from_checks(outcomes: list[Outcome]) -> Iterator[Flag]:
    for outcome in outcomes:
        if outcome.broke:
            yield flag(Reason.CHECK_BROKE, secret=outcome.broke)
        elif outcome.review:
            yield flag(Reason.CHECK_ASKS, outcome.review)
