"""`setup.sh` finds the zip's files wherever an image runs it from. Nothing is installed."""

import os
import shutil
import subprocess
import sys

import pytest

from clustergrade.content.fingerprints import PACKAGE
from downloads import write_tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's images are Linux")


def set_up(root, shell, script):
    stand_ins = ["bin/python3", "runtime/uv/bin/uv"]
    write_tree(root, dict.fromkeys(stand_ins, b"#!/bin/sh\n"))
    for name in stand_ins:
        (root / name).chmod(0o755)
    shutil.copy(PACKAGE / "lms/gradescope/setup.sh", root / script)
    path = {"PATH": f"{root}/bin:{os.environ['PATH']}"}
    return subprocess.run(
        [shell, root / script], env=path, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("shell", ["bash", "sh"])
@pytest.mark.parametrize("script", ["source/setup.sh", "setup.sh"])
def test_it_runs_in_source_or_beside_it(tmp_path, shell, script):
    write_tree(
        tmp_path, {"source/python-version": b"3.12", "source/run_autograder": b"echo $PWD $1"}
    )
    done = set_up(tmp_path, shell, script)
    assert (done.returncode, done.stdout) == (0, f"{tmp_path} --prove\n")


def test_without_the_rest_of_the_zip_it_says_so(tmp_path):
    done = set_up(tmp_path, "bash", "setup.sh")
    assert done.returncode == 1
    assert "Unpack the whole zip" in done.stderr
