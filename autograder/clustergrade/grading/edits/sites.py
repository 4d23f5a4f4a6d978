"""A place in the student's code, with what a rule needs to know in order to rewrite it."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from .precedence import ATOM, binding, binding_needed
from .program import Change, Definition, Program, parsed
from .slips import Slip

Node = ast.expr | ast.stmt | ast.keyword | ast.arg
LOOPS = (ast.For, ast.While)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
ARRAYS = ("vector", "matrix")
COLLECTIONS = (*ARRAYS, "list", "tuple", "dict", "set")
NUMBERS = ("int", "float")
_SHORT = 40  # characters
# Editing these could at most change which random numbers are drawn, or what is shown.
_LEFT_ALONE = {"print", "seed", "default_rng", "RandomState", "Random"}


@dataclass(frozen=True)
class Code:
    """One definition that parses, with what was seen of it when it ran."""

    program: Program
    definition: Definition
    kinds: Mapping[str, str]  # what each variable held
    words: Sequence[str]  # the strings that the checks passed in
    missing: str  # the name that was not defined, if that is what went wrong

    @cached_property
    def _lines(self) -> list[str]:
        return self.definition.source.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    def offset(self, line: int, byte: int = 0) -> int:
        """Return the index in the source of a position as `ast` gives it, in bytes of UTF-8."""
        return self._line_starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())

    def end_of_line(self, line: int) -> int:
        return self._line_starts[line] - 1

    def span(self, node: Node) -> tuple[int, int]:
        end = self.offset(node.end_lineno or 0, node.end_col_offset or 0)
        return self.offset(node.lineno, node.col_offset), end

    def indent_of(self, statement: ast.stmt) -> str:
        """Return the spaces that start the line on which a statement begins."""
        line = self._lines[statement.lineno - 1]
        return line.removesuffix(line.lstrip())

    def starts_its_line(self, statement: ast.stmt) -> bool:
        """It does not in `a; b`, or in `if a: b`."""
        return statement.col_offset == len(self.indent_of(statement))

    @cached_property
    def reads(self) -> Counter[str]:
        assert self.definition.tree
        return Counter(name.id for name in names_in(self.definition.tree, ast.Load))

    @cached_property
    def expressions(self) -> dict[str, set[str]]:
        """The text of each short expression that works something out, with the names that it reads."""
        found = {}
        for site in self.sites():
            is_computed = isinstance(site.node, ast.Subscript | ast.Call | ast.BinOp)
            if is_computed and site.is_value and len(site.text()) < _SHORT:
                found[site.text()] = {name.id for name in names_in(site.node, ast.Load)}
        return found

    def sites(self) -> Iterator[Site]:
        assert self.definition.tree
        waiting = [Site(self, node, ()) for node in self.definition.tree.body]
        while waiting:
            site = waiting.pop()
            if isinstance(site.node, ast.JoinedStr | ast.Raise):
                continue
            if isinstance(site.node, Node):
                yield site
            if called_name(site.node) not in _LEFT_ALONE:
                inside = (*site.ancestors, site.node)
                children = reversed(list(ast.iter_child_nodes(site.node)))
                waiting += [Site(self, child, inside) for child in children]


def names_in(tree: ast.AST, use: type[ast.expr_context]) -> list[ast.Name]:
    nodes = ast.walk(tree)
    return [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]


def called_name(node: ast.AST) -> str:
    """Return "mean" for `x.mean()`, `np.mean(x)` and `mean(x)`, and "" for all but a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


