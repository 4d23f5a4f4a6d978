"""For a question that the code leaves unanswered: whether the answer is there in another form."""

import re
from collections.abc import Iterator

from ..content.template import Template
from ..core.code_text import apparent_functions, apparent_variables, statements, without_comments
from ..core.flags import Flag, Reason, flag
from ..core.records import Piece, Submission
from ..kit.runtime.questions import Question
from .doubts import mishaps_by_statement
from .run import Run, Verdict

_EXCUSE = re.compile(r"(?i)\W*(to ?do|skip|later|idk|n/a|no idea|not sure|i (do|did|could)n.?t)\b")
# `raise NotImplementedError`, followed by code at the same indent, which can never run.
_CODE_BELOW_THE_STUB = re.compile(r"(?m)^([ \t]+)raise NotImplementedError.*\n\s*^\1[^\s#]")
_A_PARAGRAPH = 100  # characters
_MAX_NAMES = 6  # how many of the student's own names are tried in place of a missing one


def near_misses(
    question: Question, verdict: Verdict, run: Run, template: Template
) -> Iterator[Flag]:
    """Yield a flag for each sign of an answer. They are guesses, so none of them earns a mark."""
    if not any(outcome.fault == "not-attempted" for outcome in verdict.outcomes):
        return
    missing = sorted(verdict.missing & template.names[question.id])
    own = [ran.piece for ran in run.own_cells(question.id)]
    for name in missing:
        for other in _own_names(own, template.names[question.id])[-_MAX_NAMES:]:
            if run.check(question, renamed={name: other}).fraction > verdict.fraction:
                yield flag(Reason.OTHER_NAME, other, name)
    # If a statement failed for another reason, that explains the missing name, and is reported.
    failed_otherwise = any(
        mishap.failure and mishap.missing not in missing for mishap in run.mishaps(question.id)
    )
    if not failed_otherwise:
        everywhere = [ran.piece for block in run.cells for ran in run.own_cells(block)]
        loose = [piece for piece in everywhere if piece.role == "loose"]
        for name in sorted(set(missing) - _set_by_what_failed(run, question.id)):
            if any(_seems_to_set(name, piece.source, template) for piece in own + loose):
                yield flag(Reason.NEVER_SET, name)
    if any(_CODE_BELOW_THE_STUB.search(piece.source) for piece in own):
        yield flag(Reason.NEVER_SET, ", ".join(sorted(template.names[question.id])))
    if _may_be_in_words(question.id, question.form_only, run.submission, template):
        yield flag(Reason.ANSWERED_IN_WORDS, question.id)


def _set_by_what_failed(run: Run, block: str) -> set[str]:
    return {
        name
        for ran in run.own_cells(block)
        for statement, mishaps in mishaps_by_statement(ran)
        if any(mishap.failure for mishap in mishaps)
        for name in statement.binds
    }


def _own_names(pieces: list[Piece], asked: set[str]) -> list[str]:
    """Return the names that the student made up, in the order in which they are first set."""
    names: list[str] = []
    for piece in pieces:
        for statement in statements(piece.source):
            if not statement.is_import:
                names += sorted(statement.binds - asked)
    return list(dict.fromkeys(names))


def _seems_to_set(name: str, source: str, template: Template) -> bool:
    """Whether a line looks as if it sets a name which, when the code ran, had no value.

    The line may be inside a function or a string, use `==`, or be above a `...` that was left in.
    """
    apparent_names = apparent_functions if template.is_function(name) else apparent_variables
    for statement in statements(source):
        # A function that was asked for may well use the name for a variable of its own.
        is_asked_function = any(map(template.is_function, statement.binds))
        if not is_asked_function and name in apparent_names(statement.source):
            return True
    return False


def _may_be_in_words(
    question: str, is_choice: bool, submission: Submission, template: Template
) -> bool:
    """Whether text, a comment or a picture may hold the answer."""
    texts = _texts_under(question, is_choice, submission, template)
    for text in texts:
        if text.images or question in template.questions_answered_by(text.source):
            return True
    # Plain words can give a choice or a number, but they cannot stand in for code.
    if not is_choice:
        return False
    if any(text.source.strip() and not _EXCUSE.match(text.source) for text in texts):
        return True
    everywhere = [piece for block in submission.blocks for piece in submission.written(block)]
    loose_texts = [piece for piece in everywhere if piece.prose and piece.role == "loose"]
    return any(text.images or len(text.source) > _A_PARAGRAPH for text in loose_texts)


def _texts_under(
    question: str, is_choice: bool, submission: Submission, template: Template
) -> list[Piece]:
    """Return the question's text cells, and the comments that may stand in for its answer."""
    texts = []
    for piece in submission.written(question):
        if piece.prose:
            if piece.role != "loose":
                texts.append(piece)
        elif is_choice or template.is_stub(without_comments(piece.source)):
            remarks = template.own_remarks(piece.source)
            comments = "\n".join(remark.text for remark in remarks if remark.is_comment)
            texts.append(Piece("own", comments, prose=True))
    return texts
