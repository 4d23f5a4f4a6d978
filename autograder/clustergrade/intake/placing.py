"""Deciding which question each of the student's cells belongs to.

A landmark says which question the cells after it belong to. Where there is none, code belongs to
the question whose names it sets. Nothing that the student wrote is left out.
"""

import re
from dataclasses import dataclass, replace

from ..content.template import Template
from ..content.worksheet import PROSE_STUB, Cell
from ..core.code_text import Statement, only_imports, statements
from ..core.records import UNPLACED, Piece, Role
from .landmarks import Landmarks
from .notebook import RawCell, clean

_FENCED = re.compile(r"```[a-z0-9]*\n(.*?)(?:```|\Z)", re.DOTALL)  # a Markdown code block
_LOOKS_LIKE_CODE = re.compile(
    r"""
    ^(?: def\ \w+\(
       | import\ \w
       | \w+(?:,\ *\w+){0,9}\ *=[ ]  # an assignment
       | [\w.]{1,80}\(               # a call
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
# A cell that starts with an indent, a closing bracket or `else` cannot stand by itself.
_STARTS_MID_STATEMENT = re.compile(r"\s|[)\]}]|(?:else|elif|except|finally)\b")


@dataclass(frozen=True)
class _Ahead:
    """What the cells below a cell say about where it may belong."""

    reachable: list[str]  # the questions whose answers come before the next landmark
    checked_next: str  # the question whose check cell is the next code cell, or ""


class Placer:
    """Walks down the cells, keeping track of the current question.

    `pieces` ends up with each question's cells, in the order in which they were met. `repairs` is
    used as an ordered set of sentences.
    """

    def __init__(self, cells: list[RawCell], landmarks: Landmarks, template: Template) -> None:
        self._template = template
        self._standalone = landmarks.standalone
        self._order = list(template.tasks)
        self._question = UNPLACED if self._standalone else self._order[0]
        self._adrift = self._standalone  # no landmark says where the next cell belongs
        self._topic = ""  # the question that the student's own heading named last
        self._checked: set[str] = set()  # the questions whose check cell has gone by
        # The questions whose check cell is somewhere in the submission.
        self._with_check = {
            given.question for given in landmarks.cells if given and given.kind == "check"
        }
        self._named: set[str] = set()  # the names that were asked for and have been set
        self._code_as_text: dict[Piece, str] = {}  # a text cell -> the code that it seems to hold
        self.pieces: dict[str, list[Piece]] = {self._question: []}
        self.repairs: dict[str, None] = {}
        aheads = self._look_ahead(cells, landmarks)
        for cell, given, ahead in zip(cells, landmarks.cells, aheads, strict=True):
            self._add(cell, given, ahead)
        for question in self.pieces:
            if question in template.tasks and not template.tasks[question].prose:
                self._turn_text_into_code(question)

    def _look_ahead(self, cells: list[RawCell], landmarks: Landmarks) -> list[_Ahead]:
        """Work out what lies ahead of each cell, by walking up from the last."""
        aheads = []
        reachable, checked_next = self._order, ""
        for cell, given in zip(reversed(cells), reversed(landmarks.cells), strict=True):
            aheads.append(_Ahead(reachable, checked_next))
            question = self._question_shown_by(cell, given)
            if question and not self._standalone:
                reachable = self._order[: self._order.index(question)]
                if given and self._template.is_below_answer(given):
                    reachable.append(question)
            if cell.code and cell.source:
                checked_next = question if given and given.kind == "check" else ""
        return aheads[::-1]

    def _question_shown_by(self, cell: RawCell, given: Cell | None) -> str:
        """Return the question of a landmark or of the worksheet's text, or "" for any other cell."""
        if given:
            return given.question
        if not cell.code:
            for line in cell.source.split("\n"):
                if question := self._template.question_of_text(line):
                    return question
        return ""

    def _add(self, cell: RawCell, given: Cell | None, ahead: _Ahead) -> None:
        """Place one cell. `given` is the template cell that it came from, if any."""
        same_source = self._template.given_cells(cell.source)
        if given and not self._standalone:
            self._move_to(given.question, adrift=given in self._template.closing)
        if given and given.kind in ("answer", "prose"):
            self._add_answer(cell, given)
        elif not cell.code:
            self._add_text(cell)
        elif given and same_source:
            self._add_given(given, cell)
        elif given and given.kind == "check":
            # The student has added code to a check cell, most likely above the check.
            self._add_code(cell, cell.source)
            self._add_given(given, cell)
        elif given:
            # The student has edited a given cell. Their version runs after the original.
            self._add_given(given, cell)
            self._add_code(cell, cell.source)
        elif same_source and not self._standalone:  # a given cell that was copied or moved
            self._add_given(same_source[0], cell)
        else:
            self._add_own_code(cell, ahead)

    def _move_to(self, question: str, adrift: bool) -> None:
        self._question, self._adrift, self._topic = question, adrift, ""
        self.pieces.setdefault(question, [])

    def _add_given(self, given: Cell, cell: RawCell) -> None:
        """Keep a given cell's code as it was released, or note that a check cell has gone by."""
        if given.kind == "setup":
            self.pieces[self._question].append(Piece("setup", given.source, text=cell.text))
        elif given.kind == "tryout":
            # It is not run, but the student's later cells may count on what it imports.
            if imports := only_imports(given.source):
                self.pieces[self._question].append(Piece("setup", imports))
        elif given.kind == "check" and self._question == given.question:
            # If the check cell was copied, the answer is judged at the last copy.
            self._checked.add(given.question)
            self._unmark_after_check()

    def _unmark_after_check(self) -> None:
        pieces = self.pieces[self._question]
        pieces[:] = [replace(piece, after_check=False) for piece in pieces]

    def _add_answer(self, cell: RawCell, given: Cell) -> None:
        # A check cell that stood above the answer cell cannot have checked it.
        self._checked.discard(given.question)
        self._unmark_after_check()
        if given.kind == "answer" and cell.code:
            self._add_code(cell, cell.source, is_answer=True)
            if given.question not in self._with_check and self._has_code(given.question):
                self._checked.add(given.question)  # the deleted check cell stood here
            return
        source = clean(cell.source.replace(PROSE_STUB, ""))
        if cell.images or not self._template.is_stub(source):
            self._keep_text(_text_piece("answer", source, cell), cell)

    def _add_text(self, cell: RawCell) -> None:
        """Keep the student's own lines of a text cell.

        The cell may mix them with the worksheet's lines, and may run on through several questions.
        """
        own: list[str] = []

        def keep_own() -> None:
            if source := clean("\n".join(own)):
                is_placed = self._topic or self._standalone or not self._adrift
                role: Role = "own" if is_placed else "loose"
                self._keep_text(_text_piece(role, source, cell), cell)
            own.clear()

        for line in cell.source.replace(PROSE_STUB, "").split("\n"):
            if question := self._template.question_of_text(line):
                keep_own()
                self._follow_given_text(question, line)
            elif self._template.is_given_text(line, self._question):
                continue
            elif heading := self._template.heading(line):
                keep_own()
                question, rest_of_line = heading
                self._follow_heading(question)
                if rest_of_line:
                    own.append(line)
            else:
                own.append(self._template.without_prompt(line, self._question))
        keep_own()

    def _follow_given_text(self, question: str, line: str) -> None:
        if self._standalone:
            self._follow_heading(question)
        else:
            is_closing = any(line in cell.source for cell in self._template.closing)
            self._move_to(question, adrift=is_closing)

    def _follow_heading(self, question: str) -> None:
        """Send the text under a student's heading to the question that it names.

        Students number things in their own ways, so a heading moves code too only in work without
        the template, where there is no better sign.
        """
        is_code = not self._template.tasks[question].prose
        if self._standalone and is_code and not self._has_code(question):
            self._move_to(question, adrift=True)
        else:
            self._topic = question

    def _keep_text(self, piece: Piece, cell: RawCell) -> None:
        pieces = self.pieces.setdefault(self._topic or self._question, [])
        if not pieces or pieces[-1] != piece:
            pieces.append(piece)
        if cell.may_hold_code and _LOOKS_LIKE_CODE.search(piece.source):
            self._code_as_text[piece] = "\n".join(_FENCED.findall(piece.source)) or piece.source

    def _turn_text_into_code(self, question: str) -> None:
        """Recover code from Markdown, if that is the answer cell or the question has no other."""
        pieces = self.pieces[question]
        has_code = self._has_code(question)
        for index, piece in enumerate(pieces):
            if piece in self._code_as_text and (piece.role == "answer" or not has_code):
                pieces[index] = replace(piece, source=self._code_as_text[piece], prose=False)
                self.repairs["Ran code that was in a Markdown cell."] = None

    def _has_code(self, question: str) -> bool:
        pieces = self.pieces.get(question, [])
        return any(not piece.prose and piece.role != "setup" for piece in pieces)

    def _add_own_code(self, cell: RawCell, ahead: _Ahead) -> None:
        """Place a code cell that the student added, which may answer several questions."""
        # A question is open if it has no code yet, and could take this without changing the order
        # in which the cells were written.
        reachable = ahead.reachable
        if not self._standalone:
            reachable = reachable[self._order.index(self._question) + 1 :]
        open_questions = {id for id in reachable if id != self._question and not self._has_code(id)}
        source = cell.source
        if open_questions or self._question not in self._with_check:
            source = self._share_out(cell, open_questions)
        if ahead.checked_next in open_questions and self._is_finished():
            self._move_to(ahead.checked_next, adrift=False)
        is_just_above_check = bool(ahead.checked_next) and ahead.checked_next == self._question
        is_answer = is_just_above_check and not self._has_code(self._question)
        self._add_code(cell, source, is_answer=is_answer)

    def _share_out(self, cell: RawCell, open_questions: set[str]) -> str:
        """Cut a cell wherever it starts to answer an open question, and add all but the last part.

        Returns the last part. The questions that are reached or passed leave `open_questions`.
        """
        pending: list[Statement] = []
        settled = 0  # how many of the pending statements are surely the current question's

        def add_first(count: int) -> None:
            self._add_code(cell, "".join(statement.text for statement in pending[:count]))
            del pending[:count]

        for statement in statements(cell.source):
            named = self._named_above(statement) or self._template.defined_by(statement)
            opened = [question for question in named if question in open_questions]
            if opened and self._question not in named:
                question = opened[0]
                add_first(self._start_of_answer(pending, statement, settled))
                self._move_to(question, adrift=True)
                open_questions.remove(question)
                if not self._standalone:
                    open_questions.difference_update(self._order[: self._order.index(question)])
                settled = len(pending) + 1
            elif self._overwrites_answer(statement):
                # There is no check cell, so the answer is judged here, while it is still whole.
                add_first(len(pending))
                self._checked.add(self._question)
                settled = 0
            pending.append(statement)
            new_names = (statement.binds & self._asked_names()) - self._named
            if new_names and not self._template.is_stub(statement.source):
                self._named |= new_names
                settled = len(pending)
        return "".join(statement.text for statement in pending)

    def _asked_names(self) -> set[str]:
        return self._template.names.get(self._question, set())

    def _overwrites_answer(self, statement: Statement) -> bool:
        """Whether it discards part of a complete answer that has no check cell to be judged at."""
        names = self._asked_names()
        is_unchecked = self._question not in self._with_check | self._checked
        return is_unchecked and names <= self._named and statement.discards(names)

    def _is_finished(self) -> bool:
        """Whether the code that comes now is unlikely to be for the current question."""
        task = self._template.tasks.get(self._question)
        return task is None or task.prose or self._question in self._checked & self._with_check

    def _named_above(self, statement: Statement) -> list[str]:
        """Return the code questions named by comments such as "# Question 4" above a statement."""
        if not self._standalone:
            return []
        questions = []
        for line in statement.above.split("\n"):
            if heading := self._template.heading(line):
                questions.append(heading[0])
        return [question for question in questions if not self._template.tasks[question].prose]

    def _start_of_answer(self, above: list[Statement], first: Statement, settled: int) -> int:
        """Return the index in `above` at which the next question's answer starts.

        `first` is the first statement to set one of that question's names. The answer also takes
        the statements that it depends on and the imports just before them, but never any of the
        first `settled`.
        """
        if self._is_finished():
            return 0
        start = len(above)
        if self._named_above(first):  # the student's own heading shows where it starts
            return start
        needed = first.reads - first.replaces
        for index in reversed(range(settled, len(above))):
            statement = above[index]
            is_import_just_above = statement.is_import and start == index + 1
            sets_what_is_needed = not statement.is_import and bool(statement.binds & needed)
            if is_import_just_above or sets_what_is_needed:
                start = index
                needed = (needed | statement.reads) - statement.replaces
        return start

    def _add_code(self, cell: RawCell, source: str, is_answer: bool = False) -> None:
        """Give code to the current question, unless it is a stub or repeats the cell before it."""
        self._topic = ""
        source = clean(source)
        pieces = self.pieces[self._question]
        last = pieces[-1] if pieces else Piece("setup", "")
        if self._template.is_stub(source.replace(PROSE_STUB, "")) or last.source == source:
            return
        if not last.prose and last.role != "setup" and _continues(last.source, source):
            joined = f"{last.source}\n{source}"
            pieces[-1] = replace(last, source=joined, text=cell.text, images=cell.images, ran=False)
            self.repairs["Joined a statement that was split between two cells."] = None
            return
        role: Role
        if is_answer:
            role = "answer"
        elif self._adrift:
            role = "loose"
        else:
            role = "own"
        after_check = self._question in self._checked
        pieces.append(
            Piece(
                role,
                source,
                text=cell.text,
                images=cell.images,
                ran=cell.ran,
                after_check=after_check,
            )
        )


def _text_piece(role: Role, source: str, cell: RawCell) -> Piece:
    return Piece(role, source, prose=True, text=cell.text, images=cell.images)


def _continues(first: str, second: str) -> bool:
    """Whether two cells are the halves of one statement."""
    last_line = first.rpartition("\n")[2]
    may_go_on = last_line[:1].isspace() or last_line.endswith((":", ",", "(", "[", "{", "\\"))
    return may_go_on and bool(_STARTS_MID_STATEMENT.match(second))
