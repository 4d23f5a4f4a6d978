"""A script -> the cells of the notebook that it stands for, so that both are marked alike.

An export may mark where each cell starts. Where it does not, the template's own cells and text
show where the student's begin and end.
"""

import ast
import re
from contextlib import suppress

from ..content.template import Template
from ..core.code_text import Statement, statements
from .notebook import MAX_PROSE, RawCell, clean

# The cell markers of jupytext, VS Code, Spyder, nbconvert and Databricks.
_MARKER = re.compile(r"(?m)^(# ?%%(?: .*)?|# In ?\[[ \d*]*\]:|# [+-]|# COMMAND -+) *$")
_MARKS_TEXT = re.compile(r"\[(?:markdown|md|raw)\]")
_HEADER = re.compile(
    r"""\A(?:\#!.*\n|\#.*coding[:=].*\n|\s*\n)*+
    (?:\#\ ---\n(?:\#.*\n)*?\#\ ---\n  # jupytext's
    |\"\"\".*\s+Automatically\ generated\ by\ Colab[^"]*\"\"\")?""",
    re.VERBOSE,
)
_COLAB_MAGIC = "# Commented out IPython magic to ensure Python compatibility.\n"
_COLAB_CELL_MAGIC = re.compile(rf"(?m)^{_COLAB_MAGIC}(# %%.*(?:\n#.*)*)")
_COMMENTED_TIMER = re.compile(r"(?m)^([ \t]*)# (?=%(?:time|timeit|run) )")
_CALLED_MAGIC = re.compile(r"(?m)^([ \t]*)get_ipython\(\)\.run_(cell|line)_magic(\(.*\))$")
_MAIN_GUARD = re.compile(
    r"""if __name__ *== *["']__main__["'] *:\s*?\n(?=(?:[ \t]*(?:#.*)?\n)*+(?P<indent>[ \t]+))"""
)
_LONGEST_CELL = 40  # statements
_ONLY_A_STRING = re.compile(r"""[rR]?["']\s*""")


def script_cells(text: str, template: Template) -> list[RawCell]:
    parts = _MARKER.split(_without_main_guard(_with_magics(_HEADER.sub("", text))))
    cells = []
    for marker, chunk in zip(["", *parts[1::2]], parts[::2], strict=True):
        title = marker.partition("%%")[2].strip()
        if template.heading(title):  # as Spyder's users name their cells
            cells.append(_text_cell(title))
        if _MARKS_TEXT.search(marker):
            cells.append(_text_cell(_unquoted(_uncommented(chunk)), may_hold_code=True))
        elif "%%" in marker and any(map(_MARKS_TEXT.search, parts[1::2])):
            cells.append(RawCell(clean(chunk)))  # its text is in cells of its own
        else:
            cells += _Divider(template).cells(chunk)
    return [cell for cell in cells if cell.source]


def _without_main_guard(text: str) -> str:
    """What is under `if __name__ == "__main__":` may answer many questions, one after another."""
    parts = []
    for statement in statements(text) if "__main__" in text else []:
        guard = _MAIN_GUARD.match(statement.source)
        if guard and not re.search(r"(?m)^el", statement.code):
            body = re.sub(rf"(?m)^{guard['indent']}", "", statement.source[guard.end() :])
            parts.append(statement.above + body)
        else:
            parts.append(statement.text)
    return "".join(parts) or text


def _with_magics(text: str) -> str:
    """Exporters comment a magic out or turn it into a call, and with it the code that it times."""
    text = _COLAB_CELL_MAGIC.sub(lambda found: f"# +\n{_uncommented(found[1])}\n# -", text)
    text = _COMMENTED_TIMER.sub(r"\1", text.replace(_COLAB_MAGIC, ""))
    return _CALLED_MAGIC.sub(_as_typed, text)


def _as_typed(call: re.Match[str]) -> str:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        name, line, *body = ast.literal_eval(call[3])
        return "\n".join([f"{call[1]}{'%%' if call[2] == 'cell' else '%'}{name} {line}", *body])
    return call[0]


def _uncommented(text: str) -> str:
    return re.sub(r"(?m)^# ?", "", text)


def _unquoted(text: str) -> str:
    return re.sub(r"""\A[rR]?["']+|["']+\Z""", "", text.strip())


def _text_cell(text: str, may_hold_code: bool = False) -> RawCell:
    # One comment may hold several cells of the worksheet's text, and an answer among them.
    return RawCell(clean(text)[: 5 * MAX_PROSE], code=False, may_hold_code=may_hold_code)


def _has_blank_line(text: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]*\n", text))


class _Divider:
    """Finds the cells in a stretch of script that has no markers."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._cells: list[RawCell] = []
        self._code: list[str] = []  # of the cell that is being gathered

    def cells(self, chunk: str) -> list[RawCell]:
        found = statements(chunk)
        index = 0
        while index < len(found):
            statement = found[index]
            given = self._given_cell_length(found[index : index + _LONGEST_CELL])
            is_text = not statement.source or bool(_ONLY_A_STRING.fullmatch(statement.code))
            self._add_comments(statement, starts_a_cell=bool(given) or is_text)
            if is_text:
                self._add_text(_unquoted(statement.source))
            else:
                self._code.append(statement.source)
            if given:
                self._code.append("".join(each.text for each in found[index + 1 : index + given]))
                self._end_cell()
            index += given or 1
        self._end_cell()
        return self._cells

    def _given_cell_length(self, found: list[Statement]) -> int:
        """How many statements make a cell of the template. The student's own may begin like one."""
        length = self._template.longest_cell_in(found)
        if not length or length == len(found):
            return length
        cell, following = found[:length], found[length]
        is_filled_in = any(each.binds & following.binds for each in cell if not each.is_import)
        is_lone_import = length == 1 and cell[0].is_import and not _has_blank_line(following.above)
        is_stub = self._template.is_stub("".join(each.source for each in cell))
        return 0 if is_lone_import or (is_stub and is_filled_in) else length

    def _add_comments(self, statement: Statement, starts_a_cell: bool) -> None:
        """Comments that touch code, or lie in the middle of it, are the code's. The rest are text."""
        *detached, touching = re.split(r"(?<=\n)[ \t]*\n", "\n" + statement.above)
        if not statement.source:
            detached, touching = [*detached, touching], ""
        for number, paragraph in enumerate(detached):
            is_in_code = any(map(str.strip, self._code)) and (number == 0 or not starts_a_cell)
            if paragraph.strip() and (self._is_given_text(paragraph) or not is_in_code):
                self._add_text(_uncommented(paragraph))
            else:
                self._code.append(paragraph.removeprefix("\n") + "\n")
        if starts_a_cell:
            self._end_cell()
        if self._is_given_text(touching):
            self._add_text(_uncommented(touching))
        else:
            self._code.append(touching.removeprefix("\n"))

    def _is_given_text(self, comment: str) -> bool:
        return any(map(self._template.question_of_text, _uncommented(comment).split("\n")))

    def _add_text(self, text: str) -> None:
        self._end_cell()
        self._cells.append(_text_cell(text))

    def _end_cell(self) -> None:
        self._cells.append(RawCell(clean("".join(self._code))))
        self._code = []
