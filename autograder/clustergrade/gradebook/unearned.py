"""The rubric items that a written answer did not get, which tell a student why marks were lost."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..content.rubrics import Item
from ..content.worksheet import Worksheet
from ..core.records import Marks
from ..core.times import now


@dataclass(frozen=True)
class Unearned:
    """What one answer lacked."""

    items: list[Item]  # empty while they are held back
    # Whether the ticked items make up the mark. If it was typed, nobody has said which were met.
    is_itemised: bool


def unearned(
    worksheet: Worksheet, rubrics: Mapping[str, list[Item]], marks: Marks
) -> dict[str, Unearned]:
    """Return what is lacking in each written answer to which a person gave less than full marks.

    The items amount to the model answer, so they are held back while the student can still hand in
    on time, and left out while the mark awaits another look.
    """
    can_hand_in = marks.deadline is not None and now() < marks.deadline
    lacking = {}
    for task in worksheet.tasks:
        mark = marks.questions[task.id]
        if not task.prose or mark.manual is None or mark.awaits_person:
            continue
        items = rubrics.get(task.id, [])
        # The comment has a line for each item that was ticked.
        ticked = [item for item in items if f"- {item.text} (" in mark.comment]
        others = [item for item in items if item.points > 0 and item not in ticked]
        if others and mark.manual < task.points:
            is_itemised = round(max(0, sum(item.points for item in ticked)), 2) == mark.manual
            lacking[task.id] = Unearned([] if can_hand_in else others, is_itemised)
    return lacking
