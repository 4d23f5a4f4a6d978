"""Students' text, made safe to show."""

import html
import re
from functools import cache, lru_cache
from itertools import groupby, takewhile
from operator import eq, itemgetter
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from . import mathematics

MAX_SHOWN = 100_000
_WORD_OR_SIGN = re.compile(r"\w+|\W")
# Longer code is shown without colours. On some text, Pygments' time grows with the square of the
# length.
MAX_HIGHLIGHTED = 5_000
# The class in base.css for each kind of token that has a colour.
_CSS_CLASSES = {
    Comment: "remark",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Function: "defined",
    Name.Class: "defined",
    Number: "number",
    String: "string",
}


def _formula(_renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    return mathematics.as_html(tokens[index].content, displayed=tokens[index].markup == "$$")


@cache
def _markdown(headings: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True)
    parser.disable(["image", "link", "autolink", "reference", "math_block"])
    parser.add_render_rule("math_inline", _formula)
    parser.add_render_rule("math_inline_double", _formula)
    if not headings:
        parser.add_render_rule("heading_open", lambda *_: "<p>")
        parser.add_render_rule("heading_close", lambda *_: "</p>\n")
    return parser


@lru_cache(maxsize=256)
def markdown(text: str, headings: bool = False) -> Markup:
    """Return Markdown as HTML, without raw HTML, links or pictures.

    Headings are off by default, as a student's line that starts with "#" is nearly always prose
    that was typed as a comment.
    """
    return Markup(_markdown(headings).render(mathematics.with_plain_formulas(text[:MAX_SHOWN])))


def code(source: str) -> Markup:
    """Return Python source as HTML, coloured unless it is very long."""
    if len(source) > MAX_SHOWN:
        source = source[:MAX_SHOWN] + "\n..."
    if len(source) > MAX_HIGHLIGHTED:
        return Markup(html.escape(source, quote=False))
    return _highlighted(source)


@lru_cache(maxsize=1024)  # many students give the same short answers
def _highlighted(source: str) -> Markup:
    # Unlike `get_tokens`, this leaves the text exactly as the student wrote it.
    tokens = PythonLexer().get_tokens_unprocessed(source)
    classed = [(_css_class(kind), text) for _position, kind, text in tokens]
    pieces = []
    for css_class, run in groupby(classed, key=itemgetter(0)):
        escaped = html.escape("".join(text for _, text in run), quote=False)
        pieces.append(f'<span class="{css_class}">{escaped}</span>' if css_class else escaped)
    return Markup("".join(pieces))


@cache
def _css_class(kind: Any) -> str:
    """Return the class for one of Pygments' kinds of token, or "" if it has no colour."""
    for family, css_class in _CSS_CLASSES.items():
        if kind in family:
            return css_class
    return ""


def marked_against(text: str, other: str) -> Markup:
    """Return a line of code as HTML, with the stretch in which it differs from `other` marked."""
    words, others = _WORD_OR_SIGN.findall(text), _WORD_OR_SIGN.findall(other)
    start = _shared_start(words, others)
    end = len(words) - _shared_start(words[start:][::-1], others[start:][::-1])
    parts = words[:start], words[start:end], words[end:]
    return Markup("{}<mark>{}</mark>{}").format(*map("".join, parts))


def _shared_start(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second, strict=False)))


def sentence(text: str) -> Markup:
    """Return plain text as HTML, with anything between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
