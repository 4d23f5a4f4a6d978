"""Slips in a value that is typed in: a number, a word or a size."""

import ast
import re
from collections.abc import Iterator

from ..program import Change
from ..sites import COLLECTIONS, Site, called_name
from ..slips import Slip

_QUOTED_WORD = re.compile(r"""["'](\w+)["']""")
_NUMBER = re.compile(r"-?(?:\d[\d_]{0,20}\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_AS_A_LIMIT = 4  # a whole number this large may be a cap on rounds, or stand in for infinity


def _infinity(site: Site) -> str:
    return f"{site.numpy}.inf" if site.numpy else 'float("inf")'


def sizes(site: Site) -> dict[str, float]:
    """Return the counts that are at hand, each with how much less likely than the first it is."""
    found = {name: 0.0 for name in site.variables if site.code.kinds.get(name) == "int"}
    for name in site.variables:
        kind = site.code.kinds.get(name)
        if kind in COLLECTIONS:
            found[f"len({name})"] = 0.5
        if kind == "matrix":
            found[f"{name}.shape[1]"] = 0.5
        if kind == "list":
            found[f"len({name}[0])"] = 1.5
    return found | {name: -2.0 for name in site.variables if name in site.unused}


def wrong_number(site: Site) -> Iterator[Change]:
    # A number is taken together with its sign.
    has_a_sign = isinstance(site.parent, ast.UnaryOp)
    if has_a_sign or not site.is_value or not _NUMBER.fullmatch(site.text()):
        return
    value = ast.literal_eval(site.text())
    others: dict[str, float] = {"0": 4, "1": 4.5, "-1": 4, "2": 5}
    if isinstance(site.parent, ast.Assign | ast.Tuple | ast.Call):
        others |= {_infinity(site): 3, f"-{_infinity(site)}": 4, "None": 5}
    if value >= _AS_A_LIMIT:
        others |= {"300": 2.5, _infinity(site): 3}
    elif value > 0 and (isinstance(value, float) or isinstance(site.parent, ast.Compare)):
        others["1e-6"] = 3
    if isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Pow):
        others |= {"2": 2.5, "0.5": 2.5}
    for other, cost in others.items():
        yield site.becomes(other, Slip.WRONG_CONSTANT, cost)
    if isinstance(value, int):
        for other_number in value - 1, value + 1:
            is_count = isinstance(site.parent, ast.BinOp | ast.Call | ast.Compare | ast.Slice)
            slip = Slip.OFF_BY_ONE if is_count else Slip.WRONG_CONSTANT
            yield site.becomes(str(other_number), slip, 3)
        yield site.becomes(f"{value}.0", Slip.WRONG_TYPE, 5)
        for size, extra in sizes(site).items():
            yield site.becomes(size, Slip.FIXED_SIZE, (3 if value > 1 else 5) + extra)


def wrong_infinity(site: Site) -> Iterator[Change]:
    text = site.text() if site.is_value else ""
    if re.fullmatch(r"""-?(\w+\.inf|float\(["'][-+]?inf["']\))""", text, re.IGNORECASE):
        for other in _infinity(site), f"-{_infinity(site)}", "0":
            yield site.becomes(other, Slip.WRONG_CONSTANT, 3)


def wrong_filling(site: Site) -> Iterator[Change]:
    """An array that starts full of zeros, where 0 is a value that means something."""
    if called_name(site.node) in ("zeros", "empty") and isinstance(site.node, ast.Call):
        for filling in "-1", _infinity(site):
            for shape in site.node.args[:1]:
                text = f"{site.numpy}.full({site.text(shape)}, {filling})"
                yield site.becomes(text, Slip.WRONG_CONSTANT, 3.5)


def wrong_size(site: Site) -> Iterator[Change]:
    """One count in place of another, such as the number of rows for the number of columns."""
    if site.is_value and site.kind() == "int" and not isinstance(site.node, ast.Constant):
        cost = 5 if isinstance(site.node, ast.Name | ast.BinOp) else 3.5
        if isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Div):
            cost = 3.5
        for size, extra in sizes(site).items():
            yield site.becomes(size, Slip.WRONG_NAME, cost + extra)
        for number in "0", "1":
            yield site.becomes(number, Slip.WRONG_CONSTANT, 6.5)


def wrong_word(site: Site) -> Iterator[Change]:
    if not (site.is_value and isinstance(site.node, ast.Constant)):
        return
    value = site.node.value
    if isinstance(value, bool):
        yield site.becomes(str(not value), Slip.WRONG_CONSTANT, 2.5)
    elif value is None:
        for other in "0", "-1", _infinity(site):
            yield site.becomes(other, Slip.WRONG_CONSTANT, 6)
    elif isinstance(value, str):
        for name in site.variables_of("str"):
            yield site.becomes(name, Slip.FIXED_SIZE, 2.5)
        words = [*_QUOTED_WORD.findall(site.code.definition.source), *site.code.words]
        words += [value.removeprefix("sq"), f"sq{value}"]
        quote = site.text()[-1]
        for word in dict.fromkeys(words):
            yield site.becomes(f"{quote}{word}{quote}", Slip.WRONG_CONSTANT, 4)


RULES = [wrong_number, wrong_infinity, wrong_filling, wrong_size, wrong_word]
