"""Reading `worksheet.py`: what is asked, and for how many points."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from textwrap import indent
from typing import Any, Literal

import jupytext

from ..core.errors import Report, UserError, refuse
from ..core.files import digest
from ..kit.runtime.selfcheck.layout import PROSE_STUB
from .percent import PercentCell, percent_cells
from .placeholders import HEADING, POINTS, remarks_on_numbers, with_numbers
from .shorthand import is_question, spelt_out

KIT = "labkit"  # the name under which students import the kit
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
KEPT_AFTER_EDITS = (1.0, 0.6, 0.35)  # the share that code keeps, by the number of edits it needs
EDIT_RULE = (
    "**Slips.** If a function loses marks, the grader looks for a small change to your own code that\n"
    "puts it right, and your feedback shows it. Code that it can mend with one edit keeps "
    f"{KEPT_AFTER_EDITS[1]:.0%} of what\nthe mended code earns, and with two edits "
    f"{KEPT_AFTER_EDITS[2]:.0%}, but never less than it earns as it stands. A slip\n"
    "that is found costs marks only once, even if a later function calls that code. A blank, a library\n"
    "call or a typed-in result gains nothing this way."
)
_OPTIONS = {"question", "points", "title", "tryout", "needs", "edits"}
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
    is_broken: bool = False  # a mistake in its cell has been reported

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
    line: int = field(default=0, repr=False, compare=False)  # of its `# %%` in worksheet.py


@dataclass(frozen=True)
class Worksheet:
    title: str
    tasks: list[Task]
    cells: list[Cell]
    remarks: list[str] = field(default_factory=list)  # for the author, on what may be a slip
    stray_headings: list[int] = field(default_factory=list)  # the lines of those with no question
    finds_edits: bool = False

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)

    @cached_property
    def fingerprint(self) -> str:
        return digest([self.cells, [(task.title, task.points) for task in self.tasks]])


def read_worksheet(path: Path, mark_prose: bool = True, report: Report = refuse) -> Worksheet:
    written = list(percent_cells(path, _OPTIONS, report))
    ids = {str(cell.options.get("question")) for cell in written}
    written = [
        cell for cell in written if ids.issuperset(str(cell.options.get("needs", "")).split())
    ]
    written = [_with_the_rule(cell, report) for cell in spelt_out(written)]
    tasks: list[Task] = []
    for cell in filter(is_question, written):
        task = _task(cell, tasks, report)
        tasks.append(replace(task, points=0.0) if task.prose and not mark_prose else task)
    if not tasks:
        raise UserError(
            f'{path}: no cell is marked as a question, as in `# %% question="a" points=1`.'
        )
    numbers = {task.id: task.number for task in tasks}
    remarks = [remark for cell in written for remark in remarks_on_numbers(cell, numbers)]
    written = [replace(cell, source=with_numbers(cell, numbers, report)) for cell in written]
    for index, cell in enumerate(filter(is_question, written)):
        tasks[index] = replace(tasks[index], draft=cell.source)
    cells = list(_template_cells(written, tasks))
    heading = re.match(r"# (.+)", cells[0].source)
    title = heading[1] if heading else path.parent.name
    finds_edits = any(cell.options.get("edits") for cell in written)
    return Worksheet(title, tasks, cells, remarks, _stray_headings(written), finds_edits)


def _with_the_rule(cell: PercentCell, report: Report) -> PercentCell:
    """The option that turns the search for edits on also tells students how it marks."""
    option = cell.options.get("edits", False)
    if option is False:
        return cell
    if option is not True or cell.is_code or is_question(cell):
        report(f"{cell.where}: write `# %% [markdown] edits=true`, on a cell of text.")
        return cell
    return replace(cell, source=f"{cell.source}\n\n{EDIT_RULE}".lstrip())


def _stray_headings(written: list[PercentCell]) -> list[int]:
    """A heading is stray if another one, or the end, comes before the next question."""
    stray, waiting = [], []
    for cell in written:
        if is_question(cell):
            stray += waiting[:-1]
            waiting = []
        elif HEADING in cell.source:
            waiting.append(cell.line)
    return stray + waiting


def _task(cell: PercentCell, earlier: list[Task], report: Report) -> Task:
    """After a mistake it is still a task, so that the other questions keep their numbers."""
    number = len(earlier) + 1
    mistake = "" if cell.is_broken else _mistake_in(cell, earlier)
    if mistake:
        report(f"{cell.where}: {mistake}")
    if mistake or cell.is_broken:
        # Even among options that could not be read, the id can usually be made out.
        meant = re.search(r"question\W+([\w-]+)", str(cell.options))
        id = meant[1] if meant else ""
        if not id or any(task.id == id for task in earlier):
            id = f"question-{number}"
        return Task(id, number, id, 0.0, not cell.is_code, "", cell.where, is_broken=True)
    id, points = cell.options["question"], float(cell.options["points"])
    title = str(cell.options.get("title", id))
    return Task(id, number, title, points, not cell.is_code, cell.source, cell.where)


def _mistake_in(question: PercentCell, earlier: list[Task]) -> str:
    id, points = question.options.get("question"), question.options.get("points", -1)
    if not isinstance(id, str) or not re.fullmatch(r"[A-Za-z0-9_-]{1,48}", id):
        return 'give the question an id of letters, digits and "-", in quotes.'
    if any(task.id == id for task in earlier):
        return f"the question id {id!r} is used twice."
    if type(points) not in (int, float) or not 0 <= points < 1e6:
        return "give the question its points, as in `points=2`."
    try:
        if question.is_code:
            ast.parse(question.source)
    except SyntaxError:  # the file parses, so jupytext has uncommented a magic
        return "an answer cell cannot hold a magic or a shell command."
    return ""


def _template_cells(written: list[PercentCell], tasks: list[Task]) -> Iterator[Cell]:
    """Ids follow a cell's place, so that rewording it still matches work that was handed in."""
    seen: Counter[tuple[str, Kind]] = Counter()
    asked = 0  # how many questions lie above this cell
    next_has_begun = False
    for cell in written:
        task = tasks[min(asked, len(tasks) - 1)]
        if is_question(cell):
            yield from _answer_cells(task, cell.line)
            asked, next_has_begun = asked + 1, False
            continue
        kind: Kind = "setup" if cell.is_code else "text"
        source = cell.source
        if cell.options.get("tryout"):
            kind = "tryout"
            if asked and not next_has_begun:  # so it illustrates the question above
                task = tasks[asked - 1]
        if kind == "setup" or HEADING in source:
            next_has_begun = True
        if kind == "text":
            source = source.replace(HEADING, _heading(task)).replace(POINTS, _table(tasks))
        seen[task.id, kind] += 1
        yield Cell(f"{task.id}-{kind}-{seen[task.id, kind]}", kind, task.id, source, cell.line)


