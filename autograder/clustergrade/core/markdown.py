"""Students' text, made safe for the pages that nbgrader itself draws."""

import re

_HTML_TAG_START = re.compile(r"<(?=[^\s=\d-])")  # `<b`, but not `a < b`, `<=`, `<3` or `<-`
# The backslash of each MathJax command that can make a link, restyle the page or load code.
_UNSAFE_MATHJAX = re.compile(r"\\(?=href|style|class|cssId|require|unicode)")
_LINK_TEXT_END = re.compile(r"\](?=[(\[:])")  # in `[text](url)`, `[text][id]` and `[id]: url`


def inert_markdown(text: str) -> str:
    """Break up HTML, links and diagrams with a space, so that they show as plain text.

    nbgrader's pages would otherwise run the HTML and load the links that a student wrote.
    """
    text = _HTML_TAG_START.sub("< ", text)
    text = _UNSAFE_MATHJAX.sub(r"\\ ", text)
    text = _LINK_TEXT_END.sub("] ", text)
    return text.replace("```mermaid", "```")
