"""Which cells are the template's. They are the landmarks by which the student's own are placed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from ..content.template import Template
from ..content.worksheet import Cell
from .notebook import RawCell

_CHECK_CALL = re.compile(r"""(?m)^check\(["']([\w-]+)["']\)""")


@dataclass(frozen=True)
class Landmarks:
    cells: list[Cell | None]  # for each of the student's, the template's that it is
    standalone: bool  # it was not written in the template
    foreign: bool  # it was written in another worksheet


def find_landmarks(cells: list[RawCell], template: Template) -> Landmarks:
    by_id = _by_id(cells, template)
    found = _by_source(cells, by_id, template)
    headed = {
        template.question_of_text(line)
        for cell in cells
        if not cell.code
        for line in cell.source.split("\n")
        if line.startswith("### ")
    }
    kinds = Counter(given.kind for given in set(found) if given)
    expected = Counter(given.kind for given in template.worksheet.cells)
    standalone = not (
        any(given and given.kind in ("answer", "prose") for given in by_id)
        or 2 * len(headed - {None}) > len(template.tasks)
        or any(2 * kinds[kind] > expected[kind] for kind in ("setup", "check"))
    )
    if standalone:  # where `import numpy as np` is the student's own line, and no sign of a place
        found = [given if given and given.kind == "check" else None for given in found]
    return Landmarks(found, standalone, _is_foreign(cells, template))


def _by_id(cells: list[RawCell], template: Template) -> list[Cell | None]:
    """A copy of a cell counts as the student's own."""
    unclaimed = {cell.id: cell for cell in template.worksheet.cells}
    found: list[Cell | None] = [None] * len(cells)
    for key in ("id", "grade_id"):
        for index, cell in enumerate(cells):
            if found[index] is None and cell.grade_id in ("", getattr(cell, key)):
                found[index] = unclaimed.pop(getattr(cell, key), None)
    return found


def _by_source(
    cells: list[RawCell], by_id: list[Cell | None], template: Template
) -> list[Cell | None]:
    """A student may well type what a given cell says, such as `import numpy as np`. So only a check
    cell is known by its source alone; any other must also come where the template has it."""
    found = list(by_id)
    for index, cell in enumerate(cells):
        if cell.code and not found[index]:
            found[index] = next(
                (c for c in template.given_cells(cell.source) if c.kind == "check"), None
            )
    if all(
        given or not template.given_cells(c.source) for c, given in zip(cells, found, strict=True)
    ):
        return found
    # Both sequences as tokens: a code cell's source, or a question's id for its text.
    ours = [(c, c.question if c.kind == "text" else c.source) for c in template.worksheet.cells]
    theirs: list[tuple[int, str]] = []
    for index, (cell, given) in enumerate(zip(cells, found, strict=True)):
        if given:
            theirs.append((index, given.question if given.kind == "text" else given.source))
        elif not cell.code:
            named = dict.fromkeys(map(template.question_of_text, cell.source.split("\n")))
            theirs += [(index, question) for question in named if question]
        elif alike := template.given_cells(cell.source):
            theirs.append((index, alike[0].source))
    for at_ours, at_theirs in _common_subsequence([t for _, t in ours], [t for _, t in theirs]):
        index = theirs[at_theirs][0]
        if cells[index].code and not found[index] and ours[at_ours][0] not in by_id:
            found[index] = ours[at_ours][0]
    return found


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """The places, in each, of a longest one. difflib is greedy, and the template repeats itself."""
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, j in product(reversed(range(len(first))), reversed(range(len(second)))):
        with_both = longest[i + 1][j + 1] + (first[i] == second[j])
        longest[i][j] = max(with_both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] > longest[i][j + 1]:
            i += 1
        else:
            j += 1


def _is_foreign(cells: list[RawCell], template: Template) -> bool:
    """All worksheets share some cells, but each has its own questions."""
    named = {cell.grade_id.removeprefix("check-") for cell in cells if cell.grade_id}
    named |= {id for cell in cells if cell.code for id in _CHECK_CALL.findall(cell.source)}
    return len(named - template.tasks.keys()) > max(1, len(named & template.tasks.keys()))


def damage(cells: list[RawCell], landmarks: Landmarks, template: Template) -> list[str]:
    """What was repaired in a notebook that began as the template."""
    given_cells = template.worksheet.cells
    present = [given for given in landmarks.cells if given]
    marked = [given for given in present if given.kind in ("answer", "prose", "check")]
    places = list(map(given_cells.index, marked))
    copies = Counter(cell.grade_id for cell in cells if cell.grade_id)
    lost = {given.kind for given in set(given_cells) - set(present)}
    repairs = []
    if max(copies.values(), default=0) > 1:
        repairs.append("Read a duplicated or split cell together with its original.")
    if any(earlier > later for earlier, later in pairwise(places)):
        repairs.append("Ran the answers in the worksheet's order, not the notebook's.")
    if lost & {"answer", "prose"}:
        repairs.append("Found answers by their place, as their cells were missing or unmarked.")
    if "check" in lost:
        repairs.append("Restored a check cell that was missing.")
    return repairs
