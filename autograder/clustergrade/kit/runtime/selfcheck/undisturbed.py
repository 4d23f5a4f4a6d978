"""Running a student's code for a check, and leaving no trace of it in their notebook."""

import builtins
import io
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from ..temporary import replaced, warnings_as


class Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def notebook_shell() -> Any:
    """IPython's shell, or None in a script."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


@contextmanager
def undisturbed(namespace: dict[str, Any]) -> Iterator[None]:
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
        stack.enter_context(warnings_as("ignore"))
        stack.enter_context(redirect_stdout(Discard()))
        stack.enter_context(redirect_stderr(Discard()))
        if shell := notebook_shell():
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
