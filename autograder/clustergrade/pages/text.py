"""Students' text, made safe to show."""

import html
import re
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import nh3
from latex2mathml.converter import convert as latex_to_mathml
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

MAX_SHOWN = 100_000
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
_MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle"""


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    """Return LaTeX as MathML with only harmless tags, or as text if it cannot be converted."""
    try:
        mathml = latex_to_mathml(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter has many exceptions, and no common one
        return str(escape(f"${latex}$"))
    return nh3.clean(
        mathml, tags=set(_MATHML.split()), attributes={"*": {"display", "stretchy", "mathvariant"}}
    )


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["image", "link", "autolink", "reference"]).use(
        dollarmath_plugin, renderer=_mathematics, allow_labels=False
    )


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Return Markdown as HTML, without raw HTML, links or pictures."""
    return Markup(_markdown().render(text[:MAX_SHOWN]))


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


def sentence(text: str) -> Markup:
    """Return plain text as HTML, with anything between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
