"""A notebook's or a script's cells -> a `Submission`, with one block of cells for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..content.template import Template
from ..core.code_text import names_set_by, statements
from ..core.records import UNPLACED, Piece, Submission
from .landmarks import Landmarks, damage
from .notebook import MAX_IMAGES, MAX_PROSE, RawCell
from .notes import loose_notes
from .placing import Placer

Blocks = dict[str, list[Piece]]
_SHORTEST_REASON = 40  # characters; a shorter paragraph is unlikely to be an answer by itself


def from_cells(
    cells: list[RawCell], landmarks: Landmarks, template: Template, is_script: bool
) -> Submission:
    placer = Placer(cells, landmarks, template)
    repairs = list(placer.repairs)
    if landmarks.standalone:
        blocks = dict(_in_own_order(placer.pieces, template))
    else:
        blocks = dict(_in_worksheets_order(placer.pieces, template))
        if not is_script:
            repairs += damage(cells, landmarks, template)
    return Submission(blocks, repairs=repairs)


def _in_worksheets_order(placed: Blocks, template: Template) -> Iterator[tuple[str, list[Piece]]]:
    """Yield each question's block, for work that was written in the template."""
    for question in template.tasks:
        yield question, _with_setups(placed.get(question, []), template.setups([question]))


def _with_setups(pieces: list[Piece], setups: list[Piece]) -> list[Piece]:
    """Make sure that the set-up cells run before the answer, even if they were moved or deleted."""
    roles = [piece.role for piece in pieces]
    above_answer = pieces[: roles.index("answer")] if "answer" in roles else []
    required = {setup.source for setup in setups}
    if required <= {piece.source for piece in above_answer if piece.role == "setup"}:
        return pieces
    # The student's copy of a set-up cell is preferred, because it has their saved output.
    copies = {piece.source: piece for piece in pieces if piece.role == "setup"}
    others = [piece for piece in pieces if piece.role != "setup" or piece.source not in required]
    return [copies.get(setup.source, setup) for setup in setups] + others


def _in_own_order(placed: Blocks, template: Template) -> Iterator[tuple[str, list[Piece]]]:
    """Yield each question's block, for work that was written without the template.

    The code runs in the student's order. The worksheet's set-up cells are put in front of it to
    supply what it lacks, but never overwrite a name that the student has set.
    """
    order = list(template.tasks)
    prepared = 0  # how many questions, from the first on, have had their set-up cells run
    own_names: set[str] = set()
    for question in dict.fromkeys([*placed, *order]):
        pieces = placed.get(question, [])
        code = [piece.source for piece in pieces if not piece.prose]
        setups = []
        if question == UNPLACED:
            setups = template.setups(order)
        elif any(code):
            # Set-up cells reuse names such as `X`, so they run again up to this question. If the
            # student has gone back to an earlier question, they run again from the start.
            end = order.index(question) + 1
            start = prepared if prepared < end else 0
            setups = template.setups(order[start:end])
            prepared = end
        yield question, [_without_setting(own_names, setup) for setup in setups] + pieces
        for source in code:
            own_names |= names_set_by(source)


def _without_setting(names: set[str], setup: Piece) -> Piece:
    """Remove from a set-up cell the statements that would set any of these names."""
    protected = names - {"_"}  # `_` holds only values that are being thrown away
    kept = [
        statement.text for statement in statements(setup.source) if not statement.binds & protected
    ]
    return replace(setup, source="".join(kept))


def with_notes(
    submission: Submission, template: Template, texts: Sequence[str], others: Sequence[Submission]
) -> Submission:
    """Fill each blank written answer with any text that may be it, so that a marker sees that text.

    `texts` and `others` are the text files, and the other notebooks and scripts, that came with it.
    """
    notes = [note for work in [submission, *others] for note in loose_notes(work.blocks, template)]
    notes += [Piece("own", text, prose=True) for text in texts]
    prose_questions = [task.id for task in template.worksheet.tasks if task.prose]
    answers = [piece for question in prose_questions for piece in submission.written(question)]
    blocks, repairs = dict(submission.blocks), list(submission.repairs)
    for question in prose_questions:
        if submission.written(question):
            continue
        # The likeliest come first: an answer in another file, then text that names the question.
        possible = [piece for other in others for piece in other.written(question)]
        possible += [
            piece
            for piece in answers + notes
            if question in template.written_questions_in(piece.source)
        ]
        possible += notes + _answers_in_several_paragraphs(submission, prose_questions)
        if possible:
            blocks[question] = [*blocks[question], _joined(possible)]
            repairs.append("Passed loose notes to the marker, where a written answer was blank.")
    repairs = list(dict.fromkeys(repairs))
    return replace(submission, blocks=blocks, repairs=repairs, notes=_joined(notes).source)


def _answers_in_several_paragraphs(submission: Submission, questions: list[str]) -> list[Piece]:
    """Return the answers that may cover other questions too, as each asks for only a few sentences."""
    pieces = []
    for question in questions:
        answer = submission.answer(question)
        paragraphs = [text for text in answer.split("\n\n") if len(text) > _SHORTEST_REASON]
        if len(paragraphs) > 1:
            pieces.append(Piece("own", answer, prose=True))
    return pieces


def _joined(notes: list[Piece]) -> Piece:
    source = "\n\n".join(dict.fromkeys(note.source for note in notes))[:MAX_PROSE]
    images = [image for note in notes for image in note.images]
    return Piece("own", source, prose=True, images=tuple(images[:MAX_IMAGES]))
