"""A notebook's variables and figures, as the grader would find them."""

from functools import cached_property
from types import FunctionType
from typing import Any

from ...plain import encode
from ..artists import read_figure
from ..strays import Drawn
from .layout import Copy, Layout, Placed, notebook_stamps, signature
from .memory import DELETED, CellRun, Memory


class View:
    def __init__(self, memory: Memory, layout: Layout, namespace: dict[str, Any]) -> None:
        self._memory, self._layout = memory, layout
        has_run = [run.source for run in memory.runs if run.source]
        self.copy: Copy | None = layout.read_copy(namespace, has_run) if has_run else None
        self._stamps = notebook_stamps(namespace)
        self.changed_since_run: list[Placed] = []
        # Each cell that is still in the notebook, with its place if that is known.
        self._places: dict[CellRun, Placed | None] = {}
        for run in memory.runs:
            found = self._find_in_copy(run)
            if not found and run.source and self._was_saved_after(run):
                continue
            self._places[run] = found or layout.place(run.id, run.source)
            is_different = found and signature(found.source) != signature(run.source)
            if found and is_different and self._was_saved_after(run):
                self.changed_since_run.append(found)

    def _find_in_copy(self, run: CellRun) -> Placed | None:
        cells = [cell for cell in self.copy.cells if cell.is_code] if self.copy else []
        for cell in cells:
            if run.id and cell.id == run.id:
                return cell
        code = signature(run.source)
        alike = [cell for cell in cells if run.source and signature(cell.source) == code]
        if len({cell.question for cell in alike}) > 1:
            return Placed(run.id, run.source, True, "", "loose" if _is_added(alike[0]) else "given")
        return alike[0] if alike else None

    def _was_saved_after(self, run: CellRun) -> bool:
        if self.copy is None:
            return False
        if self.copy.path is None:
            return True
        return self._stamps.get(self.copy.path) != run.stamps.get(self.copy.path)

    def cells_not_run(self) -> list[Placed]:
        """Those that the student added, as last saved."""
        have_run = self._places.values()
        cells = self.copy.cells if self.copy else []
        return [cell for cell in cells if cell.is_code and _is_added(cell) and cell not in have_run]

    def variables_for(self, question: str | None) -> dict[str, Any]:
        """The names whose values the grader would find to be different, with those values.

        It does not have what a deleted cell set. It also judges a question before it runs the
        cells below that question, unless `question` is None.
        """
        differences = {}
        for name, last in self._memory.last_set_by.items():
            if last in self._places and not self._is_below(last, question):
                continue
            setters = [run for run in self._places if name in run.values]
            above = [run for run in setters if not self._is_below(run, question)]
            chosen = above or setters
            differences[name] = chosen[-1].values[name] if chosen else DELETED
        return differences

    def error_under(self, question: str) -> str:
        """The name of the exception that stopped one of the student's cells there, if any did."""
        for run, place in self._places.items():
            is_theirs = place and place.question == question and place.role != "given"
            # A stub that is called is a blank, and not a mistake.
            if is_theirs and run.error not in ("", "NotImplementedError"):
                return run.error
        return ""

    def _is_below(self, run: CellRun, question: str | None) -> bool:
        place, tasks = self._places[run], self._layout.tasks
        if question is None or place is None or not place.question:
            return False
        return tasks[place.question].number > tasks[question].number

    @cached_property
    def orphans(self) -> set[str]:
        """The names that only a cell which has since been deleted or changed ever set."""
        still_set = {name for run in self._places for name in run.values}
        return self._memory.last_set_by.keys() - still_set

    @cached_property
    def functions(self) -> dict[str, Any]:
        """Each function, in case its name has been reused for something else."""
        values = [pair for run in self._places for pair in run.values.items()]
        return {name: value for name, value in values if type(value) is FunctionType}

    def figures(self, asked: str) -> list[Drawn]:
        """A figure from a cell in an unknown place is taken to be for the question checked next."""
        drawn = []
        for run, figure in self._memory.figures:
            if run not in self._places:
                continue
            place = self._places[run]
            if place is None:
                drawn.append(Drawn(run.checked_next or asked, "loose", encode(read_figure(figure))))
            elif place.role != "given":
                drawn.append(Drawn(place.question, place.role, encode(read_figure(figure))))
        return drawn


def _is_added(cell: Placed) -> bool:
    return cell.role in ("own", "loose")
