"""A figure as a check sees it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Panel:
    """One pair of axes."""

    title: str
    marks: np.ndarray  # (n, 5): x, y, then colour, shape and size as arbitrary numbers
    curves: list[np.ndarray]  # each (m, 2): a line, a series of markers or the tops of bars
    links: np.ndarray  # (m, 4, 2): the brackets of a dendrogram
    x_labels: dict[float, str]  # position -> text, where the ticks were labelled by hand
    y_labels: dict[float, str]
    boxes: np.ndarray  # (m, 2, 2): opposite corners of each rectangle on a dendrogram
    xlabel: str = ""  # the text under the horizontal axis
    ylabel: str = ""
    lines: tuple[int, ...] = ()  # the places in `curves` of those that are drawn as a line
    is_partial: bool = False  # it has too many points, so some of them are left out
    # Each (m, 2): points along the edge of a patch or a contour. Rectangles are left out.
    outlines: list[np.ndarray] = field(default_factory=list)
    # (m, 2): the middle of the far end of each bar, whether it stands or lies.
    bar_ends: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))

    @classmethod
    def from_plain(cls, data: dict[str, Any]) -> "Panel":
        return cls(
            str(data["title"]),
            np.asarray(data["marks"], float).reshape(-1, 5),
            [np.asarray(curve, float).reshape(-1, 2) for curve in data["curves"]],
            np.asarray(data["links"], float).reshape(-1, 4, 2),
            {float(at): str(text) for at, text in data["x_labels"].items()},
            {float(at): str(text) for at, text in data["y_labels"].items()},
            np.asarray(data["boxes"], float).reshape(-1, 2, 2),
            str(data["xlabel"]),
            str(data["ylabel"]),
            tuple(map(int, data["lines"])),
            bool(data["is_partial"]),
            [np.asarray(outline, float).reshape(-1, 2) for outline in data["outlines"]],
            np.asarray(data["bar_ends"], float).reshape(-1, 2),
        )


Drawing = list[Panel]
