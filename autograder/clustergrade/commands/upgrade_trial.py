"""Trying an upgrade on a copy: whether it passes `verify`, and what it would do to the marks."""

import shutil
from dataclasses import replace
from pathlib import Path

from ..content.assignment import Assignment
from ..content.loading import CONTENT_FOLDERS
from ..content.origin import Files, differing
from ..core.files import write_file
from ..core.records import Marks, Result
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..grading.pool import Pool
from ..grading.scores import automatic_score, keeping_earlier_marks
from ..sandbox.host.launcher import Sandbox
from .batch import Writer
from .batch_jobs import grade_student
from .terminal import progress


def write_changes(root: Path, before: Files, after: Files) -> None:
    for path in differing(before, after):
        if path in after:
            write_file(root / path, after[path])
        else:
            (root / path).unlink()


def trial_copy(assignment: Assignment, before: Files, after: Files, folder: Path) -> Assignment:
    """All the content is copied, since checks may use the settings and each other."""
    for name in CONTENT_FOLDERS:
        litter = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(assignment.root / name, folder / name, ignore=litter)
    write_changes(folder, before, after)
    return Assignment(folder, assignment.name, other_edition=assignment.edition)


def marks_that_would_move(
    course: Course, assignment: Assignment, trial: Assignment, sandbox: Sandbox
) -> list[str]:
    """Grade with the trial's checks all who have marks, and describe each change. None is saved."""
    with MarkStore(course, assignment) as mark_store:
        marks, results = mark_store.refresh_marks_with_results()
        writer = Writer(course, assignment, mark_store)
        jobs = [writer.job(id) for id in course.students(assignment.name) if id in marks]
    for number, job in enumerate(jobs):
        notebook = trial.root / "autograded" / str(number) / job.folders.notebook.name
        jobs[number] = replace(job, folders=replace(job.folders, notebook=notebook))
    moves = []
    with progress("Trying the class's work") as advance:
        for done, (job, graded) in enumerate(Pool(trial, sandbox).map(grade_student, jobs), 1):
            result = keeping_earlier_marks(graded.result, results[job.student])
            if move := _move(trial, marks[job.student], result):
                moves.append(move)
            advance(done, len(jobs))
    return sorted(moves)


def _move(trial: Assignment, marks: Marks, result: Result) -> str:
    changes = []
    for task in trial.worksheet.tasks:
        mark = marks.questions[task.id]
        old, new = mark.score, replace(mark, automatic=automatic_score(task, result)).score
        if old != new:
            changes.append(f"{task.id} {_shown(old)} -> {_shown(new)}")
    return f"{marks.student}: {', '.join(changes)}" if changes else ""


def _shown(score: float | None) -> str:
    return "unmarked" if score is None else f"{round(score, 2):g}"
