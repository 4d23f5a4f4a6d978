"""`check()` itself."""

import importlib
import importlib.util
import os
import sys
from functools import partial
from typing import Any

from ..probes import Prober
from ..questions import Question, distinct_faults
from ..seeding import Entropy
from ..stack import PlainError
from ..student import PATIENCE
from ..timer import Timer
from .judging import Judge, Verdict
from .layout import Layout
from .memory import Memory
from .showing import show
from .stubs import KeepGoing
from .summary import lines_for, summary_lines
from .undisturbed import notebook_shell, undisturbed
from .view import View

# `build` adds this module to the copy of the kit that students get.
_RELEASE = __name__.replace("runtime.selfcheck.checking", "release")


def _start_watching() -> Memory | None:
    """Cells must be noted from the start, but only in a student's copy of the kit."""
    if not importlib.util.find_spec(_RELEASE):
        return None
    if shell := notebook_shell():
        shell.ast_transformers.append(KeepGoing())
    return Memory(shell)


_memory = _start_watching()


def check(question: str | None = None) -> None:
    """Check one answer, as in `check("kmeans")`, or with no argument all of them."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # Stock nbgrader gives full marks to a cell that does not raise.
        raise PlainError("Not graded: nbgrader_config.py lacks our lines; run `clustergrade init`.")
    if _memory is None:
        raise PlainError("Import check from the labkit folder that came with the worksheet.")
    namespace = sys._getframe(1).f_globals
    with undisturbed(namespace):  # even importing scikit-learn draws random numbers
        release = importlib.import_module(_RELEASE)
    questions: dict[str, Question] = release.QUESTIONS
    layout: Layout = release.LAYOUT
    if question is not None and (not isinstance(question, str) or question not in questions):
        raise PlainError(f"Give one of these names, in quotes: {', '.join(questions)}.")
    view = View(_memory, layout, namespace)
    judge = partial(_judge, _memory, questions, layout, namespace, question or "")
    verdicts = judge(view, look_ahead=False)
    # nbgrader's Validate never comes back to a check, but the grader reads on below it.
    if mode == "validate" and not _all_passed(verdicts) and view.cells_not_run():
        verdicts = judge(view, look_ahead=True)
    if question and verdicts[0].wanted_figures:
        _memory.note_check_of_figures(question)

    _keep_what_passed(_memory, view, verdicts)
    if question:
        lines = list(lines_for(verdicts[0], view, brief=False))
        faults = distinct_faults(verdicts[0].outcomes)
        pictures = [fault.picture for fault in faults if fault.picture]
    else:
        lines, pictures = summary_lines(verdicts, layout, view), []
    if mode == "validate" and not _all_passed(verdicts):
        raise PlainError("\n".join(text for _, text in lines))
    show(lines, pictures)


def _keep_what_passed(memory: Memory, view: View, verdicts: list[Verdict]) -> None:
    """A later question's code may alter an object, but the grader has judged it before then."""
    if not notebook_shell():  # a script has no cells to tell what has changed
        return
    for verdict in verdicts:
        id = verdict.question.id
        runs = view.runs_up_to(id)
        rests_on_nothing_below = runs == view.runs_up_to(None)
        if verdict.passed and rests_on_nothing_below:
            memory.passed[id] = (verdict.outcomes, runs)
        elif not verdict.passed and id in memory.passed and memory.passed[id][1] == runs:
            verdict.outcomes, verdict.doubts = memory.passed[id][0], view.doubts(id, passed=True)


def _all_passed(verdicts: list[Verdict]) -> bool:
    return all(verdict.passed for verdict in verdicts)


def _judge(
    memory: Memory,
    questions: dict[str, Question],
    layout: Layout,
    namespace: dict[str, Any],
    asked: str,
    view: View,
    look_ahead: bool,
) -> list[Verdict]:
    """With `look_ahead`, the added cells that have not run yet are run first, and then undone."""
    entropy, runs, last_set_by = Entropy(), list(memory.runs), dict(memory.last_set_by)
    with undisturbed(namespace), entropy.installed(), Timer(idle=30) as timer:
        prober = Prober(namespace, timer, entropy, memory.gallery)
        if look_ahead:
            for cell in view.cells_not_run():
                code = notebook_shell().transform_cell(cell.source)
                with memory.rehearsing(cell.id, cell.source):
                    prober.attempt(partial(exec, code, namespace), PATIENCE)
            view = View(memory, layout, namespace)
        verdicts = Judge(questions, layout, view, prober, asked).verdicts()
    memory.forget([run for run in memory.runs if run not in runs])
    memory.last_set_by = last_set_by
    return verdicts
