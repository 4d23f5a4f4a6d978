"""`check()`: the released checks, run on a student's own notebook or script."""

import builtins
import html
import importlib
import importlib.metadata
import importlib.util
import io
import os
import platform
import random
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache, partial
from types import FunctionType
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from ..plain import encode
from .artists import Gallery, read_figure
from .probes import Message, Prober
from .questions import Outcome, Question, distinct_faults
from .seeding import Entropy, replaced
from .student import Student
from .timer import Timer

MAX_FIGURES = 60
LIBRARIES = ("numpy", "scipy", "scikit-learn", "matplotlib", "pandas", "seaborn")
# The grader looks for these verdicts in the outputs that were saved, so they must not change.
PASSED = "passed the self-check"
NOT_PASSED = {"wrong": "not right yet", "begun": "not finished yet", "blank": "not answered yet"}
# `build` adds this module to the copy of the kit that students get.
_RELEASE = __name__.replace("runtime.selfcheck", "release")


class Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@dataclass
class _Drawn:
    figure: Figure
    cell: str | None  # if the front end says; an answer cell's id is its question's
    question: str | None = None  # the one that was checked next
    fresh: bool = True  # no check has run since


class _Memory:
    """What a notebook forgets: figures that it has closed, and functions whose names it reused."""

    def __init__(self) -> None:
        self._cell: str | None = None
        self.drawn: list[_Drawn] = []
        self.functions: dict[str, Any] = {}
        self.gallery = Gallery(self._figure_made)
        if shell := _shell():
            shell.events.register("pre_run_cell", self._cell_started)

    def _figure_made(self, figure: Figure) -> None:
        self.drawn = [*self.drawn[-MAX_FIGURES:], _Drawn(figure, self._cell)]

    def _cell_started(self, info: Any) -> None:
        self._cell = getattr(info, "cell_id", None)
        self.drawn = [each for each in self.drawn if not self._cell or each.cell != self._cell]
        variables = _shell().user_ns.items()
        self.functions |= {name: each for name, each in variables if type(each) is FunctionType}


class _OwnWork:
    def __init__(self, prober: Prober, memory: _Memory, questions: set[str], alone: bool) -> None:
        self.probe = prober.answer
        self._memory, self._questions, self._alone = memory, questions, alone
        self.looked_at_figures = False

    def figures(self, question: str) -> list[Message]:
        self.looked_at_figures = True
        loose = [each for each in self._memory.drawn if each.cell not in self._questions]
        if self._alone and any(each.fresh for each in loose):
            for each in loose:
                if each.fresh:
                    each.question = question
                elif each.question == question and not each.cell:
                    each.question = "an earlier attempt"
        own = [each for each in self._memory.drawn if question in (each.cell, each.question)]
        if not (own or self._alone):
            own = [each for each in loose if each.fresh]
        return [encode(read_figure(each.figure)) for each in own]

    def printed(self, question: str) -> str:
        return ""


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


# Figures must be noted from the start, but only in a released copy: the grader has no use for it.
_memory = _Memory() if importlib.util.find_spec(_RELEASE) else None


