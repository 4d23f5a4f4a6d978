"""Limits on what a submission may be, and on what its code may use."""

import io
import json
import sys
import zipfile

import pytest

from clustergrade.grading.scores import fault_ids
from clustergrade.intake.choose import read_submission
from clustergrade.kit.runtime import student
from clustergrade.sandbox.host import process, session
from helpers import AUTOMATIC, CLUSTERING, KMEANS, Book, run, total

UNDER_A_MEMORY_CAP = """
import resource, sys, psutil
from pathlib import Path
from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.intake.choose import read_submission
assignment = Assignment(SHIPPED, "clustering")
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 600 * 2**20,) * 2)
for folder in sorted(Path(sys.argv[1]).iterdir()):
    work = read_submission(folder, assignment)
    print(folder.name, bool(work.obstacle), work.obstacle.for_staff)
"""


def archive(name, chunks):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as made,
        made.open(name, "w") as member,
    ):
        for chunk in chunks:
            member.write(chunk)
    return buffer.getvalue()


def test_oversized_input_is_refused_with_its_cause(tmp_path):
    nested = bytes(Book())
    for _ in range(5):
        nested = archive("inner.zip", [nested])
    cases = {
        "bomb": ("a.zip", archive("a.ipynb", [bytes(2**20)] * 250), "more than 200 MB"),
        "cells": ("a.ipynb", json.dumps({"cells": [{}] * 3000}).encode(), "more than 2000 cells"),
        "code": ("a.py", b"x = 1\n" * 10**6, "more than 2 MB of code"),
        "deep": ("d/" * 30 + "a.py", b"x = 1", "folders more than 20 deep"),
        "lines": ("a.py", b"x = 1\n" * 30_000, "more than 20,000 lines"),
        "nested": ("a.ipynb", b'{"cells": ' + b"[" * 10**5, "nested too deeply"),
        "values": ("a.ipynb", b'{"cells": [' + b"{}," * 10**7, "more than 3,000,000 JSON values"),
        "zips": ("a.zip", nested, "archives more than 3 deep"),
    }
    for case, (name, data, _) in cases.items():
        (tmp_path / case / name).parent.mkdir(parents=True)
        (tmp_path / case / name).write_bytes(data)
    lines = run(sys.executable, "-c", UNDER_A_MEMORY_CAP, tmp_path).stdout.splitlines()
    for line, (case, (*_, cause)) in zip(lines, cases.items(), strict=True):
        assert line.startswith(f"{case} True ")
        assert cause in line


def test_a_50_mb_notebook_of_plots_is_graded(graded):
    book = Book()
    plot = {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo" + "A" * 500_001}}
    book["iris-grid"]["outputs"] = [plot] * 100
    assert total(graded(bytes(book))) == AUTOMATIC


def test_an_archive_cannot_place_a_file_outside_the_scratch_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as made:
        for name in (
            "clustering.ipynb",
            "../out.py",
            "//../out.py",
            "a/../../out.py",
            "data/ok.csv",
        ):
            made.writestr(name, bytes(Book()) if name.endswith("ipynb") else b"1")
    assert list(read_submission(tmp_path, CLUSTERING).support) == ["data/ok.csv"]


@pytest.fixture
def hang_budget(monkeypatch):
    """The limit that each stopped piece of code had been given."""
    stopped, ask = [], process.StudentProcess.ask

    def noting(self, order):
        reply = ask(self, order)
        stopped.extend([order["seconds"]] * (reply.get("stopped") == "time"))
        return reply

    monkeypatch.setattr(process.StudentProcess, "ask", noting)
    return stopped


def test_hangs_share_one_allowance(graded, hang_budget, monkeypatch):
    assert session.Patience().left == 10
    allowance = 4  # less than the real one, since the test has to sit through it
    monkeypatch.setattr(session, "Patience", lambda real=session.Patience: real(allowance))
    endless = "def {}(*arguments):\n    while True: pass"
    book = (
        Book()
        .answer("kmeans", endless.format("kmeans") + "\nkmeans(3, X)")
        .answer("inertia", endless.format("inertia"))
    )
    result = graded(bytes(book))
    assert total(result) == AUTOMATIC - 24
    assert (
        fault_ids(result.questions["kmeans"])
        == fault_ids(result.questions["inertia"])
        == ["timeout"]
    )
    assert hang_budget[0] == allowance
    assert max(hang_budget[1:]) == 2  # what later code gets once the allowance has gone
    assert sum(hang_budget) <= allowance + 6


def test_a_hang_on_a_tiny_input_is_cut_short(graded, hang_budget):
    result = graded("def kmeans(k, X):\n    while True: pass", only=["kmeans"])
    assert fault_ids(result.questions["kmeans"]) == ["timeout"]
    assert max(hang_budget) == 2
    assert sum(hang_budget) < 3


def test_code_that_is_slow_because_it_draws_gets_the_whole_allowance(graded, monkeypatch):
    monkeypatch.setattr(student, "LEAST_PATIENCE", 0.15)  # so that the test need not wait 2 s
    slow_at_first = (
        "    if not drawn:\n        plt.figure()\n        end = os.times().user + 0.3\n"
        "        while os.times().user < end: sum(range(999))\n        drawn.append(1)\n    rng ="
    )
    code = "import os, matplotlib.pyplot as plt\ndrawn = []\n" + KMEANS.replace(
        "    rng =", slow_at_first
    )
    assert total(graded(code, only=["kmeans"])) == 20
    assert total(graded(code.replace("plt.figure()", "pass"), only=["kmeans"])) == 0


def test_slow_correct_code_passes(graded):
    slow = "    end = os.times().user + 0.25\n    while os.times().user < end: sum(range(999))\n    rng ="
    assert total(graded("import os\n" + KMEANS.replace("    rng =", slow))) == 20


@pytest.mark.parametrize(
    ("code", "what"),
    [
        ("import threading\nthreading.Event().wait()", "did not finish"),
        ("sum(iter(int, 1))", "did not finish"),  # never returns to the interpreter
        ("for n in range(10**4): open(str(n), 'wb').write(bytes(10**7))", "wrote too much to disk"),
        ("open('big', 'wb').write(bytes(10**8))", "File too large"),
        ("block = bytearray(4 * 10**9)", "ran out of memory"),
    ],
)
def test_what_the_process_cannot_stop_is_stopped_from_outside(graded, monkeypatch, code, what):
    monkeypatch.setattr(process, "IDLE_SECONDS", 1)
    monkeypatch.setattr(session, "Patience", lambda real=session.Patience: real(2))
    result = graded(bytes(Book().prefix("kmeans", code)), only=["kmeans"])
    assert total(result) == 20
    assert what in result.questions["kmeans"].notes[0]


def test_work_that_exhausts_its_budget_keeps_what_it_earned_and_needs_review(graded, monkeypatch):
    monkeypatch.setattr(session, "MAX_RESTARTS", 5)  # each one runs the earlier cells again
    result = graded(
        bytes(Book().prefix("gmm", "import os\n" + "os._exit(0)\n" * 50)), only=["assign", "gmm"]
    )
    assert total(result) == 5
    assert [flag.reason for flag in result.questions["gmm"].flags] == ["over_budget"]
