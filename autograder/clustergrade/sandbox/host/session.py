"""One submission's run. A statement that hangs or kills Python is dropped, and the run restarts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.flags import Reason
from ...kit.plain import decode
from ...kit.runtime.probes import Message
from ...kit.runtime.student import Failed, Patience
from .launcher import Launcher
from .process import Lost, StudentProcess

MAX_RESTARTS = 40
_HOUSEKEEPING_SECONDS = 10


class OverBudget(BaseException):
    """The submission has had all that it may. No check can mistake this for its own bug."""


@dataclass(frozen=True)
class Mishap:
    """A statement or a call that failed, or that went on without something that it needed."""

    failure: Failed | None
    cause: Reason | None  # if it may lie with the grading machine
    line: int = 0  # in its cell
    missing: str = ""  # the name that was not defined


def mishap_in(reply: Message, line: int = 0) -> Mishap | None:
    error = reply.get("error", {})
    if error.get("kind") == "NotImplementedError":  # a stub, so no attempt at all
        return None
    failure = Failed("Your code", reply) if error or "stopped" in reply else None
    cause = reply.get("noticed") or error.get("cause")
    if "stopped" in reply and cause != Reason.NEEDS_INPUT:
        cause = Reason.OUT_OF_TIME if reply["stopped"] == "time" else Reason.OVER_A_LIMIT
    return Mishap(failure, cause, line, error.get("missing", "")) if failure or cause else None


@dataclass
class CellRun:
    id: int
    mishaps: list[Mishap] = field(default_factory=list)
    used_shell: bool = False

    @property
    def failures(self) -> list[Failed]:
        return [mishap.failure for mishap in self.mishaps if mishap.failure]


class Session:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes]) -> None:
        self._launcher, self._files = launcher, files
        self._process: StudentProcess | None = None
        self._history: list[Message] = []  # what a new process must run to catch up
        self._cells = self._restarts = 0
        self._spent = 0.0
        self.patience = Patience()
        self.patch_failed = False

    def close(self) -> None:
        if self._process:
            self._spent += self._process.cpu_seconds
            self._process.close()
            self._process = None

    def run_cell(self, source: str, seed: int | None) -> CellRun:
        self._cells += 1
        run = CellRun(self._cells)
        order = {"cell": run.id, "source": source, "seconds": _HOUSEKEEPING_SECONDS}
        opened = self._record(order if seed is None else order | {"seed": seed})
        mishaps = [mishap_in({"error": each}, each["line"]) for each in opened.get("skipped", [])]
        mishaps.append(mishap_in(opened))
        lines = source.split("\n")
        for index, line in enumerate(opened.get("statements", [])):
            seconds = self.patience.statement_limit
            reply = self._record({"statement": index, "seconds": seconds})
            run.used_shell = run.used_shell or reply.get("shell", False)
            if reply.get("stopped") == "time":
                self.patience.left -= seconds
            code = lines[min(line, len(lines)) - 1].strip()[:200]
            mishaps.append(mishap_in(reply | {"line": line, "code": code}, line))
        run.mishaps = [mishap for mishap in mishaps if mishap]
        return run

    def probe(self, probe: Message) -> Message:
        reply = self._ask(probe)
        if reply.get("stopped") == "memory":
            self.close()
        try:
            decode(reply.get("value"))
        except ValueError:
            return {"stopped": "crash"}
        return reply

    def figures(self, cells: Collection[int]) -> list[Any]:
        if not cells:
            return []
        reply = self._ask({"cells": list(cells), "seconds": _HOUSEKEEPING_SECONDS})
        figures: list[Any] = reply.get("figures", [None])  # None is reported as unreadable
        return figures

    def _record(self, order: Message) -> Message:
        reply = self._ask(order)
        if "stopped" in reply:
            self.close()  # how far it got depends on the machine, so none of it may count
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
            return {"stopped": str(lost)}
        self.patch_failed = self.patch_failed or reply.get("patch_failed", False)
        return reply

    def _restart(self) -> StudentProcess:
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
