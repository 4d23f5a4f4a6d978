"""The author's right and wrong answers, in `variants/*.py`."""

from dataclasses import dataclass
from pathlib import Path

from ..core.errors import UserError
from .assignment import Assignment
from .worksheet import percent_cells, refuse_unknown_options


@dataclass(frozen=True)
class Variant:
    question: str
    name: str
    source: str
    faults: list[str]  # none for a right answer
    at_least: float  # bounds on the share of the question that a wrong answer earns
    at_most: float
    where: str


def read_variants(assignment: Assignment, file: Path | None = None) -> list[Variant]:
    questions = {task.id for task in assignment.worksheet.tasks}
    variants: dict[tuple[str, str], Variant] = {}
    for path in [file] if file else sorted(assignment.folder.glob("variants/*.py")):
        for cell, where in percent_cells(path):
            options = cell.metadata
            if not options.keys() - {"lines_to_next_cell"}:
                continue
            refuse_unknown_options(
                cell, where, {"question", "name", "faults", "at_least", "at_most"}
            )
            key = (options.get("question"), options.get("name"))
            if key[0] not in questions:
                raise UserError(
                    f"{where}: the question {key[0]!r} is not one of {', '.join(sorted(questions))}."
                )
            if not isinstance(key[1], str) or key in variants:
                raise UserError(f'{where}: give the variant a `name="..."` of its own.')
            bounds = options.get("at_least", 0.0), options.get("at_most", 0.999)
            variants[key] = Variant(
                *key, cell.source, str(options.get("faults", "")).split(), *bounds, where
            )
    return list(variants.values())
