"""The warm parent: imports the scientific stack once, then forks for each submission.

A fork inherits this process's memory, so it never loads the reference or a check.
"""

import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from ...kit.runtime import editions
from ..wire import frame
from .kernel import Kernel, read_order

# Only Linux can import the first, and only a process that forks needs the second.
lazy from .confine import Confinement, bind_to_parent, limit_resources
lazy from .warm_up import warm_up

# NumPy and seaborn import these slow packages if they can, for their own tests and for sliders.
_OPTIONAL = ("pytest", "ipywidgets")


def main() -> None:
    settings = json.loads(sys.argv.pop())
    if settings["forks"]:
        _fork_on_request(settings)
    else:
        _serve_once(settings)


def _silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


@contextmanager
def _loading_libraries() -> Iterator[None]:
    """Hide the optional packages meanwhile, and afterwards start collecting garbage."""
    sys.modules.update(dict.fromkeys(_OPTIONAL))  # type: ignore[arg-type]
    yield
    for name in _OPTIONAL:
        del sys.modules[name]  # so that a student can still import it
    gc.freeze()
    gc.set_threshold(50_000)  # figures make many objects, and the process is short-lived
    gc.enable()


def _serve_once(settings: dict[str, Any]) -> None:
    """Be the student's process ourselves, on a system that cannot fork."""
    orders, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    _silence(0, 1, 2)
    with _loading_libraries():
        kernel = Kernel()
        kernel.prepare()
    _serve(kernel, orders, replies, settings, None, "this system cannot fork and confine a process")


def _fork_on_request(settings: dict[str, Any]) -> None:
    """Warm up, and then fork a student's process for each socket that a worker sends."""
    requests = socket.socket(fileno=os.dup(0))
    _silence(0, 1)
    confinement, obstacle = None, "isolation was turned off"
    with _loading_libraries():
        warm_up()
        kernel = Kernel()
        if settings["isolate"]:
            try:
                confinement = Confinement(settings["libraries"], settings["secrets"])
            except (OSError, RuntimeError, ImportError) as error:
                obstacle = f"libseccomp is not usable: {error}"
        kernel.prepare()
    _silence(2)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished children need no waiting for
    # Forking takes milliseconds, so each worker has a copy of this process to ask.
    for _copy in range(settings["forks"] - 1):
        if os.fork() == 0:
            break
    while True:
        _, descriptors, _, _ = socket.recv_fds(requests, 1, 1)
        if not descriptors:  # the grader has closed its end
            break
        if os.fork() == 0:
            try:
                requests.close()
                channel = socket.socket(fileno=descriptors[0])
                orders, replies = channel.makefile("rb"), channel.makefile("wb")
                _serve(kernel, orders, replies, settings, confinement, obstacle)
            finally:
                os._exit(0)
        os.close(descriptors[0])
    os._exit(0)


def _serve(
    kernel: Kernel,
    orders: BinaryIO,
    replies: BinaryIO,
    settings: dict[str, Any],
    confinement: Confinement | None,
    obstacle: str,
) -> None:
    """Confine this process, tell the grader whether that worked, and obey orders until it goes.

    `obstacle` is the reason to report if there is no `confinement`.
    """
    first = read_order(orders)
    if sys.platform == "linux":
        if first["cores"]:
            os.sched_setaffinity(0, first["cores"])
        bind_to_parent()
        limit_resources(settings["extra_memory"])
    if confinement:
        try:
            confinement.apply(first["scratch"], settings["may_switch_user"])
            obstacle = ""
        except OSError as error:
            obstacle = f"Landlock or seccomp is not available: {error.strerror or error}"
    replies.write(frame({"id": first["id"], "pid": os.getpid(), "unconfined": obstacle}))
    replies.flush()
    editions.switch_to(first["edition"])
    kernel.serve(orders, replies, first["scratch"], first["unpatched"])
    os._exit(0)
