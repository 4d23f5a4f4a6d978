"""What the page's scripts ask of the server."""

from typing import Annotated, Literal

import msgspec

from ...content.rubrics import Item
from ...gradebook.marking_tables import Answer

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]  # made up by the page


class _Action(msgspec.Struct, tag_field="kind", tag=str.lower):
    """Something that a marker does to the card in view."""


class Toggle(_Action):
    position: int


class Full(_Action):
    pass


class Zero(_Action):
    pass


class Typed(_Action):
    text: str  # empty to take the typed mark away


class Nudge(_Action):
    by: float


class Note(_Action):
    text: str


class Confirm(_Action):
    """Let the mark stand: clear its flag, or hand it in if it is a second mark."""


class Take(_Action):
    """Settle a disagreement on one of the two marks."""

    which: Literal["first", "second"]


class ZeroRest(_Action):
    """Give 0 for each of the student's unmarked questions in the list."""


class Accept(_Action):
    """Remove each of the student's manual marks that was for an earlier answer."""


class Split(_Action):
    """Give each student on the card a card of their own."""


Decide = Toggle | Full | Zero | Typed | Nudge | Note | Confirm | Take


class Shown(msgspec.Struct):
    """The card in view, as the server last described it."""

    answer: Answer
    students: list[str]
    version: str


class FromTab(msgspec.Struct):
    tab: Id


class InView(FromTab):
    view: str  # see `Lists`


class Open(InView):
    to: Literal["next", "forward", "back", "here"]
    card: Shown | None = None  # where to go from


class Refresh(InView):
    card: Shown | None = None


class Change(InView):
    id: Id
    card: Shown
    rubric: str  # the version that the marker saw
    action: Decide | ZeroRest | Accept | Split


class Undo(FromTab):
    id: Id
    step: Id  # the id of the change to take back


class ItemEdit(msgspec.Struct):
    position: int | None  # None for a new item
    was: Item | None
    now: Item


class EditRubric(FromTab):
    id: Id
    question: str
    edits: list[ItemEdit]


class ChooseFile(FromTab):
    card: Shown
    file: str
