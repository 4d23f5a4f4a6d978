"""Finding prose outside the written answers, since a blank answer is marked 0 with nobody looking."""

import keyword
import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise

from ..content.template import Template
from ..core.code_text import statements
from ..core.records import Piece

# How many letters text needs before it could be a reason. Most comments are only labels, so one
# must be about a sentence long, unless it is in the question just above a written one.
_FEW_WORDS, _A_SENTENCE = 16, 32
_LABELLED = re.compile(
    r"(?im)^[^\w\n]*(\w+ )?(name|id|number|author|date|group|e-?mail|username)\W*:.{0,60}$"
)
_RUN_OF_WORDS = re.compile(r"([^\W\d]+),? +[\w-]+ +[\w-]+,? +\w")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # each is most of a word


def loose_notes(blocks: Mapping[str, list[Piece]], template: Template) -> list[Piece]:
    """All that the student added which is not code, and is not under a written question."""
    above_prose = {a.id for a, b in pairwise(template.worksheet.tasks) if b.prose}
    notes = []
    for question, pieces in blocks.items():
        if question in template.tasks and template.tasks[question].prose:
            pieces = [piece for piece in pieces if piece.role == "loose"]
        is_near = question in above_prose
        for piece in pieces:
            if piece.prose and (is_near or piece.images or _letters(piece.source) >= _FEW_WORDS):
                notes.append(piece)
            elif not piece.prose and piece.role != "setup":
                texts = _passages(piece.source, template, is_near)
                notes += [Piece("own", text, prose=True) for text in texts]
    return notes


def _letters(text: str) -> int:
    """Less those of names, and of lines such as "Student number: 123"."""
    words = re.findall(r"[^\W\d_]+", _LABELLED.sub("", text))
    letters = sum(len(word) for word in words if not word.istitle())
    return letters + 2 * len(_IDEOGRAPH.findall(text))


def _passages(source: str, template: Template, is_near: bool) -> Iterator[str]:
    """Those inside a function explain the function, unless they name a written question."""
    lines = source.split("\n")
    added = [
        each
        for each in template.own_remarks(source)
        if each.is_comment or _is_said(each.text, lines[each.line])
    ]
    bare = [each.source.strip() for each in statements(source) if _is_bare_prose(each.code)]
    if bare and _letters(text := "\n".join(bare)) >= _FEW_WORDS:
        yield text
    # Remarks on neighbouring lines are one passage.
    for _, numbered in groupby(enumerate(added), key=lambda pair: pair[1].line - pair[0]):
        passage = [remark for _, remark in numbered]
        text = "\n".join(remark.text for remark in passage)
        is_long = _letters(text) >= (_FEW_WORDS if is_near else _A_SENTENCE)
        if template.written_questions_in(text) or (is_long and not passage[0].in_function):
            yield text


def _is_bare_prose(code: str) -> bool:
    """Words with no `#` before them. Only a keyword starts a statement that way."""
    words = _RUN_OF_WORDS.match(code)
    return words is not None and not keyword.iskeyword(words[1])


def _is_said(string: str, line: str) -> bool:
    """Whether a string is a sentence, and not a name or the title of a plot."""
    is_label = re.search(r"(?:title|label)\w* *[(=]", line[:300])
    return not is_label and _letters(string) >= _A_SENTENCE
