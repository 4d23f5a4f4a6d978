"""For a question that the code leaves unanswered: whether the answer is there in another form."""

import re
from collections.abc import Iterator

from ..content.template import Template
from ..core.code_text import statements, without_comments
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece, Submission
from ..kit.runtime.questions import Question
from .run import Run, Verdict

_EXCUSE = re.compile(r"(?i)\W*(to ?do|skip|later|idk|n/a|no idea|not sure|i (do|did|could)n.?t)\b")
_CODE_BELOW_THE_STUB = re.compile(r"(?m)^([ \t]+)raise NotImplementedError.*\n\s*^\1[^\s#]")
_A_PARAGRAPH = 100  # characters
_MAX_NAMES = 6  # that are tried in place of a missing one


def near_misses(
    question: Question, verdict: Verdict, run: Run, template: Template
) -> Iterator[Flag]:
    """None of these earns a mark, since each is a guess at what the student meant."""
    if not any(outcome.fault == "not-attempted" for outcome in verdict.outcomes):
        return
    missing = sorted(verdict.missing & template.names[question.id])
    own = [ran.piece for ran in run.own_cells(question.id)]
    for name in missing:
        for other in _own_names(own, template.names[question.id])[-_MAX_NAMES:]:
            if run.check(question, renamed={name: other}).fraction > verdict.fraction:
                yield flag(Reason.OTHER_NAME, other, name)
    # After a failure the student is told that, and it is why the name has no value.
    if not any(each.failure and each.missing not in missing for each in run.mishaps(question.id)):
        loose = [
            ran.piece
            for block in run.cells
            for ran in run.own_cells(block)
            if ran.piece.role == "loose"
        ]
        yield from (
            flag(Reason.NEVER_SET, name)
            for name in missing
            if _seems_to_set(name, own + loose, template)
        )
    if any(_CODE_BELOW_THE_STUB.search(piece.source) for piece in own):
        yield flag(Reason.NEVER_SET, ", ".join(sorted(template.names[question.id])))
    if _may_be_in_words(question.id, question.form_only, run.submission, template):
        yield flag(Reason.ANSWERED_IN_WORDS, question.id)


def _own_names(pieces: list[Piece], asked: set[str]) -> list[str]:
    code = (each for piece in pieces for each in statements(piece.source) if not each.is_import)
    bound = (name for statement in code for name in sorted(statement.binds))
    return [name for name in dict.fromkeys(bound) if name not in asked]


def _seems_to_set(name: str, pieces: list[Piece], template: Template) -> bool:
    """Inside a function or a string, with `==`, or above a `...` that was left in place."""
    assigns = rf"(\w+, *)*{name}(, *\w+)* *==?(?! *(=|\.\.\.|None))"
    sets = re.compile(rf"\s*def +{name}\(" if template.is_function(name) else rf"\s*{assigns}")
    code = (statement for piece in pieces for statement in statements(piece.source))
    # A function that was asked for may well use the name for a variable of its own.
    outside = (each.source for each in code if not any(map(template.is_function, each.binds)))
    return any(sets.match(line[:300]) for source in outside for line in source.split("\n"))


def _may_be_in_words(
    question: str, is_choice: bool, submission: Submission, template: Template
) -> bool:
    """Whether text, a comment or a picture may hold the answer."""
    texts = [
        piece for piece in submission.written(question) if piece.prose and piece.role != "loose"
    ]
    for piece in submission.written(question):
        if not piece.prose and (is_choice or template.is_stub(without_comments(piece.source))):
            comments = [each.text for each in template.own_remarks(piece.source) if each.is_comment]
            texts.append(Piece("own", "\n".join(comments), prose=True))
    if any(
        piece.images or question in template.questions_answered_by(piece.source) for piece in texts
    ):
        return True
    # Only a choice, a number or work by hand can be given in words.
    adrift = [
        p
        for id in submission.blocks
        for p in submission.written(id)
        if p.prose and p.role == "loose"
    ]
    return is_choice and (
        any(piece.source.strip() and not _EXCUSE.match(piece.source) for piece in texts)
        or any(piece.images or len(piece.source) > _A_PARAGRAPH for piece in adrift)
    )
