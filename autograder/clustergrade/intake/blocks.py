"""Sorting a notebook's cells into one block for each question.

Any cell of the template that can still be recognised says which question the cells after it belong
to. Everything that the student wrote is kept, wherever it is.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ..authoring.worksheet import CODE_STUB, PROSE_STUB, Cell, Worksheet
from ..records import WHOLE, Piece, Submission
from .notebook import MAX_PROSE, RawCell

_FENCED = re.compile(r"```[a-z0-9]*\n(.*?)(?:```|\Z)", re.DOTALL)
_LOOKS_LIKE_CODE = re.compile(r"^(?:def \w+\(|[\w, ]{1,80}= |plt\.\w+\()", re.MULTILINE)


def _words(text: str) -> str:
    return " ".join(text.split())


def _title(text: str) -> str:
    """A heading, without the points, which may have changed since the release."""
    return text.partition("\n")[0].partition(" (")[0] if text.startswith("##") else ""


def _recognise(cells: list[RawCell], worksheet: Worksheet) -> list[Cell | None]:
    """The template cell that each cell is. A copy of one counts as the student's own."""
    by_id = {cell.id: cell for cell in worksheet.cells}
    found: list[Cell | None] = [None] * len(cells)
    for key in ("id", "grade_id"):
        for index, cell in enumerate(cells):
            if found[index] is None and cell.grade_id in ("", getattr(cell, key)):
                found[index] = by_id.pop(getattr(cell, key), None)
    by_text: dict[str, list[Cell]] = {}
    for given in worksheet.cells:
        if given.kind not in ("answer", "prose"):
            key = _title(given.source) if given.kind == "text" else ""
            by_text.setdefault(key or _words(given.source), []).append(given)
    for index, cell in enumerate(cells):
        same = by_text.get(_title(cell.source)) or by_text.get(_words(cell.source), [])
        if found[index] is None and len(same) == 1:
            found[index] = same[0]
    return found


def from_notebook(cells: list[RawCell], worksheet: Worksheet) -> Submission:
    found = _recognise(cells, worksheet)
    if not any(given and given.kind != "setup" for given in found):
        code = [Piece("own", c.source, text=c.text, images=c.images) for c in cells if c.code]
        notes = "\n\n".join(cell.source for cell in cells if not cell.code)
        return _undivided(code, {task.id: notes for task in worksheet.tasks}, worksheet)
    sorter = _Sorter(worksheet)
    for cell, given in zip(cells, found, strict=True):
        sorter.add(cell, given)
    return Submission(sorter.blocks(), repairs=sorter.repairs + _damage(cells, found, worksheet))


class _Sorter:
    def __init__(self, worksheet: Worksheet) -> None:
        self._worksheet = worksheet
        self._prose = {task.id for task in worksheet.tasks if task.prose}
        self._unchanged = {_words(cell.source) for cell in worksheet.cells} | {
            "",
            _words(CODE_STUB),
        }
        self._pieces: dict[str, list[Piece]] = {task.id: [] for task in worksheet.tasks}
        self._question = worksheet.tasks[0].id
        self._setups = {cell.source for cell in worksheet.cells if cell.kind == "setup"}
        self._notes: list[str] = []
        self.repairs: list[str] = []

    def add(self, cell: RawCell, given: Cell | None) -> None:
        source = cell.source
        if given:
            self._question = given.question
            if given.kind == "text":  # all that can matter is an answer typed under the prompt
                source = source.partition(given.source.rpartition("\n")[2])[2].strip()
        is_answer = given is not None and given.kind in ("answer", "prose")
        if not cell.code or self._question in self._prose:
            source = source.replace(PROSE_STUB, "").strip("\n")
        pieces = self._pieces[self._question]
        if given is None and source in self._setups:  # one of several that are alike
            pieces.append(Piece("setup", source))
        if _words(source) in self._unchanged or (pieces and pieces[-1].source == source):
            return
        prose = not cell.code or (is_answer and self._question in self._prose)
        piece = Piece("answer" if is_answer else "own", source, prose, cell.text, cell.images)
        if (
            pieces
            and not (prose or pieces[-1].prose or pieces[-1].role == "setup")
            and _continues(pieces[-1].source, source)
        ):
            joined = f"{pieces[-1].source}\n{source}"
            pieces[-1] = replace(pieces[-1], source=joined, text=cell.text, images=cell.images)
            self._repaired("Joined a statement that was split between two cells.")
        else:
            pieces.append(piece)
        commented = all(line.startswith("#") for line in source.split("\n"))
        sentence = (prose or commented) and len(source.split()) >= 8
        if sentence and not is_answer and self._question not in self._prose:
            self._notes.append(source)

    def _repaired(self, sentence: str) -> None:
        if sentence not in self.repairs:
            self.repairs.append(sentence)

    def blocks(self) -> dict[str, list[Piece]]:
        return {
            question: _setup(self._worksheet, question)
            + (self._as_prose if question in self._prose else self._as_code)(pieces)
            for question, pieces in self._pieces.items()
        }

    def _as_code(self, pieces: list[Piece]) -> list[Piece]:
        has_code = any(not piece.prose and piece.role != "setup" for piece in pieces)
        for index, piece in enumerate(pieces):
            stands_in = not has_code and _LOOKS_LIKE_CODE.search(piece.source)
            if piece.prose and (piece.role == "answer" or stands_in):
                source = "\n".join(_FENCED.findall(piece.source)) or piece.source
                pieces[index] = replace(piece, source=source, prose=False)
                self._repaired("Ran code that was in a Markdown cell.")
        return pieces

    def _as_prose(self, pieces: list[Piece]) -> list[Piece]:
        """A person sees anything that may be the answer, since a blank is marked 0 unseen."""
        if self._notes and all(piece.role == "setup" for piece in pieces):
            self._repaired("Passed loose notes to the marker, where a written answer was blank.")
            return [Piece("own", "\n\n".join(self._notes)[:MAX_PROSE], prose=True)]
        return pieces


