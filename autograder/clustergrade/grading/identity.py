"""Noticing a student who drew their numbers with an id that is not theirs. It changes no mark."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from ..core.flags import ID_REASONS, Reason, flag
from ..core.records import Result
from ..kit.runtime.dice import EXAMPLE_ID
from ..kit.runtime.ids import plain_id

_TYPED_ID = re.compile(r"""(?m)^student_id *= *["']?([^"'\n#]+)""")
_SHORTEST_PART = 3  # characters; a shorter part of a name could be in any id
_MISTYPED = 0.75  # the share of their characters that two ids have in common
_FEW = 2


@dataclass
class KnownAs:
    """All that the course knows a student by, as `plain_id` gives it."""

    ids: set[str] = field(default_factory=set)  # usernames, numbers and addresses
    name_parts: set[str] = field(default_factory=set)

    def could_be(self, typed: str) -> bool:
        """Whether this may be one of their ids or names, mistyped or in another form."""
        if typed in self.ids:
            return True
        # The course may know only the username of someone who typed their student number.
        if typed.isdigit() and not any(id.isdigit() for id in self.ids):
            return True
        return any(_resemble(typed, own) for own in self.ids | self.name_parts)


def _resemble(one: str, other: str) -> bool:
    # Everyone's address ends alike.
    shorter, longer = sorted((one.partition("@")[0], other.partition("@")[0]), key=len)
    is_part = len(shorter) >= _SHORTEST_PART and shorter in longer
    return is_part or SequenceMatcher(a=shorter, b=longer).ratio() >= _MISTYPED


def ids_in(model_answers: Iterable[str]) -> set[str]:
    """Return the ids with which the model answers draw their numbers."""
    return {plain_id(id) for source in model_answers for id in _TYPED_ID.findall(source)} - {""}


def doubtful_ids(
    typed: Mapping[str, str], known_as: Mapping[str, KnownAs], models: set[str]
) -> dict[str, Reason]:
    """Return each student whose typed id is in doubt, and why. `known_as` has the whole class."""
    taken = {id for known in known_as.values() for id in known.ids}
    times_typed = Counter(typed.values())
    doubts, strangers = {}, []
    for student, id in typed.items():
        if id in known_as[student].ids:
            continue
        if id in models:
            doubts[student] = Reason.MODELS_ID
        elif id in taken or times_typed[id] > 1:
            doubts[student] = Reason.BORROWED_ID
        elif id != EXAMPLE_ID and not known_as[student].could_be(id):  # a check flags the example's
            strangers.append(student)
    # If most ids are strange, the class is using ones that the course was never told of.
    if len(strangers) <= max(_FEW, len(typed) / 2):
        doubts |= dict.fromkeys(strangers, Reason.STRANGE_ID)
    return doubts


def doubt_about_id(result: Result) -> Reason | None:
    """Return why the result's typed id was flagged, if it was."""
    flags = [each for question in result.questions.values() for each in question.flags]
    return next((each.reason for each in flags if each.reason in ID_REASONS), None)


def with_doubt_about_id(result: Result, reason: Reason) -> Result:
    """Flag the typed id. Any earlier doubt about it gives way to this one."""
    id, typed = result.typed_id
    question = result.questions[id]
    others = [each for each in question.flags if each.reason not in ID_REASONS]
    flagged = replace(question, flags=[*others, flag(reason, typed)])
    return replace(result, questions=result.questions | {id: flagged})
