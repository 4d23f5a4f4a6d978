"""The grader's end of one student process. It enforces the limits that the process cannot."""

import os
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from ...core.errors import UserError
from ...core.files import is_device_name
from ...kit.runtime import editions
from ...kit.runtime.probes import Message
from ...kit.runtime.timer import EXTENSION, MAX_EXTENSIONS
from ..wire import HEADER, MAX_MESSAGE, Stop, frame, parse_reply
from .launcher import Launcher, Limits

POLL = 0.1  # seconds between checks of the limits
GRACE = 1.0  # CPU seconds in which the process should have stopped itself
IDLE_SECONDS = 10
MAX_DISK = 128 * 2**20
MAX_ENTRIES = 2000


class NoIsolation(UserError):
    def __init__(self, obstacle: str) -> None:
        super().__init__(
            f"Student code cannot be isolated here ({obstacle}); "
            "to run it anyway, with access to all your files, add --no-sandbox."
        )


class Lost(Exception):
    """The process has died, or has broken a limit and must be killed."""

    def __init__(self, cause: Stop) -> None:
        super().__init__(cause)
        self.cause = cause


class StudentProcess:
    """A new process, in a scratch folder that holds `files`."""

    def __init__(self, launcher: Launcher, files: Mapping[str, bytes] | None = None) -> None:
        if launcher.isolate and not launcher.requests:
            raise NoIsolation("only Linux has Landlock and seccomp")
        self._scratch = tempfile.TemporaryDirectory(
            dir=launcher.scratch, ignore_cleanup_errors=True
        )
        for name, data in (files or {}).items():
            if any(is_device_name(part) for part in name.split("/")):
                continue
            with suppress(OSError):  # a name may be both a file and a folder inside an archive
                Path(self._scratch.name, name).parent.mkdir(parents=True, exist_ok=True)
                Path(self._scratch.name, name).write_bytes(data)
        self._process: psutil.Process | None = None
        self._buffer = bytearray()
        self._id = 0  # of the latest order, which its reply must repeat
        self.cpu_seconds = 0.0
        self._thread_seconds = 0.0
        self._most_memory: int | None = None
        self._channel = launcher.launch()
        self._orders = self._channel.dup()  # so that sending can have its own time-out
        self._orders.settimeout(IDLE_SECONDS)
        self._channel.settimeout(POLL)
        self._polled = time.monotonic()
        try:
            cores = sorted(os.sched_getaffinity(0)) if launcher.requests else []
            place = {"scratch": self._scratch.name, "cores": cores, "edition": editions.current()}
            # This reply alone can be trusted, because no student code has run yet.
            hello = self.ask(place | {"unpatched": launcher.unpatched, "seconds": 60})
            self._process = psutil.Process(hello["pid"])
            if sys.platform != "linux":  # there, the process has put a limit on itself
                self._most_memory = self._process.memory_info().rss + Limits().extra_memory
            self._update_cpu_seconds()
        except Lost:
            self.close()
            raise UserError(
                "The sandbox did not start; check that NumPy and the rest import."
            ) from None
        if launcher.isolate and hello["unconfined"]:
            self.close()
            raise NoIsolation(hello["unconfined"])

    def close(self) -> None:
        if self._process:
            with suppress(psutil.Error):
                self._process.kill()
        self._orders.close()
        self._channel.close()
        with suppress(RecursionError):  # a student's code may have nested folders very deeply
            self._scratch.cleanup()

    def ask(self, order: Message) -> Message:
        """Send an order and return its reply. After `Lost` is raised, the process is of no more
        use.
        """
        self._id += 1
        try:
            self._orders.sendall(frame(order | {"id": self._id}))
            # The count of CPU time is at most one poll old, which the grace covers.
            self._cpu_deadline = self.cpu_seconds + order["seconds"] + GRACE
            self._wall_deadline = time.monotonic() + 120 + 20 * order["seconds"]
            self._idle_polls = 0
            for _ in range(MAX_EXTENSIONS + 1):
                size = int.from_bytes(self._read(HEADER))
                reply = parse_reply(self._read(size))
                if reply["id"] != self._id:
                    break
                if not reply.get("extended"):
                    return reply
                self._cpu_deadline += EXTENSION + POLL
        except OSError, ValueError, psutil.Error:
            pass
        raise Lost(Stop.CRASH)

    def _read(self, size: int) -> bytes:
        if size > MAX_MESSAGE:
            raise Lost(Stop.CRASH)
        while len(self._buffer) < size:
            with suppress(TimeoutError):
                if not (data := self._channel.recv(2**16)):
                    raise Lost(Stop.CRASH)
                self._buffer += data
            if time.monotonic() > self._polled + POLL:
                self._enforce_limits()
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def _update_cpu_seconds(self) -> None:
        if self._process:
            times = self._process.cpu_times()
            self.cpu_seconds = times.user + times.system

    def _enforce_limits(self) -> None:
        self._polled = time.monotonic()
        if self._process and self._is_idle(self._process):
            self._idle_polls += 1
        self._update_cpu_seconds()
        if (
            self.cpu_seconds > self._cpu_deadline
            or self._idle_polls * POLL > IDLE_SECONDS
            or self._polled > self._wall_deadline
        ):
            raise Lost(Stop.TIME)
        if _overfull(self._scratch.name):
            raise Lost(Stop.DISK)
        limit = self._most_memory
        if self._process and limit is not None and self._process.memory_info().rss > limit:
            raise Lost(Stop.MEMORY)

    def _is_idle(self, process: psutil.Process) -> bool:
        if sys.platform == "win32":
            # Windows reports a sleeping process as running, so only its threads' clocks can tell.
            before = self._thread_seconds
            self._thread_seconds = sum(
                thread.user_time + thread.system_time for thread in process.threads()
            )
            return self._thread_seconds == before
        # A process that is only waiting for a core counts as running, so a busy machine cannot
        # make it look idle.
        return bool(process.status() == psutil.STATUS_SLEEPING)


def _overfull(scratch: str) -> bool:
    """Whether the scratch folder holds too many files or too many bytes."""
    folders, entries, size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if entries > MAX_ENTRIES or size > MAX_DISK:
                        return True
        except FileNotFoundError:
            continue
        except OSError:  # a folder that was made unlistable or too deep could hide anything
            return True
    return False
