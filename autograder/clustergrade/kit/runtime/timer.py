"""Stopping code that runs too long, from inside its own process, on any platform."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, Self

TICK = 0.02
EXTENSION = 2.0
MAX_EXTENSIONS = 15
_settrace = sys.settrace


class Stopped(BaseException):
    """Raised in code that has used up its time. `except Exception` does not catch it."""


class Timer:
    """Limits CPU time, so that a busy machine changes nothing. Use it in the main thread.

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

    def __enter__(self) -> Self:
        self._previous = signal.signal(signal.SIGINT, self._interrupted)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()
        signal.signal(signal.SIGINT, self._previous)

    def run_limited(
        self, work: Callable[[], Any], seconds: float, patient_with: tuple[str, ...] = ()
    ) -> Any:
        """Raise `Stopped` after `seconds`, or later while a `patient_with` module is at work."""
        tracer = sys.gettrace()
        self._patient_with = ("importlib", "_frozen_importlib", *patient_with)
        self._extensions, self._waited = 0, 0.0
        self._deadline = time.process_time() + seconds
        try:
            return work()
        finally:
            self._deadline = None
            _settrace(tracer)

    def _overdue(self) -> bool:
        deadline = self._deadline
        if deadline is None:
            return False
        return time.process_time() > deadline or self._waited > (self._idle or float("inf"))

    def _watch(self) -> None:
        used = time.process_time()
        while not self._closed.wait(TICK):
            before, used = used, time.process_time()
            self._waited += TICK * (used - before < TICK / 20)
            if self._overdue():
                self._signalled = time.monotonic()
                if hasattr(signal, "pthread_kill"):  # a real signal also ends a sleep
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                else:
                    _thread.interrupt_main()

    def _interrupted(self, _signal: int, frame: FrameType | None) -> None:
        if time.monotonic() > self._signalled + 1 and not self._overdue():
            self.interrupted = True
            raise KeyboardInterrupt
        if not self._overdue():
            return
        stack = []
        while frame is not None and frame.f_code is not Timer.run_limited.__code__:
            stack.append(frame)
            frame = frame.f_back
        modules = [str(each.f_globals.get("__name__")) for each in stack]
        if not stack:
            return
        if self._extensions < MAX_EXTENSIONS and any(
            module.startswith(self._patient_with) for module in modules
        ):
            self._extensions += 1
            self._deadline = time.process_time() + EXTENSION
            self._extended()
            return
        # A bare `except:` would swallow the exception, so raise it again inside the handler.
        for each, module in zip(stack, modules, strict=True):
            if module == "__main__":
                each.f_trace = _stop_at_next_line
        _settrace(lambda *_: None)
        raise Stopped


def _stop_at_next_line(_frame: FrameType, event: str, _arg: object) -> Any:
    if event == "line":
        raise Stopped
    return _stop_at_next_line
