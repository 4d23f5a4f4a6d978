"""Students' text, made safe for the pages that nbgrader itself draws."""

import re


def inert_markdown(text: str) -> str:
    """For nbgrader's own pages, which would run HTML and follow links that Markdown holds."""
    text = re.sub(r"<(?=[^\s=\d-])", "< ", text)
    text = re.sub(
        r"\\(?=href|style|class|cssId|require|unicode)", r"\\ ", text
    )  # MathJax's ways out
    return re.sub(r"\](?=[(\[:])", "] ", text).replace("```mermaid", "```")
