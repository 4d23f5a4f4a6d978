"""Running the same commands on Linux and on Windows."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from helpers import SCRIPTS, environment


@dataclass
class Machine:
    python: list
    clustergrade: list
    environment: dict
    encoding: str  # of what its programs write to a pipe

    def start(self, command, cwd):
        # Wine gives Python usable standard streams only if they are pipes.
        return subprocess.Popen(
            [str(part) for part in command],
            cwd=cwd,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=self.encoding,
        )

    def run(self, command, cwd, ok=True):
        with self.start(command, cwd) as process:
            try:
                said = process.communicate(timeout=900)[0]
            finally:
                process.kill()
        assert (process.returncode == 0) == ok, said
        return said

    def at(self, folder):
        """Return a function that runs a clustergrade command in that folder."""
        return lambda *arguments, ok=True: self.run([*self.clustergrade, *arguments], folder, ok)


LINUX = Machine([sys.executable], [Path(SCRIPTS, "clustergrade")], environment(), "utf-8")
