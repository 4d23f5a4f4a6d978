"""Deciding which question each of the student's cells belongs to.

A landmark says which question the cells after it belong to. Where there is none, code belongs to
the question whose names it sets. Nothing that the student wrote is left out.
"""

import re
from dataclasses import replace

from ..content.template import Template
from ..content.worksheet import PROSE_STUB, Cell
from ..core.code_text import Statement, statements
from ..core.records import UNPLACED, Piece, Role
from .landmarks import Landmarks
from .notebook import RawCell, clean

_FENCED = re.compile(r"```[a-z0-9]*\n(.*?)(?:```|\Z)", re.DOTALL)
_LOOKS_LIKE_CODE = re.compile(
    r"^(?:def \w+\(|import \w|\w+(?:, *\w+){0,9} *= |[\w.]{1,80}\()", re.MULTILINE
)


class Placer:
    """`pieces` has the student's own for each question, in the order in which they were met."""

    def __init__(self, cells: list[RawCell], landmarks: Landmarks, template: Template) -> None:
        self._template, self._standalone = template, landmarks.standalone
        self._order = list(template.tasks)
        self._question = UNPLACED if self._standalone else self._order[0]
        self._adrift = self._standalone  # no landmark says where the next cell belongs
        self._topic = ""  # the question that the student's own heading named last
        self._checked: set[str] = set()  # the questions whose check cell has gone by
        self._with_check = {
            given.question for given in landmarks.cells if given and given.kind == "check"
        }
        self._named: set[str] = set()  # the names that were asked for and have been set
        self._code_as_text: dict[Piece, str] = {}
        self.pieces: dict[str, list[Piece]] = {self._question: []}
        self.repairs: dict[str, None] = {}
        for cell, given, ahead in zip(
            cells, landmarks.cells, self._ahead(cells, landmarks), strict=True
        ):
            self._add(cell, given, *ahead)
        for question, pieces in self.pieces.items():
            if question in template.tasks and not template.tasks[question].prose:
                self._run_code_in_text(pieces)

    def _ahead(self, cells: list[RawCell], landmarks: Landmarks) -> list[tuple[list[str], str]]:
        """For each cell: the questions up to the next landmark, and any whose check cell is next."""
        found: list[tuple[list[str], str]] = []
        reachable, checked_next = self._order, ""
        for cell, given in zip(reversed(cells), reversed(landmarks.cells), strict=True):
            found.append((reachable, checked_next))
            is_check = given is not None and given.kind == "check"
            is_below_answer = given is not None and self._template.is_below_answer(given)
            lines = [] if cell.code else cell.source.split("\n")
            named = [given.question] if given else map(self._template.question_of_text, lines)
            if (question := next(filter(None, named), "")) and not self._standalone:
                reachable = self._order[: self._order.index(question) + is_below_answer]
            if cell.code and cell.source:
                checked_next = question if is_check else ""
        return found[::-1]

    def _add(
        self, cell: RawCell, given: Cell | None, reachable: list[str], checked_next: str
    ) -> None:
        alike = self._template.given_cells(cell.source)
        if given and not self._standalone:
            self._move_to(given.question, adrift=given in self._template.closing)
        if given and given.kind in ("answer", "prose"):
            self._add_answer(cell, given)
        elif not cell.code:
            self._add_text(cell)
        elif given and alike:
            self._pass_given(given, cell)
        elif given and given.kind == "check":  # the student has added to it, most likely above
            self._add_code(cell, cell.source)
            self._pass_given(given, cell)
        elif given:  # their edit runs after the original
            self._pass_given(given, cell)
            self._add_code(cell, cell.source)
        elif alike and not self._standalone:  # a copy of a given cell, or one that was moved
            self._pass_given(alike[0], cell)
        else:
            self._add_own_code(cell, reachable, checked_next)

    def _move_to(self, question: str, adrift: bool) -> None:
        self._question, self._adrift, self._topic = question, adrift, ""
        self.pieces.setdefault(question, [])

    def _pass_given(self, given: Cell, cell: RawCell) -> None:
        if given.kind == "setup":
            self.pieces[self._question].append(Piece("setup", given.source, text=cell.text))
        elif given.kind == "check" and self._question == given.question:
            # The last check cell counts, and one above the answer says nothing of it.
            self._checked.add(given.question)
            self._unmark_after_check()

    def _unmark_after_check(self) -> None:
        pieces = self.pieces[self._question]
        pieces[:] = [replace(piece, after_check=False) for piece in pieces]

    def _add_answer(self, cell: RawCell, given: Cell) -> None:
        self._checked.discard(given.question)
        self._unmark_after_check()
        if given.kind == "answer" and cell.code:
            self._add_code(cell, cell.source, is_answer=True)
            if given.question not in self._with_check and self._has_code(given.question):
                self._checked.add(given.question)  # its check cell stood right here
            return
        source = clean(cell.source.replace(PROSE_STUB, ""))
        if cell.images or not self._template.is_stub(source):
            self._keep_text(Piece("answer", source, True, cell.text, cell.images), cell)

    def _add_text(self, cell: RawCell) -> None:
        """It may mix the worksheet's lines with the student's own, and run on to other questions."""
        own: list[str] = []

        def keep_own() -> None:
            if source := clean("\n".join(own)):
                is_placed = self._topic or self._standalone or not self._adrift
                role: Role = "own" if is_placed else "loose"
                self._keep_text(Piece(role, source, True, cell.text, cell.images), cell)
            own.clear()

        for line in cell.source.replace(PROSE_STUB, "").split("\n"):
            if question := self._template.question_of_text(line):
                keep_own()
                self._follow_given_text(question, line)
            elif self._template.is_given_text(line, self._question):
                continue
            elif heading := self._template.heading(line):
                keep_own()
                self._follow_heading(heading[0])
                own += [line] if heading[1] else []
            else:
                own.append(self._template.without_prompt(line, self._question))
        keep_own()

    def _follow_given_text(self, question: str, line: str) -> None:
        if self._standalone:
            self._follow_heading(question)
        else:
            self._move_to(
                question, adrift=any(line in cell.source for cell in self._template.closing)
            )

    def _follow_heading(self, question: str) -> None:
        """Students number things in their own ways, so their headings move code only in a script."""
        is_code = not self._template.tasks[question].prose
        if self._standalone and is_code and not self._has_code(question):
            self._move_to(question, adrift=True)
        else:
            self._topic = question

    def _keep_text(self, piece: Piece, cell: RawCell) -> None:
        pieces = self.pieces.setdefault(self._topic or self._question, [])
        if piece not in pieces[-1:]:
            pieces.append(piece)
        if cell.may_hold_code and _LOOKS_LIKE_CODE.search(piece.source):
            self._code_as_text[piece] = "\n".join(_FENCED.findall(piece.source)) or piece.source

    def _run_code_in_text(self, pieces: list[Piece]) -> None:
        has_code = any(not piece.prose and piece.role != "setup" for piece in pieces)
        for index, piece in enumerate(pieces):
            if piece in self._code_as_text and (piece.role == "answer" or not has_code):
                pieces[index] = replace(piece, source=self._code_as_text[piece], prose=False)
                self.repairs["Ran code that was in a Markdown cell."] = None

    def _has_code(self, question: str) -> bool:
        pieces = self.pieces.get(question, [])
        return any(not piece.prose and piece.role != "setup" for piece in pieces)

    def _add_own_code(self, cell: RawCell, reachable: list[str], checked_next: str) -> None:
        # The code may be for any of these questions without running in another order than written.
        if not self._standalone:
            reachable = reachable[self._order.index(self._question) + 1 :]
        open_questions = {each for each in reachable if not self._has_code(each)} - {self._question}
        is_plain = not open_questions and self._question in self._with_check
        source = cell.source if is_plain else self._divide(cell, open_questions)
        if checked_next in open_questions and self._is_finished():
            self._move_to(checked_next, adrift=False)
        is_checked_next = bool(checked_next) and checked_next == self._question
        self._add_code(cell, source, is_answer=is_checked_next and not self._has_code(checked_next))

    def _divide(self, cell: RawCell, open_questions: set[str]) -> str:
        """Move on at each statement that sets an open question's name. Returns the last part."""
        pending: list[Statement] = []
        settled = 0  # how many of them are surely the current question's

        def cut(count: int) -> None:
            self._add_code(cell, "".join(each.text for each in pending[:count]))
            del pending[:count]

        for statement in statements(cell.source):
            named = self._named_above(statement) or self._template.defined_by(statement)
            question = next((each for each in named if each in open_questions), "")
            if question and self._question not in named:
                cut(self._start_of_answer(pending, statement, settled))
                self._move_to(question, adrift=True)
                earlier = [] if self._standalone else self._order[: self._order.index(question)]
                open_questions -= {question, *earlier}
                settled = len(pending) + 1
            elif self._sets_again(statement):
                # With no check cell, this is the last moment at which the first answer is whole.
                cut(len(pending))
                self._checked.add(self._question)
                settled = 0
            pending.append(statement)
            new_names = (statement.binds & self._asked_names()) - self._named
            if new_names and not self._template.is_stub(statement.source):
                self._named |= new_names
                settled = len(pending)
        return "".join(each.text for each in pending)

    def _asked_names(self) -> set[str]:
        return self._template.names.get(self._question, set())

    def _sets_again(self, statement: Statement) -> bool:
        names = self._asked_names()
        is_unchecked = self._question not in self._with_check | self._checked
        return is_unchecked and names <= self._named and statement.discards(names)

    def _is_finished(self) -> bool:
        """Whether the code that comes now is unlikely to be for the current question."""
        task = self._template.tasks.get(self._question)
        return task is None or task.prose or self._question in self._checked & self._with_check

    def _named_above(self, statement: Statement) -> list[str]:
        """The code questions that a comment such as "# Question 4" names."""
        headings = map(
            self._template.heading, statement.above.split("\n") if self._standalone else []
        )
        return [each[0] for each in headings if each and not self._template.tasks[each[0]].prose]

    def _start_of_answer(self, above: list[Statement], first: Statement, settled: int) -> int:
        """An answer starts with the statements that lead up to the first that sets its name."""
        if self._is_finished():
            return 0
        start, needed = len(above), first.reads - first.replaces
        for index in () if self._named_above(first) else reversed(range(settled, len(above))):
            statement = above[index]
            is_next_to_it = statement.is_import and start == index + 1
            if is_next_to_it or (not statement.is_import and statement.binds & needed):
                start, needed = index, (needed | statement.reads) - statement.replaces
        return start

    def _add_code(self, cell: RawCell, source: str, is_answer: bool = False) -> None:
        self._topic = ""
        source, pieces = clean(source), self.pieces[self._question]
        last = pieces[-1] if pieces else Piece("setup", "")
        if self._template.is_stub(source.replace(PROSE_STUB, "")) or last.source == source:
            return
        if not last.prose and last.role != "setup" and _continues(last.source, source):
            joined = f"{last.source}\n{source}"
            pieces[-1] = replace(last, source=joined, text=cell.text, images=cell.images, ran=False)
            self.repairs["Joined a statement that was split between two cells."] = None
            return
        role: Role = "answer" if is_answer else "loose" if self._adrift else "own"
        after_check = self._question in self._checked
        pieces.append(Piece(role, source, False, cell.text, cell.images, cell.ran, after_check))


def _continues(first: str, second: str) -> bool:
    last = first.rpartition("\n")[2]
    unfinished = last[:1].isspace() or last.endswith((":", ",", "(", "[", "{", "\\"))
    return unfinished and bool(re.match(r"\s|[)\]}]|(?:else|elif|except|finally)\b", second))