def check(question: str | None = None) -> None:
    """Check one answer, as in `check("kmeans")`, or with no argument all of them."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # Stock nbgrader gives full marks to a cell that does not raise.
        raise RuntimeError(
            "Not graded: nbgrader_config.py lacks our lines; run `clustergrade init`."
        )
    if _memory is None:
        raise RuntimeError("Import check from the labkit folder that came with the worksheet.")
    namespace = sys._getframe(1).f_globals
    with _undisturbed(namespace):  # even importing scikit-learn draws random numbers
        questions: dict[str, Question] = importlib.import_module(_RELEASE).QUESTIONS
    if question is not None and (not isinstance(question, str) or question not in questions):
        raise ValueError(f"Give one of these names, in quotes: {', '.join(questions)}.")
    chosen = list(questions.values()) if question is None else [questions[question]]
    entropy = Entropy()
    with _undisturbed(namespace), entropy.installed(), Timer(idle=30) as timer:
        prober = Prober(namespace, timer, entropy, _memory.gallery)
        prober.definitions = _memory.functions
        work = _OwnWork(prober, _memory, set(questions), alone=question is not None)
        student = Student(work)
        verdicts = [(each, each.run(student)) for each in chosen]
    if question and work.looked_at_figures:
        for drawn in _memory.drawn:
            drawn.fresh = False
    _show(verdicts)
    failed = [each.id for each, outcomes in verdicts if not all(o.passed for o in outcomes)]
    if mode == "validate" and failed:
        lines = [text for verdict in verdicts for _, text in verdict_lines(*verdict, brief=True)]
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
        stack.enter_context(replaced(time, "sleep", partial(_sleep_elsewhere, time.sleep)))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(redirect_stdout(Discard()))
        stack.enter_context(redirect_stderr(Discard()))
        if shell := _shell():
            for method in ("publish", "clear_output"):
                stack.enter_context(replaced(shell.display_pub, method, lambda *_, **__: None))
        yield


def _sleep_elsewhere(sleep: Callable[[float], None], seconds: float) -> None:
    """An animation's pauses would add up over many runs. Jupyter's own threads still sleep."""
    if threading.current_thread() is not threading.main_thread():
        sleep(seconds)


def _refill(container: Any, contents: Any) -> None:
    if isinstance(container, list):
        container[:] = contents
    else:
        container.clear()
        container.update(contents)


def verdict_lines(
    question: Question, outcomes: list[Outcome], brief: bool
) -> Iterator[tuple[str, str]]:
    """The verdict on one question, as (style, text)."""
    faults = distinct_faults(outcomes)
    passed = all(outcome.passed for outcome in outcomes)
    if not outcomes:
        yield "blank", f"{question.id}: has no self-check, and is marked after hand-in"
    elif passed and question.form_only:
        yield "pass", f"{question.id}: {PASSED}, which here looks only at the form"
    elif passed:
        yield "pass", f"{question.id}: {PASSED}"
    elif {fault.fault for fault in faults} == {"not-attempted"}:
        begun = any(outcome.passed for outcome in outcomes)
        yield "blank", f"{question.id}: {NOT_PASSED['begun' if begun else 'blank']}"
    else:
        yield "fail", f"{question.id}: {NOT_PASSED['wrong']}"
    for outcome in outcomes:
        if outcome.passed and not brief:
            yield "detail", f"  ok: {outcome.sentence}"
        elif outcome in faults:
            yield "detail", f"  {outcome.fault}: {outcome.seen}"
            if outcome.hint:
                yield "detail", f"  Hint: {outcome.hint}"
        elif outcome.broke:
            yield "detail", f"  Please tell your instructor that a check broke: {outcome.broke}"
    if passed and question.later:
        yield "detail", f"  Marked after hand-in: {question.later}."


def _show(verdicts: list[tuple[Question, list[Outcome]]]) -> None:
    lines = [
        line for verdict in verdicts for line in verdict_lines(*verdict, brief=len(verdicts) > 1)
    ]
    if len(verdicts) > 1:
        passed = sum(style == "pass" for style, _ in lines)
        total = f"{passed} of {len(verdicts)} passed. This is not a mark, and leaves out the written reasons."
        lines.append(("blank", total))
    text = "\n".join(text for _, text in lines)
    if not hasattr(_shell(), "kernel"):
        print(text)
        return
    from IPython.display import display

    shown = {"text/plain": text, "text/html": "".join(_html(*line) for line in lines)}
    display(shown, raw=True, metadata={"labkit": {"versions": versions()}})


@cache
def versions() -> dict[str, str]:
    """Saved with each verdict, to explain work that runs here and not for the grader."""
    found = {"Python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            found[library] = importlib.metadata.version(library)
    return found


def _html(style: str, text: str) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    if style == "detail":
        return f'<div style="margin-left:1.6em">{text}</div>'
    sign, colour = {"pass": ("✓", "#2e8b46"), "fail": ("✗", "#d9432f")}.get(style, ("○", "inherit"))
    return f'<div style="font-weight:bold;color:{colour}">{sign} {text}</div>'
