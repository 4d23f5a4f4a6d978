"""Starting students' processes: forks of a warm parent on Linux, fresh ones elsewhere."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

lazy from joblib import cpu_count

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# The only environment variables of the grader's that a student's process inherits.
_PASSED_ON = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "SYSTEMROOT",
    "TMPDIR",
    "TEMP",
)
_PACKAGE = Path(__file__).resolve().parents[2]
_MOST_JOBS_ON_WINDOWS = 61  # `ProcessPoolExecutor` refuses more there


def _libraries() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def _environment() -> dict[str, str]:
    """Build the environment for a student's process from nothing.

    Inheriting ours and deleting the secrets later would leave them readable in its memory.
    """
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **ONE_THREAD,
        "PYTHONPATH": os.pathsep.join([*_libraries(), str(_PACKAGE.parent)]),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR", os.path.expanduser("~/.cache/matplotlib")),
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "2",
        "HOME": os.devnull,
        "USERPROFILE": os.devnull,
    }


def _start(settings: dict[str, object], **options: object) -> subprocess.Popen[bytes]:
    """Start Python on `guest.parent.main`. `options` are passed to `Popen`."""
    code = "import gc; gc.disable(); from clustergrade.sandbox.guest.parent import main; main()"
    command = [sys.executable, "-P", "-c", code, json.dumps(settings)]
    root = Path(sys.executable).anchor
    # In a session of its own it has no terminal, and Ctrl-C reaches only the grader.
    return subprocess.Popen(
        command, env=_environment(), cwd=root, start_new_session=True, **options
    )  # type: ignore[call-overload]


@dataclass(frozen=True)
class Limits:
    extra_memory: int = 2**30  # beyond what the libraries take
    cpu_seconds: float = 300  # for a whole submission
    # Whether to run as another user if Landlock is missing. This suits only root in a throwaway
    # container, whose secrets no other user can read.
    may_switch_user: bool = False


@dataclass(frozen=True)
class Launcher:
    """What a worker needs to start a student's process."""

    requests: socket.socket | None  # to the warm parent, if there is one
    isolate: bool
    scratch: str  # holds a folder for each process
    cpu_seconds: float
    # True turns off every patch in `guest.layout`; a tuple turns off those that it names.
    unpatched: bool | tuple[str, ...] = False

    def launch(self) -> socket.socket:
        """Start a student's process, and return the socket on which to talk to it."""
        ours, theirs = socket.socketpair()
        if self.requests:
            with theirs:
                socket.send_fds(self.requests, [b"."], [theirs.fileno()])
        else:
            settings = {"forks": 0, **asdict(Limits())}
            process = _start(settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            _relay(theirs, process)
        return ours


def _relay(channel: socket.socket, process: subprocess.Popen[bytes]) -> None:
    """Copy between a socket and a process's pipes, because Windows has no time-outs on pipes."""
    assert process.stdin and process.stdout

    def copy(read: Callable[[int], bytes], write: Callable[[bytes], object]) -> None:
        with suppress(OSError, ValueError):
            while data := read(4096):
                write(data)
        process.kill()
        process.wait()
        with suppress(OSError):
            channel.shutdown(socket.SHUT_RDWR)

    for ends in [(channel.recv, process.stdin.write), (process.stdout.read, channel.sendall)]:
        threading.Thread(target=copy, args=ends, daemon=True).start()


class Sandbox:
    """Owns the warm parent, which starts importing the libraries at once, in the background.

    `jobs` defaults to the cores that this process may use. `isolate=None` isolates only where that
    is possible, and is for the author's own code. `secrets` are paths to hide, even if they lie
    among the libraries.
    """

    def __init__(
        self,
        jobs: int | None = None,
        isolate: bool | None = True,
        secrets: Iterable[Path] = (),
        fork: bool = sys.platform == "linux",
        limits: Limits = Limits(),
    ) -> None:
        self.jobs = jobs or cpu_count()  # it knows about affinity and container quotas
        if sys.platform == "win32":
            self.jobs = min(self.jobs, _MOST_JOBS_ON_WINDOWS)
        self.isolate = isolate
        self._parent = None
        requests = None
        if fork:
            requests, theirs = socket.socketpair()
            hidden = [str(path.resolve()) for path in (_PACKAGE, *secrets)]
            settings = {
                "forks": self.jobs,
                "isolate": isolate is not False,
                "libraries": _libraries(),
                "secrets": hidden,
                **asdict(limits),
            }
            with theirs:
                self._parent = _start(settings, stdin=theirs)
        self._scratch = tempfile.TemporaryDirectory(
            prefix="clustergrade-", ignore_cleanup_errors=True
        )
        self.launcher = Launcher(
            requests, isolate is not False, self._scratch.name, limits.cpu_seconds
        )

    def close(self) -> None:
        if self._parent and self.launcher.requests:
            self.launcher.requests.close()
            with suppress(ProcessLookupError):
                os.killpg(self._parent.pid, signal.SIGKILL)
            self._parent.wait()
            self._parent = None
        with suppress(RecursionError):  # a student's code may have nested folders very deeply
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
