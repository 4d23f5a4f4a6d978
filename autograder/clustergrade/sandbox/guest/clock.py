"""A clock that repeats, since the time is a common source of seeds."""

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
    """`is_students` says whether a module, given its globals, is the student's own code."""

    def __init__(self, is_students: Callable[[dict[str, Any]], bool]) -> None:
        self._is_students = is_students
        self._elapsed = 0.0

    def restart(self, seed: int) -> None:
        self._elapsed = seed % 10**6

    def now(self) -> float:
        self._elapsed += 0.001
        return _START + self._elapsed

    def install(self) -> None:
        for name, stand_in in {
            "time": self.now,
            "time_ns": self._nanoseconds,
            "sleep": self._sleep,
            **{each: self._now_by_default(each) for each in ("gmtime", "localtime", "ctime")},
            **{each: self._for_students(getattr(time, each), self.now) for each in _COUNTERS},
            **{
                f"{each}_ns": self._for_students(getattr(time, f"{each}_ns"), self._nanoseconds)
                for each in _COUNTERS
            },
        }.items():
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
        """Our time limits, and libraries that wait for something, need the real one."""
        return lambda: stand_in() if self._is_students(sys._getframe(1).f_globals) else real()


def _datetime_on(clock: Clock) -> type:
    """`datetime` is written in C and cannot be changed, so a subclass takes its name."""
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
