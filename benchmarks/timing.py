"""Timing commands as a user runs them."""

import compileall
import os
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from clustergrade.content.fingerprints import PACKAGE

ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
}
ENVIRONMENT["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@dataclass
class Peak:
    """In MB. `together` counts shared pages once; `largest` is one process's resident size."""

    together: float = 0
    largest: float = 0

    def sample(self, process: psutil.Process) -> None:
        sizes = []
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                sizes.append(each.memory_full_info())
        self.together = max(self.together, sum(size.pss for size in sizes) / 2**20)
        self.largest = max([self.largest, *(size.rss / 2**20 for size in sizes)])


def compile_bytecode() -> None:
    compileall.compile_dir(PACKAGE, quiet=1)


def timed(command: str, folder: Path, peak: Peak | None = None) -> float:
    """Wall seconds."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.monotonic()
        process = psutil.Popen(command.split(), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while peak and process.poll() is None:
            with suppress(psutil.Error):
                peak.sample(process)
                process.wait(2)
        if process.wait():
            log.seek(0)
            raise SystemExit(f"`{command}` failed:\n{log.read()[-2000:]}")
        return time.monotonic() - started


def show(what: str, value: float, unit: str = "s") -> float:
    print(f"{what:<60}{value:9.2f} {unit}", flush=True)
    return value
