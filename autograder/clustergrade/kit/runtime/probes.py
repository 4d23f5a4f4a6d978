"""The student's side of a probe: reports values, calls and figures, and judges nothing."""

import difflib
import linecache
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from ..plain import decode, encode
from .artists import Gallery, read_figure
from .seeding import Entropy
from .timer import Stopped, Timer

Message = dict[str, Any]
MAX_STEPS = 2**20
_settrace = sys.settrace


class Watcher:
    """Counts the steps of a call, which repeat where its time does not, and notes what it used."""

    def __init__(self) -> None:
        self.steps = self._limit = 0
        self.libraries: set[str] = set()

    def run(self, work: Callable[[], Any], by_line: bool) -> Any:
        self.steps, self.libraries = 0, set()
        self._limit = MAX_STEPS if by_line else 0
        _settrace(self.entered)
        try:
            return work()
        finally:
            _settrace(None)

    def entered(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self.steps += 1
        module = frame.f_globals.get("__name__") or ""
        if module.startswith(("sklearn.", "scipy.")):
            # Without the private modules, which move from one release to the next.
            self.libraries.add(f"{module.partition('._')[0]}.{frame.f_code.co_qualname}")
        return self._stepped if module == "__main__" and self.steps < self._limit else None

    def _stepped(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self.steps += 1
        frame.f_trace_lines = self.steps < MAX_STEPS
        return self._stepped


class Prober:
    def __init__(
        self, namespace: dict[str, Any], timer: Timer, entropy: Entropy, gallery: Gallery
    ) -> None:
        self.namespace = namespace
        self.timer, self.entropy, self.gallery = timer, entropy, gallery
        self.watcher = Watcher()
        self.definitions: dict[str, Any] = {}  # functions, in case their names are reused
        self.diagnose: Callable[[BaseException], Message] = lambda _: {}  # adds to a description

    def answer(self, probe: Message) -> Message:
        """The value of a dotted name, or with "args" the result of calling it."""
        name, *attributes = probe["name"].split(".")
        is_function = "args" in probe and not attributes
        # A variable that happens to have a function's name is no attempt at the function.
        never_defined = not callable(self.namespace.get(name)) and name not in self.definitions
        if name not in self.namespace or (is_function and never_defined):
            return {"undefined": True, "similar": self._similar(name, is_function)}
        reply: Message = {}

        def work() -> None:
            found = self.namespace[name]
            if is_function and not callable(found):
                found = self.definitions.get(name, found)
            for attribute in attributes:
                found = getattr(found, attribute)
            reply.update(self._call(found, probe) if "args" in probe else {"value": encode(found)})

        return self.attempt(work, probe["seconds"]) or reply

    def _similar(self, name: str, function: bool) -> str:
        """A name of the student's own that may be this one, misspelt."""
        variables = list(self.namespace.items())
        functions = {
            other: value
            for other, value in variables
            if type(value) is FunctionType and value.__globals__ is self.namespace
        }
        helpers = {used for value in functions.values() for used in value.__code__.co_names}
        own = (
            functions.keys() - helpers
            if function
            else {other for other, value in variables if not callable(value)}
        )
        return "".join(difflib.get_close_matches(name, map(str, own), n=1, cutoff=0.85))

    def _call(self, function: Callable[..., Any], probe: Message) -> Message:
        args, originals = decode(probe["args"]), decode(probe["args"])
        for position, name in probe["named"]:
            args[position] = originals[position] = self.namespace[name]
        watcher = self.watcher
        self.entropy.seed(probe["seed"])
        started = time.process_time()
        with self.gallery.set_aside() as made:
            call = partial(function, *args)
            value = watcher.run(call, probe["by_line"]) if probe["watch"] else call()
            seconds = time.process_time() - started
            figures = [encode(read_figure(each)) for each in made[-20:] if probe["figures"]]
        return {
            "value": encode(value),
            "seconds": seconds,
            "changed": not all(map(np.array_equal, args, originals)),
            "steps": watcher.steps if probe["watch"] else 0,
            "libraries": sorted(watcher.libraries)[:2000] if probe["watch"] else [],
            "drew": bool(made),
            "figures": figures,
        }

    def attempt(
        self, work: Callable[[], Any], seconds: float, patient_with: tuple[str, ...] = ()
    ) -> Message:
        """Run `work`. The reply is empty unless it failed."""
        try:
            self.timer.run_limited(work, seconds, patient_with)
        except Stopped:
            return {"stopped": "time"}
        except MemoryError:
            return {"stopped": "memory"}
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and self.timer.interrupted:
                raise
            return {"error": self._describe(error) | self.diagnose(error)}
        return {}

    def _describe(self, error: BaseException) -> Message:
        code, number = "", 0
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is self.namespace and line:
                code, number = linecache.getline(frame.f_code.co_filename, line), line
        try:
            text = str(error)
        except Exception:
            text = ""
        return {
            "kind": type(error).__name__[:80],
            "text": " ".join(text[:300].split()),
            "line": number,
            "code": code.strip()[:200],
        }
