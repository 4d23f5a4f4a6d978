"""Messages between the grader and a student's process: a length, then JSON."""

import json
from typing import Annotated, Any, NotRequired, Required, TypedDict

import msgspec

from ..core.flags import Reason

HEADER = 4
MAX_MESSAGE = 16 * 2**20
_Text = Annotated[str, msgspec.Meta(max_length=400)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**40)]


class Error(TypedDict):
    kind: _Text
    text: _Text
    line: _Count
    code: _Text
    missing: NotRequired[_Text]  # the name, for a NameError
    cause: NotRequired[Reason]  # if it may lie with the grading machine


class Reply(TypedDict, total=False):
    id: Required[int]
    pid: int
    unconfined: str
    extended: bool
    statements: Annotated[list[_Count], msgspec.Meta(max_length=20_000)]  # their first lines
    skipped: Annotated[list[Error], msgspec.Meta(max_length=20)]
    shell: bool
    noticed: Reason | None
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


_replies = msgspec.json.Decoder(Reply)
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def frame(message: dict[str, Any]) -> bytes:
    body = _to_json(message).encode(errors="replace")  # a lone surrogate could not be stored
    return len(body).to_bytes(HEADER) + body


def parse_reply(body: bytes) -> dict[str, Any]:
    """Raises ValueError unless this is a well-formed reply."""
    try:
        return dict(_replies.decode(body))
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
