"""Made-up classes of distinct submissions, drawn from an assignment's variants."""

import base64
import io
import random
from pathlib import Path

import matplotlib.figure
import numpy as np

from clustergrade.assignment import Assignment
from clustergrade.authoring.notebooks import Notebook, notebook, to_bytes
from clustergrade.authoring.solutions import solutions
from clustergrade.authoring.variants import read_variants


def _picture() -> str:
    figure, png = matplotlib.figure.Figure(), io.BytesIO()
    x, y = np.random.default_rng(0).random((2, 150))
    figure.subplots().scatter(x, y, c=np.arange(150) % 3)
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()


def draw_class(
    assignment: Assignment, size: int, seed: int, faulty: float = 0, hanging: float = 0
) -> list[Notebook]:
    """Each answer is the model answer or any right variant, with equal chance.

    A faulty student has three wrong answers, and a hanging one a function that never returns.
    """
    rng, picture = random.Random(seed), _picture()
    variants = read_variants(assignment)
    right = {
        id: [source] for id, source in solutions(assignment.worksheet, assignment.reference).items()
    }
    for variant in variants:
        if not variant.faults:
            right[variant.question].append(variant.source)
    endless = [each for each in variants if "timeout" in each.faults]
    wrong = [each for each in variants if each.faults and each not in endless]
    books = []
    for number in range(size):
        answers = {id: rng.choice(sources) for id, sources in right.items()}
        mistakes = rng.sample(wrong, 3) if number < faulty * size else []
        mistakes += [rng.choice(endless)] if number >= size - round(hanging * size) else []
        answers |= {each.question: each.source for each in mistakes}
        book = notebook(
            assignment.worksheet, {id: f"# {number}\n{text}" for id, text in answers.items()}
        )
        for cell in book["cells"]:
            if (
                cell["id"] in answers
                and "outputs" in cell
                and ("plt." in cell["source"] or "plot" in cell["source"])
            ):
                cell["outputs"] = [
                    {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
                ]
        books.append(book)
    rng.shuffle(books)
    return books


def hand_in(course: Path, name: str, books: list[Notebook]) -> None:
    for number, book in enumerate(books):
        folder = course / "submitted" / f"student{number:04}" / name
        folder.mkdir(parents=True)
        (folder / f"{name}.ipynb").write_bytes(to_bytes(book))
        (folder / "timestamp.txt").write_text("2027-03-01 10:00:00.000001 UTC")
        (folder / "submission_secret.txt").write_text(str(number))
