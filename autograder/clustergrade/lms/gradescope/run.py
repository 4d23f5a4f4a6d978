"""Grades the one submission in Gradescope's container. `run_autograder` starts it in the root."""

import sys
from dataclasses import replace
from pathlib import Path

from ...content.assignment import Assignment
from ...core.errors import UserError
from ...core.files import write_file
from ...grading.grader import grade
from ...grading.judging import SELF_CHECK_SEED
from ...grading.pool import Pool
from ...grading.proof import prove
from ...grading.scores import all_flags, submission_flags
from ...intake.choose import read_submission
from ...sandbox.host.launcher import Limits, Sandbox
from . import results

# Gradescope's defaults are 768 MB, and ten minutes of half a core for both runs.
LIMITS = Limits(extra_memory=320 * 2**20, cpu_seconds=180, may_switch_user=True)
SELF_CHECK_SECONDS = 60
RESULTS = Path("results/results.json")


def _grade(assignment: Assignment, pool: Pool) -> None:
    submission = read_submission(Path("submission").resolve(), assignment)
    if submission.obstacle:
        print(submission.obstacle.for_staff)  # only staff see what is printed
        return write_file(RESULTS, results.not_graded(submission.obstacle.for_student))
    # A run of their own, and first: code that had met a hidden check could tell of it in an error.
    self_checks = replace(assignment, checks="selfchecks")
    brief = replace(pool.launcher, cpu_seconds=SELF_CHECK_SECONDS)
    first = grade(submission, self_checks, brief, SELF_CHECK_SEED)
    shown = results.self_check_tests(first, self_checks)
    write_file(RESULTS, results.not_graded("grading did not finish", shown))
    result = grade(submission, assignment, pool.launcher)
    for each in all_flags(assignment.worksheet, result):
        print(each.for_staff)
    if result.obstacle:
        sys.exit(1)
    doubt = [
        f"Take care: {each.for_student}." for each in submission_flags(assignment.worksheet, first)
    ]
    write_file(RESULTS, results.graded(result, assignment, shown, first.repairs + doubt))


def _prove(assignment: Assignment, pool: Pool) -> None:
    try:
        prove(assignment, pool.launcher)
    except UserError as error:
        sys.exit(str(error))
    print("The model answers get full marks in this image.")


def main() -> None:
    name, *options = sys.argv[1:]
    secrets = [Path("source"), Path("results")]
    with Sandbox(1, secrets=secrets, limits=LIMITS) as sandbox:
        assignment = Assignment.find(name, Path("source/course"))
        (_prove if "--prove" in options else _grade)(assignment, Pool(assignment, sandbox))


if __name__ == "__main__":
    main()
