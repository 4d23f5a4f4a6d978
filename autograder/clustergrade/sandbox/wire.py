"""Messages between the grader and a student's process: a length, then JSON."""

import json
from enum import StrEnum, auto
from typing import Annotated, Any, NotRequired, Required, TypedDict

import msgspec

from ..core.flags import Reason

HEADER = 4  # bytes, which hold the length
MAX_MESSAGE = 16 * 2**20
_Text = Annotated[str, msgspec.Meta(max_length=400)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**40)]


class Stop(StrEnum):
    """Why the student's code was stopped. It is the value of a reply's "stopped"."""

    TIME = auto()
    MEMORY = auto()
    DISK = auto()
    CRASH = auto()


class Error(TypedDict):
    kind: _Text
    text: _Text
    line: _Count
    code: _Text
    missing: NotRequired[_Text]  # the name, for a NameError
    cause: NotRequired[Reason]  # if it may lie with the grading machine


class Reply(TypedDict, total=False):
    """Everything that a student's process may send. It is untrusted, so types and sizes are
    checked.
    """

    id: Required[int]
    pid: int
    unconfined: str  # why the process could not be isolated, or ""
    extended: bool  # not the answer yet: the time limit has been put back
    statements: Annotated[list[_Count], msgspec.Meta(max_length=20_000)]  # their first lines
    skipped: Annotated[list[Error], msgspec.Meta(max_length=20)]
    shell: bool
    noticed: Reason | None  # trouble that raised no error
    patch_failed: bool
    undefined: bool
    similar: _Text
    stopped: _Text
    error: Error
    value: Any
    seconds: Annotated[float, msgspec.Meta(ge=0, le=3600)]
    changed: bool
    steps: _Count
    libraries: list[_Text]
    drew: bool
    figures: list[Any]
    # These four are about a call of edited code.
    own_steps: _Count
    out_of_steps: bool
    lines: Annotated[list[tuple[_Count, _Count]], msgspec.Meta(max_length=2000)]  # (place, line)
    kinds: Annotated[list[tuple[_Count, _Text, _Text]], msgspec.Meta(max_length=2000)]


_replies = msgspec.json.Decoder(Reply)
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def frame(message: dict[str, Any]) -> bytes:
    """Encode a message for sending."""
    body = _to_json(message).encode(errors="replace")  # a lone surrogate could not be stored
    return len(body).to_bytes(HEADER) + body


def parse_reply(body: bytes) -> dict[str, Any]:
    """Decode a reply, or raise ValueError if it is not well formed."""
    try:
        return dict(_replies.decode(body))
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
