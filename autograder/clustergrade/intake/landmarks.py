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
    cells: list[Cell | None]  # for each submitted cell, the template cell that it came from
    standalone: bool  # it was not written in the template
    foreign: bool  # it was written in another worksheet


def find_landmarks(cells: list[RawCell], template: Template) -> Landmarks:
    """Match the submitted cells to the template's: by id, and then by source and position."""
    by_id = _match_by_id(cells, template)
    matches = _match_check_cells(cells, by_id, template)
    matches = _match_by_position(cells, matches, by_id, template)
    standalone = not _began_as_template(cells, by_id, matches, template)
    if standalone:
        # In such work a line like `import numpy as np` is the student's own, and marks no place.
        matches = [given if given and given.kind == "check" else None for given in matches]
    return Landmarks(matches, standalone, _is_foreign(cells, template))


def _began_as_template(
    cells: list[RawCell], by_id: list[Cell | None], matches: list[Cell | None], template: Template
) -> bool:
    """Whether it has an answer cell's id, or most of the headings, set-up cells or check cells."""
    if any(given and given.kind in ("answer", "prose") for given in by_id):
        return True
    text = "\n".join(cell.source for cell in cells if not cell.code)
    headings = [line for line in text.split("\n") if line.startswith("### ")]
    headed_questions = set(map(template.question_of_text, headings)) - {None}
    if len(headed_questions) > len(template.tasks) / 2:
        return True
    present = Counter(given.kind for given in set(matches) if given)
    expected = Counter(given.kind for given in template.worksheet.cells)
    return any(present[kind] > expected[kind] / 2 for kind in ("setup", "check"))


def _match_by_id(cells: list[RawCell], template: Template) -> list[Cell | None]:
    """Match by Jupyter's cell id, and then by nbgrader's `grade_id`.

    Each template cell is matched at most once, so a copy of it counts as the student's own.
    """
    unclaimed = {cell.id: cell for cell in template.worksheet.cells}
    matches: list[Cell | None] = [None] * len(cells)
    for index, cell in enumerate(cells):
        if cell.grade_id in ("", cell.id):  # if the two ids disagree, nbgrader's is trusted
            matches[index] = unclaimed.pop(cell.id, None)
    for index, cell in enumerate(cells):
        if matches[index] is None:
            matches[index] = unclaimed.pop(cell.grade_id, None)
    return matches


def _match_check_cells(
    cells: list[RawCell], matches: list[Cell | None], template: Template
) -> list[Cell | None]:
    """Add the check cells, which are distinctive enough to be known by their source alone."""
    matches = list(matches)
    for index, cell in enumerate(cells):
        if cell.code and not matches[index]:
            checks = [given for given in template.given_cells(cell.source) if given.kind == "check"]
            if checks:
                matches[index] = checks[0]
    return matches


def _match_by_position(
    cells: list[RawCell], matches: list[Cell | None], by_id: list[Cell | None], template: Template
) -> list[Cell | None]:
    """Add the code cells that have both the source and the position of a template cell.

    The source is not enough, since a student may well type `import numpy as np` for themselves.
    """
    unmatched = [cell for cell, given in zip(cells, matches, strict=True) if not given]
    if not any(template.given_cells(cell.source) for cell in unmatched):
        return matches
    given_cells = template.worksheet.cells
    tokens: list[str] = []
    cell_of_token: list[int] = []
    for index, (cell, match) in enumerate(zip(cells, matches, strict=True)):
        for token in _submitted_tokens(cell, match, template):
            tokens.append(token)
            cell_of_token.append(index)
    matches = list(matches)
    for in_template, in_tokens in _common_subsequence(list(map(_token, given_cells)), tokens):
        given, index = given_cells[in_template], cell_of_token[in_tokens]
        if cells[index].code and not matches[index] and given not in by_id:
            matches[index] = given
    return matches


def _token(given: Cell) -> str:
    """Return what stands for a template cell when it is aligned with the submitted cells."""
    return given.question if given.kind == "text" else given.source


def _submitted_tokens(cell: RawCell, match: Cell | None, template: Template) -> list[str]:
    """Return the tokens of the template cells that a submitted cell may be."""
    if match:
        return [_token(match)]
    if not cell.code:  # an export may have joined the text of several questions
        questions = dict.fromkeys(map(template.question_of_text, cell.source.split("\n")))
        return [question for question in questions if question]
    alike = template.given_cells(cell.source)
    return [alike[0].source] if alike else []


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of indices of a longest common subsequence.

    difflib will not do, because it is greedy and the template repeats some of its cells.
    """
    # longest[i][j] is the length of the answer for first[i:] and second[j:].
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, j in product(reversed(range(len(first))), reversed(range(len(second)))):
        with_both = longest[i + 1][j + 1] + (1 if first[i] == second[j] else 0)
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
    """Whether the cells name several unknown questions, and more of those than of ours."""
    named = set()
    for cell in cells:
        if cell.grade_id:
            named.add(cell.grade_id.removeprefix("check-"))
        if cell.code:
            named.update(_CHECK_CALL.findall(cell.source))
    ours, unknown = named & template.tasks.keys(), named - template.tasks.keys()
    return len(unknown) > 1 and len(unknown) > len(ours)


def damage(cells: list[RawCell], landmarks: Landmarks, template: Template) -> list[str]:
    """Return a sentence for each repair to a notebook that began as the template."""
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
