"""How tightly Python's expressions bind, so that an edit adds brackets only where it must."""

import ast

COMPARISON, SUM, PRODUCT, POWER, ATOM = 5, 9, 10, 12, 13
_OPERATORS: dict[type[ast.AST], int] = {
    ast.Or: 2,
    ast.And: 3,
    ast.Not: 4,
    ast.BitOr: 6,
    ast.BitXor: 7,
    **dict.fromkeys([ast.BitAnd, ast.LShift, ast.RShift], 8),
    **dict.fromkeys([ast.Add, ast.Sub], SUM),
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], PRODUCT),
    **dict.fromkeys([ast.USub, ast.UAdd, ast.Invert], 11),
    ast.Pow: POWER,
}


def binding(node: ast.AST) -> int:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.UnaryOp):
        return _OPERATORS[type(node.op)]
    if isinstance(node, ast.Compare):
        return COMPARISON
    return 1 if isinstance(node, ast.IfExp | ast.Lambda | ast.NamedExpr) else ATOM


def binding_needed(node: ast.AST, parent: ast.AST | None) -> int:
    """Return how tightly anything in the node's place must bind, or 0 if it does not matter."""
    match parent:
        case ast.Attribute():
            return ATOM
        case ast.Subscript(value=value) | ast.Call(func=value) if value is node:
            return ATOM
        case ast.BinOp(left=left, op=op):
            # `a - b - c` groups from the left, and `a ** b ** c` from the right.
            groups_first = (left is node) != isinstance(op, ast.Pow)
            return binding(parent) + (not groups_first)
        case ast.Compare():
            return COMPARISON + 1
        case ast.BoolOp() | ast.UnaryOp():
            return binding(parent)
    return 0
