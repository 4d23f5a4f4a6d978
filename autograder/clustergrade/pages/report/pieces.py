"""Cutting an answer into the pieces by which it is compared: lines of code, or phrases of prose.

Each piece has a size, which says how much of a coincidence it is for two people to write it.
"""

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from ...content.worksheet import Worksheet

LONGEST_READ = 50_000  # characters of one answer
PHRASE = 4  # words
# A line of code has the size of its tokens. These put phrases on the same scale. Honest answers
# reuse the worksheet's words, so a phrase that has no other is worth less.
PLAIN_PHRASE_SIZE = 2
OWN_PHRASE_SIZE = 5

_TOKEN = re.compile(
    r"""
    (?P<comment> \#.* | \\\n )
    | (?P<text> [a-zA-Z]{0,2}  # one that is never closed runs to the end of the code, or of its row
        (?: (?P<long>\"{3}|'{3}) (?s:.*?) (?:(?P=long)|\Z)
          | (?P<short>["']) (?:\\.|(?!(?P=short))[^\\\n])*+ (?P=short)? ) )
    | (?P<number> \.?\d[\d._]*(?:[eE][-+]?\d+)? )
    | (?P<attribute> \.[^\W\d]\w* )
    | (?P<word> \w+ )
    | (?P<symbol> \*\* | // | [-+*/<>=!:]= | \n | \S )
    """,
    re.VERBOSE,
)
_STARTS_BLOCK = {"if", "elif", "else", "for", "while", "with", "def", "try", "except"}
# These lines say nothing of how a problem was solved, and are the easiest to add or to change.
_INCIDENTAL = {"import", "from", "def", "class", "print", "display", "assert", "%", "!", "@"}
# Formatters add and remove these.
_LAYOUT = {"(", ")", ","}
# A line with only these after its first name, such as `k = 3`, is a typed answer or a setting.
_LITERAL = {"text", "number", "=", "[", "]", "{", "}", ":", "-", "/"}
_QUOTED_CODE = re.compile(r"`+(?:python)?([^`]+)`")


@dataclass(frozen=True)
class Line:
    """One statement, or the heading of one block, however many rows it is spread over."""

    shape: str  # its tokens, with all names alike, and so too all strings and all numbers
    size: int
    wording: str  # its tokens as they were typed
    rows: range  # counted from 0


def _statements(code: str) -> Iterator[list[re.Match[str]]]:
    """Yield the tokens of each line. The code need not parse, so Python's own reader is no use."""
    tokens: list[re.Match[str]] = []
    depth = 0
    for token in _TOKEN.finditer(code):
        text = token[0]
        if text in "([{":
            depth += 1
        elif text in ")]}":
            depth = max(0, depth - 1)
        ends_heading = text == ":" and bool(tokens) and tokens[0][0] in _STARTS_BLOCK
        if depth == 0 and (text in "\n;" or ends_heading):
            if tokens:
                yield tokens
            tokens = []
        elif token.lastgroup != "comment" and text != "\n" and text not in _LAYOUT:
            tokens.append(token)
    if tokens:
        yield tokens


def _shape(token: re.Match[str]) -> str:
    if token.lastgroup in ("text", "number"):
        return token.lastgroup
    if token.lastgroup == "word" and not keyword.iskeyword(token[0]):
        return "name"
    return token[0]


def code_lines(code: str) -> Iterator[Line]:
    """Yield the lines that show how the code goes about its task."""
    row = counted_to = 0
    for tokens in _statements(code[:LONGEST_READ]):
        shapes = list(map(_shape, tokens))
        if tokens[0][0] in _INCIDENTAL or _LITERAL.issuperset(shapes[1:]):
            continue
        start, end = tokens[0].start(), tokens[-1].end()
        row += code.count("\n", counted_to, start)
        counted_to = start
        rows = range(row, row + code.count("\n", start, end) + 1)
        yield Line(" ".join(shapes), len(shapes), " ".join(token[0] for token in tokens), rows)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text[:LONGEST_READ].casefold())


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(PHRASE)), strict=False)


@dataclass(frozen=True)
class Pieces:
    """What one answer has that the worksheet did not give."""

    sizes: Mapping[str, int]
    wording: str  # the answer as it was typed, but for its comments and layout

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


class Cutter:
    """Cuts the answers to one worksheet. `earlier` has what its cells said in earlier releases."""

    def __init__(self, worksheet: Worksheet, earlier: Iterable[str] = ()) -> None:
        code = [cell.source for cell in worksheet.cells if cell.kind not in ("text", "prose")]
        text = [cell.source for cell in worksheet.cells if cell.kind in ("text", "prose")]
        for source in earlier:  # its kind is not known, and reading it both ways does no harm
            code.append(source)
            text.append(source)
        code += [quoted for source in text for quoted in _QUOTED_CODE.findall(source)]
        self._given_lines = {line.shape for source in code for line in code_lines(source)}
        words = [word for source in text for word in _words(source)]
        self._given_phrases = set(_phrases(words))
        self._given_words = set(words)
        # An answer is read to compare it, and again to mark its shared lines.
        self.own_lines = cache(self._own_lines)

    def _own_lines(self, code: str) -> list[Line]:
        return [line for line in code_lines(code) if line.shape not in self._given_lines]

    def code(self, code: str) -> Pieces:
        lines = self.own_lines(code)
        sizes = {line.shape: line.size for line in lines}
        return Pieces(sizes, "\n".join(line.wording for line in lines))

    def prose(self, text: str) -> Pieces:
        words, sizes = _words(text), {}
        for phrase in _phrases(words):
            if phrase not in self._given_phrases:
                is_plain = self._given_words.issuperset(phrase)
                sizes[" ".join(phrase)] = PLAIN_PHRASE_SIZE if is_plain else OWN_PHRASE_SIZE
        return Pieces(sizes, " ".join(words))
