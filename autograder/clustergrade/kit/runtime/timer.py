"""Stopping code that runs too long, from inside its own process, on any platform."""

import _thread
import dis
import math
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

TICK = 0.02  # seconds between looks at the clock
EXTENSION = 2.0  # extra CPU seconds for code that is inside a slow library when its time is up
MAX_EXTENSIONS = 15
POLLING_SLOWS_BY = 2  # about, so code that is polled gets that much longer
_settrace = sys.settrace  # saved now, because the sandbox later replaces it


class Stopped(BaseException):
    """Raised in code that has used up its time. `except Exception` does not catch it."""


class Timer:
    """Limits CPU time, so that a busy machine changes nothing.

    `idle` also stops code that has waited for that many seconds. `extended` is told whenever a
    limit is put back by `EXTENSION`.
    """

    def __init__(self, idle: float | None = None, extended: Callable[[], None] = lambda: None):
        self._idle, self._extended = idle, extended
        self._deadline: float | None = None
        self._waited = 0.0
        self._patient_with: tuple[str, ...] = ()
        self._extensions = 0
        self._signalled = -1.0
        self.interrupted = False  # by a person
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._deadline_by_the_clock = math.inf

    def __enter__(self) -> "Timer":
        try:
            self._previous = signal.signal(signal.SIGINT, self._on_interrupt)
        except ValueError:  # this is not the main thread, which alone can be interrupted
            return self
        thread = threading.Thread(target=self._watch, daemon=True)
        try:
            thread.start()
            self._thread = thread
        except RuntimeError:  # there are no threads, as in a browser's Python
            signal.signal(signal.SIGINT, self._previous)
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread:
            self._closed.set()
            self._thread.join()
            signal.signal(signal.SIGINT, self._previous)

    @property
    def must_be_polled(self) -> bool:
        """With no thread to watch the clock, it is read at each line of the student's code."""
        return self._thread is None

    def poll(self, frame: FrameType) -> None:
        """Raise `Stopped` if the time is up. Call it at each event in a frame of the student's."""
        # Before Python 3.12, `while True: pass` never starts a line, so each step is traced.
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        if time.monotonic() > self._deadline_by_the_clock:
            raise Stopped

    def _poll_each_line(self, frame: FrameType, _event: str, _arg: object) -> Any:
        if frame.f_globals.get("__name__") != "__main__":
            return None
        self.poll(frame)
        return self._poll_each_line

    def run_limited(
        self, work: Callable[[], Any], seconds: float, patient_with: tuple[str, ...] = ()
    ) -> Any:
        """Return `work()`, or raise `Stopped` once it has used `seconds` of CPU time.

        The limit is extended while an import, or a module in `patient_with`, is at work.
        """
        tracer = sys.gettrace()
        self._patient_with = ("importlib", "_frozen_importlib", *patient_with)
        self._extensions, self._waited = 0, 0.0
        self._deadline = time.process_time() + seconds
        if self.must_be_polled:
            self._deadline_by_the_clock = time.monotonic() + POLLING_SLOWS_BY * seconds
            _settrace(self._poll_each_line)
        try:
            return work()
        finally:
            self._deadline = None
            _settrace(tracer)

    def _overdue(self) -> bool:
        deadline = self._deadline
        if deadline is None:
            return False
        if self._idle and self._waited > self._idle:
            return True
        return time.process_time() > deadline

    def _watch(self) -> None:
        """Interrupt the main thread whenever it is overdue. This runs in a thread of its own."""
        used = time.process_time()
        while not self._closed.wait(TICK):
            before, used = used, time.process_time()
            was_idle = used - before < TICK / 20
            if was_idle:
                self._waited += TICK
            if self._overdue():
                self._signalled = time.monotonic()
                if hasattr(signal, "pthread_kill"):  # a real signal also ends a sleep
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                else:
                    _thread.interrupt_main()

    def _on_interrupt(self, _signal: int, frame: FrameType | None) -> None:
        """Handle SIGINT, which comes either from `_watch` or from a person's Ctrl-C."""
        if not self._overdue():
            # Our own signal may arrive just after the work has finished.
            may_be_ours = time.monotonic() <= self._signalled + 1
            if may_be_ours:
                return
            self.interrupted = True
            raise KeyboardInterrupt
        stack = []  # the frames of the work that is being limited
        while frame is not None and frame.f_code is not Timer.run_limited.__code__:
            stack.append(frame)
            frame = frame.f_back
        if not stack:
            return
        modules = [str(call.f_globals.get("__name__")) for call in stack]
        in_slow_library = any(module.startswith(self._patient_with) for module in modules)
        if in_slow_library and self._extensions < MAX_EXTENSIONS:
            self._extensions += 1
            self._deadline = time.process_time() + EXTENSION
            self._extended()
            return
        # A bare `except:` in the student's code would swallow the exception. So their frames are
        # traced, to raise it again at the next line that they run.
        for call, module in zip(stack, modules, strict=True):
            if module == "__main__":
                call.f_trace = _stop_at_next_line
        _settrace(lambda *_: None)  # `f_trace` has no effect unless tracing is on
        raise Stopped


@lru_cache(maxsize=256)
def _jumps_to_itself(code: CodeType) -> bool:
    jumps = (step for step in dis.get_instructions(code) if "JUMP" in step.opname)
    return any(jump.argval == jump.offset for jump in jumps)


def _stop_at_next_line(_frame: FrameType, event: str, _arg: object) -> Any:
    if event == "line":
        raise Stopped
    return _stop_at_next_line
