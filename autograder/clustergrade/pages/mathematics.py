"""The formulas in students' Markdown: found where Jupyter finds them, and shown as MathML."""

import re

import nh3
from markupsafe import escape
from math_core import LatexError, LatexToMathML

# The converter recurses for each command and group, and running out of stack would end the whole
# process. So it is given no more of them than this, and no macro, which could multiply them.
MAX_COMMANDS = 300
_DEFINES_MACRO = re.compile(r"\\(?:[gex]?def|let|\w*command|Declare\w+)(?![A-Za-z])")
# The bound on each length keeps the search quick on text that opens many and closes none.
_CODE_OR_FORMULA = re.compile(
    r"""
    (?P<ticks>`{1,9}) .{1,3000}? (?P=ticks)
    | \\\$
    | \$\$ (?P<displayed>[^$]{1,3000}) \$\$
    | \$ (?P<inline>[^$\n]{1,3000}) \$
    | (?P<environment>\\begin\{(?P<name>\w+\*?)\} [^$]{1,3000}? \\end\{(?P=name)\})
    """,
    re.VERBOSE | re.DOTALL,
)
# What Jupyter accepts and the converter does not, each with the nearest thing that it does.
_SYNONYMS = {r"\mbox": r"\text", "{split}": "{aligned}"}
_TAGS = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle"""
_ATTRIBUTES = """display displaystyle scriptlevel stretchy symmetric minsize maxsize mathvariant
    lspace rspace width linethickness accent accentunder movablelimits largeop form style"""
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def with_plain_formulas(text: str) -> str:
    """Return the Markdown with each formula on one line between dollars.

    Otherwise a line of a formula that starts with "+" would begin a list, and a "|" in one would
    end a table's cell.
    """
    return _CODE_OR_FORMULA.sub(_plain_formula, text)


def _plain_formula(found: re.Match[str]) -> str:
    if displayed := found["displayed"] or found["environment"]:
        return f"$${' '.join(displayed.split())}$$"
    inline = found["inline"]
    # With a space inside either dollar, these are more likely two prices in a table's row.
    if inline and inline == inline.strip() and r"\begin" not in inline:
        return "${}$".format(inline.replace(r"\|", r"\Vert ").replace("|", r"\vert "))
    return found[0]


def as_html(latex: str, displayed: bool) -> str:
    """Return LaTeX as MathML with only harmless tags, or as typed if it cannot be converted."""
    mathml = _converted(latex, displayed)
    if mathml is None:
        dollars = "$$" if displayed else "$"
        return f"<code>{escape(dollars + latex + dollars)}</code>"
    harmless = nh3.clean(
        mathml,
        tags=set(_TAGS.split()),
        attributes={"*": set(_ATTRIBUTES.split())},
        filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"},
    )
    return f'<span class="{"displayed" if displayed else "inline"} formula">{harmless}</span>'


def _converted(latex: str, displayed: bool) -> str | None:
    if latex.count("\\") + latex.count("{") > MAX_COMMANDS or _DEFINES_MACRO.search(latex):
        return None
    for spelling, known in _SYNONYMS.items():
        latex = latex.replace(spelling, known)
    # To LaTeX a bare "%" starts a comment, which would hide the rest from the marker.
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=displayed)
    except LatexError, UnicodeError:
        return None
