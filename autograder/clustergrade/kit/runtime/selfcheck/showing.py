"""Showing a self-check's lines and counterexamples, in a notebook or a terminal."""

import html
import re

from ...pictures import Picture
from ..drawing import svg
from ..stack import versions
from .undisturbed import notebook_shell
from .verdicts import Line

_SIGNS = {
    "pass": "✓ ",
    "fail": "✗ ",
    "blank": "○ ",
    "again": "↻ ",
    "later": "✎ ",
    "unseen": "? ",
    "total": "",
}
_COLOURS = {"pass": "#2e8b46", "fail": "#d9432f"}


def show(lines: list[Line], pictures: list[Picture]) -> None:
    text = "\n".join(text for _, text in lines)
    if not hasattr(notebook_shell(), "kernel"):
        print(text)
        return
    from IPython.display import display

    shown = {"text/plain": text, "text/html": "".join(_html(*line) for line in lines)}
    display(shown, raw=True, metadata={"labkit": {"versions": versions()}})
    for picture in pictures:
        display({"image/svg+xml": svg(picture), "text/plain": "(a picture)"}, raw=True)
        caption = {"text/plain": picture.caption, "text/html": _html("detail", picture.caption)}
        display(caption, raw=True)


def _html(style: str, text: str) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    if style == "detail":
        # These classes stop Jupyter from reading a dollar sign as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="margin-left:1.6em">{text}</div>'
    looks = f"font-weight:bold;color:{_COLOURS.get(style, 'inherit')}"
    if style == "total":
        looks += ";margin-top:.8em;padding-top:.5em;border-top:1px solid #888"
    return f'<div style="{looks}">{_SIGNS[style]}{text}</div>'
