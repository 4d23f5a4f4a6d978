"""What students were given, indexed so that their own additions can be told from it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..core.code_text import (
    Remark,
    Statement,
    apparent_functions,
    names_set_by,
    remarks,
    statements,
    without_comments,
)
from ..core.records import Piece
from .worksheet import CODE_STUB, Cell, Worksheet

Wordings = Mapping[str, Sequence[str]]  # a cell's id -> what it said before it was edited
# A line needs this many characters to be recognised as the worksheet's. A shorter one, such as
# "call.", could as well be the student's own.
_DISTINCTIVE = 20
_POINTS = re.compile(r"\([\d.]+ points?\)|\| [*\d.]+ \|")  # "(4 points)", or "| 4 |" in a table
# What `{{ heading }}` and `{{ points }}` expand to, with any title and any number of points.
_HEADING = re.compile(r"### Question (\d{1,3})\. .{1,200} \([\d.]+ points?\)")
_ROW_OF_POINTS = re.compile(r"\| \d+ \| .{1,200} \| [\d.]+ \| (automatically|by a person|no) \|")
_MARKERS = "### BEGIN SOLUTION\n### END SOLUTION"
# How a student starts a heading: "## Question 4", "Q4", "**Answer to exercise 4**".
_NUMBERED = re.compile(
    r"(?i)[#*_\s]*(?:answer +(?:to|for) +)?(?:question|q|exercise|task|problem)[ .#]*(\d{1,3})\b"
)
# "Question 4" or "Q4" anywhere, or "4. " or "(4) " at the start of a line.
_MENTION = re.compile(r"(?im)\b(?:question|q)[ .#]*(\d{1,3})\b|^[#* (]*(\d{1,3})[.):] ")


def squeezed(text: str) -> str:
    """Return a key for comparing text, which ignores spacing, the kind of quotes, and points."""
    return "".join(_POINTS.sub("", text).split()).replace("'", '"')


def _squeezed_lines(text: str) -> set[str]:
    return set(map(squeezed, text.split("\n")))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


class Template:
    """Recognises the worksheet's own cells and lines in a student's work.

    `solved` has the model answer to each question. `earlier` has the wordings of earlier releases,
    which a student may still hold. `names` gives the names that each question asks the student to
    set, and `asked_by` is its inverse.
    """

    def __init__(self, worksheet: Worksheet, solved: Mapping[str, str], earlier: Wordings) -> None:
        self.worksheet = worksheet
        self.tasks = {task.id: task for task in worksheet.tasks}
        self._solved = solved
        last_question_ends = max(
            index for index, cell in enumerate(worksheet.cells) if cell.kind in ("prose", "check")
        )
        self.closing = worksheet.cells[last_question_ends + 1 :]
        self.names = _asked_names(worksheet, solved)
        self.asked_by = {name: id for id, names in self.names.items() for name in names}
        self._stub_lines = (
            _squeezed_lines(CODE_STUB) | {"", "...", "pass"} | _squeezed_lines(_MARKERS)
        )
        self._functions = {
            name
            for id, task in self.tasks.items()
            for name in self.names[id] & apparent_functions(task.draft)
        }
        self._code_lines: set[str] = set()
        self._bare_cells: set[str] = set()  # each code cell, without its comments
        self._given: dict[str, list[Cell]] = {}  # squeezed source -> the cells that have it
        self._questions_of_line: dict[str, set[str]] = {}  # squeezed text -> where it appears
        self._endings: dict[str, list[str]] = {}  # question -> the last line of each text cell
        self._prompts = dict.fromkeys(self.tasks, "")
        for cell in worksheet.cells:
            for source in dict.fromkeys([cell.source, *earlier.get(cell.id, [])]):
                self._index(cell, source)
        removed_cells = earlier.keys() - {cell.id for cell in worksheet.cells}
        for id in removed_cells:
            for line in _squeezed_lines("\n".join(earlier[id])):
                self._questions_of_line.setdefault(line, set())
        self._titles = {squeezed(task.title).casefold(): task.id for task in worksheet.tasks}

    def _index(self, cell: Cell, source: str) -> None:
        if cell.kind == "text":
            self._prompts[cell.question] += squeezed(source)
            self._endings.setdefault(cell.question, []).append(source.rpartition("\n")[2] + " ")
            for line in _squeezed_lines(source):
                self._questions_of_line.setdefault(line, set()).add(cell.question)
        elif cell.kind != "prose":
            self._code_lines |= _squeezed_lines(source)
            self._bare_cells.add(squeezed(without_comments(source)))
            if cell.kind == "answer":
                self._stub_lines |= _squeezed_lines(source) | _squeezed_lines(
                    without_comments(source)
                )
            else:
                self._given.setdefault(squeezed(source), []).append(cell)

    def given_cells(self, source: str) -> list[Cell]:
        """Return the set-up, tryout and check cells whose source is the same as this."""
        return self._given.get(squeezed(source), [])

    def longest_cell_in(self, following: Iterable[Statement]) -> int:
        """Count the statements, from the first on, that make up a whole code cell of the template."""
        text, length = "", 0
        for count, statement in enumerate(following, 1):
            text += squeezed(without_comments(statement.source))
            if not statement.source or not any(cell.startswith(text) for cell in self._bare_cells):
                break
            if text in self._bare_cells:
                length = count
        return length

    def is_below_answer(self, given: Cell) -> bool:
        """Whether a cell of the worksheet comes after its question's answer cell."""
        cells = self.worksheet.cells
        return any(cell.id == given.question for cell in cells[: cells.index(given)])

    def is_stub(self, source: str) -> bool:
        """Whether the code has only placeholders and lines that the answer cells started with."""
        return _squeezed_lines(source) <= self._stub_lines

    def is_given_code(self, line: str) -> bool:
        key = squeezed(line)
        return key in self._code_lines or key in self._stub_lines

    def own_remarks(self, source: str) -> list[Remark]:
        """Return the comments and strings on lines that the template does not have."""
        is_given = [self.is_given_code(line) for line in source.split("\n")]
        return [remark for remark in remarks(source) if not is_given[remark.line]]

    def is_given_text(self, line: str, question: str | None = None) -> bool:
        """Whether a line of text is the worksheet's.

        Any long enough part of `question`'s prompt also counts, since editors rewrap lines.
        """
        key = squeezed(line)
        if not key:
            return False
        if key in self._questions_of_line or _ROW_OF_POINTS.fullmatch(line):
            return True
        return len(key) >= _DISTINCTIVE and key in self._prompts.get(question or "", "")

    def without_prompt(self, line: str, question: str) -> str:
        """Remove the question's last line from the start of an answer typed straight after it."""
        for ending in self._endings.get(question, []):
            line = line.removeprefix(ending)
        return line

    def question_of_text(self, line: str) -> str | None:
        """Return the question whose prompt has this line, if only one has."""
        key = squeezed(line)
        questions = self._questions_of_line.get(key, set())
        if len(questions) == 1 and len(key) >= _DISTINCTIVE:
            [question] = questions
            return question
        if heading := _HEADING.fullmatch(line):
            return self._question_numbered(int(heading[1]))
        return None

    def _question_numbered(self, number: int) -> str | None:
        if 1 <= number <= len(self.tasks):
            return self.worksheet.tasks[number - 1].id
        return None

    def heading(self, line: str) -> tuple[str, str] | None:
        """Read a student's heading, such as "Q9: because", as a question and the rest of the line.

        A question's title is trusted over its number, since students number things their own way.
        """
        numbered = _NUMBERED.match(line[:200])
        rest = line[numbered.end() :] if numbered else line
        rest = rest.strip(" #*_.:-)\t")
        by_title = self._titles.get(squeezed(rest[:200]).casefold())
        by_number = self._question_numbered(int(numbered[1])) if numbered else None
        if by_title and (by_number or line.startswith(("#", "*"))):
            return by_title, ""
        if by_number:
            return by_number, rest
        return None

    def written_questions_in(self, text: str) -> set[str]:
        """Return the prose questions that `text` mentions by number."""
        numbers = {int(match[1] or match[2]) for match in _MENTION.finditer(text)}
        return {task.id for task in self.tasks.values() if task.prose and task.number in numbers}

    def questions_answered_by(self, source: str) -> set[str]:
        """Return the questions whose names the code sets."""
        return {id for statement in statements(source) for id in self.defined_by(statement)}

    def setups(self, questions: Sequence[str]) -> list[Piece]:
        """Return the worksheet's set-up cells for these questions."""
        return [
            Piece("setup", cell.source)
            for cell in self.worksheet.cells
            if cell.kind == "setup" and cell.question in questions
        ]

    def likeness(self, question: str, source: str) -> float:
        """Return the share of their words that `source` and the model answer have in common."""
        ours, theirs = _words(self._solved[question]), _words(source)
        return len(ours & theirs) / len(ours | theirs)

    def defined_by(self, statement: Statement) -> list[str]:
        """Return the questions whose names the statement sets.

        A variable does not answer a question that asks for a function: `area = 3` is not `def
        area`.
        """
        names = sorted(statement.binds & self.asked_by.keys())
        return [
            self.asked_by[name]
            for name in names
            if statement.is_function or not self.is_function(name)
        ]

    def functions_of(self, question: str) -> set[str]:
        """Return the names of the functions that a question asks for."""
        return self.names[question] & self._functions

    def is_function(self, name: str) -> bool:
        """Whether a question asks for a function of this name."""
        return name in self._functions


def _asked_names(worksheet: Worksheet, solved: Mapping[str, str]) -> dict[str, set[str]]:
    """Work out which names each question asks the student to set.

    They are those that its model answer sets and its stub or prompt mentions. A name that a set-up
    cell or an earlier question already sets is left out.
    """
    taken: set[str] = set()
    for cell in worksheet.cells:
        if cell.kind == "setup":
            taken |= names_set_by(cell.source)
    names = {}
    for task in worksheet.tasks:
        prompt = " ".join(
            cell.source
            for cell in worksheet.cells
            if cell.question == task.id and cell.kind == "text"
        )
        mentioned = set(re.findall(r"`(\w+)`", prompt))
        for statement in statements(task.draft):
            mentioned |= statement.reads
        model_answer = "" if task.prose else solved.get(task.id, "")
        names[task.id] = (names_set_by(model_answer, with_imports=False) & mentioned) - taken
        taken |= names[task.id]
    return names
