"""The notebook that the formgrader shows: the template, with the student's work and our verdicts."""

from typing import Any

from ..content.notebooks import notebook, plain_cell, to_bytes
from ..content.worksheet import Worksheet
from ..core.markdown import inert_markdown
from ..core.records import UNPLACED, Piece, Result, Submission
from ..grading.scores import message


def _outputs(text: str, images: tuple[str, ...] = ()) -> list[dict[str, Any]]:
    """Only text and PNG, since the formgrader would run any HTML that was saved."""
    stream: list[dict[str, Any]] = [
        {"output_type": "stream", "name": "stdout", "text": text}
    ] * bool(text)
    return stream + [
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}
        for image in images
    ]


def _fill(cell: dict[str, Any], piece: Piece) -> dict[str, Any]:
    if cell["cell_type"] == "code":
        return cell | {"source": piece.source, "outputs": _outputs(piece.text, piece.images)}
    attached = {f"{number}.png": {"image/png": image} for number, image in enumerate(piece.images)}
    shown = [inert_markdown(piece.source), *(f"![](attachment:{name})" for name in attached)]
    return cell | {"source": "\n\n".join(shown), "attachments": attached}


def autograded_notebook(worksheet: Worksheet, submission: Submission, result: Result) -> bytes:
    book = notebook(worksheet)
    tasks = {task.id: task for task in worksheet.tasks}
    cells: list[dict[str, Any]] = []

    def add_own(pieces: list[Piece]) -> None:
        for piece in pieces:
            cells.append(_fill(plain_cell(f"own-{len(cells)}", "", piece.prose), piece))

    for cell, given in zip(book["cells"], worksheet.cells, strict=True):
        pieces = submission.written(given.question)
        if given.kind == "check":
            verdict = message(tasks[given.question], worksheet, result)
            cells.append(cell | {"outputs": _outputs(verdict)})
        elif given.kind == "prose" and pieces:
            images = tuple(image for piece in pieces for image in piece.images)
            cells.append(
                _fill(cell, Piece("answer", submission.answer(given.question), True, "", images))
            )
        elif given.kind == "answer" and pieces:
            main = next((n for n, piece in enumerate(pieces) if piece.role == "answer"), 0)
            add_own(pieces[:main])
            cells.append(_fill(cell, pieces[main]))
            add_own(pieces[main + 1 :])
        else:
            cells.append(cell)
        if len(cells) == 1:
            add_own(submission.written(UNPLACED))
    return to_bytes(book | {"cells": cells})
