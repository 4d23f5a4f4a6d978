"""Two accidents befall a right notebook: each mark is kept, or the work reaches a person."""

import copy
import os
import random

import pytest

from clustergrade.content.solutions import unmarked
from clustergrade.grading.scores import automatic_score, question_flags, submission_flags
from exports import WITH_TEXT
from helpers import CLUSTERING, HIERARCHICAL, Book, zipped

# `PAIRS=500 pytest tests/test_pairs_of_accidents.py` looks further.
PAIRS = int(os.environ.get("PAIRS", "30"))


class Work:
    """A right notebook, and the question of each kind that the accidents will strike."""

    def __init__(self, assignment, rng):
        self.assignment, self.rng = assignment, rng
        self.book = Book({id: unmarked(each) for id, each in assignment.solved.items()}, assignment)
        self.blank = Book({}, assignment)
        tasks = assignment.worksheet.tasks
        self.code = rng.choice([task.id for task in tasks if not task.prose])
        self.prose = rng.choice([task.id for task in tasks if task.prose])
        self.name, self.others = f"{assignment.name}.ipynb", {}
        self.saved = bytes
        self.stripped = False

    def emptied(self, id):
        source = self.book[id]["source"]
        self.book.answer(id, self.blank[id]["source"])
        return source

    def files(self):
        book = self.book.strip() if self.stripped else self.book
        return {self.name: self.saved(book)} | self.others


def inside(line):
    """In the question's functions if it has any, and otherwise before its code."""

    def accident(work):
        cell = work.book[work.code]
        if '"""\n' in cell["source"]:
            cell["source"] = cell["source"].replace('"""\n    ', f'"""\n    {line}\n    ')
        else:
            work.book.prefix(work.code, line)

    return accident


def deleted(kind):
    def accident(work):
        work.book.cells[:] = [
            c for c in work.book.cells if kind not in c["id"] or work.rng.random() < 0.3
        ]

    return accident


def exported(work):
    export = work.rng.choice(list(WITH_TEXT.values()))
    work.name, work.saved = "my answers.py", lambda book: export(book).encode()


def zipped_up(work):
    name, saved = work.name, work.saved
    work.name, work.saved = "work.zip", lambda book: zipped({f"lab/{name}": saved(book)})


def moved(work):
    work.book.cells.remove(cell := work.book[work.code])
    work.book.cells.insert(work.rng.randrange(len(work.book.cells)), cell)


def names_removed(work):
    names = ", ".join(sorted(work.assignment.template.names[work.code] - {"student_id"})) or "_"
    after = f"check-{work.code}"
    if any(cell["id"] == after for cell in work.book.cells):
        work.book.insert(after, f"del {names}")


def prose_over_the_prompt(work):
    above = work.book.cells[work.book.cells.index(work.book[work.prose]) - 1]
    if above["cell_type"] == "markdown":
        above["source"] = work.emptied(work.prose)


def prose_as_a_comment(work):
    lines = work.emptied(work.prose).split("\n")
    work.book[work.code]["source"] += "".join(f"\n# {line}" for line in lines)


ACCIDENTS = {
    "old NumPy": inside("import numpy; best = numpy.Inf"),
    "new Python": inside('print(f"{dict(a=1)["a"]}")'),
    "input": inside("rounds = int(input())"),
    "timed": lambda w: w.book.prefix(w.code, "%%time"),
    "install": lambda w: w.book.prefix(w.code, "!pip install seaborn"),
    "added import": lambda w: w.book.insert(w.code, "import numpy as np"),
    "names removed": names_removed,
    "duplicated": lambda w: w.book.cells.insert(
        w.book.cells.index(w.book[w.code]), copy.deepcopy(w.book[w.code])
    ),
    "moved": moved,
    "below the stub": lambda w: w.book.insert(w.code, w.emptied(w.code)),
    "at the end": lambda w: w.book.insert(w.book.cells[-1]["id"], w.emptied(w.code)),
    "as Markdown": lambda w: w.book[w.code].update(cell_type="markdown"),
    "no text": deleted("-text-"),
    "no checks": deleted("check-"),
    "no given cells": deleted("-setup-"),
    "stripped": lambda w: setattr(w, "stripped", True),
    "prose over the prompt": prose_over_the_prompt,
    "prose as a comment": prose_as_a_comment,
    "prose at the end": lambda w: w.book.insert(
        w.book.cells[-1]["id"], w.emptied(w.prose), markdown=True
    ),
    "prose in a file": lambda w: w.others.update({"reasons.docx": w.emptied(w.prose).encode()}),
    "exported": exported,
    "zipped": zipped_up,
    "beside a draft": lambda w: w.others.update(
        {"draft.ipynb": bytes(Book({w.code: "x = 1"}, w.assignment))}
    ),
    "beside the template": lambda w: w.others.update({"original.ipynb": bytes(w.blank)}),
}


@pytest.mark.parametrize("seed", range(PAIRS))
def test_each_mark_is_kept_or_reaches_a_person(graded, seed):
    rng, assignment = random.Random(seed), (CLUSTERING, HIERARCHICAL)[seed % 2]
    work, chosen = Work(assignment, rng), rng.sample(sorted(ACCIDENTS), 2)
    for name in chosen:
        ACCIDENTS[name](work)
    result = graded(work.files(), assignment=assignment)
    story = f"{chosen} at {work.code} and {work.prose}"
    for task in assignment.worksheet.tasks:
        if task.prose:
            words = " ".join(assignment.solved[task.id].split()[:6])
            shown = " ".join(f"{result.questions[task.id].answer} {result.notes}".split())
            assert automatic_score(task, result) is None, story
            assert words in shown or result.unmarked_files, story
        elif automatic_score(task, result) != task.points:
            flags = question_flags(task, result) + submission_flags(assignment.worksheet, result)
            assert flags, f"{story}: {task.id} lost marks"
