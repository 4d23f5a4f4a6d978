"""Filling the worksheet's blanks from the reference, so that each solution is written once."""

import ast
from pathlib import Path
from textwrap import dedent

from ..core.code_text import statements
from ..core.errors import Report, UserError, refuse
from .worksheet import KIT, Task, Worksheet, fill_blanks, is_blank


def _marked(code: str) -> str:
    """Wrap a solution in markers, so that even stock `nbgrader generate_assignment` removes it."""
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def unmarked(solution: str) -> str:
    """A solved cell as a person would have typed it."""
    return "\n".join(line for line in solution.split("\n") if not line.endswith(" SOLUTION"))


class _Missing(Exception):
    """The reference lacks what a blank needs. The message says what."""


class Reference:
    """The file of model answers, read as text. It is not run here."""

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

    def where(self, task: Task) -> str:
        """The file and line at which the model answer to a question starts."""
        names = {task.id.replace("-", "_"), *_names_set(ast.parse(task.draft).body)}
        lines = [node.lineno for node in self._body if _names_set([node]) & names]
        return f"{self._path}, line {lines[0]}" if lines else task.where

    def _function(self, name: str) -> ast.FunctionDef:
        for node in self._body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return node
        raise _Missing(f"{self._path} has no function called `{name}`.")

    def _assignment(self, target: str) -> ast.Assign:
        for node in self._body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == target:
                return node
        raise _Missing(f"{self._path} has no value called `{target}`.")

    def prose(self, task: Task) -> str:
        name = task.id.replace("-", "_")
        try:
            return str(ast.literal_eval(self._assignment(name).value))
        except ValueError:
            raise _Missing(f"`{name}` in {self._path} should be plain text in quotes.") from None

    def code(self, task: Task, imported: set[str], defined: set[str]) -> str:
        """The given cell above has `imported` some names, and the cells so far `defined` others."""
        stubs = ast.parse(task.draft).body
        functions = {node.name for node in stubs if isinstance(node, ast.FunctionDef)}
        defined = defined | _names_set(stubs)

        def body(name: str) -> str:
            function = self._function(name)
            code = function.body[1:] if ast.get_docstring(function) else function.body
            if name not in functions and code and isinstance(code[-1], ast.Return):
                code = code[:-1]  # as a cell, it leaves its names behind and returns nothing
            if not code:
                raise _Missing(f"`{name}` in {self._path} has no code to fill the blank with.")
            return _marked(self._text(code, imported, defined | _locals_of(function)))

        solved = fill_blanks(task, body)
        blanks = [node for node in stubs if isinstance(node, ast.Assign) and is_blank(node)]
        values = [self._assignment(ast.unparse(blank.targets[0])) for blank in blanks]
        if values:
            texts = [self._text([value], imported, defined) for value in values]
            solved += "\n\n" + _marked("\n".join(texts))
        if solved == task.draft:
            raise _Missing("the cell has no `...` for the student to fill in.")
        return solved

    def _text(self, code: list[ast.stmt], imported: set[str], defined: set[str]) -> str:
        """The statements as written, after the imports and helpers that the notebook lacks."""
        first = code[0].lineno - 1
        while first and self._lines[first - 1].lstrip().startswith("#"):
            first -= 1
        text = dedent("\n".join(self._lines[first : code[-1].end_lineno]))
        nodes = [node for statement in code for node in ast.walk(statement)]
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        imports = [
            ast.unparse(node).replace("clustergrade.kit", KIT)
            for node in self._body
            if _imported_by(node) & (used - imported)
        ]
        lacking = used - defined - _locals_of(*code)
        helpers = [
            self._text([node], imported, defined | lacking) + "\n\n"
            for node in self._body
            if _names_set([node]) & lacking
        ]
        return "\n".join([*imports, *helpers, text])


def _imported_by(node: ast.stmt) -> set[str]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return set()
    return {(alias.asname or alias.name).split(".")[0] for alias in node.names}


def _names_set(code: list[ast.stmt]) -> set[str]:
    """By these statements' own `def`, `class` or `=`."""
    names = set()
    for node in code:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= _locals_of(*node.targets)
    return names


def _locals_of(*code: ast.AST) -> set[str]:
    """Every name that is bound anywhere inside, as a variable, a parameter or a function."""
    names = set()
    for node in (inner for outer in code for inner in ast.walk(outer)):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name)
            ):
                names.add(name)
    return names


def solutions(worksheet: Worksheet, path: Path, report: Report = refuse) -> dict[str, str]:
    """The solved answer cell of each question. It is empty if there is a mistake in it."""
    solved = {task.id: "" for task in worksheet.tasks}
    try:
        reference = Reference(path)
    except UserError as error:
        report(str(error))
        return solved
    tasks = {task.id: task for task in worksheet.tasks}
    imported, defined = set[str](), set[str]()
    for cell in worksheet.cells:
        task = tasks[cell.question]
        try:
            if cell.kind == "setup":
                given = statements(cell.source)
                imported = {name for each in given if each.is_import for name in each.binds}
                defined |= {name for each in given for name in each.binds}
            elif cell.kind == "prose" and not task.is_broken:
                solved[task.id] = reference.prose(task)
            elif cell.kind == "answer" and not task.is_broken:
                solved[task.id] = reference.code(task, imported, defined)
                defined |= _names_set(ast.parse(task.draft).body)
        except _Missing as missing:
            report(f"{task.where}: {missing}")
    return solved
