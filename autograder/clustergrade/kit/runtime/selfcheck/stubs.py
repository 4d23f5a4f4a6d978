"""Letting Run All go on past a question that has been skipped."""

import ast

_NOTICE = "Not answered yet: this cell stops at `raise NotImplementedError()`."


class QuietStubs(ast.NodeTransformer):
    """Ends a cell at its stub with a notice. An exception there would stop all the cells below.

    IPython passes each cell through this before it runs it. A stub in a function is left alone,
    since a check must be able to tell that function from one that returns nothing.
    """

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for place, statement in enumerate(cell.body):
            if isinstance(statement, ast.Raise) and _is_a_stub(statement):
                cell.body[place:] = ast.parse(f"print({_NOTICE!r})").body
                break
        return cell


def _is_a_stub(statement: ast.Raise) -> bool:
    return ast.unparse(statement).removesuffix("()") == "raise NotImplementedError"
