"""What each cell did when it last ran: the names that it set, and the figures that it drew.

A kernel keeps a deleted cell's variables and forgets a figure once it is shown. The grader runs
the notebook afresh, so for it the opposite is true.
"""

import symtable
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from matplotlib.figure import Figure

from ..artists import Gallery
from ..questions import Outcome
from .layout import Stamps, notebook_stamps

MAX_FIGURES = 200
DELETED = object()  # in place of the value of a name that a cell removed


@dataclass(eq=False)
class CellRun:
    id: str  # empty if the editor does not say
    source: str
    stamps: Stamps = field(default_factory=dict)  # of the notebook, as the cell started
    values: dict[str, Any] = field(default_factory=dict)
    reads: set[str] = field(default_factory=set)  # outside its functions
    error: str = ""  # the exception that stopped it, unless that was a stub's
    checked_next: str = ""  # the first question that looked at figures after the cell had drawn


class Memory:
    """`runs` has the latest run of each cell, oldest first. A script has one for each check."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self.runs: list[CellRun] = []
        self.last_set_by: dict[str, CellRun] = {}  # even if that run has since been replaced
        self.deleted: set[str] = set()  # the ids of cells that the editor says have gone
        # For a question whose check passed: its outcomes, and the runs that they rested on.
        self.passed: dict[str, tuple[list[Outcome], list[tuple[CellRun, str]]]] = {}
        self.figures: list[tuple[CellRun, Figure]] = []
        self.gallery = Gallery(self._figure_made)
        self._before: dict[str, Any] | None = None  # the variables as the current cell started
        self._current = CellRun("", "")
        self.runs.append(self._current)
        self.before_the_kit: list[str] = []  # the cells that ran before it could watch
        if shell:
            self.before_the_kit = list(shell.history_manager.input_hist_raw)
            shell.events.register("pre_run_cell", self._cell_started)
            shell.events.register("post_run_cell", self._cell_finished)

    def note_check_of_figures(self, question: str) -> None:
        for run, _ in self.figures:
            run.checked_next = run.checked_next or question
        if not self._shell:
            self._start(CellRun("", ""))

    @contextmanager
    def rehearsing(self, id: str, source: str) -> Iterator[None]:
        """Treat what happens inside as a run of this cell."""
        current, before = self._current, self._before
        self._start(CellRun(id, source, notebook_stamps(self._shell.user_ns)))
        self._before = dict(self._shell.user_ns)
        try:
            yield
        finally:
            self._cell_finished(None)
            self._current, self._before = current, before

    def forget(self, runs: list[CellRun]) -> None:
        self.runs = [run for run in self.runs if run not in runs]
        self.figures = [(run, figure) for run, figure in self.figures if run not in runs]

    def _start(self, run: CellRun) -> None:
        self._current = run
        self.runs.append(run)

    def _figure_made(self, figure: Figure) -> None:
        self.figures = [*self.figures[-MAX_FIGURES:], (self._current, figure)]

    def _cell_started(self, info: Any) -> None:
        # JupyterLab sends each cell's id, and the ids of the cells that were deleted since.
        metadata = getattr(self._shell, "parent_header", {}).get("metadata") or {}
        id, source = str(metadata.get("cellId") or ""), info.raw_cell
        self.deleted.update(metadata.get("deletedCells") or [])
        self.deleted.discard(id)  # its deletion was undone
        # Without an id, a cell is known by its code.
        earlier = [run for run in self.runs if run.id == id and (id or run.source == source)]
        self.forget(earlier)
        self._start(CellRun(id, source, notebook_stamps(self._shell.user_ns)))
        if earlier:
            self._current.checked_next = earlier[-1].checked_next
        self._before = dict(self._shell.user_ns)

    def _cell_finished(self, result: Any) -> None:
        before, now, run = self._before, self._shell.user_ns, self._current
        if before is None:  # it is the cell that imported the kit
            return
        symbols = self._symbols(run.source)
        run.reads = {each.get_name() for each in symbols if each.is_referenced()}
        names = {name for name in now.keys() | before.keys() if not name.startswith("_")}
        changed = {
            name for name in names if now.get(name, DELETED) is not before.get(name, DELETED)
        }
        if result and not result.success:
            error = result.error_before_exec or result.error_in_exec
            if not isinstance(error, NotImplementedError):
                run.error = f"{type(error).__name__}: {error}"[:200].rstrip(":. ")
        else:
            # Setting a name to the value that it has already changes nothing that can be seen.
            changed |= names & {
                each.get_name() for each in symbols if each.is_assigned() or each.is_imported()
            }
        run.values = {name: now.get(name, DELETED) for name in changed}
        self.last_set_by.update(dict.fromkeys(changed, run))
        self._before = None

    def _symbols(self, source: str) -> list[symtable.Symbol]:
        with suppress(SyntaxError, ValueError):
            return symtable.symtable(self._shell.transform_cell(source), "", "exec").get_symbols()
        return []
