"""What students were given, indexed so that their own additions can be told from it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..core.code_text import Remark, Statement, remarks, statements, without_comments
from .worksheet import CODE_STUB, Cell, Worksheet

Wordings = Mapping[str, Sequence[str]]  # a cell's id -> what it said before it was edited
# A shorter line, such as "call.", could as well be the student's own.
_DISTINCTIVE = 20
_POINTS = re.compile(r"\([\d.]+ points?\)|\| [*\d.]+ \|")
# What `{{ heading }}` and `{{ points }}` expand to, whatever the titles and points were then.
_HEADING = re.compile(r"### Question (\d{1,3})\. .{1,200} \([\d.]+ points?\)")
_ROW_OF_POINTS = re.compile(r"\| \d+ \| .{1,200} \| [\d.]+ \| (automatically|by a person|no) \|")
_MARKERS = "### BEGIN SOLUTION\n### END SOLUTION"
_NUMBERED = re.compile(
    r"(?i)[#*_\s]*(?:answer +(?:to|for) +)?(?:question|q|exercise|task|problem)[ .#]*(\d{1,3})\b"
)
_MENTION = re.compile(r"(?im)\b(?:question|q)[ .#]*(\d{1,3})\b|^[#* (]*(\d{1,3})[.):] ")


def squeezed(text: str) -> str:
    """Without what an editor, a formatter or a change of points would alter."""
    return "".join(_POINTS.sub("", text).split()).replace("'", '"')


def _lines(text: str) -> set[str]:
    return set(map(squeezed, text.split("\n")))


class Template:
    """`solved` has the model answer to each question."""

    def __init__(self, worksheet: Worksheet, solved: Mapping[str, str], earlier: Wordings) -> None:
        self.worksheet = worksheet
        self.tasks = {task.id: task for task in worksheet.tasks}
        self._solved = solved
        marked = [n for n, cell in enumerate(worksheet.cells) if cell.kind in ("prose", "check")]
        self.closing = worksheet.cells[marked[-1] + 1 :]  # the cells after the last question
        self.names = _asked_names(worksheet, solved)
        self.asked_by = {name: id for id, names in self.names.items() for name in names}
        self._stub_lines = _lines(CODE_STUB) | {"", "...", "pass"} | _lines(_MARKERS)
        self._code_lines: set[str] = set()
        self._bare_cells: set[str] = set()  # each code cell, without its comments
        self._given: dict[str, list[Cell]] = {}
        self._questions_of_line: dict[str, set[str]] = {}
        self._endings: dict[str, list[str]] = {}
        self._prompts = dict.fromkeys(self.tasks, "")
        for cell in worksheet.cells:
            for source in dict.fromkeys([cell.source, *earlier.get(cell.id, [])]):
                self._index(cell, source)
        for id in earlier.keys() - {cell.id for cell in worksheet.cells}:  # cells that have gone
            for line in _lines("\n".join(earlier[id])):
                self._questions_of_line.setdefault(line, set())
        self._titles = {squeezed(task.title).casefold(): task.id for task in worksheet.tasks}

    def _index(self, cell: Cell, source: str) -> None:
        if cell.kind == "text":
            self._prompts[cell.question] += squeezed(source)
            self._endings.setdefault(cell.question, []).append(source.rpartition("\n")[2] + " ")
            for line in _lines(source):
                self._questions_of_line.setdefault(line, set()).add(cell.question)
        elif cell.kind != "prose":
            self._code_lines |= _lines(source)
            self._bare_cells.add(squeezed(without_comments(source)))
            if cell.kind == "answer":
                self._stub_lines |= _lines(source) | _lines(without_comments(source))
            else:
                self._given.setdefault(squeezed(source), []).append(cell)

    def given_cells(self, source: str) -> list[Cell]:
        """The set-up, tryout and check cells that say just this."""
        return self._given.get(squeezed(source), [])

    def longest_cell_in(self, following: Iterable[Statement]) -> int:
        """How many of these statements, from the first on, are a whole code cell of the template."""
        text, length = "", 0
        for count, statement in enumerate(following, 1):
            text += squeezed(without_comments(statement.source))
            if not statement.source or not any(cell.startswith(text) for cell in self._bare_cells):
                break
            length = count if text in self._bare_cells else length
        return length

    def is_below_answer(self, given: Cell) -> bool:
        cells = self.worksheet.cells
        return any(cell.id == given.question for cell in cells[: cells.index(given)])

    def is_stub(self, source: str) -> bool:
        return _lines(source) <= self._stub_lines

    def is_given_code(self, line: str) -> bool:
        key = squeezed(line)
        return key in self._code_lines or key in self._stub_lines

    def own_remarks(self, source: str) -> list[Remark]:
        """The comments and strings on lines that the template does not have."""
        is_given = [self.is_given_code(line) for line in source.split("\n")]
        return [remark for remark in remarks(source) if not is_given[remark.line]]

    def is_given_text(self, line: str, question: str | None = None) -> bool:
        """Within `question`'s own prompt, it may also have been wrapped differently."""
        key = squeezed(line)
        rewrapped = len(key) >= _DISTINCTIVE and key in self._prompts.get(question or "", "")
        is_known = key in self._questions_of_line or bool(_ROW_OF_POINTS.fullmatch(line))
        return bool(key) and (rewrapped or is_known)

    def without_prompt(self, line: str, question: str) -> str:
        """An answer may be typed straight after the last words of the question."""
        for ending in self._endings.get(question, []):
            line = line.removeprefix(ending)
        return line

    def question_of_text(self, line: str) -> str | None:
        """The question to which this line of the worksheet's own text leads up."""
        key = squeezed(line)
        questions = self._questions_of_line.get(key, set())
        if len(questions) == 1 and len(key) >= _DISTINCTIVE:
            return min(questions)
        number = int(heading[1]) if (heading := _HEADING.fullmatch(line)) else 0
        return self.worksheet.tasks[number - 1].id if 0 < number <= len(self.tasks) else None

    def heading(self, line: str) -> tuple[str, str] | None:
        """The question that a line such as "Q9: because" names, and whatever else the line says."""
        numbered = _NUMBERED.match(line[:200])
        rest = (line[numbered.end() :] if numbered else line).strip(" #*_.:-)\t")
        titled = self._titles.get(squeezed(rest[:200]).casefold())
        if numbered and 0 < int(numbered[1]) <= len(self.tasks):
            return titled or self.worksheet.tasks[int(numbered[1]) - 1].id, "" if titled else rest
        return (titled, "") if titled and line.startswith(("#", "*")) else None

    def written_questions_in(self, text: str) -> set[str]:
        """Those that any part of `text` names, by number."""
        numbers = {int(number) for pair in _MENTION.findall(text) for number in pair if number}
        return {task.id for task in self.tasks.values() if task.prose and task.number in numbers}

    def questions_answered_by(self, source: str) -> set[str]:
        return {id for statement in statements(source) for id in self.defined_by(statement)}

    def likeness(self, question: str, source: str) -> float:
        """The share of their words that `source` and the question's model answer have in common."""
        ours, theirs = (set(re.findall(r"\w+", each)) for each in (self._solved[question], source))
        return len(ours & theirs) / len(ours | theirs)

    def defined_by(self, statement: Statement) -> list[str]:
        """The questions whose names it sets. `kmeans = KMeans(3)` does not answer `def kmeans`."""
        names = sorted(statement.binds & self.asked_by.keys())
        return [
            self.asked_by[name]
            for name in names
            if statement.is_function or not self.is_function(name)
        ]

    def is_function(self, name: str) -> bool:
        """Whether a question asks for a function of this name."""
        return name in self.asked_by and f"def {name}(" in self.tasks[self.asked_by[name]].draft


def _asked_names(worksheet: Worksheet, solved: Mapping[str, str]) -> dict[str, set[str]]:
    """The names that each model answer sets, of those that its stub or its prompt mentions."""
    taken = {
        name
        for cell in worksheet.cells
        if cell.kind == "setup"
        for statement in statements(cell.source)
        for name in statement.binds
    }
    names = {}
    for task in worksheet.tasks:
        prompts = [c.source for c in worksheet.cells if (c.question, c.kind) == (task.id, "text")]
        mentioned = set(re.findall(r"`(\w+)`", " ".join(prompts)))
        mentioned |= {name for statement in statements(task.draft) for name in statement.reads}
        answer = statements("" if task.prose else solved.get(task.id, ""))
        bound = {
            name for statement in answer if not statement.is_import for name in statement.binds
        }
        names[task.id] = (bound & mentioned) - taken
        taken |= names[task.id]
    return names