@dataclass(frozen=True)
class Site:
    code: Code
    node: ast.AST
    ancestors: tuple[ast.AST, ...]  # the outermost first

    @property
    def parent(self) -> ast.AST | None:
        return self.ancestors[-1] if self.ancestors else None

    @property
    def numpy(self) -> str:
        return self.code.program.numpy

    @property
    def is_value(self) -> bool:
        """Whether the node is an expression whose value is used, other than by calling it."""
        if not isinstance(self.node, ast.expr) or isinstance(self.node, ast.Slice | ast.Starred):
            return False
        is_called = isinstance(self.parent, ast.Call) and self.parent.func is self.node
        is_read = isinstance(getattr(self.node, "ctx", ast.Load()), ast.Load)
        is_module = isinstance(self.parent, ast.Attribute) and self.is_library(self.node)
        return is_read and not (is_called or is_module or isinstance(self.parent, ast.Expr))

    @property
    def is_result(self) -> bool:
        """Whether the node is the whole of a value that is stored, returned or collected."""
        match self.parent:
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.Return(value=value):
                return value is self.node
            case ast.ListComp(elt=value) | ast.GeneratorExp(elt=value) | ast.Lambda(body=value):
                return value is self.node
            case ast.Call(args=[value]) if called_name(self.parent) == "append":
                return value is self.node
        return isinstance(self.parent, ast.List | ast.Tuple) and self.is_value

    def is_library(self, node: ast.AST) -> bool:
        """Whether this is a module such as `np` or `np.linalg`, as far as the text shows."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self.variables

    def text(self, node: ast.AST | None = None) -> str:
        start, end = self._span(node)
        return self.code.definition.source[start:end]

    def operand(self, node: ast.AST | None = None, needed: int = ATOM) -> str:
        """Return the node's text, in brackets unless it binds as tightly as is `needed`."""
        text = self.text(node)
        return text if binding(node or self.node) >= needed else f"({text})"

    def kind(self, node: ast.AST | None = None) -> str:
        """Return what an expression holds, such as "int" or "matrix", or "" if that is unknown."""
        match node or self.node:
            case ast.Name(id=name):
                return self.code.kinds.get(name, "")
            case ast.Constant(value=value):
                return type(value).__name__
            case ast.Call(func=ast.Name(id="len")) | ast.Attribute(attr="size"):
                return "int"
            case ast.Subscript(value=ast.Attribute(attr="shape")):
                return "int"
            case ast.List() | ast.ListComp():
                return "list"
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
                return "int" if self.kind(left) == self.kind(right) == "int" else ""
        return ""

    def may_be(self, *kinds: str, node: ast.AST | None = None) -> bool:
        return self.kind(node) in ("", *kinds)

    @cached_property
    def variables(self) -> list[str]:
        """The local names that may have a value here, in the order in which they first appear."""
        names: list[str] = []
        last_line = getattr(self.node, "lineno", 0)
        # In a loop, a name that is set further down still has its value from the round before.
        for ancestor in self.ancestors:
            if isinstance(ancestor, LOOPS):
                last_line = max(last_line, ancestor.end_lineno or 0)
        for ancestor in self.ancestors:
            if isinstance(ancestor, FUNCTIONS):
                names += [each.arg for each in [*ancestor.args.args, *ancestor.args.kwonlyargs]]
            if isinstance(ancestor, ast.FunctionDef):
                names += [name.id for name in _stored(ancestor) if name.lineno <= last_line]
            if isinstance(ancestor, COMPREHENSIONS):
                for loop in ancestor.generators:
                    names += [name.id for name in names_in(loop.target, ast.Store)]
        return [name for name in dict.fromkeys(names) if name != "_"]

    def variables_of(self, *kinds: str) -> list[str]:
        return [name for name in self.variables if self.code.kinds.get(name, "") in ("", *kinds)]

    @cached_property
    def unused(self) -> set[str]:
        """The variables that nothing reads, which is a strong sign of where a slip is."""
        unused = {name for name in self.variables if not self.code.reads[name]}
        for ancestor in self.ancestors:
            if isinstance(ancestor, (ast.For, *COMPREHENSIONS)):
                read = {name.id for name in names_in(ancestor, ast.Load)}
                loops = [ancestor] if isinstance(ancestor, ast.For) else ancestor.generators
                for loop in loops:
                    unused |= {name.id for name in names_in(loop.target, ast.Store)} - read
        return unused

    def becomes(self, text: str, slip: Slip, cost: float) -> Change:
        """Replace this expression, adding brackets if its neighbours need them."""
        start, end = self._span(None)
        if self._would_do_nothing(text):
            text = self.text()
        source = self.code.definition.source
        has_brackets = source[start - 1 : start] == "(" and source[end : end + 1] == ")"
        if needed := binding_needed(self.node, self.parent):
            tree = parsed(f"({text})")
            is_too_loose = tree and binding(getattr(tree.body[0], "value", tree)) < needed
            if is_too_loose and not has_brackets:
                text = f"({text})"
            elif has_brackets and not is_too_loose and "\n" not in text:
                start, end = start - 1, end + 1
        return self.splice(start, end, text, slip, cost)

    def _would_do_nothing(self, text: str) -> bool:
        """`k = k` and `x * 1` are roundabout ways to take something out, which other rules do."""
        match self.parent:
            case ast.Assign(targets=[target]):
                return text == self.text(target)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return text == "0"
            case ast.BinOp(right=right) | ast.Slice(step=right) if right is self.node:
                return text == "1"
        return False

    def replaces(self, node: ast.AST, text: str, slip: Slip, cost: float) -> Change:
        return self.splice(*self._span(node), text, slip, cost)

    def inserts_above(self, statement: ast.stmt, line: str, slip: Slip, cost: float) -> Change:
        indent = self.code.indent_of(statement)
        start = self.code.offset(statement.lineno) + len(indent)
        return self.splice(start, start, f"{line}\n{indent}", slip, cost)

    def swaps(self, first: ast.AST, second: ast.AST, slip: Slip, cost: float) -> Change:
        (start, gap_start), (gap_end, end) = self._span(first), self._span(second)
        gap = self.code.definition.source[gap_start:gap_end]
        # People tend to write `x, y` and `0, 1`, so a swap into that order is the likelier mend.
        cost += -0.25 if self.text(second) < self.text(first) else 0.25
        return self.splice(start, end, self.text(second) + gap + self.text(first), slip, cost)

    def splice(self, start: int, end: int, text: str, slip: Slip, cost: float) -> Change:
        """Make a change, trimmed to what differs, so that equal changes compare as equal."""
        old = self.code.definition.source[start:end]
        while old and text and old[0] == text[0]:
            old, text, start = old[1:], text[1:], start + 1
        while old and text and old[-1] == text[-1]:
            old, text, end = old[:-1], text[:-1], end - 1
        return Change(self.code.definition, start, end, text, slip, cost)

    def _span(self, node: ast.AST | None) -> tuple[int, int]:
        node = node or self.node
        assert isinstance(node, Node)
        return self.code.span(node)


def _stored(tree: ast.AST) -> Iterator[ast.Name]:
    """Yield the names that a function sets, without those that belong to something inside it."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node
        elif not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
            yield from _stored(node)
