"""The author's right and wrong answers, in `variants/*.py`."""

from dataclasses import dataclass
from pathlib import Path

from .assignment import Assignment
from .percent import percent_cells

_OPTIONS = {"question", "name", "faults", "at_least", "at_most"}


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
    """From one `file`, or from all. Those for a question that has been dropped are among them."""
    variants: dict[tuple[str, str], Variant] = {}
    for path in [file] if file else sorted(assignment.folder.glob("variants/*.py")):
        for cell in percent_cells(path, _OPTIONS, assignment.report):
            if cell.is_broken or not cell.options:
                continue
            question, name = cell.options.get("question"), cell.options.get("name")
            at_least, at_most = (
                cell.options.get("at_least", 0.0),
                cell.options.get("at_most", 0.999),
            )
            if not isinstance(question, str):
                assignment.report(f'{cell.where}: give the variant its `question="..."`.')
            elif not isinstance(name, str) or (question, name) in variants:
                assignment.report(f'{cell.where}: give the variant a `name="..."` of its own.')
            elif not (isinstance(at_least, int | float) and isinstance(at_most, int | float)):
                assignment.report(
                    f"{cell.where}: `at_least` and `at_most` are numbers from 0 to 1."
                )
            else:
                faults = str(cell.options.get("faults", "")).split()
                variants[question, name] = Variant(
                    question, name, cell.source, faults, at_least, at_most, cell.where
                )
    return list(variants.values())
