"""Students' code and prose, as the pages show it."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustergrade.pages.text import MAX_HIGHLIGHTED, MAX_SHOWN, code, markdown


def test_code_is_coloured():
    assert code("def f(): return 1 < 'a'  # b") == (
        '<span class="keyword">def</span> <span class="defined">f</span>(): '
        '<span class="keyword">return</span> <span class="number">1</span> &lt; '
        """<span class="string">'a'</span>  <span class="remark"># b</span>"""
    )


@pytest.mark.parametrize(
    "source", ["\n\n\tx = 1\r\n\n", 'f"{a!r:<3}</span><b>', "%time $ &amp; '''<i>"]
)
def test_colouring_keeps_every_character_as_text(source):
    without_colours = re.sub(r'<span class="\w+">|</span>', "", code(source))
    assert without_colours == html.escape(source, quote=False)


def test_long_code_is_escaped_but_not_lexed():
    source = "match" + " " * MAX_HIGHLIGHTED + "<b>"
    assert code(source) == html.escape(source)
    assert code("1" * 2 * MAX_SHOWN) == "1" * MAX_SHOWN + "\n..."


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("So $$a = b$$ holds.", r'<p>So <span class="displayed formula">.*</span> holds.</p>'),
        ("So\n$$\na\n+ b\n$$\nholds.", r"<mo>\+</mo><mi>b</mi></math></span>\nholds"),
        ("So \\begin{align}a &= b \\\\\n&= c\\end{align}", r"(<mtr>.*<mo>=</mo>.*){2}"),
        (r"$$\begin{split}a &= b \\ &= c\end{split}$$", r'<mtd style="text-align:\s*right'),
        (r"$\binom{n}{2} \quad x$", r'<mfrac linethickness="0">.*<mspace width="1em">'),
        ("|a|b|\n|-|-|\n|$|x|$|last|", r"<mi>x</mi>.*\n<td>last</td>"),
        ("$50% of k$", r"<mi>k</mi>"),
        (r"$\nonsense{<b>}$", r"<code>\$\\nonsense\{&lt;b&gt;\}\$</code>"),
        ("`$$a\n|b$$` costs \\$5", r"<code>\$\$a \|b\$\$</code> costs \$5"),
        ("# It falls\n# as k grows", r"^<p>It falls</p>\n<p>as k grows</p>"),
    ],
)
def test_prose_is_shown_as_it_was_meant(typed, shown):
    assert re.search(shown, markdown(typed))


@pytest.mark.parametrize("latex", [r"\sqrt" * 19_000, r"\def\a{" + r"\sqrt" * 200 + r"\a}\a"])
def test_a_formula_that_would_overflow_the_converters_stack_is_shown_as_typed(latex):
    assert markdown(f"${latex} x$") == f"<p><code>${latex} x$</code></p>\n"


PIECES = r"""$ $$ ` ``` \ { } | # & % <script> <img/src=x> "onclick="x \text{ \href{x} \color{red}
    \begin{align} \end{align} \eqref{x} \label{x} \style{top:0} [a](b) x"""


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=25).map("".join))
def test_no_prose_makes_a_script_a_link_or_a_picture(typed):
    for shown in (markdown(typed), markdown(f"${typed}$")):
        assert not re.search(r"<(script|img|a|h\d)\b|<[^>]* (href|id|onclick)=\"", shown)
