"""Building a worksheet's self-checks, from the author's own and the declarations' stand-ins."""

import importlib
import importlib.util
import json
from collections.abc import Collection
from functools import partial
from typing import Any

from ..runtime.questions import Check, Question, gathering, joined
from . import chances, own_numbers, plotted, profiles, recording, typed

StandIn = dict[str, Any]
_REPLAYS = {
    "function": recording.replay,
    "answer": typed.replay,
    "distribution": chances.replay,
    "plot": plotted.replay,
    "sorted_plot": profiles.replay,
    "student_id": own_numbers.replay,
}


def stand_in_for(part: Question) -> StandIn:
    """What students get in place of a declaration, as data that JSON can hold."""
    assert part.stand_in
    # Any later checks were added by hand, in a file that is not released.
    declared = next(check for check in part.checks if check.where == part.where)
    about_the_check = {
        "name": declared.name,
        "sentence": declared.sentence,
        "weight": declared.weight,
        "gate": declared.gate,
        "about": declared.about,
    }
    about_the_question = {"id": part.id, "later": part.later, "form_only": part.form_only}
    return about_the_question | about_the_check | part.stand_in()


def _restored(stand_in: StandIn) -> Question:
    part = Question(stand_in["id"], stand_in["later"], stand_in["form_only"])
    for kind in _REPLAYS.keys() & stand_in.keys():  # a hidden declaration has none of them
        details = {
            field: stand_in[field] for field in ("name", "sentence", "weight", "gate", "about")
        }
        part.add(Check(function=partial(_REPLAYS[kind], stand_in[kind]), **details))
    return part


def self_checks(
    ids: list[str], written: list[Question], stand_ins: list[StandIn], names: Collection[str]
) -> dict[str, Question]:
    """`written` are the parts from the author's `selfchecks`, which are released as they are."""
    parts = [*map(_restored, stand_ins), *written]
    return {id: joined(id, parts, names) for id in ids}


def load_release(kit: str, release: str) -> dict[str, Question]:
    """In a student's copy of the kit, from the JSON that `build` wrote."""
    with gathering() as written:
        if importlib.util.find_spec(f"{kit}.selfchecks"):
            importlib.import_module(f"{kit}.selfchecks")
    return self_checks(written=written, **json.loads(release))
