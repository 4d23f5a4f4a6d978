"""Grading a class: from `submitted/` to the gradebook, `autograded/` and `feedback/`."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ..content.assignment import Assignment
from ..content.origin import refuse_half_upgraded
from ..content.wording import remember_wording
from ..core.files import digest
from ..core.records import Marks
from ..gradebook.attempts import set_aside
from ..gradebook.chosen_files import ChosenFiles
from ..gradebook.course import Course
from ..gradebook.folders import Folders
from ..gradebook.keys import Key
from ..gradebook.mark_store import MarkStore
from ..gradebook.store import Stored
from ..gradebook.unearned import unearned
from ..grading.identity import doubt_about_id, with_doubt_about_id
from ..grading.pool import Pool
from ..grading.proof import prove
from ..grading.scores import (
    flag_holder,
    is_flagged,
    keeping_earlier_marks,
    reasons_to_look,
)
from ..intake.folder import fingerprint, read_receipts
from ..lms.known_students import KnownStudents
from ..pages.feedback.folder import stamp_of_page
from ..pages.feedback.page import stamp
from ..pages.totals import has_any_score
from .batch_jobs import Graded, GradingJob, PageJob, draw_page, grade_student
from .typed_ids import flag_typed_ids

FEW_PAGES = 20  # drawing this many takes less time than starting workers


@dataclass
class Summary:
    """What one run of `grade` did, and where it leaves the class."""

    marks: dict[str, Marks] = field(default_factory=dict)
    graded: list[str] = field(default_factory=list)  # in this run
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)  # the old and new totals
    to_look_at: dict[str, list[str]] = field(default_factory=dict)  # each student's reasons
    repairs: dict[str, list[str]] = field(default_factory=dict)  # the students for each repair
    missing: list[str] = field(default_factory=list)
    extended: list[str] = field(default_factory=list)  # those with an extension, and no work yet
    imported: bool = False  # whether the work came from an LMS


class Writer:
    """Hands out the grading, and is the only process that writes the outcome to the gradebook.

    A student's notebook is saved first, then their marks, and the pages last of all. After an
    interruption, the next run notices whichever is missing.
    """

    def __init__(self, course: Course, assignment: Assignment, mark_store: MarkStore) -> None:
        self._course, self._assignment, self._mark_store = course, assignment, mark_store
        self.folders = cache(partial(Folders.of, course, assignment.name))
        self._chosen_files = ChosenFiles(mark_store, assignment.name)

    def grade(
        self,
        pool: Pool,
        students: list[str],
        force: bool = False,
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> Summary:
        """Grade the students whose work or checks have changed, or with `force` all of them."""
        self._match_extensions()
        marks_before = self._refresh_marks(students)
        stored_keys = self._mark_store.keys()
        if force:
            stored_keys = {}
        # A stored result does not count if its marks have been removed from nbgrader's tables.
        keys = {student: key for student, key in stored_keys.items() if student in marks_before}
        jobs = list(self._jobs(students, keys, pool.isolate))
        if jobs:
            self._prove(pool)
        summary = Summary()
        progress(0, len(jobs))
        for job, graded in pool.map(grade_student, jobs):
            self._save(job, graded, graded_before=job.student in marks_before)
            summary.graded.append(job.student)
            for repair in graded.result.repairs:
                summary.repairs.setdefault(repair, []).append(job.student)
            progress(len(summary.graded), len(jobs))
        flagged_any = flag_typed_ids(self._mark_store, self._assignment, students)
        marks_now = self._refresh_marks(students) if jobs or flagged_any else marks_before
        summary.marks = self._redraw(students, marks_now, pool, forced=set(summary.graded))
        for student, marks in summary.marks.items():
            old = marks_before.get(student)
            if old and has_any_score(old) and old.total != marks.total:
                summary.moved[student] = (old.total, marks.total)
            if reasons := self._reasons_to_look(marks):
                summary.to_look_at[student] = reasons
        summary.imported = bool(self._mark_store.imported())
        handed_in = {*students, *marks_before}
        summary.extended = sorted(self._mark_store.granted_extensions().keys() - handed_in)
        summary.missing = sorted(self._mark_store.enrolled() - handed_in)
        return summary

    def redraw(self, students: list[str], forced: Collection[str] = ()) -> dict[str, Marks]:
        """Write each page that is out of date or `forced`, and return the graded students' marks.

        A page goes out of date when a mark, a comment, a rubric or a deadline changes.
        """
        return self._redraw(students, self._refresh_marks(students), None, forced)

    def _redraw(
        self,
        students: list[str],
        all_marks: dict[str, Marks],
        pool: Pool | None,
        forced: Collection[str],
    ) -> dict[str, Marks]:
        keys = self._mark_store.keys()
        graded = [student for student in students if student in all_marks and student in keys]
        marks = {student: all_marks[student] for student in graded}
        worksheet = self._assignment.worksheet
        rubrics = self._mark_store.rubrics()
        lacking = {student: unearned(worksheet, rubrics, marks[student]) for student in marks}
        stamps = {
            student: stamp(worksheet, keys[student], marks[student], lacking[student])
            for student in marks
        }
        stale = [
            student
            for student in marks
            if student in forced or stamp_of_page(self.folders(student)) != stamps[student]
        ]
        jobs = (
            PageJob(
                self.folders(student), result, marks[student], lacking[student], stamps[student]
            )
            for student, result in self._mark_store.encoded_results(stale)
        )
        if pool and len(stale) > FEW_PAGES:
            for _ in pool.map(draw_page, jobs, len(stale)):
                pass  # the workers write the pages themselves
        else:
            for job in jobs:
                draw_page(job, self._assignment)
        return marks

    def _match_extensions(self) -> None:
        """Pass on each extension that was granted, before hand-in, under another id of a student's."""
        if not (granted := self._mark_store.granted_extensions()):
            return
        name = self._assignment.name
        with self._mark_store.engine.connect() as db:
            known = KnownStudents(db, name, self._course.students(name))
        for typed, until in granted.items():
            if (student := known.find(typed)) and student != typed:
                # A group has the longest of its members' extensions.
                longest = max(until, self._mark_store.extension_ends().get(student, until))
                why = f"{typed} hands in as {student}"
                self._mark_store.extend({typed: None, student: longest}, why)

    def _refresh_marks(self, students: list[str]) -> dict[str, Marks]:
        """Return the marks of a lone student or, if there are several, of the whole class."""
        return self._mark_store.refresh_marks(students[0] if len(students) == 1 else None)

    def outdated(self, students: list[str]) -> set[str]:
        """Return the students whose files, checks or points are not the ones that were graded."""
        keys = self._mark_store.keys()
        jobs = map(self.job, students)
        return {job.student for job in jobs if not job.key.was_tried(keys.get(job.student, ""))}

    def job(self, student: str) -> GradingJob:
        folders = self.folders(student)
        attempts = set_aside(self._course, self._assignment.name, student)
        receipts = read_receipts(folders.submitted)
        others = [(each.name, each.is_later, fingerprint(each.folder)) for each in attempts]
        files = fingerprint(folders.submitted)
        chosen = self._chosen_files.of(student, among=files)
        work = digest([files, receipts, others, chosen])
        key = Key(work, self._assignment.fingerprint, self._assignment.wording)
        return GradingJob(student, folders, attempts, key, receipts, chosen)

    def _jobs(
        self, students: list[str], keys: dict[str, str], isolated: bool | None
    ) -> Iterator[GradingJob]:
        """Yield a job for each student whose stored key in `keys` is no longer current."""
        for job in map(self.job, students):
            old_key = keys.get(job.student, "")
            if job.key.is_current(old_key, isolated) and job.folders.notebook.exists():
                continue
            if job.key.has_same_work(old_key, isolated):
                stored = self._mark_store.stored(job.student)
                # A result that was kept came from earlier files, so it cannot stand for these.
                if stored and not stored.result.kept:
                    job = replace(job, reusable=stored.result)
            yield job

    def _prove(self, pool: Pool) -> None:
        """Make sure that the model answers earn full marks, unless these checks have shown it."""
        tasks = self._assignment.worksheet.tasks
        key = digest([self._assignment.fingerprint, [task.id for task in tasks if task.points]])
        if not self._mark_store.is_proven(key):
            prove(self._assignment, pool.launcher)
            self._mark_store.save_proof(key)

    def _save(self, job: GradingJob, graded: Graded, graded_before: bool) -> None:
        stored = self._mark_store.stored(job.student) if graded_before else None
        earlier = stored.result if stored else None
        result = keeping_earlier_marks(graded.result, earlier)
        # The flag for a doubtful id is carried over now. If it were added again later it would look
        # new, and a person who had cleared it would be asked twice.
        if earlier and earlier.typed_id == result.typed_id and (doubt := doubt_about_id(earlier)):
            result = with_doubt_about_id(result, doubt)
        notebook = graded.unwritten_notebook
        if result.kept:
            # The marks are for the earlier work, so its notebook and its time are kept too.
            if job.folders.notebook.exists():
                notebook = job.folders.notebook.read_bytes()
        else:
            result = replace(result, handed_in=graded.timestamp)
        if notebook:
            job.folders.write_notebook(notebook, job.receipts)
        why = "first grading"
        if stored:
            why = job.key.why_regraded(stored.key, graded.timestamp != stored.result.handed_in)
        new = Stored(graded.key, result)
        self._mark_store.write(job.student, new, result.handed_in, earlier, why)

    def _reasons_to_look(self, marks: Marks) -> list[str]:
        worksheet = self._assignment.worksheet
        # The marks show whether there can be a reason, so most results need not be loaded.
        holder = marks.questions[flag_holder(worksheet).id]
        flagged = any(is_flagged(task, marks.questions[task.id]) for task in worksheet.tasks)
        if not flagged and not holder.awaits_person:
            return []
        stored = self._mark_store.stored(marks.student)
        return reasons_to_look(worksheet, marks, stored.result) if stored else []


@contextmanager
def open_writer(
    course: Course, assignment: Assignment, waiting: Callable[[], None] = lambda: None
) -> Iterator[Writer]:
    """Lock the course and yield its writer. `waiting` is called if another run holds the lock."""
    released = course.folder("release", assignment.name) / f"{assignment.name}.ipynb"
    with course.lock(waiting), MarkStore(course, assignment) as mark_store:
        refuse_half_upgraded(assignment)
        remember_wording(assignment.folder, assignment.worksheet, released)
        yield Writer(course, assignment, mark_store)
