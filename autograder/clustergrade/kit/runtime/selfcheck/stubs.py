"""Keeping the worksheet's own code from stopping Run All."""

import ast

_AFTER_A_STUB = """\
try:
    pass
except Exception:
    pass
print("This cell still has `raise NotImplementedError()`. Replace that line with your answer.")"""


class KeepGoing(ast.NodeTransformer):
    """IPython passes each cell through this before it runs it."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        if len(cell.body) == 1 and (call := _call_of_check(cell.body[0])):
            # The student may have used the name `check` for something of their own.
            call.func = ast.parse("__import__('labkit').check", mode="eval").body
        for place, statement in enumerate(cell.body):
            if _is_a_stub(statement):
                cell.body[place:] = _in_place_of_a_stub(cell.body[place + 1 :])
                break
        return cell


def _call_of_check(statement: ast.stmt) -> ast.Call | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [] | [ast.Constant(str())], []) as call):
            return call
    return None


def _is_a_stub(statement: ast.stmt) -> bool:
    """One in a function is left alone, so that a check can tell that the function is blank."""
    is_raise = isinstance(statement, ast.Raise)
    return is_raise and ast.unparse(statement).removesuffix("()") == "raise NotImplementedError"


def _in_place_of_a_stub(rest: list[ast.stmt]) -> list[ast.stmt]:
    """The rest of the cell runs, as it does for the grader, in case the answer is there.

    Its errors are hidden, since given lines fail when the answer above them is missing.
    """
    attempt, notice = ast.parse(_AFTER_A_STUB).body
    assert isinstance(attempt, ast.Try)
    attempt.body += rest
    return [attempt, notice]
