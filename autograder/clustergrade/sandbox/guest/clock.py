"""A fake clock that gives the same times on every run, since students often seed from the time."""

import datetime
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import pandas as pd

_START = 1.7e9  # in November 2023
_COUNTERS = ("perf_counter", "monotonic", "process_time", "thread_time")
_STUDENTS_PID = 4242


class Clock:
    """Starts from a seed, and moves on by a millisecond each time that it is read.

    `is_students` says whether a module, given its globals, is the student's own code.
    """

    def __init__(self, is_students: Callable[[dict[str, Any]], bool]) -> None:
        self._is_students = is_students
        self._elapsed = 0.0

    def restart(self, seed: int) -> None:
        self._elapsed = seed % 10**6

    def now(self) -> float:
        self._elapsed += 0.001
        return _START + self._elapsed

    def install(self) -> None:
        """Replace every way to read the time, and `os.getpid`, which is also used as a seed."""
        stand_ins: dict[str, Callable[..., Any]] = {
            "time": self.now,
            "time_ns": self._nanoseconds,
            "sleep": self._sleep,
        }
        for name in ("gmtime", "localtime", "ctime"):
            stand_ins[name] = self._now_by_default(name)
        for name in _COUNTERS:
            stand_ins[name] = self._for_students(getattr(time, name), self.now)
            name_ns = f"{name}_ns"
            stand_ins[name_ns] = self._for_students(getattr(time, name_ns), self._nanoseconds)
        for name, stand_in in stand_ins.items():
            setattr(time, name, stand_in)
        strftime = time.strftime
        time.strftime = lambda form, when=None: strftime(form, when or time.localtime())
        os.getpid = self._for_students(os.getpid, lambda: _STUDENTS_PID)
        datetime.datetime = _datetime_on(self)  # type: ignore[misc,assignment]
        pd.Timestamp.now = classmethod(lambda cls, tz=None: cls.fromtimestamp(self.now(), tz))

    def _nanoseconds(self) -> int:
        return int(self.now() * 1e9)

    def _sleep(self, seconds: float) -> None:
        self._elapsed += seconds

    def _now_by_default(self, name: str) -> Callable[..., Any]:
        convert = getattr(time, name)
        return lambda seconds=None: convert(self.now() if seconds is None else seconds)

    def _for_students(
        self, real: Callable[[], Any], stand_in: Callable[[], Any]
    ) -> Callable[[], Any]:
        """Return a function that calls `stand_in` for the student's code, and `real` for any other.

        Our time limits, and libraries that wait for something, need the real clock.
        """
        return lambda: stand_in() if self._is_students(sys._getframe(1).f_globals) else real()


def _datetime_on(clock: Clock) -> type:
    """Return a subclass of `datetime` that reads this clock. The C class itself cannot be patched."""
    real = datetime.datetime

    class AcceptsTheReal(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real)

    class Repeating(real, metaclass=AcceptsTheReal):  # type: ignore[misc,valid-type]
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return real.fromtimestamp(clock.now(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.UTC).replace(tzinfo=None)

    return Repeating