def _continues(first: str, second: str) -> bool:
    last = first.rpartition("\n")[2]
    unfinished = last[:1].isspace() or last.endswith((":", ",", "(", "[", "{", "\\"))
    return unfinished and bool(re.match(r"\s|[)\]}]|(?:else|elif|except|finally)\b", second))


def _setup(worksheet: Worksheet, question: str) -> list[Piece]:
    """The given cells run as they were released, even if they were edited or deleted."""
    given = [cell for cell in worksheet.cells if cell.kind == "setup" and cell.question == question]
    return [Piece("setup", cell.source) for cell in given]


def _damage(cells: list[RawCell], found: list[Cell | None], worksheet: Worksheet) -> list[str]:
    order = {cell.id: index for index, cell in enumerate(worksheet.cells)}
    places = [
        order[given.id] for given in found if given and given.kind in ("answer", "prose", "check")
    ]
    present = {given.id for given in found if given}
    copies = Counter(cell.grade_id for cell in cells if cell.grade_id)
    lost = {cell.kind for cell in worksheet.cells if cell.id not in present}
    seen = {
        "Read a duplicated or split cell together with its original.": max(
            copies.values(), default=0
        )
        > 1,
        "Ran the answers in the worksheet's order, not the notebook's.": any(
            a > b for a, b in pairwise(places)
        ),
        "Found answers by their place, as their cells were missing or unmarked.": lost
        & {"answer", "prose"},
        "Restored a check cell that was missing.": "check" in lost,
    }
    return [sentence for sentence, happened in seen.items() if happened]


def from_script(text: str, worksheet: Worksheet) -> Submission:
    """An exported notebook keeps its prose as comments, between a prompt and the next cell."""
    lines = [re.sub(r"^#(?: |$)", "", line).strip().strip('"') for line in text.split("\n")]
    given = {line.strip() for cell in worksheet.cells for line in cell.source.split("\n")} - {""}
    prose = {}
    for prompt, cell in pairwise(worksheet.cells):
        last = prompt.source.rpartition("\n")[2]
        if cell.kind == "prose" and last in lines:
            answer = []
            for line in lines[lines.index(last) + 1 :]:
                if line in given or line.startswith("##"):
                    break
                answer += [line] * (not re.match(r"%%|In ?\[", line))
            prose[cell.id] = "\n".join(answer).strip()
    return _undivided([Piece("own", text)], prose, worksheet)


def _undivided(code: list[Piece], prose: dict[str, str], worksheet: Worksheet) -> Submission:
    # In reverse, so that a name that is loaded several times has its first meaning.
    setup = [piece for task in worksheet.tasks for piece in _setup(worksheet, task.id)][::-1]
    blocks = {WHOLE: setup + [piece for piece in code if piece.source]}
    for task in worksheet.tasks:
        text = prose.get(task.id, "").strip()[:MAX_PROSE] if task.prose else ""
        blocks[task.id] = [Piece("own", text, prose=True)] if text else []
    return Submission(blocks)
