"""Noticing a student who drew their numbers with somebody else's id. It changes no mark."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from ..core.flags import Reason, flag
from ..core.records import Result
from ..kit.runtime.ids import plain_id


def borrowed_ids(typed: Mapping[str, str], everyone: Collection[str]) -> set[str]:
    """Those whose typed id is not their own, and is a classmate's or was typed by one too."""
    taken, times_typed = set(map(plain_id, everyone)), Counter(typed.values())
    return {
        student
        for student, id in typed.items()
        if id != plain_id(student) and (id in taken or times_typed[id] > 1)
    }


def with_borrowed_id(result: Result) -> Result:
    id, typed = result.typed_id
    if not typed or (borrowed := flag(Reason.BORROWED_ID, typed)) in result.questions[id].flags:
        return result
    question = result.questions[id]
    flagged = replace(question, flags=[*question.flags, borrowed])
    return replace(result, questions=result.questions | {id: flagged})
