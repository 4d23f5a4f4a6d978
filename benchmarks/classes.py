"""Made-up classes of distinct submissions, drawn from pools of answers."""

import base64
import io
import random
from pathlib import Path

import matplotlib.figure
import numpy as np

from clustergrade.content.assignment import Assignment
from clustergrade.content.notebooks import Notebook, notebook, to_bytes
from clustergrade.content.variants import read_variants
from clustergrade.core.files import write_zip


def _picture() -> str:
    figure, png = matplotlib.figure.Figure(), io.BytesIO()
    x, y = np.random.default_rng(0).random((2, 150))
    figure.subplots().scatter(x, y, c=np.arange(150) % 3)
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()


def draw_class(
    assignment: Assignment,
    size: int,
    seed: int,
    faulty: float = 0,
    hanging: float = 0,
    odd: bool = False,
) -> list[Notebook]:
    """Each answer is drawn from `unseen/` or, if `odd`, from the author's right variants.

    A faulty student has three wrong answers, and a hanging one a function that never returns.
    """
    rng, picture = random.Random(seed), _picture()
    variants = read_variants(assignment)
    solved = assignment.solved
    unseen = Path(__file__).with_name("unseen") / f"{assignment.name}.py"
    pool = variants if odd else read_variants(assignment, unseen)
    right = {id: [v.source for v in pool if v.question == id and not v.faults] for id in solved}
    right = {id: [solved[id]] * (odd or not found) + found for id, found in right.items()}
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


def canvas_download(folder: Path, books: list[Notebook]) -> None:
    """download.zip and sheet.csv."""
    names = (f"student{n:04}_{40000 + n}_{9900000 + n}_lab.ipynb" for n in range(len(books)))
    write_zip(folder / "download.zip", zip(names, map(to_bytes, books), strict=True))
    rows = [f"Student {n:04},{40000 + n},s{n:04},A," for n in range(len(books))]
    header = ["Student,ID,SIS Login ID,Section,Lab 3 (771204)", "Points Possible,,,,20"]
    (folder / "sheet.csv").write_text("\n".join(header + rows))
