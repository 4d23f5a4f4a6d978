"""Calling an edited copy of the student's code, for a limited number of steps."""

import gc
import linecache
from collections import Counter
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ...kit.runtime.probes import Message, Prober, Watcher
from ...kit.runtime.temporary import replaced
from ...kit.runtime.timer import Stopped, Timer

_LOOKS_AT_A_FUNCTION = 3  # its variables are of the same kinds on every call, so a few will do
_MOST_REPORTED = 2000


class _Meter(Watcher):
    """Stops a call after `limit` steps. It notes the lines that ran, and what the variables held."""

    def __init__(self, timer: Timer, limit: int, observes: bool) -> None:
        super().__init__(timer)
        self.limit, self._observes = limit, observes
        self.own_steps = 0  # those in the student's code, as opposed to a library's
        self.lines: set[tuple[str, int]] = set()
        self.kinds: dict[tuple[str, str], str] = {}
        self._looks: Counter[CodeType] = Counter()

    def stepped(self, frame: FrameType, event: str, _arg: object) -> Any:
        self.steps += 1
        self.own_steps += 1
        if self._observes:
            self.lines.add((frame.f_code.co_filename, frame.f_lineno or 0))
            if event == "return":
                self._note_kinds(frame)
        if self.steps > self.limit:
            while self._observes and frame.f_back and frame.f_globals.get("__name__") == "__main__":
                self._note_kinds(frame)
                frame = frame.f_back
            raise Stopped
        return self.stepped

    def _note_kinds(self, frame: FrameType) -> None:
        self._looks[frame.f_code] += 1
        if self._looks[frame.f_code] <= _LOOKS_AT_A_FUNCTION:
            for name, value in frame.f_locals.items():
                if value is not None:
                    self.kinds[frame.f_code.co_filename, name] = _kind(value)


def _kind(value: object) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        return "vector" if value.ndim == 1 else "matrix"
    return "function" if callable(value) else type(value).__name__[:40]


def _file_name(place: int) -> str:
    return f"<edited {place}>"


@lru_cache(maxsize=64)  # only one of the statements differs from each call to the next
def _compiled(source: str, name: str) -> CodeType:
    return compile(source, name, "exec", dont_inherit=True)


def answer_with_edited_code(order: Message, prober: Prober) -> Message:
    """Answer a probe with the statements in `order["code"]` run first, and then undone."""
    namespace, before = prober.namespace, dict(prober.namespace)
    meter = _Meter(prober.timer, order["max_steps"], order["observe"])

    def define() -> None:
        for place, source in enumerate(order["code"]):
            name = _file_name(place)
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            exec(_compiled(source, name), namespace)

    # Collecting garbage runs libraries' functions, at moments that would not repeat.
    gc.disable()
    try:
        with replaced(prober, "watcher", meter):
            # Steps are counted only in a call that is watched, and by line.
            watched = order | {"watch": order.get("watch") or ["__main__"], "by_line": True}
            reply = prober.attempt(define, order["seconds"]) or prober.answer(watched)
    finally:
        gc.enable()
        namespace.clear()
        namespace.update(before)
    places = {_file_name(place): place for place in range(len(order["code"]))}
    lines = [(places[file], line) for file, line in meter.lines if file in places]
    kinds = [
        (places[file], name[:200], kind)
        for (file, name), kind in meter.kinds.items()
        if file in places
    ]
    return reply | {
        "steps": meter.steps,
        "own_steps": meter.own_steps,
        "out_of_steps": meter.steps > meter.limit,
        "lines": lines[:_MOST_REPORTED],
        "kinds": kinds[:_MOST_REPORTED],
    }
