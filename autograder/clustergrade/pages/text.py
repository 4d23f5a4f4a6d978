"""Students' text, made safe to show."""

import html
import keyword
import re
from functools import cache, lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert as latex_to_mathml
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_SHOWN = 100_000
# Five colours need no lexer, and Pygments' took a tenth of the grader's own time.
_TOKEN = re.compile(
    "|".join(
        [
            r"(?P<remark>#.*)",
            r'''(?P<string>(?P<long>"""|\'\'\')(?s:.*?)(?:(?P=long)|\Z)'''
            r"""|(?P<short>["'])(?:\\.|.)*?(?:(?P=short)|(?m:$)))""",
            rf"\b(?:(?P<keyword>{'|'.join(keyword.kwlist)})\b",
            r"(?P<number>\d[\w.]*)|(?<=def )(?P<defined>\w+))",
        ]
    )
)
_MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle"""


def _mathematics(latex: str, options: dict[str, Any]) -> str:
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
    return Markup(_markdown().render(text[:MAX_SHOWN]))


def code(source: str) -> Markup:
    source = source[:MAX_SHOWN] + "\n..." * (len(source) > MAX_SHOWN)
    text = html.escape(source, quote=False)
    return Markup(
        _TOKEN.sub(lambda found: f'<span class="{found.lastgroup}">{found[0]}</span>', text)
    )


def sentence(text: str) -> Markup:
    """Plain text, but for `names` in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
