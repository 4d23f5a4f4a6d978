"""What runs inside a student's process: an IPython namespace that takes orders one at a time."""

import builtins
import importlib
import json
import os
import pkgutil
import sys
import tempfile
import threading
import traceback
import types
import warnings
from collections import deque
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

import matplotlib
import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from ... import kit
from ...core.flags import Reason
from ...kit.plain import encode
from ...kit.runtime.artists import Gallery, close_all, read_figure
from ...kit.runtime.probes import Message, Prober, Watcher
from ...kit.runtime.seeding import Entropy
from ...kit.runtime.selfcheck.undisturbed import Discard
from ...kit.runtime.timer import Timer
from ..wire import HEADER, frame
from . import layout, statements
from .causes import cause_of, watch_for_silent_trouble
from .clock import Clock
from .edited import answer_with_edited_code
from .patching import Patches

# Time spent in these is slow work, not an endless loop. scikit-learn fits every model from
# inside its `base` module.
_SLOW_LIBRARIES = ("matplotlib", "seaborn", "pandas.plotting", "sklearn.base")
_IGNORED_MAGICS = (
    "matplotlib",
    "pip",
    "conda",
    "mamba",
    "uv",
    "config",
    "load_ext",
    "debug",
    "pdb",
)
_PATCHED_LIBRARIES = ("matplotlib", "mpl_toolkits", "seaborn", "pandas.plotting")
_loads = json.loads


def _nothing(*_args: object, **_kwargs: object) -> None:
    pass


