"""The student's side of a probe: reports values, calls and figures, and judges nothing."""

# The grader's commands import this module, and most of them have no use for matplotlib.
__lazy_modules__ = [f"{__package__}.artists"]

import difflib
import inspect
import linecache
import sys
import time
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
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


def library_name(module: str, function: str) -> str:
    """A function's dotted name without the private modules, which move between releases."""
    return f"{module.partition('._')[0]}.{function}"


def _qualified_name(frame: FrameType) -> str:
    """Such as "Model.fit". Before Python 3.11, the class has to be found from `self`."""
    code = frame.f_code
    if name := getattr(code, "co_qualname", ""):
        return name
    if code.co_varnames[:1] == ("self",):
        return f"{type(frame.f_locals.get('self')).__name__}.{code.co_name}"
    return code.co_name


def _follow(found: Any, attributes: list[str]) -> Any:
    """Look up each attribute in turn. `*` stands for each item of a collection."""
    if not attributes:
        return found
    first, *rest = attributes
    if first != "*":
        return _follow(getattr(found, first), rest)
    items = found.values() if isinstance(found, Mapping) else found
    return [_follow(item, rest) for item in items]


def _is_importer(frame: FrameType | None) -> bool:
    return frame is not None and frame.f_code.co_filename.startswith("<frozen importlib")


@contextmanager
def _watching_calls(callback: Callable[..., None]) -> Iterator[None]:
    """Tell `callback` of every call that Python code makes, even of a compiled routine."""
    if sys.version_info < (3, 12):  # the NumPy of such a Python has no need of it
        yield
        return
    monitoring, tool = sys.monitoring, 4  # a number that debuggers and profilers leave free
    monitoring.use_tool_id(tool, "labkit")
    monitoring.register_callback(tool, monitoring.events.CALL, callback)
    monitoring.set_events(tool, monitoring.events.CALL)
    try:
        yield
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)


class Watcher:
    """Counts the steps of a call, and notes which library functions it runs.

    Steps measure its cost in a way that, unlike time, is the same on every machine.
    """

    def __init__(self, timer: Timer) -> None:
        self._timer = timer
        self.steps = self._limit = 0
        self.libraries: dict[str, None] = {}  # as a set, in the order of first use
        self._packages: Collection[str] = ()
        self._is_importing = False

    def run(self, work: Callable[[], Any], packages: Collection[str], by_line: bool) -> Any:
        self.steps, self.libraries = 0, {}
        self._packages, self._is_importing = packages, False
        self._limit = MAX_STEPS if by_line else 0
        with _watching_calls(self._called) if "numpy" in packages else nullcontext():
            _settrace(self.entered)
            try:
                return work()
            finally:
                _settrace(None)

    def _called(self, _code: object, _offset: int, called: object, _first: object) -> None:
        """From NumPy 2.6, a function such as `np.max` may never enter the Python that it wraps."""
        if type(called) is type(np.max):
            function = inspect.unwrap(called)
            if type(function) is FunctionType:
                name = library_name(function.__globals__["__name__"], function.__qualname__)
                self.libraries[name] = None

    def entered(self, frame: FrameType, _event: str, _arg: object) -> Any:
        """Python calls this as each function starts. It returns what to call for each line."""
        if self._is_importing:
            return None
        self.steps += 1
        module = frame.f_globals.get("__name__") or ""
        if module == "__main__":
            if self._timer.must_be_polled:  # watching has taken the place of the timer's tracing
                return self._stepped_and_polled
            return self.stepped if self.steps < self._limit else None
        if module.partition(".")[0] in self._packages:
            # A library runs its own functions as it loads, and that is not the student's call.
            if frame.f_code.co_name == "<module>" and _is_importer(frame.f_back):
                self._is_importing = True
                return self._wait_for_import
            self.libraries[library_name(module, _qualified_name(frame))] = None
        return None

    def _stepped_and_polled(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self._timer.poll(frame)
        if self.steps < self._limit:
            self.steps += 1
        return self._stepped_and_polled

    def _wait_for_import(self, _frame: FrameType, event: str, _arg: object) -> Any:
        if event == "return":
            self._is_importing = False
        return self._wait_for_import

    def stepped(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self.steps += 1
        frame.f_trace_lines = self.steps < MAX_STEPS
        return self.stepped


class Prober:
    """Answers the checks' probes, from the variables of a student's notebook."""

    def __init__(
        self, namespace: dict[str, Any], timer: Timer, entropy: Entropy, gallery: Gallery
    ) -> None:
        self.namespace = namespace
        self.timer, self.entropy, self.gallery = timer, entropy, gallery
        self.watcher = Watcher(timer)
        self.definitions: dict[str, Any] = {}  # functions, in case their names are reused
        self.diagnose: Callable[[BaseException], Message] = lambda _: {}  # adds to a description
        self._made: list[Any] = []  # the figures of the latest call, even if it did not end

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
            found = _follow(found, attributes)
            reply.update(self._call(found, probe) if "args" in probe else {"value": encode(found)})

        self._made = []
        if failure := self.attempt(work, probe["seconds"]):
            return failure | {"drew": bool(self._made)}
        return reply

    def _similar(self, name: str, function: bool) -> str:
        """A name of the student's own that may be this one, misspelt, if there is one."""
        variables = list(self.namespace.items())
        functions = {
            other: value
            for other, value in variables
            if type(value) is FunctionType and value.__globals__ is self.namespace
        }
        helpers = {used for value in functions.values() for used in value.__code__.co_names}
        if function:
            candidates = functions.keys() - helpers
        else:
            candidates = {other for other, value in variables if not callable(value)}
        closest = difflib.get_close_matches(name, map(str, candidates), n=1, cutoff=0.85)
        return closest[0] if closest else ""

    def _call(self, function: Callable[..., Any], probe: Message) -> Message:
        values = decode(probe["args"])
        copies = list(values)  # what the function must leave as it is, unlike the student's own
        before = encode(copies)
        for position, name in probe["named"]:
            values[position] = self.namespace[name]
        first_keyword = len(values) - len(probe["keywords"])
        keywords = dict(zip(probe["keywords"], values[first_keyword:], strict=True))
        call = partial(function, *values[:first_keyword], **keywords)
        reply: Message = {}
        self.entropy.seed(probe["seed"])
        started = time.process_time()
        with self.gallery.set_aside() as made:
            self._made = made
            if probe["watch"]:
                value = self.watcher.run(call, probe["watch"], probe["by_line"])
                reply["steps"] = self.watcher.steps
                reply["libraries"] = list(self.watcher.libraries)[:2000]
            else:
                value = call()
            reply["seconds"] = time.process_time() - started
            if probe["figures"]:
                reply["figures"] = [encode(read_figure(each)) for each in made[-20:]]
        # Encoded values can be compared even where they are ragged, or hold NaN.
        changed = encode(copies) != before
        return reply | {"value": encode(value), "changed": changed, "drew": bool(made)}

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
