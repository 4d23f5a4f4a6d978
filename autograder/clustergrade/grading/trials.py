"""Grading answers whose marks are known beforehand, to see that the checks agree."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..content.assignment import Assignment
from ..content.notebooks import released_kit
from ..content.variants import Variant, read_variants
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
        low, high = (variant.at_least, variant.at_most) if variant.faults else (1, 1)
        found = fault_ids(result)
        if flags := [graded.obstacle] if graded.obstacle else result.flags:
            problems.append(f"{variant.where}: {variant.name} is flagged: {flags[0].for_staff}.")
        elif set(found) != set(variant.faults) or not low <= round(result.fraction, 6) <= high:
            wanted = (
                f"{' '.join(variant.faults)} ({low:.0%} to {high:.0%})"
                if variant.faults
                else "full marks"
            )
            seen = " ".join(dict.fromkeys(each.seen for each in result.outcomes if each.seen))
            problems.append(
                f"{variant.where}: {variant.name} should get {wanted}, but got "
                f"{' '.join(found) or 'no fault'} ({result.fraction:.0%}) with seed {trial.seed}. {seen}"
            )
    return problems


def trials(assignment: Assignment, seeds: int = 1) -> list[Trial]:
    """The reference and each variant on every seed, and the blank."""
    tasks = [task for task in assignment.worksheet.tasks if not task.prose]
    assignment.questions  # noqa: B018 - mistakes in the files come before wrong marks
    released_kit(assignment)
    solved = assignment.solved
    right = [
        Variant(task.id, f"its answer in {assignment.reference}", "", [], 1, 1, task.where)
        for task in tasks
    ]
    blank = [
        Variant(task.id, "the blank", "", ["not-attempted"], 0, 0, task.where) for task in tasks
    ]
    variants = [each for each in read_variants(assignment) if each.question in assignment.questions]
    found = [Trial("blank", {}, blank, SEED)]
    for seed in range(SEED, SEED + seeds):
        found.append(Trial("reference", solved, right, seed))
        for variant in variants:
            if seed == SEED or not variant.faults:
                found.append(
                    Trial(
                        "wrong" if variant.faults else "right",
                        {variant.question: variant.source},
                        [variant],
                        seed,
                    )
                )
    return found


def run_trials(
    assignment: Assignment, chosen: list[Trial], jobs: int | None = None
) -> Iterator[list[str]]:
    """The problems with each trial, as it finishes."""
    with Sandbox(jobs, isolate=None) as sandbox:
        for _, problems in Pool(assignment, sandbox).map(_problems, chosen):
            yield problems
