"""Notebooks, courses and commands for the tests."""

import csv
import errno
import io
import json
import os
import shutil
import subprocess
import sysconfig
import zipfile
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from clustergrade.commands.batch import open_writer
from clustergrade.commands.build import build
from clustergrade.commands.history import show_history
from clustergrade.commands.summary import show_summary
from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.notebooks import notebook, plain_cell
from clustergrade.content.solutions import solutions
from clustergrade.content.variants import read_variants
from clustergrade.gradebook.course import Course
from clustergrade.grading.pool import Pool
from clustergrade.grading.scores import all_flags
from clustergrade.sandbox.host.launcher import Sandbox

HIERARCHICAL = Assignment(SHIPPED, "hierarchical")
CLUSTERING = Assignment(SHIPPED, "clustering")
MIXTURES = Assignment(SHIPPED, "mixtures")
VALIDATION = Assignment(SHIPPED, "validation")
WORKSHEETS = [CLUSTERING, HIERARCHICAL, MIXTURES, VALIDATION]
each_worksheet = pytest.mark.parametrize("assignment", WORKSHEETS, ids=lambda each: each.name)
SOLVED = solutions(CLUSTERING.worksheet, CLUSTERING.reference)
VARIANTS = {(each.question, each.name): each.source for each in read_variants(CLUSTERING)}
KMEANS = "import numpy as np\n" + SOLVED["kmeans"]
AUTOMATIC = 90
ON_TIME = "2027-03-01 10:00:00.000001 UTC"
LATER = "2027-03-05 10:00:00.000001 UTC"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
DATA = Path(__file__).with_name("data")
SCRIPTS = sysconfig.get_path("scripts")


def environment(**extra):
    path, quick = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", Path(__file__).with_name("quick")
    return os.environ | {"PATH": path, "PYTHONPATH": str(quick)} | extra


def run(*command, cwd=None, ok=True, env=None, **options):
    command = list(map(str, command))
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment(**env or {}),
        capture_output=True,
        text=True,
        timeout=280,
        **options,
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def without_landlock():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
    rules.load()


def solved(assignment):
    return solutions(assignment.worksheet, assignment.reference)


class Book:
    """A notebook to edit as a student might."""

    def __init__(self, answers=None, assignment=CLUSTERING):
        self.data = notebook(
            assignment.worksheet, solved(assignment) if answers is None else answers
        )
        self.cells = self.data["cells"]

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell.get("id") == id)

    def answer(self, id, source):
        self[id]["source"] = source
        return self

    def prefix(self, id, source):
        return self.answer(id, f"{source}\n{self[id]['source']}")

    def insert(self, after, source, markdown=False):
        cell = plain_cell(f"new{len(self.cells)}", source, markdown)
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def delete(self, *ids):
        for id in ids:
            self.cells.remove(self[id])
        return self

    def strip(self):
        for cell in self.cells:
            cell["metadata"] = {}
            del cell["id"]
        return self

    def __bytes__(self):
        return json.dumps(self.data, indent=1).encode()


def kmeans_only(name=None):
    return Book({"kmeans": VARIANTS["kmeans", name] if name else SOLVED["kmeans"]})


def total(result, assignment=CLUSTERING):
    tasks = assignment.worksheet.tasks
    return round(sum(task.points * result.questions[task.id].fraction for task in tasks), 2)


def reasons(result, assignment=CLUSTERING):
    return [flag.reason for flag in all_flags(assignment.worksheet, result)]


@dataclass
class CourseFolder:
    path: Path
    sandbox: Sandbox
    name: str = "clustering"

    @property
    def opened(self):
        return Course.open(self.path), Assignment(self.path, self.name)

    def copied_into(self, folder):
        return CourseFolder(shutil.copytree(self.path, folder / "stats101"), self.sandbox)

    def hand_in(self, student, files, timestamp=ON_TIME):
        """As `nbgrader collect` leaves it."""
        folder = self.path / "submitted" / student / self.name
        files = files if isinstance(files, dict) else {f"{self.name}.ipynb": files}
        receipts = {"timestamp.txt": timestamp.encode(), "submission_secret.txt": student.encode()}
        for name, data in (files | receipts).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(bytes(data))
        return folder

    def grade(self, *options, **more):
        return run(
            "clustergrade", "grade", self.name, "--course", self.path, *options, **more
        ).stdout

    def regrade(self, force=False):
        """`grade` without starting Python again, for tests that run it many times."""
        course, assignment = self.opened
        with open_writer(course, assignment) as writer, redirect_stdout(io.StringIO()) as said:
            summary = writer.grade(
                Pool(assignment, self.sandbox), course.students(self.name), force
            )
            show_summary(summary, assignment, 0)
        return said.getvalue()

    def rebuild(self):
        """`build` without starting Python again."""
        build(*self.opened, self.sandbox)

    def history(self, student=None):
        """The rows of `history -o`."""
        path = self.path.parent / "history.csv"
        show_history(*self.opened, student, path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def nbgrader(self, *arguments, **more):
        return run("nbgrader", *arguments, cwd=self.path, **more)

    def page(self, student):
        return self.path / "feedback" / student / self.name / f"{self.name}.html"

    def edit(self, name, old, new):
        text = (self.path / name).read_text()
        assert old in text
        (self.path / name).write_text(text.replace(old, new))

    def configure(self, line):
        with (self.path / "nbgrader_config.py").open("a") as file:
            file.write(f"{line}\n")

    @contextmanager
    def gradebook(self):
        with Gradebook(f"sqlite:///{self.path}/gradebook.db", "stats101") as gradebook:
            yield gradebook
            gradebook.db.commit()

    def scores(self):
        with self.gradebook() as gradebook:
            return {
                each.student.id: round(each.score, 2)
                for each in gradebook.assignment_submissions(self.name)
            }

    def awaiting(self, student):
        with self.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook(self.name, self.name, student).grades
            return {grade.name for grade in grades if grade.needs_manual_grade}

    def mark(self, student, cell, score, comment=None):
        """What the formgrader does."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, self.name, self.name, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            answer = cell.removeprefix("check-")
            gradebook.find_comment(answer, self.name, self.name, student).manual_comment = comment


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, bytes(data))
    return buffer.getvalue()


def write_assignment(root, stubs, reference, **other_files):
    """An assignment called `sheet`, with a one-point question for each of the `stubs`."""
    cells = [
        "# %%\nimport matplotlib.pyplot as plt\nimport numpy as np\nfrom labkit import check\n"
    ]
    cells += [f'# %% question="{id}" points=1\n{stub}\n' for id, stub in stubs.items()]
    sheet = Assignment(root, "sheet")
    files = {sheet.folder / "worksheet.py": "\n".join(cells), sheet.reference: reference}
    files |= {sheet.folder / f"{name}.py": text for name, text in other_files.items()}
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return sheet
