"""Reading `worksheet.py`: what is asked, and for how many points."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from textwrap import indent
from typing import Any, Literal

import jupytext

from ..core.errors import UserError
from ..core.files import digest

KIT = "labkit"  # the name under which students import the kit
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
PROSE_STUB = "YOUR ANSWER HERE"
Kind = Literal["text", "setup", "tryout", "answer", "prose", "check"]


@dataclass(frozen=True)
class Task:
    """A question as the worksheet states it."""

    id: str
    number: int
    title: str
    points: float
    prose: bool
    draft: str  # the answer cell as written, with `...` for what the student supplies
    where: str  # file and line, for messages

    @property
    def grade_id(self) -> str:
        """The nbgrader cell that holds the mark."""
        return self.id if self.prose else f"check-{self.id}"


@dataclass(frozen=True)
class Cell:
    """A cell of the template, with the question that it leads up to or follows from."""

    id: str
    kind: Kind
    question: str
    source: str


@dataclass(frozen=True)
class Worksheet:
    title: str
    tasks: list[Task]
    cells: list[Cell]

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)

    @cached_property
    def fingerprint(self) -> str:
        return digest([self.cells, [(task.title, task.points) for task in self.tasks]])


def percent_cells(path: Path) -> Iterator[tuple[Any, str]]:
    """Each cell of a percent-format file, with its file and line."""
    text = path.read_text("utf-8-sig", errors="replace")
    try:
        ast.parse(text)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("# %%")]
    cells = jupytext.reads(text, "py:percent").cells
    starts = [1] * (len(cells) - len(starts)) + starts
    for cell, line in zip(cells, starts, strict=False):
        yield cell, f"{path}, line {line}"


def refuse_unknown_options(cell: Any, where: str, known: set[str]) -> None:
    malformed = "incorrectly_encoded_metadata" in cell.metadata
    if malformed or any(isinstance(value, tuple | list) for value in cell.metadata.values()):
        raise UserError(
            f'{where}: write options as `a="text" b=2`, with text in quotes and no commas.'
        )
    if unknown := set(cell.metadata) - known - {"lines_to_next_cell"}:
        raise UserError(
            f"{where}: the option {min(unknown)!r} is not one of {', '.join(sorted(known))}."
        )


def read_worksheet(path: Path, mark_prose: bool = True) -> Worksheet:
    tasks: list[Task] = []
    drafts: list[tuple[Kind, int, str]] = []  # kind, index of its task, source
    for cell, where in percent_cells(path):
        markdown = cell.cell_type != "code"
        refuse_unknown_options(cell, where, {"question", "points", "title", "tryout"})
        if markdown and (
            odd := re.search(r"\{\{(?! (heading|points) \}\}) *\w+ *\}\}", cell.source)
        ):
            raise UserError(f"{where}: {odd[0]} should be {{{{ heading }}}} or {{{{ points }}}}.")
        if "question" in cell.metadata or "points" in cell.metadata:
            task = _task(cell, where, tasks)
            if task.prose:
                task = task if mark_prose else replace(task, points=0.0)
                drafts.append(("prose", len(tasks), PROSE_STUB))
            else:
                drafts.append(("answer", len(tasks), fill_blanks(task, lambda _: CODE_STUB)))
                drafts.append(("check", len(tasks), f'check("{task.id}")'))
            tasks.append(task)
        elif cell.metadata.get("tryout"):
            # It follows from the last question, unless the next one has begun.
            ahead = [(kind, source) for kind, index, source in drafts if index == len(tasks)]
            begun = any(kind == "setup" or "{{ heading }}" in source for kind, source in ahead)
            drafts.append(("tryout", len(tasks) - (not begun), cell.source))
        else:
            drafts.append(("text" if markdown else "setup", len(tasks), cell.source))
    if not tasks:
        raise UserError(
            f'{path}: no cell is marked as a question, as in `# %% question="a" points=1`.'
        )
    cells = list(_numbered(drafts, tasks))
    heading = re.match(r"# (.+)", cells[0].source)
    return Worksheet(heading[1] if heading else path.parent.name, tasks, cells)


def _task(cell: Any, where: str, earlier: list[Task]) -> Task:
    id, points = cell.metadata.get("question"), cell.metadata.get("points")
    if not isinstance(id, str) or not re.fullmatch(r"[A-Za-z0-9_-]{1,48}", id):
        raise UserError(f'{where}: give the question an id of letters, digits and "-", in quotes.')
    if any(task.id == id for task in earlier):
        raise UserError(f"{where}: the question id {id!r} is used twice.")
    if type(points) not in (int, float) or not 0 <= points < 1e6:
        raise UserError(f"{where}: give the question its points, as in `points=2`.")
    title = str(cell.metadata.get("title", id))
    return Task(
        id, len(earlier) + 1, title, float(points), cell.cell_type != "code", cell.source, where
    )


def _numbered(drafts: list[tuple[Kind, int, str]], tasks: list[Task]) -> Iterator[Cell]:
    """Ids follow a cell's place, so that rewording it still matches work that was handed in."""
    seen: Counter[tuple[str, str]] = Counter()
    for kind, index, source in drafts:
        task = tasks[min(max(index, 0), len(tasks) - 1)]
        seen[task.id, kind] += 1
        id = {"answer": task.id, "prose": task.id, "check": task.grade_id}.get(kind)
        if kind == "text":
            points = f"{task.points:g} point{'s' * (task.points != 1)}"
            heading = f"### Question {task.number}. {task.title} ({points})"
            source = source.replace("{{ heading }}", heading).replace("{{ points }}", _table(tasks))
        yield Cell(id or f"{task.id}-{kind}-{seen[task.id, kind]}", kind, task.id, source)


def _table(tasks: list[Task]) -> str:
    rows = ["| | Question | Points | Marked |", "|--:|:--|--:|:--|"]
    for task in tasks:
        marked = "no" if not task.points else "by a person" if task.prose else "automatically"
        rows.append(f"| {task.number} | {task.title} | {task.points:g} | {marked} |")
    return "\n".join([*rows, f"| | **Total** | **{sum(task.points for task in tasks):g}** | |"])


def is_blank(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(value, ast.Constant) and value.value is ...


def parse_draft(task: Task) -> ast.Module:
    try:
        return ast.parse(task.draft)
    except SyntaxError:  # the file parses, so jupytext has uncommented a magic
        raise UserError(
            f"{task.where}: an answer cell cannot hold a magic or a shell command."
        ) from None


def fill_blanks(task: Task, filling: Callable[[str], str]) -> str:
    """Replace each line that is only `...`. `filling` gets the function's name, or the question's."""
    lines: list[str] = task.draft.split("\n")
    for node in parse_draft(task).body:
        named = isinstance(node, ast.FunctionDef)
        last = node.body[-1] if isinstance(node, ast.FunctionDef) else node
        if isinstance(last, ast.Expr) and is_blank(last):
            name = node.name if named else task.id.replace("-", "_")  # type: ignore[attr-defined]
            before = lines[last.lineno - 1].encode()[: last.col_offset].decode()
            if before.strip():  # `def f(): ...`
                lines[last.lineno - 1] = f"{before.rstrip()}\n{indent(filling(name), '    ')}"
            else:
                lines[last.lineno - 1] = indent(filling(name), before)
    return "\n".join(lines)
