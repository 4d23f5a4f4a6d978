"""One submission's run. A statement that hangs or kills Python is dropped, and the run restarts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.flags import Reason
from ...kit.plain import decode
from ...kit.runtime.probes import Message
from ...kit.runtime.student import Failed, Patience
from ..wire import Stop
from .launcher import Launcher
from .process import Lost, StudentProcess

MAX_RESTARTS = 40
_HOUSEKEEPING_SECONDS = 10


class OverBudget(BaseException):
    """The submission has used up its CPU time or its restarts.

    It is not an `Exception`, so that it is never caught and reported as a bug in a check.
    """


@dataclass(frozen=True)
class Mishap:
    """A statement or a call that failed, or that went on without something that it needed."""

    failure: Failed | None
    cause: Reason | None  # if it may lie with the grading machine
    line: int = 0  # in its cell
    missing: str = ""  # the name that was not defined


def mishap_in(reply: Message, line: int = 0) -> Mishap | None:
    """Return what went wrong according to a reply, or None if nothing did."""
    error = reply.get("error", {})
    if error.get("kind") == "NotImplementedError":  # an untouched stub is no attempt at all
        return None
    was_stopped = "stopped" in reply
    failure = Failed("Your code", reply) if error or was_stopped else None
    cause = reply.get("noticed") or error.get("cause")
    # A loop that waits for valid input never ends here, and the input is the real cause.
    if was_stopped and cause != Reason.NEEDS_INPUT:
        cause = Reason.OUT_OF_TIME if reply["stopped"] == Stop.TIME else Reason.OVER_A_LIMIT
    if not failure and not cause:
        return None
    return Mishap(failure, cause, line, error.get("missing", ""))


@dataclass
class CellRun:
    id: int
    mishaps: list[Mishap] = field(default_factory=list)
    used_shell: bool = False

    @property
    def failures(self) -> list[Failed]:
        return [mishap.failure for mishap in self.mishaps if mishap.failure]


class Session:
    """Runs one submission's cells and probes, in as many successive processes as that takes."""

    def __init__(self, launcher: Launcher, files: Mapping[str, bytes]) -> None:
        self._launcher, self._files = launcher, files
        self._process: StudentProcess | None = None
        self._history: list[Message] = []  # what a new process must run to catch up
        self._cells = self._restarts = 0
        self._spent = 0.0  # CPU seconds, in the processes that have ended
        self.patience = Patience()
        self.patch_failed = False

    def close(self) -> None:
        if self._process:
            self._spent += self._process.cpu_seconds
            self._process.close()
            self._process = None

    def run_cell(self, source: str, seed: int | None) -> CellRun:
        """Run a cell one statement at a time, so that a failure costs only that statement."""
        self._cells += 1
        run = CellRun(self._cells)
        order = {"cell": run.id, "source": source, "seconds": _HOUSEKEEPING_SECONDS}
        if seed is not None:
            order["seed"] = seed
        compiled = self._ask_and_remember(order)
        syntax_errors = compiled.get("skipped", [])
        mishaps = [mishap_in({"error": error}, error["line"]) for error in syntax_errors]
        mishaps.append(mishap_in(compiled))
        lines = source.split("\n")
        for index, line in enumerate(compiled.get("statements", [])):
            seconds = self.patience.statement_limit
            reply = self._ask_and_remember({"statement": index, "seconds": seconds})
            run.used_shell = run.used_shell or reply.get("shell", False)
            if reply.get("stopped") == Stop.TIME:
                self.patience.left -= seconds
            code = lines[min(line, len(lines)) - 1].strip()[:200]
            mishaps.append(mishap_in(reply | {"line": line, "code": code}, line))
        run.mishaps = [mishap for mishap in mishaps if mishap]
        return run

    def probe(self, probe: Message) -> Message:
        """Read a name or call a function, for a check. It is not repeated after a restart."""
        reply = self._ask(probe)
        if reply.get("stopped") == Stop.MEMORY:
            self.close()
        try:
            decode(reply.get("value"))  # only to find out whether the value is well formed
        except ValueError:
            return {"stopped": Stop.CRASH.value}
        return reply

    def figures(self, cells: Collection[int]) -> list[Any]:
        """Return the figures that these cells drew."""
        if not cells:
            return []
        reply = self._ask({"cells": list(cells), "seconds": _HOUSEKEEPING_SECONDS})
        figures: list[Any] = reply.get("figures", [None])  # None is reported as unreadable
        return figures

    def _ask_and_remember(self, order: Message) -> Message:
        reply = self._ask(order)
        if "stopped" in reply:
            # How far it got depends on the machine's speed, so its effects are thrown away.
            self.close()
        else:
            self._history.append(order)
        return reply

    def _ask(self, order: Message) -> Message:
        process = self._process or self._restart()
        if self._spent + process.cpu_seconds > self._launcher.cpu_seconds:
            raise OverBudget(f"used more than {self._launcher.cpu_seconds} s of CPU time")
        try:
            reply = process.ask(order)
        except Lost as lost:
            self.close()
            return {"stopped": lost.cause.value}
        self.patch_failed = self.patch_failed or reply.get("patch_failed", False)
        return reply

    def _restart(self) -> StudentProcess:
        """Start a process, and bring it up to date by repeating every order that has finished."""
        while self._restarts <= MAX_RESTARTS and self._spent <= self._launcher.cpu_seconds:
            self._restarts += 1
            self._process = StudentProcess(self._launcher, self._files)
            try:
                if not any("stopped" in self._process.ask(order) for order in self._history):
                    return self._process
            except Lost:
                pass
            self.close()
        raise OverBudget("hung or crashed Python too many times")
