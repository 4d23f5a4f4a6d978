"""The parts of grading a class that run in a worker, since they need no database."""

from dataclasses import dataclass, replace
from datetime import datetime

from ..content.assignment import Assignment
from ..core.files import digest
from ..core.flags import Reason, flag
from ..core.records import Marks, Result
from ..gradebook.autograded import autograded_notebook
from ..gradebook.course import parse_timestamp
from ..gradebook.folders import Folders
from ..gradebook.keys import Key, depends_on_machine
from ..gradebook.store import decode_result
from ..gradebook.unearned import Unearned
from ..grading.grader import grade
from ..grading.scores import is_untouched
from ..intake.choose import SetAside, read_submission
from ..intake.folder import TIMESTAMP_FILE
from ..pages.feedback.folder import write_page
from ..sandbox.host.launcher import Launcher


@dataclass(frozen=True)
class GradingJob:
    student: str
    folders: Folders
    attempts: list[SetAside]
    key: Key
    receipts: dict[str, bytes]
    chosen_file: str  # by a person, or "" to mark the likeliest
    # The stored result, if only the worksheet's wording or points have changed since.
    reusable: Result | None = None


@dataclass(frozen=True)
class Graded:
    result: Result
    timestamp: datetime | None
    key: str
    # The autograded notebook, if the worker left it to the writer to decide whether to save it.
    unwritten_notebook: bytes = b""


def grade_student(job: GradingJob, assignment: Assignment, launcher: Launcher) -> Graded:
    """Read and grade one submission and, in the usual case, write its autograded notebook."""
    submission = read_submission(job.folders.submitted, assignment, job.attempts, job.chosen_file)
    timestamp = None
    try:
        timestamp = parse_timestamp(job.receipts.get(TIMESTAMP_FILE))
    except ValueError:
        submission = replace(submission, flags=[*submission.flags, flag(Reason.UNKNOWN_TIME)])
    # New wording can change which text is taken for the student's own, so a result is reused only
    # if the files are still read in the same way.
    read_as = digest([submission, sorted(assignment.template.asked_by.items())])
    result = job.reusable
    if result is None or result.graded_from != read_as:
        result = replace(grade(submission, assignment, launcher), graded_from=read_as)
    notebook = autograded_notebook(assignment.worksheet, submission, result)
    if result.obstacle and result.obstacle.reason == Reason.GRADER_FAILED:
        key = job.key.to_retry(digest([result]))
    else:
        key = job.key.stored(depends_on_machine(submission, result), launcher.isolate)
    # Unreadable or untouched work keeps any earlier marks, and the earlier notebook with them. Only
    # the writer knows whether there are any.
    if result.ungraded or is_untouched(result):
        return Graded(result, timestamp, key, unwritten_notebook=notebook)
    job.folders.write_notebook(notebook, job.receipts)
    return Graded(result, timestamp, key)


@dataclass(frozen=True)
class PageJob:
    folders: Folders
    encoded_result: bytes  # JSON is cheaper to send to a worker than a `Result` is
    marks: Marks
    unearned: dict[str, Unearned]
    stamp: str


def draw_page(job: PageJob, assignment: Assignment, _launcher: Launcher | None = None) -> None:
    """Write one feedback page. A pool passes the launcher to every job, but this needs none."""
    result = decode_result(job.encoded_result)
    write_page(job.folders, assignment, result, job.marks, job.unearned, job.stamp)
