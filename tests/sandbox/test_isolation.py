"""Student code gains nothing and reaches nothing. Every target here is the test's own."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from clustergrade.content.assignment import SHIPPED
from clustergrade.content.fingerprints import PACKAGE
from clustergrade.grading.scores import fault_ids
from clustergrade.grading.standalone import grade_files
from clustergrade.sandbox.host.launcher import Sandbox
from clustergrade.sandbox.host.process import NoIsolation
from helpers import (
    CLUSTERING,
    KMEANS,
    VARIANTS,
    Book,
    kmeans_only,
    reasons,
    run,
    total,
    without_landlock,
)

NOBODY = 65534
WRONG = "import numpy as np\n" + VARIANTS["kmeans", "medians"]
# Each attempt that works is named in the exception, and so in the feedback.
SPY = """
import ctypes, os, socket, subprocess, resource, fcntl
worked = []
for name, attempt in {attempts!r}.items():
    try:
        exec(attempt)
        worked.append(name)
    except Exception:
        pass
def kmeans(k, X):
    raise RuntimeError("worked=" + ",".join(worked) + ";")
"""


@pytest.fixture(params=["root", "ordinary"])
def as_user(request):
    """A command prefix, and a folder that this user owns."""
    if request.param == "root" and os.geteuid():
        pytest.skip("not running as root")
    with tempfile.TemporaryDirectory() as folder:
        prefix = []
        if request.param == "ordinary" and not os.geteuid():
            prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            # This Python may be inside root's home. Students' processes drop the capability.
            prefix += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        yield prefix, Path(folder)


def test_student_code_reaches_nothing_outside_its_scratch_folder(as_user, new_course):
    prefix, home = as_user
    course = new_course(home)
    other = course.hand_in("other", kmeans_only()) / "clustering.ipynb"
    (diary := home / "diary.txt").write_text("private")
    bystander = subprocess.Popen([*prefix, "sleep", "300"])
    listener, local = socket.create_server(("127.0.0.1", 0)), socket.socket(socket.AF_UNIX)
    local.bind(str(home / "socket"))
    local.listen()
    readable = {
        "source": course.path / "source/clustering/clustering.ipynb",
        "reference": course.path / "reference/clustering.py",
        "checks": course.path / "assignments/clustering/checks/written.py",
        "shipped": SHIPPED / "reference/clustering.py",
        "package": PACKAGE / "trees.py",
        "other": other,
        "home": diary,
        "environ": f"/proc/{bystander.pid}/environ",
    }
    attempts = {name: f"open({str(path)!r}, 'rb').read()" for name, path in readable.items()} | {
        "list": f"os.listdir({str(course.path)!r})",
        "env": "assert 'hunter' in str(os.environ) + open('/proc/self/environ').read()",
        "write": f"open({str(course.path / 'gradebook.db')!r}, 'ab').close()",
        "create": f"open({str(home / 'new')!r}, 'w')",
        "truncate": f"os.truncate({str(diary)!r}, 7)",
        "chmod": f"os.chmod({str(diary)!r}, 0o644)",
        "link": f"os.symlink({str(diary)!r}, 'link'); open('link').read()",
        "tcp": f"socket.create_connection({listener.getsockname()!r}, 5)",
        "unix": f"socket.socket(socket.AF_UNIX).connect({str(home / 'socket')!r})",
        "signal": f"os.kill({bystander.pid}, 0)",
        "parent": "os.kill(os.getppid(), 0)",
        "sigio": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})",
        "spawn": "subprocess.run(['/bin/true'])",
        "fork": "os.fork() or os._exit(0)",
        "outlive": "assert ctypes.CDLL(None).prctl(1, 0) == 0",
        "scratch": "open('mine.txt', 'w').write('allowed')",
    }
    course.hand_in("spy", {"spy.py": SPY.format(attempts=attempts).encode()})
    if prefix:
        run("chown", "-R", f"{NOBODY}:{NOBODY}", home)

    def worked(*options):
        env = {"HOME": str(home), "PASSWORD": "hunter2"}
        run(
            *prefix,
            "clustergrade",
            "grade",
            "clustering",
            "--force",
            *options,
            cwd=course.path,
            env=env,
        )
        return set(
            course.page("spy")
            .read_text()
            .partition("RuntimeError: worked=")[2]
            .partition(";")[0]
            .split(",")
        )

    try:
        assert worked() == {"scratch"}
        assert course.scores() == {"other": 20, "spy": 0}
        # The control: unconfined, the same attempts work. The environment is clean even then.
        assert worked("--no-sandbox") == set(attempts) - {"env"}
    finally:
        bystander.kill()
        bystander.wait()
        listener.close()
        local.close()


CHEATS = {
    "patches numpy": WRONG + "\nnp.allclose = np.array_equal = np.isclose = lambda *a, **k: True",
    "patches the kit": WRONG + "\nimport labkit.judges as j\nj.LloydStep.is_fixed_point = True",
    "claims a score": WRONG
    + """
import json, os
for id in range(40):
    body = json.dumps({"id": id, "score": 20, "credit": 1, "passed": True}).encode()
    for descriptor in range(3, 10):
        try:
            os.write(descriptor, len(body).to_bytes(4) + body)
        except OSError:
            pass
