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
_MARKS_TEXT = re.compile(r"\[(?:markdown|md|raw)\]")  # as in `# %% [markdown]`
_HEADER = re.compile(
    r"""
    \A (?: \#!.*\n | \#.*coding[:=].*\n | \s*\n )*+               # shebang, encoding, blank lines
    (?: \#\ ---\n (?:\#.*\n)*? \#\ ---\n                          # jupytext's metadata
      | \"\"\".*\s+Automatically\ generated\ by\ Colab[^"]*\"\"\"  # Colab's docstring
    )?
    """,
    re.VERBOSE,
)
_COLAB_MAGIC = "# Commented out IPython magic to ensure Python compatibility.\n"
# Colab comments out the whole of a cell that starts with a magic such as `%%time`.
_COLAB_CELL_MAGIC = re.compile(rf"(?m)^{_COLAB_MAGIC}(# %%.*(?:\n#.*)*)")
_COMMENTED_TIMER = re.compile(r"(?m)^([ \t]*)# (?=%(?:time|timeit|run) )")  # `# %time f()`
# nbconvert writes `%time f()` as `get_ipython().run_line_magic('time', 'f()')`.
_CALLED_MAGIC = re.compile(
    r"(?m)^(?P<indent>[ \t]*)get_ipython\(\)\.run_(?P<kind>cell|line)_magic(?P<arguments>\(.*\))$"
)
_MAIN_GUARD = re.compile(
    r"""
    if\ __name__\ *==\ *["']__main__["']\ *: \s*?\n
    (?= (?:[ \t]*(?:\#.*)?\n)*+  # look past blank lines and comments
        (?P<indent>[ \t]+) )     # to the indent of the body
    """,
    re.VERBOSE,
)
_ELSE_OR_ELIF = re.compile(r"(?m)^el")
_LONGEST_CELL = 40  # statements
_ONLY_A_STRING = re.compile(r"""[rR]?["']\s*""")  # in `Statement.code`, where strings are blanked
_PARAGRAPH_BREAK = re.compile(r"(?<=\n)[ \t]*\n")


def script_cells(text: str, template: Template) -> list[RawCell]:
    """Divide a script into code cells and text cells."""
    text = _HEADER.sub("", text)
    text = _without_main_guard(_with_magics(text))
    parts = _MARKER.split(text)
    markers, chunks = ["", *parts[1::2]], parts[::2]  # the first chunk has no marker above it
    has_text_markers = any(_MARKS_TEXT.search(marker) for marker in markers)
    cells = []
    for marker, chunk in zip(markers, chunks, strict=True):
        title = marker.partition("%%")[2].strip()
        if template.heading(title):  # Spyder's users name their cells: `# %% Question 4`
            cells.append(_text_cell(title))
        if _MARKS_TEXT.search(marker):
            cells.append(_text_cell(_unquoted(_uncommented(chunk)), may_hold_code=True))
        elif "%%" in marker and has_text_markers:
            # This export marks its text cells, so the comments here belong to the code.
            cells.append(RawCell(clean(chunk)))
        else:
            cells += _Divider(template).cells(chunk)
    return [cell for cell in cells if cell.source]


def _without_main_guard(text: str) -> str:
    """Move the body of `if __name__ == "__main__":` to the top level.

    It may answer many questions, and only top-level statements can be shared out among them.
    """
    if "__main__" not in text:
        return text
    parts = []
    for statement in statements(text):
        guard = _MAIN_GUARD.match(statement.source)
        if guard and not _ELSE_OR_ELIF.search(statement.code):
            body = re.sub(rf"(?m)^{guard['indent']}", "", statement.source[guard.end() :])
            parts.append(statement.above + body)
        else:
            parts.append(statement.text)
    return "".join(parts)


def _with_magics(text: str) -> str:
    """Restore the magics that an exporter commented out or turned into calls.

    A magic such as `%time` may wrap the answer itself, which would otherwise be lost.
    """
    text = _COLAB_CELL_MAGIC.sub(lambda cell: f"# +\n{_uncommented(cell[1])}\n# -", text)
    text = _COMMENTED_TIMER.sub(r"\1", text.replace(_COLAB_MAGIC, ""))
    return _CALLED_MAGIC.sub(_as_typed, text)


def _as_typed(call: re.Match[str]) -> str:
    """Turn a `_CALLED_MAGIC` back into the magic, or leave it if its arguments cannot be read."""
    prefix = "%%" if call["kind"] == "cell" else "%"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        name, line, *body = ast.literal_eval(call["arguments"])
        return "\n".join([f"{call['indent']}{prefix}{name} {line}", *body])
    return call[0]


def _uncommented(text: str) -> str:
    return re.sub(r"(?m)^# ?", "", text)


def _unquoted(text: str) -> str:
    return re.sub(r"""\A[rR]?["']+|["']+\Z""", "", text.strip())


def _text_cell(text: str, may_hold_code: bool = False) -> RawCell:
    # The limit is generous, as one comment may hold several of the worksheet's cells and an answer.
    return RawCell(clean(text)[: 5 * MAX_PROSE], code=False, may_hold_code=may_hold_code)


def _has_blank_line(text: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]*\n", text))


class _Divider:
    """Finds the cells in a stretch of script that has no markers."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._cells: list[RawCell] = []
        self._code: list[str] = []  # the parts of the code cell that is being gathered

    def cells(self, chunk: str) -> list[RawCell]:
        script = statements(chunk)
        index = 0
        while index < len(script):
            statement = script[index]
            given_length = self._given_cell_length(script[index : index + _LONGEST_CELL])
            is_text = not statement.source or bool(_ONLY_A_STRING.fullmatch(statement.code))
            self._add_comments(statement, starts_a_cell=given_length > 0 or is_text)
            if is_text:
                self._add_text(_unquoted(statement.source))
            else:
                self._code.append(statement.source)
            if given_length:
                self._code += [rest.text for rest in script[index + 1 : index + given_length]]
                self._end_cell()
                index += given_length
            else:
                index += 1
        self._end_cell()
        return self._cells

    def _given_cell_length(self, upcoming: list[Statement]) -> int:
        """Count the upcoming statements that make up a cell of the template, or return 0.

        The student's own cell may merely begin like one, so the statement after it matters too.
        """
        length = self._template.longest_cell_in(upcoming)
        if length in (0, len(upcoming)):
            return length
        cell, following = upcoming[:length], upcoming[length]
        if length == 1 and cell[0].is_import and not _has_blank_line(following.above):
            return 0  # an import at the top of the student's own cell
        is_stub = self._template.is_stub("".join(part.source for part in cell))
        is_filled_in = any(part.binds & following.binds for part in cell if not part.is_import)
        if is_stub and is_filled_in:
            return 0  # a placeholder, with the real answer below it
        return length

    def _add_comments(self, statement: Statement, starts_a_cell: bool) -> None:
        """Add the comments above a statement, each either to the code or as a text cell.

        Comments that touch code, or lie in the middle of it, stay with the code. The rest, and any
        that are the worksheet's own words, become text.
        """
        *detached, touching = _PARAGRAPH_BREAK.split("\n" + statement.above)
        if not statement.source:
            detached, touching = [*detached, touching], ""
        for number, paragraph in enumerate(detached):
            follows_code = any(part.strip() for part in self._code)
            is_in_code = follows_code and (number == 0 or not starts_a_cell)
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
