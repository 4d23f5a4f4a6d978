"""A notebook's variables and figures, as the grader would find them."""

from collections.abc import Iterator
from functools import cached_property
from types import FunctionType
from typing import Any

from ...plain import encode
from ..artists import read_figure
from ..strays import Drawn
from .layout import Copy, Layout, Placed, code_signature, notebook_stamps
from .memory import DELETED, CellRun, Memory


def orphaned(name: str) -> str:
    return f"`{name}` was set by code that has since been deleted or changed, so the grader will not have it."


class View:
    def __init__(self, memory: Memory, layout: Layout, namespace: dict[str, Any]) -> None:
        self._memory, self._layout = memory, layout
        has_run = [run.source for run in memory.runs if run.source]
        self.copy: Copy | None = layout.read_copy(namespace, has_run) if has_run else None
        self._stamps = notebook_stamps(namespace)
        # Each cell that is still in the notebook, with its place if that is known.
        self._places: dict[CellRun, Placed | None] = {}
        for run in memory.runs:
            found = self._find_in_copy(run)
            if found:
                self._places[run] = found
            elif run.id not in memory.deleted and not (run.source and self._was_saved_after(run)):
                self._places[run] = layout.place(run.id, run.source)

    @cached_property
    def _code_cells(self) -> list[Placed]:
        cells = self.copy.cells if self.copy else []
        return [cell for cell in cells if cell.is_code and cell.id not in self._memory.deleted]

    def _find_in_copy(self, run: CellRun) -> Placed | None:
        """By its id or else by its code, since a cell that is cut and pasted gets a new id."""
        if not run.source:
            return None
        for cell in self._code_cells:
            if run.id and cell.id == run.id:
                return cell
        others = {other.id for other in self._memory.runs if other.id}
        alike = [
            cell
            for cell in self._code_cells
            if code_signature(cell.source) == code_signature(run.source) and cell.id not in others
        ]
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
        """Of those that the student has written, as last saved."""
        have_run = self._places.values()
        ran_unseen = set(map(code_signature, self._memory.before_the_kit))
        return [
            cell
            for cell in self._code_cells
            if not (
                cell.is_untouched or cell in have_run or code_signature(cell.source) in ran_unseen
            )
        ]

    def _own_runs(self, question: str) -> Iterator[tuple[CellRun, Placed]]:
        for run, place in self._places.items():
            if place and place.question == question and place.role != "given":
                yield run, place

    def doubts(self, question: str, passed: bool) -> list[str]:
        """Why a fresh run of the notebook may not give the verdict that this kernel gives."""
        doubts = []
        for run, place in self._own_runs(question):
            is_different = code_signature(place.source) != code_signature(run.source)
            if is_different and self._was_saved_after(run):
                doubts.append("Its code has changed since it ran. Run it, and check again.")
            doubts += map(orphaned, sorted(run.reads & self.orphans))
        # While some run is not in the saved file, that may hold an earlier version of its cell.
        is_up_to_date = all(place for run, place in self._places.items() if run.source)
        has_more = any(cell.question == question for cell in self.cells_not_run())
        if has_more and is_up_to_date and not passed:
            doubts.append("One of its cells has not been run. Run it, and check again.")
        return list(dict.fromkeys(doubts))

    def runs_up_to(self, question: str | None) -> list[tuple[CellRun, str]]:
        """The runs of the student's own code, with their questions, but for any below this one."""
        return [
            (run, place.question if place else "")
            for run, place in self._places.items()
            if not (place and place.role == "given") and not self._is_below(run, question)
        ]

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
        """The exception that stopped one of the student's cells there, if any did."""
        errors = [run.error for run, _ in self._own_runs(question) if run.error]
        return errors[0] if errors else ""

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
