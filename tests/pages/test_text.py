"""Students' code, as the pages show it."""

import html
import re

import pytest

from clustergrade.pages.text import MAX_HIGHLIGHTED, MAX_SHOWN, code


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
