"""The part of a submission that a function depends on, and changes to its text."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...core.code_text import statements
from ...core.records import Edit
from ..run import Run
from .slips import Slip

MAX_CHARACTERS = 20_000  # of a function and its helpers, comments included; 1,000 is typical
_MAX_DEPTH = 50  # of its syntax tree; 12 is typical
_LINES_ABOVE = 3
_BARE_EXCEPT = re.compile(r"\bexcept *:")
_NUMPY = re.compile(r"(?m)^[ \t]*import +(numpy)\b(?: +as +(\w+))?")


class TooLarge(Exception):
    """Listing the edits of such code would take too long."""


def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


@dataclass(frozen=True)
class Definition:
    """A top-level statement of the student's that can safely be run again."""

    name: str
    source: str
    first_line: int  # in its cell

    @cached_property
    def tree(self) -> ast.Module | None:
        return parsed(self.source)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree)) if self.tree else []

    def line_of(self, offset: int) -> int:
        """Return the number, in the cell, of the line that holds this character of `source`."""
        return self.first_line + self.source.count("\n", 0, offset)


@dataclass(frozen=True)
class Change:
    """New text for `definition.source[start:end]`. The lower its cost, the likelier the slip."""

    definition: Definition
    start: int
    end: int
    text: str
    slip: Slip = field(compare=False)
    cost: float = field(compare=False)

    @property
    def old(self) -> str:
        return self.definition.source[self.start : self.end]

    @property
    def line(self) -> int:
        return self.definition.line_of(self.start)

    @property
    def kind(self) -> tuple[Slip, str, str]:
        """What is the same for the same change in another place."""
        if self.old and self.old in self.text:  # it wraps something, whatever that is
            return self.slip, "", self.text.replace(self.old, "\0")
        return self.slip, self.old, self.text

    def overlaps(self, other: Change) -> bool:
        touch = self.start <= other.end and other.start <= self.end
        return touch and self.definition == other.definition


def changed(source: str, changes: Iterable[Change]) -> str:
    for change in sorted(changes, key=lambda change: change.start, reverse=True):
        source = source[: change.start] + change.text + source[change.end :]
    return source


@dataclass(frozen=True)
class Program:
    """Some functions, and the helpers and constants that they use, in the order of the notebook."""

    definitions: list[Definition]
    numpy: str  # the name under which the notebook has NumPy, if it has
    names: list[str]  # of everything that the student has defined

    @classmethod
    def of(cls, names: Collection[str], block: str, run: Run) -> Program:
        """Gather what these names stood for when the question in `block` was checked."""
        everything = _definitions(run, block)
        needed: set[str] = set()
        waiting = set(names)
        while waiting := (waiting & everything.keys()) - needed:
            needed |= waiting
            mentioned = [statements(everything[name].source)[0].reads for name in waiting]
            waiting = set().union(*mentioned)
        cells = "\n".join(ran.piece.source for cells in run.cells.values() for ran in cells)
        imported = _NUMPY.search(cells)
        numpy = (imported[2] or imported[1]) if imported else ""
        return cls(
            [each for name, each in everything.items() if name in needed], numpy, [*everything]
        )

    def require_a_size_to_search(self) -> None:
        if sum(len(definition.source) for definition in self.definitions) > MAX_CHARACTERS:
            raise TooLarge(f"it has over {MAX_CHARACTERS:,} characters, with its helpers")
        level: list[ast.AST] = [each.tree for each in self.definitions if each.tree]
        for _ in range(_MAX_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise TooLarge(f"it is nested over {_MAX_DEPTH} deep")

    def edited(self, changes: Collection[Change]) -> Program:
        definitions = []
        for definition in self.definitions:
            own = [change for change in changes if change.definition == definition]
            if own:
                definition = replace(definition, source=changed(definition.source, own))
            definitions.append(definition)
        return replace(self, definitions=definitions)

    def to_run(self) -> list[str]:
        """Return each statement for the sandbox, with its lines numbered as in its cell."""
        # A bare `except:` would swallow the exception that stops an endless loop.
        return [
            "\n" * (each.first_line - 1) + _BARE_EXCEPT.sub("except Exception:", each.source)
            for each in self.definitions
        ]


def _definitions(run: Run, block: str) -> dict[str, Definition]:
    """Return each name's last definition up to the end of `block`, or else its first after that."""
    found: dict[str, Definition] = {}
    is_past_the_block = False
    for other in run.cells:
        for ran in run.own_cells(other):
            for statement in statements(ran.piece.source):
                if len(statement.binds) != 1 or not _can_run_again(statement.source):
                    continue
                [name] = statement.binds
                if not (is_past_the_block and name in found):
                    source = statement.source.rstrip()
                    found.pop(name, None)  # so that the order is that in which they last ran
                    found[name] = Definition(name, source, statement.last_line - source.count("\n"))
        is_past_the_block = is_past_the_block or other == block
    return found


def _can_run_again(source: str) -> bool:
    """Whether it only defines something: a function, a class, a constant or a table of those."""
    if source.startswith(("def ", "class ", "@")):
        return True
    tree = parsed(source) if len(source) <= MAX_CHARACTERS else None
    match tree.body if tree else None:
        case [ast.Assign(targets=[ast.Name()], value=value)]:
            return _is_inert(value)
    return False


def _is_inert(node: ast.AST) -> bool:
    if isinstance(node, ast.Dict | ast.List | ast.Tuple | ast.UnaryOp):
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return all(isinstance(part, ast.Name | ast.Attribute) or _is_inert(part) for part in parts)
    return isinstance(node, ast.Lambda | ast.Constant)


def as_edits(changes: Sequence[Change]) -> list[Edit]:
    """Return the changes as whole lines, from the top down. Two on one line make one `Edit`."""
    by_line: dict[tuple[str, int], list[Change]] = {}
    for change in changes:
        by_line.setdefault((change.definition.name, change.line), []).append(change)
    return [_as_edit(by_line[line]) for line in sorted(by_line)]


def _as_edit(changes: list[Change]) -> Edit:
    definition = changes[0].definition
    before, after = definition.source.split("\n"), changed(definition.source, changes).split("\n")
    first = 0
    while first < min(len(before) - 1, len(after)) and before[first] == after[first]:
        first += 1
    was, now = before[first:], after[first:]
    while len(was) > 1 and now and was[-1] == now[-1]:
        was, now = was[:-1], now[:-1]
    return Edit(
        line=definition.first_line + first,
        was="\n".join(was),
        now="\n".join(now).rstrip(),
        above="\n".join(before[max(0, first - _LINES_ABOVE) : first]),
        function=definition.name,
        slip=changes[0].slip.id,
        why=" ".join(dict.fromkeys(change.slip.why for change in changes)),
    )
