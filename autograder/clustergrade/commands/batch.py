"""`clustergrade grade`: from `submitted/` to the gradebook, `autograded/` and `feedback/`."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, partial

from ..content.assignment import Assignment
from ..content.wording import remember_wording
from ..core.files import digest
from ..core.flags import Reason, flag
from ..core.records import Marks, Result
from ..gradebook.attempts import set_aside
from ..gradebook.autograded import autograded_notebook
from ..gradebook.course import Course, parse_timestamp
from ..gradebook.folders import Folders
from ..gradebook.keys import Key, depends_on_machine
from ..gradebook.mark_store import MarkStore
from ..gradebook.store import Stored, decode_result
from ..grading.grader import grade
from ..grading.identity import borrowed_ids, with_borrowed_id
from ..grading.pool import Pool
from ..grading.proof import prove
from ..grading.scores import (
    flag_holder,
    is_flagged,
    is_untouched,
    keeping_earlier_marks,
    reasons_to_look,
)
from ..intake.choose import SetAside, read_submission
from ..intake.folder import fingerprint, read_receipts
from ..pages.feedback.folder import stamp_of_page, write_page
from ..pages.feedback.page import stamp
from ..sandbox.host.launcher import Launcher

FEW_PAGES = 20  # not worth starting workers for


@dataclass(frozen=True)
class _Job:
    student: str
    folders: Folders
    attempts: list[SetAside]
    key: Key
    receipts: dict[str, bytes]
    known: Result | None  # if only the wording or the points have changed


@dataclass(frozen=True)
class _Done:
    result: Result
    unwritten: bytes  # the notebook, if the earlier one may have to stay
    timestamp: datetime | None
    key: str


@dataclass
class Summary:
    marks: dict[str, Marks] = field(default_factory=dict)
    graded: list[str] = field(default_factory=list)
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)
    to_look_at: dict[str, list[str]] = field(default_factory=dict)
    repairs: dict[str, list[str]] = field(default_factory=dict)  # sentence -> students
    missing: list[str] = field(default_factory=list)
    imported: bool = False


def _work(job: _Job, assignment: Assignment, launcher: Launcher) -> _Done:
    """In a worker: everything that needs neither the database nor the order of the class."""
    worksheet = assignment.worksheet
    submission = read_submission(job.folders.submitted, assignment, job.attempts)
    timestamp = None
    try:
        timestamp = parse_timestamp(job.receipts.get("timestamp.txt"))
    except ValueError:
        submission = replace(submission, flags=[*submission.flags, flag(Reason.UNKNOWN_TIME)])
    # New wording can change which text is taken for the student's own.
    read_as = digest([submission, sorted(assignment.template.asked_by.items())])
    result = job.known
    if result is None or result.graded_from != read_as:
        result = replace(grade(submission, assignment, launcher), graded_from=read_as)
    notebook = autograded_notebook(worksheet, submission, result)
    if result.obstacle and result.obstacle.reason == Reason.GRADER_FAILED:
        key = job.key.to_retry(digest([result]))
    else:
        key = job.key.stored(depends_on_machine(submission, result), launcher.isolate)
    # Work that is unreadable or untouched may leave the earlier notebook standing.
    if result.ungraded or is_untouched(result):
        return _Done(result, notebook, timestamp, key)
    job.folders.write_notebook(notebook, job.receipts)
    return _Done(result, b"", timestamp, key)


@dataclass(frozen=True)
class _Page:
    folders: Folders
    result: bytes  # still encoded, as that is cheaper to hand over
    marks: Marks
    stamp: str


def _draw(page: _Page, assignment: Assignment, _launcher: Launcher | None = None) -> None:
    write_page(page.folders, assignment, decode_result(page.result), page.marks, page.stamp)


class Writer:
    """The one writer. Each student's notebook and marks are saved in that order, and the pages
    last of all. The next run notices whichever is missing."""

    def __init__(self, course: Course, assignment: Assignment, mark_store: MarkStore) -> None:
        self._course, self._assignment, self._mark_store = course, assignment, mark_store
        self.folders = cache(partial(Folders.of, course, assignment.name))

    def grade(
        self,
        pool: Pool,
        students: list[str],
        force: bool = False,
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> Summary:
        before, keys = self._marks(students), self._mark_store.keys()
        keys = {student: key for student, key in keys.items() if student in before and not force}
        jobs = list(self._jobs(students, keys, pool.isolate))
        if jobs:
            self._prove(pool)
        summary = Summary()
        progress(0, len(jobs))
        for job, done in pool.map(_work, jobs):
            self._save(job, done, job.student in before)
            summary.graded.append(job.student)
            for repair in done.result.repairs:
                summary.repairs.setdefault(repair, []).append(job.student)
            progress(len(summary.graded), len(jobs))
        self._flag_borrowed_ids(students)
        summary.marks = self.redraw(students, pool, set(summary.graded))
        for student, marks in summary.marks.items():
            old = before.get(student)
            scored = old and any(mark.score is not None for mark in old.questions.values())
            if old and scored and old.total != marks.total:
                summary.moved[student] = (old.total, marks.total)
            if reasons := self._reasons(marks):
                summary.to_look_at[student] = reasons
        summary.imported = bool(self._mark_store.imported())
        summary.missing = sorted(self._mark_store.enrolled() - set(students) - set(before))
        return summary

    def redraw(
        self, students: list[str], pool: Pool | None = None, regraded: Collection[str] = ()
    ) -> dict[str, Marks]:
        """Bring pages up to date with marks, comments and extensions."""
        marks, keys = self._marks(students), self._mark_store.keys()
        current = {
            student: marks[student] for student in students if student in marks and student in keys
        }
        stamps = {s: stamp(self._assignment.worksheet, keys[s], current[s]) for s in current}
        stale = [s for s in current if s in regraded or stamp_of_page(self.folders(s)) != stamps[s]]
        pages = (
            _Page(self.folders(student), result, current[student], stamps[student])
            for student, result in self._mark_store.encoded_results(stale)
        )
        if pool and len(stale) > FEW_PAGES:
            deque(pool.map(_draw, pages, len(stale)), maxlen=0)
        else:
            for page in pages:
                _draw(page, self._assignment)
        return current

    def _flag_borrowed_ids(self, students: list[str]) -> None:
        typed = self._mark_store.typed_ids()
        everyone = self._mark_store.enrolled() | set(
            self._course.students(self._assignment.name) if typed else ()
        )
        for student in borrowed_ids(typed, everyone) & set(students):
            stored, marks = (
                self._mark_store.stored(student),
                self._mark_store.marks(student).get(student),
            )
            if stored and marks and (flagged := with_borrowed_id(stored.result)) != stored.result:
                self._mark_store.write(
                    student, replace(stored, result=flagged), marks.timestamp, stored.result
                )

    def _marks(self, students: list[str]) -> dict[str, Marks]:
        return self._mark_store.marks(students[0] if len(students) == 1 else None)

    def outdated(self, students: list[str]) -> set[str]:
        """Those whose files, checks or points are not the ones that were graded."""
        keys = self._mark_store.keys()
        return {each for each in students if not self._job(each).key.was_tried(keys.get(each, ""))}

    def _job(self, student: str) -> _Job:
        folders = self.folders(student)
        attempts = set_aside(self._course, self._assignment.name, student)
        receipts = read_receipts(folders.submitted)
        others = [(each.name, each.is_later, fingerprint(each.folder)) for each in attempts]
        work = [self._assignment.fingerprint, fingerprint(folders.submitted), receipts, others]
        key = Key(digest(work), self._assignment.wording)
        return _Job(student, folders, attempts, key, receipts, known=None)

    def _jobs(
        self, students: list[str], keys: dict[str, str], isolated: bool | None
    ) -> Iterator[_Job]:
        for job in map(self._job, students):
            old_key = keys.get(job.student, "")
            if job.key.is_current(old_key, isolated) and job.folders.notebook.exists():
                continue
            same_work = job.key.has_same_work(old_key, isolated)
            stored = self._mark_store.stored(job.student) if same_work else None
            yield replace(job, known=stored.result) if stored and not stored.result.kept else job

    def _prove(self, pool: Pool) -> None:
        """Once for each state of the checks and the libraries."""
        tasks = self._assignment.worksheet.tasks
        key = digest([self._assignment.fingerprint, [task.id for task in tasks if task.points]])
        if not self._mark_store.is_proven(key):
            prove(self._assignment, pool.launcher)
            self._mark_store.save_proof(key)

    def _save(self, job: _Job, done: _Done, graded_before: bool) -> None:
        stored = self._mark_store.stored(job.student) if graded_before else None
        earlier = stored.result if stored else None
        result = keeping_earlier_marks(done.result, earlier)
        # A flag stays as it was, so that a person who has cleared it is not asked again.
        if earlier and earlier.typed_id == result.typed_id and with_borrowed_id(earlier) == earlier:
            result = with_borrowed_id(result)
        notebook, timestamp = done.unwritten, done.timestamp
        if result.kept:
            # The marks are for the earlier work, so it is also the work that is shown and dated.
            path = job.folders.notebook
            notebook = path.read_bytes() if path.exists() else notebook
            timestamp = result.handed_in
        else:
            result = replace(result, handed_in=timestamp)
        if notebook:
            job.folders.write_notebook(notebook, job.receipts)
        self._mark_store.write(job.student, Stored(done.key, result), timestamp, earlier)

    def _reasons(self, marks: Marks) -> list[str]:
        worksheet = self._assignment.worksheet
        # The marks show whether there can be a reason, so most results need not be loaded.
        holder = marks.questions[flag_holder(worksheet).id]
        flagged = any(is_flagged(task, marks.questions[task.id]) for task in worksheet.tasks)
        stored = self._mark_store.stored(marks.student) if flagged or holder.awaits_person else None
        return reasons_to_look(worksheet, marks, stored.result) if stored else []


@contextmanager
def open_writer(
    course: Course, assignment: Assignment, waiting: Callable[[], None] = lambda: None
) -> Iterator[Writer]:
    released = course.folder("release", assignment.name) / f"{assignment.name}.ipynb"
    with course.lock(waiting), MarkStore(course, assignment) as mark_store:
        remember_wording(assignment.folder, assignment.worksheet, released)
        yield Writer(course, assignment, mark_store)
