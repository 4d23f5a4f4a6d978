"""Finding prose outside the written answers, since a blank answer is marked 0 with nobody looking."""

import keyword
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from ..content.template import Template
from ..core.code_text import Remark, statements
from ..core.records import Piece

# How many letters a text needs before it could be an answer. Most comments are only labels, so a
# comment must be about a sentence long, unless it is in the question just above a written one.
_FEW_WORDS = 16
_A_SENTENCE = 32
# A line such as "Student number: 123" or "**Name:** Ann".
_PERSONAL_DETAIL = re.compile(
    r"(?im)^[^\w\n]*(\w+ )?(name|id|number|author|date|group|e-?mail|username)\W*:.{0,60}$"
)
_FOUR_WORDS = re.compile(r"(?P<first>[^\W\d]+),? +[\w-]+ +[\w-]+,? +\w")
# Chinese, Japanese and Korean characters, each of which says about as much as three letters.
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_SETS_PLOT_LABEL = re.compile(r"(?:title|label)\w* *[(=]")  # `plt.xlabel(` or `title=`


def loose_notes(blocks: Mapping[str, list[Piece]], template: Template) -> list[Piece]:
    """Return the prose that the student added anywhere but under a written question."""
    tasks = template.worksheet.tasks
    just_above_prose = {task.id for task, following in pairwise(tasks) if following.prose}
    notes = []
    for question, pieces in blocks.items():
        if question in template.tasks and template.tasks[question].prose:
            pieces = [piece for piece in pieces if piece.role == "loose"]
        is_near = question in just_above_prose
        for piece in pieces:
            if piece.prose:
                if is_near or piece.images or _count_letters(piece.source) >= _FEW_WORDS:
                    notes.append(piece)
            elif piece.role != "setup":
                texts = _prose_in_code(piece.source, template, is_near)
                notes += [Piece("own", text, prose=True) for text in texts]
    return notes


def _count_letters(text: str) -> int:
    """Count the letters, leaving out capitalised words and lines of personal details."""
    words = re.findall(r"[^\W\d_]+", _PERSONAL_DETAIL.sub("", text))
    letters = sum(len(word) for word in words if not word.istitle())
    return letters + 2 * len(_IDEOGRAPH.findall(text))


def _prose_in_code(source: str, template: Template, is_near: bool) -> Iterator[str]:
    """Yield the comments, strings and bare sentences in a code cell that may be a written answer.

    Remarks inside a function are taken to explain it, unless they name a written question.
    """
    bare = "\n".join(
        statement.source.strip()
        for statement in statements(source)
        if _is_bare_prose(statement.code)
    )
    if _count_letters(bare) >= _FEW_WORDS:
        yield bare
    lines = source.split("\n")
    remarks = [
        remark
        for remark in template.own_remarks(source)
        if remark.is_comment or _is_sentence(remark.text, lines[remark.line])
    ]
    enough_letters = _FEW_WORDS if is_near else _A_SENTENCE
    for passage in _on_consecutive_lines(remarks):
        text = "\n".join(remark.text for remark in passage)
        is_long = _count_letters(text) >= enough_letters
        if template.written_questions_in(text) or (is_long and not passage[0].in_function):
            yield text


def _on_consecutive_lines(remarks: list[Remark]) -> list[list[Remark]]:
    """Group the remarks into passages, in which each is on the line after the one before."""
    passages: list[list[Remark]] = []
    for remark in remarks:
        if passages and remark.line == passages[-1][-1].line + 1:
            passages[-1].append(remark)
        else:
            passages.append([remark])
    return passages


def _is_bare_prose(code: str) -> bool:
    """Whether a statement is really a sentence that was typed without a `#`."""
    words = _FOUR_WORDS.match(code)
    # Real code starts with four words in a row only if the first is a keyword: `for a in b`.
    return words is not None and not keyword.iskeyword(words["first"])


def _is_sentence(string: str, line: str) -> bool:
    """Whether a string is a sentence, and not a name or the title of a plot."""
    is_label = _SETS_PLOT_LABEL.search(line[:300])
    return not is_label and _count_letters(string) >= _A_SENTENCE
