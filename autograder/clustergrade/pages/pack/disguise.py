"""One student's work, marks and history, with a number wherever anybody was named."""

import re
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from ...core.records import Marks, Piece, Result, Submission
from ...gradebook.events import Event
from ...gradebook.history import Change, What
from .names import ClassList, Identity, Renamer, details_in

# Fields that hold no text of a student's: codes that the pages go by, pictures, and staff's names.
_LEFT_ALONE = {"role", "shape", "reason", "fault", "check", "images", "who"}
# Fields of our own sentences that quote the id that was typed.
_QUOTE_THE_ID = {"caption", "facts"}
_MARKED_FILE = re.compile(r"Marked (.+) in place of")
_UP_TO_A_SUFFIX = re.compile(r".+\.[A-Za-z]\w{0,5}\b", re.DOTALL)


@dataclass(frozen=True)
class Script:
    """All that the pack shows of one student."""

    marks: Marks
    result: Result
    work: Submission
    history: list[Event]


def disguised(
    script: Script, identity: Identity, class_list: ClassList, expected_file: str
) -> tuple[Script, set[str]]:
    """Return the script under its number, and any of the student's names that had to stay in it."""
    pieces = [piece for block in script.work.blocks.values() for piece in block]
    own_text = "\n".join(f"{each.source}\n{each.text}" for each in pieces if each.role != "setup")
    questions = script.result.questions
    typed = [outcome.typed_id for question in questions.values() for outcome in question.outcomes]
    identity = replace(
        identity, ids=[*identity.ids, *typed], names=[*identity.names, *details_in(own_text)]
    )
    files = [name for name in _file_names(script) if name != expected_file]
    new_names = {name: f"file{n}{PurePosixPath(name).suffix}" for n, name in enumerate(files, 1)}
    renamer = Renamer(identity, class_list, new_names)
    id_question, _ = script.result.typed_id
    new = _renamed(script, renamer, id_question)
    history = [_under_number(event, identity.number) for event in new.history]
    marks = replace(new.marks, student=identity.number)
    return replace(new, marks=marks, history=history), renamer.left_in


def _file_names(script: Script) -> list[str]:
    """Return the student's file names that our sentences quote, as any may hold an unknown name."""
    result = script.result
    names = [found[1] for found in map(_MARKED_FILE.match, result.repairs) if found]
    for flag in filter(None, [result.obstacle, *result.flags]):
        names += [found[0] for found in map(_UP_TO_A_SUFFIX.match, flag.facts) if found]
    for event in script.history:
        for change in event.changes:
            if change.what is What.FILE:
                names += [change.before, change.after]
    return list(dict.fromkeys(filter(None, [*names, *result.unmarked_files])))


def _renamed(value: Any, renamer: Renamer, id_question: str, quotes_id: bool = False) -> Any:
    """Return a record with all its text renamed. It visits every field, so a new one cannot leak."""

    def inner(part: Any, is_id: bool = False) -> Any:
        return _renamed(part, renamer, id_question, quotes_id or is_id)

    match value:
        case str():
            return renamer.renamed(value, even_common=quotes_id)
        case Change(what=what) if what.is_words or what is What.FILE:
            return value._replace(before=inner(value.before), after=inner(value.after))
        case Change():
            return value
        case list() | tuple():
            return type(value)(map(inner, value))
        case dict():
            return {key: inner(part, key == id_question != "") for key, part in value.items()}
    if not is_dataclass(value) or isinstance(value, type):
        return value
    names = {field.name for field in fields(value)} - _LEFT_ALONE
    new = replace(
        value, **{name: inner(getattr(value, name), name in _QUOTE_THE_ID) for name in names}
    )
    # A picture cannot be searched, and a cell that names somebody may have drawn the name.
    if isinstance(new, Piece) and isinstance(value, Piece) and new.source != value.source:
        return replace(new, images=())
    return new


def _under_number(event: Event, number: str) -> Event:
    student = number if event.changes[0].student else ""  # the class's own events have none
    changes = [change._replace(student=student) for change in event.changes]
    return replace(event, student=student, changes=changes)
