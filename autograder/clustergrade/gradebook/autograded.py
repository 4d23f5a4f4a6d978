"""The notebook that the formgrader shows: the template, with the student's work and our verdicts."""

from typing import Any

from ..content.notebooks import notebook, plain_cell, to_bytes
from ..content.worksheet import Worksheet
from ..core.markdown import inert_markdown
from ..core.records import UNPLACED, Piece, Result, Submission
from ..grading.scores import message


def _outputs(text: str, images: tuple[str, ...] = ()) -> list[dict[str, Any]]:
    """Return a cell's outputs. Only text and PNG are kept, as the formgrader would run any HTML."""
    outputs: list[dict[str, Any]] = []
    if text:
        outputs.append({"output_type": "stream", "name": "stdout", "text": text})
    for image in images:
        outputs.append(
            {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}
        )
    return outputs


def _filled(cell: dict[str, Any], piece: Piece) -> dict[str, Any]:
    """Return a copy of the cell that shows what the student wrote, with its saved pictures."""
    if cell["cell_type"] == "code":
        return cell | {"source": piece.source, "outputs": _outputs(piece.text, piece.images)}
    attached = {f"{number}.png": {"image/png": image} for number, image in enumerate(piece.images)}
    shown = [inert_markdown(piece.source), *(f"![](attachment:{name})" for name in attached)]
    return cell | {"source": "\n\n".join(shown), "attachments": attached}


def autograded_notebook(worksheet: Worksheet, submission: Submission, result: Result) -> bytes:
    """Return the worksheet's notebook with the student's answers and each check's verdict in it."""
    template = notebook(worksheet)
    tasks = {task.id: task for task in worksheet.tasks}
    cells: list[dict[str, Any]] = []

    def add_own(pieces: list[Piece]) -> None:
        for piece in pieces:
            cells.append(_filled(plain_cell(f"own-{len(cells)}", "", piece.prose), piece))

    for cell, given in zip(template["cells"], worksheet.cells, strict=True):
        pieces = submission.written(given.question)
        if given.kind == "check":
            verdict = message(tasks[given.question], worksheet, result)
            cells.append(cell | {"outputs": _outputs(verdict)})
        elif given.kind == "prose" and pieces:
            images = tuple(image for piece in pieces for image in piece.images)
            answer = Piece("answer", submission.answer(given.question), prose=True, images=images)
            cells.append(_filled(cell, answer))
        elif given.kind == "answer" and pieces:
            # One piece goes in the answer's own cell, and the others in new cells around it.
            main = next((n for n, piece in enumerate(pieces) if piece.role == "answer"), 0)
            add_own(pieces[:main])
            cells.append(_filled(cell, pieces[main]))
            add_own(pieces[main + 1 :])
        else:
            cells.append(cell)
        if len(cells) == 1:  # code that belongs to no question goes just under the title
            add_own(submission.written(UNPLACED))
    return to_bytes(template | {"cells": cells})
