"""Which names a cell defines, read from its text."""

from clustergrade.core.code_text import (
    apparent_functions,
    apparent_variables,
    names_set_by,
    statements,
)

CELL = """import numpy as np
(a, b) = d = 1, 2
table[0] = 1
slip == 4
blank = ...
def outer():
    def inner(): pass
    local = 5
# commented = 6
"""


def test_only_global_names_are_set():
    assert names_set_by(CELL) == {"np", "a", "b", "d", "table", "blank", "outer"}
    assert names_set_by(CELL) - names_set_by(CELL, with_imports=False) == {"np"}


def test_apparent_names_include_slips_but_not_placeholders():
    assert apparent_variables(CELL) == {"slip", "local"}
    assert apparent_functions(CELL) == {"outer", "inner"}


def test_a_caller_cannot_spoil_the_cached_statements():
    statements(CELL).clear()
    assert "".join(statement.text for statement in statements(CELL)) == CELL
