"""One plan for an answer, as another person who had that plan might have typed it.

Each choice keeps the plan and changes only how a line is spelt. The result is read, and never run.
"""

import ast
import random

_ALSO_METHODS = {"mean", "sum", "min", "max", "argmin", "argmax", "std", "any", "all", "copy"}
_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
# A plot is right with or without these.
_TRIMMINGS = {"title", "set_title", "suptitle", "grid", "legend", "tight_layout", "figure", "show"}
_STYLES = ["s=30", "alpha=0.7", "cmap='viridis'", "marker='o'", "label=name"]


def _expression(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def _called(node: ast.AST) -> str:
    """Return the last name of whatever a node calls, or nothing if it is not a call."""
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


class _Typist(ast.NodeTransformer):
    def __init__(self, rng: random.Random, chance: float) -> None:
        self._rng, self._chance = rng, chance

    def _differs(self) -> bool:
        return self._rng.random() < self._chance

    def visit_Call(self, call: ast.Call) -> ast.expr:
        self.generic_visit(call)
        name, function = _called(call), call.func
        if not self._differs():
            return call
        if name == "len":
            return _expression(f"({ast.unparse(call.args[0])}).shape[0]")
        if name == "range" and len(call.args) == 1:
            call.args.insert(0, ast.Constant(0))
        elif name in ("scatter", "plot"):
            style = self._rng.choice(_STYLES).split("=")
            call.keywords = [*call.keywords[:-1], ast.keyword(style[0], _expression(style[1]))]
        elif name in _ALSO_METHODS and isinstance(function, ast.Attribute):
            if ast.unparse(function.value) == "np":
                function.value = call.args.pop(0)
            else:
                call.args.insert(0, function.value)
                function.value = ast.Name("np")
        elif call.keywords and call.keywords[0].arg:
            call.args.append(call.keywords.pop(0).value)
        return call

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        whole, _, end = ast.unparse(node).rpartition(".")
        return _expression(f"len({whole})") if end == "shape[0]" and self._differs() else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if (mirrored := _MIRRORED.get(type(node.ops[0]))) and self._differs():
            node.left, node.comparators[0] = node.comparators[0], node.left
            node.ops[0] = mirrored()
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        total = ast.BinOp(node.target, node.op, node.value)
        return ast.Assign([node.target], total, lineno=0) if self._differs() else node

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        self.generic_visit(node)
        return ast.Pass() if _called(node.value) in _TRIMMINGS and self._differs() else node

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        """Work out one part of the value on a line of its own."""
        self.generic_visit(node)
        value = node.value
        if not self._differs():
            return [node]
        if isinstance(value, ast.BinOp) and not isinstance(value.left, ast.Name):
            part, value.left = value.left, ast.Name("part")
        elif isinstance(value, ast.Call) and value.args and not isinstance(value.args[0], ast.Name):
            part, value.args[0] = value.args[0], ast.Name("part")
        else:
            return [node]
        return [ast.Assign([ast.Name("part")], part, lineno=0), node]


def retyped(code: str, rng: random.Random, chance: float = 0.5) -> str:
    """Return the code with each choice of spelling made the other way, with this chance."""
    return ast.unparse(_Typist(rng, chance).visit(ast.parse(code)))
