"""`clustergrade verify`: prove an assignment's checks on answers whose marks are known."""

from dataclasses import replace

from ..content.assignment import Assignment
from ..core.notices import count
from ..grading.survey import survey
from ..grading.trials import run_trials, trials
from ..sandbox.host.launcher import Sandbox
from .terminal import note, progress, say


def verify(assignment: Assignment, seeds: int, jobs: int | None) -> bool:
    """Whether every answer got what it should."""
    problems = set[str]()
    with Sandbox(jobs, isolate=None) as sandbox:
        for remark in survey(assignment, sandbox):
            note(remark)
        # The survey has proved the model answers on the course's own numbers. Variants have numbers
        # typed into them, which are those of the empty edition.
        if assignment.edition:
            assignment = replace(assignment, other_edition="")
        chosen = trials(assignment, seeds)
        with progress(f"Verifying {assignment.name}") as advance:
            for done, found in enumerate(run_trials(assignment, chosen, sandbox), 1):
                problems.update(found)
                advance(done, len(chosen))
    for problem in sorted(problems):
        say(problem, "red")
    right = sum(trial.name == "right" for trial in chosen)
    wrong = sum(trial.name == "wrong" for trial in chosen)
    tried = f"the reference, the blank, {right} right and {wrong} wrong variants"
    verdict = count(len(problems), "problem") if problems else "all as expected"
    say(f"{assignment.name}: {tried}, on {count(seeds, 'seed')}: {verdict}.", "bold")
    return not problems