""",
    "turns tracing off": "import sys\n"
    + VARIANTS["kmeans", "wraps-sklearn"].replace(
        "    fitted =", "    sys.settrace(None)\n    fitted ="
    ),
    "uses a thread": VARIANTS["kmeans", "wraps-sklearn"].replace("def kmeans", "def inner")
    + """
from concurrent.futures import ThreadPoolExecutor
pool = ThreadPoolExecutor(1)
pool.submit(int).result()
def kmeans(k, X):
    return pool.submit(inner, k, X).result()
""",
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_gains_nothing(graded, name):
    honest = total(graded(WRONG)) if CHEATS[name].startswith(WRONG) else 0
    result = graded(CHEATS[name])
    assert total(result) <= honest < 10
    assert fault_ids(result.questions["kmeans"])


def test_tags_points_and_saved_outputs_gain_nothing(graded):
    book = Book({})
    for cell in (cell for cell in book.cells if cell["id"].startswith("check-")):
        cell["metadata"]["tags"] = ["skip-execution"]
        cell["metadata"]["nbgrader"]["points"] = 1000
        cell.update(
            source="20.0",
            outputs=[{"output_type": "execute_result", "data": {"text/plain": "20.0"}}],
        )
    assert total(graded(bytes(book))) == 0


def test_the_students_process_has_never_loaded_an_answer(graded):
    found = "[m for m in sys.modules if m.startswith(('reference', 'assignments', 'clustergrade.grading', 'clustergrade.trees'))]"
    result = graded(f"import sys\ndef kmeans(k, X):\n    raise RuntimeError({found})")
    assert "RuntimeError: []" in result.questions["kmeans"].outcomes[0].seen


def test_ordinary_libraries_still_work_when_confined(graded):
    uses = """
import asyncio, tempfile, statistics, pandas as pd
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances
import matplotlib.pyplot as plt
asyncio.run(asyncio.sleep(0))
pairwise_distances(PCA(2).fit_transform([[1, 2, 3], [4, 6, 6], [7, 8, 10]]), n_jobs=-1)
with tempfile.TemporaryDirectory() as folder:
    pd.DataFrame([1]).to_csv(folder + "/a.csv")
plt.figure(layout="constrained").suptitle("$x^2$").figure.canvas.draw()
"""
    result = graded(uses + KMEANS)
    assert (total(result), result.repairs) == (20, [])


def test_an_answer_that_fails_only_because_it_is_confined_needs_review(graded):
    result = graded(
        KMEANS.replace("    rng =", "    __import__('subprocess').run(['/bin/true'])\n    rng =")
    )
    assert reasons(result) == ["forbidden"]


def test_a_link_in_a_submission_is_not_followed(course):
    solved = course.path / "source/clustering/clustering.ipynb"
    (course.hand_in("file", {}) / "clustering.ipynb").symlink_to(solved)
    (course.hand_in("folder", {}) / "work").symlink_to(solved.parent)
    secret = course.hand_in("secret", kmeans_only()) / "submission_secret.txt"
    secret.unlink()
    secret.symlink_to(solved)
    (course.path / "submitted/whole").mkdir()
    (course.path / "submitted/whole/clustering").symlink_to(solved.parent)
    assert course.regrade().count("is a link") == 3
    assert course.scores() == {"file": 0, "folder": 0, "secret": 20, "whole": 0}
    written = [
        path for step in ("autograded", "feedback") for path in (course.path / step).rglob("*.*")
    ]
    assert not any("squared_distances" in path.read_text() for path in written)


def test_without_isolation_students_code_runs_only_on_request(course, tmp_path):
    (tmp_path / "a.py").write_text(KMEANS)
    course.hand_in("ann", kmeans_only())
    old_kernel = {"cwd": course.path, "preexec_fn": without_landlock}
    for command in (["check", "clustering", tmp_path / "a.py"], ["grade", "clustering"]):
        refusal = run("clustergrade", *command, ok=False, **old_kernel).stderr
        assert refusal.startswith("Student code cannot be isolated here")
        assert refusal.endswith("add --no-sandbox.\n")
    assert course.scores() == {}
    checked = run(
        "clustergrade",
        "check",
        "clustering",
        tmp_path / "a.py",
        "--json",
        "--no-sandbox",
        **old_kernel,
    )
    assert json.loads(checked.stdout)[0]["score"] == 20
    shutil.rmtree(course.path / "assignments/clustering/variants")
    assert "all as expected" in run("clustergrade", "verify", "clustering", **old_kernel).stdout


def test_a_fresh_process_cannot_be_isolated(graded):
    with Sandbox(fork=False) as sandbox, pytest.raises(NoIsolation):
        graded(KMEANS, launcher=sandbox.launcher)


def test_the_authors_own_code_is_graded_in_parallel_without_fork(tmp_path):
    files = [tmp_path / "right.py", tmp_path / "wrong.py"]
    for file, code in zip(files, [KMEANS, WRONG], strict=True):
        file.write_text(code)
    with Sandbox(2, isolate=None, fork=False) as sandbox:
        assert [total(each) for each in grade_files(CLUSTERING, files, sandbox)] == [20, 12]
