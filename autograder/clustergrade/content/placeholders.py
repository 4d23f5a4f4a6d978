"""The parts of a worksheet's text that follow from its questions, such as `{{ heading }}`."""

import re
from collections.abc import Mapping

from ..core.errors import Report
from ..kit.runtime.selfcheck.layout import in_words
from .percent import PercentCell

HEADING, POINTS = "{{ heading }}", "{{ points }}"
_NUMBERS = re.compile(r"\{\{ questions? ([\w -]+?) \}\}")
_ANY = re.compile(r"\{\{ *(?:\w+|questions? [\w ,-]*?) *\}\}")
_BY_HAND = re.compile(r"\bQuestions? \d")


def with_numbers(cell: PercentCell, numbers: Mapping[str, int], report: Report) -> str:
    """The cell's source, with "Questions 2 and 3" in place of `{{ questions a b }}`."""

    def worded(placeholder: re.Match[str]) -> str:
        asked = sorted({numbers[id] for id in placeholder[1].split() if id in numbers})
        if not asked:
            report(f"{cell.where_is(placeholder.start())}: {placeholder[0]} names no question.")
            return placeholder[0]
        return in_words(asked)

    if not cell.is_code:
        for odd in _ANY.finditer(cell.source):
            if odd[0] not in (HEADING, POINTS) and not _NUMBERS.fullmatch(odd[0]):
                known = f"{HEADING}, {POINTS} or {{{{ questions ID ID }}}}"
                report(f"{cell.where_is(odd.start())}: {odd[0]} should be {known}.")
    return _NUMBERS.sub(worded, cell.source)


def remarks_on_numbers(cell: PercentCell, numbers: Mapping[str, int]) -> list[str]:
    """What may be meant, but may also leave the text pointing at the wrong questions."""
    remarks = [
        f"{cell.where_is(typed.start())}: a typed number will not follow if a question is dropped; "
        "write {{ questions ID }}."
        for typed in _BY_HAND.finditer(cell.source)
    ]
    for placeholder in _NUMBERS.finditer(cell.source):
        for id in sorted(set(placeholder[1].split()) - numbers.keys()):
            remarks.append(f"{cell.where_is(placeholder.start())}: there is no question {id!r}.")
    return remarks
