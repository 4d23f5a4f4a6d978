"""The notebook that a worksheet becomes."""

import json
import re
from collections.abc import Mapping
from typing import Any

import nbformat
lazy from nbgrader.preprocessors import ComputeChecksums  # slow, and needless for grading

from .worksheet import KIT, Cell, Task, Worksheet

Notebook = dict[str, Any]


def plain_cell(id: str, source: str, markdown: bool) -> dict[str, Any]:
    cell: dict[str, Any] = {
        "cell_type": "markdown" if markdown else "code",
        "id": id,
        "metadata": {},
        "source": source,
    }
    return cell if markdown else cell | {"execution_count": None, "outputs": []}


def _cell(cell: Cell, task: Task, source: str) -> dict[str, Any]:
    made = plain_cell(cell.id, source, markdown=cell.kind in ("text", "prose"))
    if cell.kind in ("answer", "prose", "check"):
        locked, graded = cell.kind == "check", cell.kind != "answer"
        nbgrader = {"schema_version": 3, "grade_id": cell.id, "task": False}
        nbgrader |= {"grade": graded, "locked": locked, "solution": not locked}
        if graded:
            nbgrader["points"] = task.points
        made["metadata"] = {"deletable": False, "nbgrader": nbgrader}
        if locked:
            made["metadata"]["editable"] = False
    # With this tag, an error in the cell does not stop Run All. If the kit itself cannot be
    # imported, there is no point in going on.
    imports_check = cell.kind == "setup" and re.search(rf"{KIT} import .*\bcheck\b", source)
    if made["cell_type"] == "code" and not imports_check:
        made["metadata"]["tags"] = ["raises-exception"]
    return made


def notebook(worksheet: Worksheet, answers: Mapping[str, str] | None = None) -> Notebook:
    """The template, with any `answers` (question id -> cell source) in place of their stubs."""
    tasks = {task.id: task for task in worksheet.tasks}
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {
        "cells": [
            _cell(cell, tasks[cell.question], (answers or {}).get(cell.id, cell.source))
            for cell in worksheet.cells
        ],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def template(worksheet: Worksheet) -> Notebook:
    """The notebook that students get, with the checksums that `nbgrader validate` looks for."""
    return dict(ComputeChecksums().preprocess(nbformat.from_dict(notebook(worksheet)), {})[0])


def to_bytes(book: Notebook) -> bytes:
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in book["cells"]]
    text = json.dumps(book | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")
