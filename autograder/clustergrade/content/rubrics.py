"""The author's TOML files: `rubrics.toml`, and the course's `settings.toml`."""

import re
from pathlib import Path
from typing import Annotated

import msgspec

from ..core.errors import Report, UserError
from ..core.times import zone_named


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    points: Annotated[float, msgspec.Meta(ge=-1000, le=1000)]
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=500)]


class Rubric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    items: list[Item] = []
    beside: list[str] = []  # questions whose answers the marker should see too


class Late(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    percent_per_day: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0  # of the assignment's points
    grace_minutes: Annotated[int, msgspec.Meta(ge=0, le=10**6)] = 0
    last_day: Annotated[int, msgspec.Meta(ge=0)] | None = None  # after this many, work earns 0
    timezone: str = ""

    def __post_init__(self) -> None:
        try:
            zone_named(self.timezone)
        except UserError as error:  # msgspec adds the place to a ValueError
            raise ValueError(str(error).removesuffix(".")) from None

    @property
    def is_a_policy(self) -> bool:
        """Whether it says anything about penalties."""
        return bool(self.percent_per_day or self.grace_minutes) or self.last_day is not None


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mark_prose: bool = True
    late: Late = Late()
    weights: dict[str, Annotated[float, msgspec.Meta(ge=0, le=10**6)]] = {}  # by assignment


def _text(path: Path) -> str:
    """A missing file counts as an empty one."""
    return path.read_text("utf-8-sig", errors="replace") if path.exists() else ""


def read_toml[Content](path: Path, shape: type[Content]) -> Content:
    try:
        return msgspec.toml.decode(_text(path), type=shape)
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}.") from None


def read_settings(root: Path) -> Settings:
    return read_toml(root / "assignments" / "settings.toml", Settings)


def read_rubrics(path: Path, report: Report) -> dict[str, Rubric]:
    try:
        tables = read_toml(path, dict[str, object])
    except UserError as error:
        report(str(error))
        return {}
    rubrics = {}
    for id, table in tables.items():
        try:
            rubrics[id] = msgspec.convert(table, Rubric)
        except msgspec.ValidationError as error:
            report(f"{path}, line {_line_of(id, path)}: {error}.")
    return rubrics


def _line_of(table: str, path: Path) -> int:
    for number, line in enumerate(_text(path).split("\n"), 1):
        if re.match(rf"\W*{re.escape(table)}(?![\w-])", line):
            return number
    return 1
