"""Grading answers whose marks are known beforehand, to see that the checks agree."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from ..content.assignment import Assignment
from ..content.variants import Variant, read_variants
from ..core.records import QuestionResult
from ..kit.runtime.questions import distinct_faults
from ..sandbox.host.launcher import Launcher, Sandbox
from .grader import SEED
from .pool import Pool
from .proof import grade_answers
from .scores import fault_ids


@dataclass(frozen=True)
class Trial:
    """Answers to put in the template, and what each of those questions should get."""

    name: str
    answers: dict[str, str]
    expected: list[Variant]
    seed: int


def _problems(trial: Trial, assignment: Assignment, launcher: Launcher) -> list[str]:
    only = [variant.question for variant in trial.expected]
    graded = grade_answers(trial.answers, only, assignment, launcher, trial.seed)
    problems = []
    for variant in trial.expected:
        result = graded.questions[variant.question]
        if flags := [graded.obstacle] if graded.obstacle else result.flags:
            problems.append(f"{variant.where}: {variant.name} is flagged: {flags[0].for_staff}.")
        elif mismatch := _mismatch(variant, result, trial.seed):
            problems.append(f"{variant.where}: {mismatch}")
    return problems


def _mismatch(variant: Variant, result: QuestionResult, seed: int) -> str:
    """How the result differs from what the variant should get, if it does."""
    if variant.faults:
        low, high = variant.at_least, variant.at_most
        wanted = f"{' '.join(variant.faults)} ({low:.0%} to {high:.0%})"
    else:
        low, high, wanted = 1, 1, "full marks"
    faults = fault_ids(result)
    if set(faults) == set(variant.faults) and low <= round(result.fraction, 6) <= high:
        return ""
    got = f"{' '.join(faults) or 'no fault'} ({result.fraction:.0%})"
    seen = " ".join(outcome.seen for outcome in distinct_faults(result.outcomes))
    return f"{variant.name} should get {wanted}, but got {got} with seed {seed}. {seen}"


def trials(assignment: Assignment, seeds: int = 1) -> list[Trial]:
    """The reference and each right variant on every seed; the blank and the wrong ones once."""
    blank = [
        Variant(task.id, "the blank", "", ["not-attempted"], 0, 0, task.where)
        for task in assignment.code_tasks
    ]
    right = [
        Variant(task.id, f"its answer in {assignment.reference}", "", [], 1, 1, task.where)
        for task in assignment.code_tasks
    ]
    variants = [each for each in read_variants(assignment) if each.question in assignment.questions]
    chosen = [Trial("blank", {}, blank, SEED), Trial("reference", assignment.solved, right, SEED)]
    chosen += [_trial("wrong" if each.faults else "right", [each], SEED) for each in variants]
    # Each has now been tried alone, so for further seeds they share notebooks, which is quicker.
    by_question = {
        task: [each for each in variants if each.question == task.id and not each.faults]
        for task in assignment.code_tasks
    }
    # A question with no points, such as the student's id, may change what the others should be.
    notebooks = [[each] for task, own in by_question.items() if not task.points for each in own]
    rows = zip_longest(*(own for task, own in by_question.items() if task.points))
    notebooks += [list(filter(None, row)) for row in rows]
    for seed in range(SEED + 1, SEED + seeds):
        chosen.append(Trial("reference", assignment.solved, right, seed))
        chosen += [_trial("again", variants, seed) for variants in notebooks]
    return chosen


def _trial(name: str, variants: list[Variant], seed: int) -> Trial:
    return Trial(name, {each.question: each.source for each in variants}, variants, seed)


def run_trials(
    assignment: Assignment, chosen: list[Trial], sandbox: Sandbox
) -> Iterator[list[str]]:
    """The problems with each trial, as it finishes."""
    for _, problems in Pool(assignment, sandbox).map(_problems, chosen):
        yield problems
