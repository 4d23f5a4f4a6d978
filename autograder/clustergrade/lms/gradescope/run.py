"""Grades the one submission in Gradescope's container. `run_autograder` starts it in the root."""

import sys
from dataclasses import replace
from pathlib import Path

from ...content.assignment import Assignment
from ...core.errors import UserError
from ...core.files import write_file
from ...core.flags import Reason
from ...grading.grader import grade
from ...grading.identity import ids_in, with_doubt_about_id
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
        write_file(RESULTS, results.not_graded(submission.obstacle.for_student))
        return
    # Students see the self-checks at once, so those run first and in a process of their own. Code
    # that had already met a hidden check could reveal it in an error message.
    self_checks = replace(assignment, checks="selfchecks")
    brief_launcher = replace(pool.launcher, cpu_seconds=SELF_CHECK_SECONDS)
    self_checked = grade(submission, self_checks, brief_launcher, SELF_CHECK_SEED)
    shown = results.self_check_tests(self_checked, self_checks)
    # These results stand if the hidden checks crash or run out of time.
    write_file(RESULTS, results.not_graded("grading did not finish", shown))
    result = grade(submission, assignment, pool.launcher)
    # The other doubts about an id need the rest of the class.
    if result.typed_id[1] in ids_in(assignment.solved.values()):
        result = with_doubt_about_id(result, Reason.MODELS_ID)
    for flag in all_flags(assignment.worksheet, result):
        print(flag.for_staff)
    if result.obstacle:
        sys.exit(1)
    flags = submission_flags(assignment.worksheet, self_checked)
    warnings = [f"Take care: {flag.for_student}." for flag in flags]
    write_file(RESULTS, results.graded(result, assignment, shown, self_checked.repairs + warnings))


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
        pool = Pool(assignment, sandbox)
        if "--prove" in options:
            _prove(assignment, pool)
        else:
            _grade(assignment, pool)


if __name__ == "__main__":
    main()
