"""The author's TOML files: `rubrics.toml`, and the course's `settings.toml`."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from ..core.errors import UserError

Content = TypeVar("Content")


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    points: Annotated[float, msgspec.Meta(ge=-1000, le=1000)]
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=500)]


class Rubric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    items: list[Item] = []
    beside: list[str] = []  # questions whose answers the marker should see too


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mark_prose: bool = True


def read_toml(path: Path, shape: type[Content]) -> Content:
    """A missing file counts as an empty one."""
    text = path.read_text("utf-8-sig", errors="replace") if path.exists() else ""
    try:
        return msgspec.toml.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}.") from None
