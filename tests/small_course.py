"""A course with the small assignment that `new` writes, and commands run without starting Python."""

import csv
import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import replace

from clustergrade import cli
from clustergrade.commands.build import write_notebooks

RANGE = "def value_range(x):\n    return max(x) - min(x)\n"
FOUR = {"answers.py": RANGE.encode()}  # of the 10 points
SIX = {"answers.py": f"{RANGE}more_affected = 'range'\n".encode()}
DUE = "2001-06-01 16:00 UTC"  # 17:00 in London


def clustergrade(folder, *words):
    """Return all that the command prints. A `UserError` is left for the test to catch."""
    with chdir(folder), redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
        cli.app(list(map(str, words)), prog_name="clustergrade", standalone_mode=False)
    return said.getvalue()


def add_lab(course, name="lab"):
    clustergrade(course.path, "new", name)
    lab = replace(course, name=name)
    write_notebooks(*lab.opened)
    set_deadline(lab, DUE)
    return lab


def set_deadline(course, due):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(course.name, duedate=due)


def set_settings(course, late="", weights=""):
    course.edit("assignments/settings.toml", "\n[late]\n", f"\n[late]\n{late}\n")
    course.edit("assignments/settings.toml", "\n[weights]\n", f"\n[weights]\n{weights}\n")


def exported(course, *name):
    """The rows of `export`, by student. What it said is kept as `course.said`."""
    course.said = clustergrade(course.path, "export", *name, "-o", "marks.csv")
    with (course.path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