class Kernel:
    """Made once in the warm parent, so that a fork has nothing left to set up."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        with tempfile.TemporaryDirectory() as profile:
            self._shell = InteractiveShell.instance(config=config, ipython_dir=profile)
        self._entropy = Entropy()
        self._drawn: deque[tuple[int, Any]] = deque(maxlen=200)  # (cell, figure or its snapshot)
        self._gallery = Gallery(lambda figure: self._drawn.append((self._cell, figure)))
        self._cell = -1
        self._statements: list[tuple[int, types.CodeType]] = []
        self._used_shell = False
        self._noticed: Reason | None = None  # trouble that raised nothing, during this order
        self._scratch = "\0"
        self._clock = Clock(self._is_students)
        self._patches = Patches()
        self._for_ever = ExitStack()

    def prepare(self) -> None:
        """Replace what cannot work here, or would only waste time."""
        self._for_ever.enter_context(self._entropy.installed())
        self._clock.install()
        watch_for_silent_trouble(self._notice, self._is_students)
        self._patches.apply(layout.patches())
        warnings.simplefilter("ignore")
        magics = self._shell.magics_manager.magics["line"]
        magics.update(
            dict.fromkeys(_IGNORED_MAGICS, self._skip_shell),
            timeit=self._run_once,
            pylab=self._pylab,
        )
        for owner, name, value in [
            (self._shell, "system", self._skip_shell),
            (self._shell, "getoutput", self._skip_shell),
            (self._shell.display_formatter, "format", lambda *_, **__: ({}, {})),
            (builtins, "input", self._input),
            (builtins, "breakpoint", _nothing),
            (matplotlib, "use", _nothing),
            (plt, "show", close_all),
            (plt, "pause", _nothing),
            (Figure, "show", _nothing),
            (Figure, "waitforbuttonpress", _nothing),
            (Figure, "savefig", lambda figure, *_, **__: self._snapshot(figure)),
        ]:
            setattr(owner, name, value)
        labkit = types.ModuleType("labkit")
        names = {name: getattr(kit, name) for name in dir(kit)}  # this loads the lazy ones now
        vars(labkit).update(names, __name__="labkit", check=_nothing)
        sys.modules["labkit"] = labkit
        for found in pkgutil.walk_packages(kit.__path__, f"{kit.__name__}."):
            alias = found.name.replace(kit.__name__, "labkit")
            sys.modules[alias] = importlib.import_module(found.name)
        sys.stdout = sys.stderr = Discard()
        sys.stdin = Discard()
        sys.stdin.read = sys.stdin.readline = self._input  # type: ignore[method-assign]

    def _skip_shell(self, *_args: object, **_kwargs: object) -> None:
        self._used_shell = True

    def _run_once(self, line: str) -> None:
        exec(line, self._shell.user_ns)

    def _notice(self, reason: Reason) -> None:
        self._noticed = self._noticed or reason

    def _pylab(self, _line: str) -> None:
        exec(
            "import numpy as np, matplotlib.pyplot as plt\nfrom pylab import *", self._shell.user_ns
        )

    def _input(self, *_prompt: object) -> str:
        self._notice(Reason.NEEDS_INPUT)
        return ""

    def _is_students(self, module: dict[str, Any]) -> bool:
        is_own_file = str(module.get("__file__")).startswith(self._scratch)
        return module is self._shell.user_ns or is_own_file

    def _diagnose(self, error: BaseException) -> Message:
        """What the grader needs to know of an error, beyond what the student is told."""
        for called, _ in traceback.walk_tb(error.__traceback__):
            if str(called.f_globals.get("__name__")).startswith(_PATCHED_LIBRARIES):
                self._patches.failed = True
        found = {"missing": str(error.name)[:200]} if isinstance(error, NameError) else {}
        with suppress(Exception):  # the student's own exception may not even print
            variables = list(self._shell.user_ns.values())
            own = {
                each.__name__
                for each in variables
                if self._is_students(getattr(each, "__globals__", {}))
            }
            if cause := cause_of(error, own):
                found["cause"] = cause
        return found

    def _snapshot(self, figure: Figure) -> None:
        """Read a figure as it is saved, since a script may clear it straight afterwards."""
        self._drawn.append((self._cell, encode(read_figure(figure))))

    def serve(
        self, orders: BinaryIO, replies: BinaryIO, scratch: str, unpatched: bool | list[str]
    ) -> None:
        """`unpatched` undoes every patch, or those that it names."""
        self._patches.undo(layout.patches() if unpatched is True else unpatched or [])
        self._scratch = scratch
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        sys.path.append(scratch)
        order: Message = {}

        def reply(message: Message) -> None:
            replies.write(frame(message | {"id": order["id"]}))
            replies.flush()

        with Timer(extended=lambda: reply({"extended": True})) as timer:
            prober = Prober(self._shell.user_ns, timer, self._entropy, self._gallery)
            prober.diagnose = self._diagnose
            _keep_watch(prober.watcher)
            while order := read_order(orders):
                self._noticed = None
                done = self._obey(order, prober)
                reply(done | {"noticed": self._noticed, "patch_failed": self._patches.failed})

    def _obey(self, order: Message, prober: Prober) -> Message:
        if "seed" in order:
            self._clock.restart(order["seed"])
            self._entropy.seed(order["seed"])
        if "source" in order:
            close_all()
            self._cell = order["cell"]
            name = f"<cell {self._cell}>"
            self._statements, skipped = statements.split(
                order["source"], name, self._shell.transform_cell
            )
            return {"statements": [line for line, _ in self._statements], "skipped": skipped}
        if "statement" in order:
            return self._run(self._statements[order["statement"]][1], order["seconds"], prober)
        if "cells" in order:
            return self._figures_of(order["cells"], order["seconds"], prober)
        if "code" in order:
            return answer_with_edited_code(order, prober)
        return prober.answer(order)

    def _figures_of(self, cells: list[int], seconds: float, prober: Prober) -> Message:
        drawn = [figure for cell, figure in self._drawn if cell in cells][-60:]
        figures: list[Any] = []

        def read_all() -> None:
            for figure in drawn:
                is_snapshot = not isinstance(figure, Figure)
                figures.append(figure if is_snapshot else encode(read_figure(figure)))

        failure = prober.attempt(read_all, seconds)
        return failure or {"figures": figures}

    def _run(self, code: types.CodeType, seconds: float, prober: Prober) -> Message:
        namespace, self._used_shell = prober.namespace, False
        reply = prober.attempt(lambda: exec(code, namespace), seconds, _SLOW_LIBRARIES)
        for name in code.co_names:
            if isinstance(namespace.get(name), types.FunctionType):
                prober.definitions[name] = namespace[name]
        return reply | {"shell": self._used_shell}


def _keep_watch(watcher: Watcher) -> None:
    """Watch work that is handed to a thread too, and disable the usual ways to stop tracing."""
    hook, settrace = watcher.entered, sys.settrace
    threading.settrace(hook)
    threading.settrace = sys.gettrace = _nothing
    sys.settrace = lambda function: settrace(function) if function is hook else None


def read_order(orders: BinaryIO) -> Message:
    """The next order, or nothing once the grader has gone."""
    size = int.from_bytes(orders.read(HEADER))
    return _loads(orders.read(size)) if size else {}
