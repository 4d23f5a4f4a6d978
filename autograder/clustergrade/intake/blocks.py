"""A notebook's or a script's cells -> a `Submission`, with one block of cells for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..content.template import Template
from ..core.code_text import statements
from ..core.records import UNPLACED, Piece, Submission
from .landmarks import Landmarks, damage
from .notebook import MAX_PROSE, RawCell
from .notes import loose_notes
from .placing import Placer

Blocks = dict[str, list[Piece]]
_A_REASON = 40  # characters


def from_cells(
    cells: list[RawCell], landmarks: Landmarks, template: Template, is_script: bool
) -> Submission:
    placer = Placer(cells, landmarks, template)
    repairs = list(placer.repairs)
    if landmarks.standalone:
        blocks = dict(_in_own_order(placer.pieces, template))
    else:
        blocks = dict(_in_worksheets_order(placer.pieces, template))
        repairs += [] if is_script else damage(cells, landmarks, template)
    return Submission(blocks, repairs=repairs)


def _setups(template: Template, questions: Sequence[str]) -> list[Piece]:
    given = template.worksheet.cells
    return [
        Piece("setup", c.source) for c in given if c.kind == "setup" and c.question in questions
    ]


def _in_worksheets_order(placed: Blocks, template: Template) -> Iterator[tuple[str, list[Piece]]]:
    """The given cells run as they were released, even if they were edited, moved or deleted."""
    for question in template.tasks:
        pieces, setups = placed.get(question, []), _setups(template, [question])
        answer = next((n for n, piece in enumerate(pieces) if piece.role == "answer"), 0)
        sources = [setup.source for setup in setups]
        if not set(sources) <= {piece.source for piece in pieces[:answer] if piece.role == "setup"}:
            saved = {piece.source: piece for piece in pieces if piece.role == "setup"}
            others = [p for p in pieces if p.role != "setup" or p.source not in sources]
            pieces = [saved.get(setup.source, setup) for setup in setups] + others
        yield question, pieces


def _in_own_order(placed: Blocks, template: Template) -> Iterator[tuple[str, list[Piece]]]:
    """The given cells supply what the code lacks, and overwrite nothing that it has set itself."""
    order, reached, own_names = list(template.tasks), 0, set[str]()
    for question in dict.fromkeys([*placed, *order]):
        pieces = placed.get(question, [])
        code = [each for piece in pieces if not piece.prose for each in statements(piece.source)]
        setups = _setups(template, order) if question == UNPLACED else []
        if code and question != UNPLACED:  # again, since a name such as `X` changes its meaning
            end = order.index(question) + 1
            setups = _setups(template, order[reached if end > reached else 0 : end])
            reached = end
        yield question, [_sparing(own_names, setup) for setup in setups] + pieces
        own_names |= {name for statement in code for name in statement.binds}


def _sparing(names: set[str], setup: Piece) -> Piece:
    # `_` is only ever a place to put what is not wanted.
    kept = [each.text for each in statements(setup.source) if not each.binds & (names - {"_"})]
    return replace(setup, source="".join(kept))


def with_notes(
    submission: Submission, template: Template, texts: Sequence[str], others: Sequence[Submission]
) -> Submission:
    """A person sees anything that may be a written answer.

    `texts` and `others` are the text files, and the other notebooks and scripts, that came with it.
    """
    works = [submission, *others]
    notes = [note for work in works for note in loose_notes(work.blocks, template)]
    notes += [Piece("own", text, prose=True) for text in texts]
    written = [task.id for task in template.worksheet.tasks if task.prose]
    answers = [piece for question in written for piece in submission.written(question)]
    blocks, repairs = dict(submission.blocks), list(submission.repairs)
    for question in (each for each in written if not submission.written(each)):
        found = [piece for other in others for piece in other.written(question)]
        found += [p for p in answers + notes if question in template.written_questions_in(p.source)]
        found += notes + _in_paragraphs(submission, written)
        if found:
            blocks[question] = [*blocks[question], _joined(found)]
            repairs.append("Passed loose notes to the marker, where a written answer was blank.")
    repairs = list(dict.fromkeys(repairs))
    return replace(submission, blocks=blocks, repairs=repairs, notes=_joined(notes).source)


def _in_paragraphs(submission: Submission, written: list[str]) -> list[Piece]:
    """A few sentences are asked for, so an answer with several paragraphs may be several answers."""
    answers = (submission.answer(question) for question in written)
    return [
        Piece("own", each, prose=True)
        for each in answers
        if sum(len(p) > _A_REASON for p in each.split("\n\n")) > 1
    ]


def _joined(notes: list[Piece]) -> Piece:
    source = "\n\n".join(dict.fromkeys(note.source for note in notes))[:MAX_PROSE]
    return Piece("own", source, prose=True, images=tuple(i for n in notes for i in n.images)[:6])