def _answer_cells(task: Task, line: int) -> Iterator[Cell]:
    if task.prose:
        yield Cell(task.id, "prose", task.id, PROSE_STUB, line)
        return
    stub = CODE_STUB if task.is_broken else fill_blanks(task, lambda _: CODE_STUB)
    yield Cell(task.id, "answer", task.id, stub, line)
    yield Cell(task.grade_id, "check", task.id, f'check("{task.id}")', line)


def _heading(task: Task) -> str:
    unit = "point" if task.points == 1 else "points"
    return f"### Question {task.number}. {task.title} ({task.points:g} {unit})"


def _table(tasks: list[Task]) -> str:
    rows = ["| | Question | Points | Marked |", "|--:|:--|--:|:--|"]
    for task in tasks:
        marked = "no" if not task.points else "by a person" if task.prose else "automatically"
        rows.append(f"| {task.number} | {task.title} | {task.points:g} | {marked} |")
    return "\n".join([*rows, f"| | **Total** | **{sum(task.points for task in tasks):g}** | |"])


def is_blank(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(value, ast.Constant) and value.value is ...


def fill_blanks(task: Task, filling: Callable[[str], str]) -> str:
    """Replace each line that is only `...`. `filling` gets the function's name, or the question's."""
    lines: list[str] = task.draft.split("\n")
    for node in ast.parse(task.draft).body:
        if isinstance(node, ast.FunctionDef):
            name, last = node.name, node.body[-1]
        else:
            name, last = task.id.replace("-", "_"), node
        if isinstance(last, ast.Expr) and is_blank(last):
            before = lines[last.lineno - 1].encode()[: last.col_offset].decode()
            if before.strip():  # `def f(): ...`
                lines[last.lineno - 1] = f"{before.rstrip()}\n{indent(filling(name), '    ')}"
            else:
                lines[last.lineno - 1] = indent(filling(name), before)
    return "\n".join(lines)
