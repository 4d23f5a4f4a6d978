"""The worksheet's cells, and where they stand in the student's copy of it.

A kernel is told only the code that it runs. To know what is written in a text cell, or where a
cell is, it has to read the notebook itself.
"""

import importlib
import json
import os
import re
import sys
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

PROSE_STUB = "YOUR ANSWER HERE"
MAX_NOTEBOOKS = 20
_STARTED_IN = Path.cwd()  # the student may change folder later
Stamps = dict[Path, tuple[int, int]]  # a file -> its time and size, which change when it is saved


@lru_cache(maxsize=1024)
def signature(source: str) -> int:
    """Stands for a cell's text, whatever its spacing."""
    return zlib.crc32("".join(source.split()).encode(errors="replace"))


@lru_cache(maxsize=1024)
def code_signature(source: str) -> int:
    """As `signature`, but a line that is only a comment changes nothing."""
    return signature(re.sub(r"(?m)^[ \t]*#.*", "", source))


@dataclass(frozen=True)
class Task:
    id: str
    number: int
    prose: bool
    has_points: bool
    has_names: bool  # it asks for a variable or a function, and not only for a plot


@dataclass(frozen=True)
class Given:
    """A cell of the worksheet as it was released. Those after the last question have none."""

    id: str
    kind: str
    question: str
    signature: int


@dataclass(frozen=True)
class Placed:
    """A cell of the student's copy. `role` is as for a `Drawn` figure, or else "given"."""

    id: str
    source: str
    is_code: bool
    question: str
    role: str
    is_untouched: bool = False


@dataclass(frozen=True)
class Copy:
    """The student's notebook. `path` is None if it came from the editor, unsaved changes and all."""

    cells: list[Placed]
    path: Path | None


class Layout:
    def __init__(self, tasks: list[dict[str, Any]], cells: list[dict[str, Any]]) -> None:
        self.tasks = {task["id"]: Task(**task) for task in tasks}
        self._cells = [Given(**cell) for cell in cells]
        self._by_id = {cell.id: cell for cell in self._cells}

    def place(self, id: str, source: str) -> Placed | None:
        """A code cell's place, if its id or its code shows that it is one of the worksheet's."""
        if given := self._by_id.get(id):
            return Placed(id, source, True, given.question, _role(given, source))
        alike = [cell for cell in self._cells if cell.signature == signature(source)]
        if not alike:
            return None
        # Several questions may be given the same code.
        return Placed(id, source, True, alike[0].question if len(alike) == 1 else "", "given")

    def place_all(self, cells: list[dict[str, Any]]) -> list[Placed]:
        """An added cell belongs to the question of the worksheet's nearest cell above it."""
        placed, last = [], self._cells[0]
        for cell in cells:
            source, metadata = "".join(cell["source"]), cell.get("metadata", {})
            id = cell.get("id") or metadata.get("id") or ""
            given = self._by_id.get(metadata.get("nbgrader", {}).get("grade_id") or id)
            if given is None:  # an editor may have changed the ids
                below = self._cells[self._cells.index(last) :]
                given = next((each for each in below if each.signature == signature(source)), None)
            last = given or last
            role = _role(given, source) if given else "own"
            if role == "own" and not last.question:
                role = "loose"
            is_code = cell["cell_type"] == "code"
            is_untouched = given is not None and given.signature == signature(source)
            placed.append(Placed(id, source, is_code, last.question, role, is_untouched))
        return placed

    def read_copy(self, namespace: dict[str, Any], has_run: Collection[str]) -> Copy | None:
        """The notebook that has most of the code that `has_run`, if any can be read."""
        copies = []
        for path, cells in _notebooks(namespace):
            with suppress(LookupError, TypeError, AttributeError):  # not a notebook after all
                copies.append(Copy(self.place_all(cells), path))
        signatures = set(map(signature, has_run))

        def overlap(copy: Copy) -> int:
            return len(signatures & {signature(cell.source) for cell in copy.cells})

        ours = [copy for copy in copies if any(cell.role == "answer" for cell in copy.cells)]
        return max(filter(overlap, ours), key=overlap, default=None)


def _role(given: Given, source: str) -> str:
    if given.kind in ("answer", "prose"):
        return "answer"
    return "given" if given.signature == signature(source) else "own"


def notebook_stamps(namespace: dict[str, Any]) -> Stamps:
    """The notebooks that may be the open one: first any that the editor names, then the newest.

    The editor gives the name only once, so it is out of date if the file has been renamed.
    """
    named = _STARTED_IN / (namespace.get("__vsc_ipynb_file__") or os.getenv("JPY_SESSION_NAME", ""))
    stamps = {}
    for path in [named, *_STARTED_IN.glob("*.ipynb")]:
        with suppress(OSError):
            if path.is_file():
                status = path.stat()
                stamps[path] = (status.st_mtime_ns, status.st_size)
    likeliest = sorted(stamps, key=lambda path: (path == named, stamps[path]), reverse=True)
    return {path: stamps[path] for path in likeliest[:MAX_NOTEBOOKS]}


def _notebooks(namespace: dict[str, Any]) -> list[tuple[Path | None, Any]]:
    if "google.colab" in sys.modules:
        # Colab keeps the notebook in the browser, and this is the only way to ask for it.
        with suppress(Exception):
            colab = importlib.import_module("google.colab._message")
            return [(None, colab.blocking_request("get_ipynb", timeout_sec=5)["ipynb"]["cells"])]
    return [(path, _cells_in(path, stamp)) for path, stamp in notebook_stamps(namespace).items()]


@lru_cache(maxsize=32)
def _cells_in(path: Path, _stamp: tuple[int, int]) -> Any:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"outputs": []} for cell in cells]  # pictures would fill the cache
    except (OSError, ValueError, LookupError, TypeError):
        return []


def in_words(numbers: list[int]) -> str:
    """Such as "Question 4", "Questions 1 to 4" or "Questions 1, 2 and 5 to 8"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[str] = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    listed = parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"
    return f"Question {listed}" if len(numbers) == 1 else f"Questions {listed}"
