"""Filling the worksheet's blanks from the reference, so that each solution is written once."""

import ast
from pathlib import Path
from textwrap import dedent

from ..core.errors import UserError
from .worksheet import KIT, Task, Worksheet, fill_blanks, is_blank, parse_draft


def _marked(code: str) -> str:
    """With these markers even stock `nbgrader generate_assignment` releases no solution."""
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def unmarked(solution: str) -> str:
    """A solved cell as a person would have typed it."""
    return "\n".join(line for line in solution.split("\n") if not line.endswith(" SOLUTION"))


class _Reference:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            text = path.read_text("utf-8-sig", errors="replace")
            self._body = ast.parse(text).body
        except FileNotFoundError:
            raise UserError(f"The model answers are missing: write {path}.") from None
        except SyntaxError as error:
            raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
        self._lines = text.split("\n")

    def _find(self, name: str, task: Task, kind: type[ast.stmt]) -> ast.stmt:
        for node in self._body:
            defined = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else None
            if isinstance(node, kind) and name in (defined, getattr(node, "name", None)):
                return node
        what = "function" if kind is ast.FunctionDef else "value"
        raise UserError(f"{task.where}: {self._path} has no {what} called `{name}`.")

    def prose(self, task: Task) -> str:
        node = self._find(task.id.replace("-", "_"), task, ast.Assign)
        return str(ast.literal_eval(node.value))  # type: ignore[attr-defined]

    def code(self, task: Task, given: set[str]) -> str:
        stubs = parse_draft(task).body
        functions = {node.name for node in stubs if isinstance(node, ast.FunctionDef)}

        def body(name: str) -> str:
            node = self._find(name, task, ast.FunctionDef)
            assert isinstance(node, ast.FunctionDef)
            statements = node.body[ast.get_docstring(node) is not None :]
            if name not in functions and isinstance(statements[-1], ast.Return):
                statements = statements[:-1]  # as a cell, it leaves its names behind
            return _marked(self._text(statements, given))

        blanks = [node for node in stubs if isinstance(node, ast.Assign) and is_blank(node)]
        values = [self._find(ast.unparse(node.targets[0]), task, ast.Assign) for node in blanks]
        solved = fill_blanks(task, body)
        if values:
            solved += "\n\n" + _marked("\n".join(self._text([value], given) for value in values))
        if solved == task.draft:
            raise UserError(f"{task.where}: the cell has no `...` for the student to fill in.")
        return solved

    def _text(self, statements: list[ast.stmt], given: set[str]) -> str:
        """The statements as written, after any `_helpers` and imports that they need."""
        first = statements[0].lineno - 1
        while self._lines[first - 1].lstrip().startswith("#"):
            first -= 1
        text = dedent("\n".join(self._lines[first : statements[-1].end_lineno]))
        used = {n.id for each in statements for n in ast.walk(each) if isinstance(n, ast.Name)}
        imports = [
            ast.unparse(node).replace("clustergrade.kit", KIT)
            for node in self._body
            if _imported(node) & used - given
        ]
        helpers = [
            self._text([node], given) + "\n\n"
            for node in self._body
            if isinstance(node, ast.FunctionDef)
            and node.name in used
            and node.name[0] == "_"
            and node not in statements
        ]
        return "\n".join([*imports, *helpers, text])


def _imported(node: ast.stmt) -> set[str]:
    aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
    return {(alias.asname or alias.name).split(".")[0] for alias in aliases}


def solutions(worksheet: Worksheet, path: Path) -> dict[str, str]:
    """The solved answer cell of each question."""
    reference = _Reference(path)
    tasks = {task.id: task for task in worksheet.tasks}
    solved, given = {}, set[str]()
    for cell in worksheet.cells:
        if cell.kind == "setup":
            imports = [
                line for line in cell.source.split("\n") if line.startswith(("import ", "from "))
            ]
            given = {
                name
                for line in imports
                if "(" not in line
                for name in _imported(ast.parse(line).body[0])
            }
        elif cell.kind == "prose":
            solved[cell.id] = reference.prose(tasks[cell.id])
        elif cell.kind == "answer":
            solved[cell.id] = reference.code(tasks[cell.id], given)
    return solved
