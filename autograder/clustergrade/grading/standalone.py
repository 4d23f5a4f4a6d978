"""Grading files that belong to no course, for `clustergrade check` and pytest."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..core.records import Edit, Result
from ..intake.choose import read_submission
from ..sandbox.host.launcher import Launcher, Sandbox
from .grader import grade
from .pool import Pool
from .scores import all_flags, automatic_score, fault_ids, message


def _grade_file(file: Path, assignment: Assignment, launcher: Launcher) -> Result:
    result = grade(read_submission(file.resolve(), assignment), assignment, launcher)
    if file.suffix != ".py" or not any(question.mends for question in result.questions.values()):
        return result
    # A script has no cells to count lines in, so its edits are given the file's own numbers.
    lines = file.read_text("utf-8-sig", errors="replace").split("\n")
    questions = {}
    for id, question in result.questions.items():
        mends = [
            replace(mend, edits=[_numbered_in(lines, edit) for edit in mend.edits])
            for mend in question.mends
        ]
        questions[id] = replace(question, mends=mends)
    return replace(result, questions=questions)


def _numbered_in(lines: list[str], edit: Edit) -> Edit:
    """Find the line by its text and the lines above it, in the last definition of its function."""
    wanted = [line.strip() for line in f"{edit.above}\n{edit.was}".lstrip("\n").split("\n")]
    starts = [
        n
        for n, line in enumerate(lines)
        if re.match(rf"\s*((def|class) +{edit.function}\b|{edit.function} *=)", line)
    ]
    stripped = [line.strip() for line in lines]
    for start in reversed(starts):
        for first in range(start, len(lines)):
            if stripped[first : first + len(wanted)] == wanted:
                return replace(edit, line=first + len(wanted) - edit.was.count("\n"))
    return edit


def grade_files(assignment: Assignment, files: list[Path], sandbox: Sandbox) -> list[Result]:
    """Grade each file as a submission of its own, and return the results in the same order."""
    for file in files:
        if file.is_dir():
            raise UserError(f"{file} is a folder, not a file.")
        if not file.is_file():
            raise UserError(f"There is no file {file}.")
    results = dict(Pool(assignment, sandbox).map(_grade_file, list(dict.fromkeys(files))))
    return [results[file] for file in files]


def as_json(
    file: str, result: Result, assignment: Assignment, for_staff: bool = True
) -> dict[str, Any]:
    """Return the object that `check --json` prints for one file."""
    flags = all_flags(assignment.worksheet, result)
    questions: list[dict[str, Any]] = [
        {
            "id": task.id,
            "score": automatic_score(task, result) or 0.0,
            "max_score": task.points,
            "faults": fault_ids(result.questions[task.id]),
            "edits": [
                {"line": edit.line, "was": edit.was, "now": edit.now}
                for edit in result.questions[task.id].edits
            ],
            "message": message(task, assignment.worksheet, result, for_staff),
        }
        for task in assignment.worksheet.tasks
    ]
    return {
        "file": file,
        "score": round(sum(question["score"] for question in questions), 2),
        "max_score": assignment.worksheet.points,
        "needs_review": bool(flags),
        "flags": [each.reason for each in flags],
        "repairs": result.repairs,
        "questions": questions,
    }
