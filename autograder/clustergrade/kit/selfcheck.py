"""`check()`: the released checks, run on a student's own notebook or script."""

import builtins
import html
import importlib
import importlib.util
import io
import os
import random
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from .figures import Gallery, read_figure
from .plain import encode
from .questions import Outcome, Question, distinct_faults, questions_in
from .seeding import Entropy, replaced
from .student import Student
from .timer import Timer
from .witness import Message, Witness

CONFIG_LINE = 'c.Autograde.exporter_class = "clustergrade.plugin.Autograder"'
_SELFCHECKS = f"{__package__}.selfchecks"


class Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class _Figures:
    """The latest figures of each cell."""

    def __init__(self) -> None:
        self.cell: str | None = None
        self.drawn: deque[tuple[str | None, Figure]] = deque(maxlen=60)
        self.gallery = Gallery(lambda figure: self.drawn.append((self.cell, figure)))
        if shell := _shell():
            shell.events.register("pre_run_cell", self._cell_started)

    def _cell_started(self, info: Any) -> None:
        self.cell = getattr(info, "cell_id", None)
        for stale in [each for each in self.drawn if self.cell and each[0] == self.cell]:
            self.drawn.remove(stale)


class _OwnWork:
    def __init__(self, witness: Witness, figures: _Figures, questions: set[str]) -> None:
        self.probe = witness.answer
        self._drawn, self._questions = figures.drawn, questions

    def figures(self, question: str) -> list[Message]:
        # An answer cell's id is its question's. Some front ends do not tell us which cell runs.
        own = [figure for cell, figure in self._drawn if cell == question]
        unclaimed = [figure for cell, figure in self._drawn if cell not in self._questions]
        return [encode(read_figure(figure)) for figure in own or unclaimed]

    def printed(self, question: str) -> str:
        return ""


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


# Figures must be noted from the start, but only in a released copy: the grader has no use for it.
_figures = _Figures() if importlib.util.find_spec(_SELFCHECKS) else None


def check(question: str | None = None) -> None:
    """Check one answer, as in `check("kmeans")`, or with no argument all of them."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # Stock nbgrader gives full marks to a cell that does not raise.
        raise RuntimeError(f"Not graded: nbgrader_config.py lacks the line  {CONFIG_LINE}")
    if _figures is None:
        raise RuntimeError("Import check from the labkit folder that came with the worksheet.")
    questions = questions_in(importlib.import_module(_SELFCHECKS))
    if question is not None and (not isinstance(question, str) or question not in questions):
        raise ValueError(f"Give one of these names, in quotes: {', '.join(questions)}.")
    chosen = list(questions.values()) if question is None else [questions[question]]
    namespace = sys._getframe(1).f_globals
    entropy = Entropy()
    with _undisturbed(namespace), entropy.installed(), Timer(idle=30) as timer:
        witness = Witness(namespace, timer, entropy, _figures.gallery)
        student = Student(_OwnWork(witness, _figures, set(questions)))
        verdicts = [(each, each.run(student)) for each in chosen]
    _show(verdicts)
    failed = [each.id for each, outcomes in verdicts if not all(o.passed for o in outcomes)]
    if mode == "validate" and failed:
        lines = [text for verdict in verdicts for _, text in _lines(*verdict, brief=True)]
        raise AssertionError("\n".join(lines))


@contextmanager
def _undisturbed(namespace: dict[str, Any]) -> Iterator[None]:
    """Put back the variables, random state and plot settings that the student's code changes."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(_refill, namespace, dict(namespace))
        for name, value in list(namespace.items()):
            if isinstance(value, np.random.Generator):
                stack.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
            elif isinstance(value, np.random.RandomState):
                stack.callback(value.set_state, value.get_state())
            elif type(value) is random.Random:
                stack.callback(value.setstate, value.getstate())
            elif type(value) is np.ndarray and value.flags.writeable and value.nbytes < 2**24:
                stack.callback(np.copyto, value, value.copy())
            elif type(value) in (list, dict, set) and not name.startswith("_"):
                stack.callback(_refill, value, value.copy())
        stack.enter_context(plt.rc_context({"interactive": False}))
        stack.enter_context(replaced(builtins, "input", lambda *_: ""))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(redirect_stdout(Discard()))  # type: ignore[type-var]
        stack.enter_context(redirect_stderr(Discard()))  # type: ignore[type-var]
        if shell := _shell():
            for method in ("publish", "clear_output"):
                stack.enter_context(replaced(shell.display_pub, method, lambda *_, **__: None))
        yield


def _refill(container: Any, contents: Any) -> None:
    if isinstance(container, list):
        container[:] = contents
    else:
        container.clear()
        container.update(contents)


def _lines(question: Question, outcomes: list[Outcome], brief: bool) -> Iterator[tuple[str, str]]:
    """The verdict on one question, as (style, text)."""
    faults = distinct_faults(outcomes)
    passed = all(outcome.passed for outcome in outcomes)
    if passed:
        yield "pass", f"{question.id}: passed the self-check"
    elif all(outcome.fault == "not-attempted" or outcome.skipped for outcome in outcomes):
        yield "blank", f"{question.id}: not answered yet"
    else:
        yield "fail", f"{question.id}: not right yet"
    for outcome in outcomes:
        if outcome.passed and not brief:
            yield "detail", f"  ok: {outcome.sentence}"
        elif outcome in faults:
            yield "detail", f"  {outcome.fault}: {outcome.seen}"
            if outcome.hint:
                yield "detail", f"  Hint: {outcome.hint}"
        elif outcome.review and not outcome.fault:
            yield "detail", f"  Please tell your instructor that {outcome.review}"
    if passed and question.later:
        yield "detail", f"  Marked after hand-in: {question.later}."


def _show(verdicts: list[tuple[Question, list[Outcome]]]) -> None:
    lines = [line for verdict in verdicts for line in _lines(*verdict, brief=len(verdicts) > 1)]
    if len(verdicts) > 1:
        passed = sum(style == "pass" for style, _ in lines)
        total = f"{passed} of {len(verdicts)} passed. A person marks your written reasons."
        lines.append(("blank", total))
    text = "\n".join(text for _, text in lines)
    if not hasattr(_shell(), "kernel"):
        print(text)
        return
    from IPython.display import display

    display({"text/plain": text, "text/html": "".join(_html(*line) for line in lines)}, raw=True)


def _html(style: str, text: str) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    if style == "detail":
        return f'<div style="margin-left:1.6em">{text}</div>'
    sign, colour = {"pass": ("✓", "#2e8b46"), "fail": ("✗", "#d9432f")}.get(style, ("○", "inherit"))
    return f'<div style="font-weight:bold;color:{colour}">{sign} {text}</div>'
