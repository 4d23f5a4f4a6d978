"""The edits that are tried. A rule yields the changes that it can make at one site.

A change's cost says how unlikely its slip is: 1 for the commonest, and about 7 for a long shot.
"""

from . import arithmetic, arrays, calls, conditions, constants, formulas, names, statements

RULES = [
    rule
    for module in (arithmetic, arrays, calls, conditions, constants, formulas, names, statements)
    for rule in module.RULES
]
