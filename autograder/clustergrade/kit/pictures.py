"""What a check can have shown beside a question: a small drawing, or a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Point = tuple[float, float]


def as_points(pairs: Iterable[Any]) -> list[Point]:
    """Rows of two numbers, of any type, as the plain floats that a picture holds."""
    return [(float(x), float(y)) for x, y in pairs]


@dataclass(frozen=True)
class Marks:
    """Points of one shape. A colour is a place in the page's palette; with none, they are black."""

    points: list[Point]
    colours: list[int] = field(default_factory=list)
    shape: Literal["dot", "cross", "ring"] = "dot"


@dataclass(frozen=True)
class Line:
    points: list[Point]
    colour: int | None = None
    dashed: bool = False


@dataclass(frozen=True)
class Label:
    point: Point
    text: str


@dataclass(frozen=True)
class Picture:
    """A drawing, as plain data. With `to_scale`, a unit is as long across as it is up."""

    caption: str = ""
    marks: list[Marks] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    texts: list[Label] = field(default_factory=list)
    to_scale: bool = False

    def all_points(self) -> list[Point]:
        points = [label.point for label in self.texts]
        for marks in self.marks:
            points += marks.points
        for line in self.lines:
            points += line.points
        return points


@dataclass(frozen=True)
class Table:
    """The first row and the first column are headings."""

    caption: str
    rows: list[list[str]]


def table_of(caption: str, frame: Any) -> Table:
    """A pandas table, with the names of its rows and columns."""
    rows = [["", *frame.columns], *frame.itertuples()]
    return Table(caption, [list(map(str, row)) for row in rows])


@dataclass(frozen=True)
class Exhibits:
    """What a check has asked to be shown, whether or not the work is right."""

    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def add(self, *exhibits: Table | Picture) -> None:
        """Add each that is not here already."""
        for exhibit in exhibits:
            if exhibit in [*self.tables, *self.pictures]:
                continue
            if isinstance(exhibit, Table):
                self.tables.append(exhibit)
            else:
                self.pictures.append(exhibit)
