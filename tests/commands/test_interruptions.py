"""Whatever stops a run, nothing is half written, and the next run finishes the rest."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from helpers import environment, kmeans_only, run

CLASS = {f"s{number:02}": 20 for number in range(24)}


def enrol(course):
    for student in CLASS:
        course.hand_in(student, kmeans_only())


def start(course, *options):
    command = ["clustergrade", "grade", "clustering", *options]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        command, cwd=course.path, env=environment(), start_new_session=True, **streams
    )


def wait_for_notebooks(course, grader, count):
    while len(list(course.path.glob("autograded/*/clustering/clustering.ipynb"))) < count:
        assert grader.poll() is None, grader.stderr.read()
        time.sleep(0.005)


def assert_whole(course):
    with closing(sqlite3.connect(course.path / "gradebook.db")) as db:
        assert db.execute("pragma integrity_check").fetchone() == ("ok",)
    assert course.scores().items() <= CLASS.items()
    assert all(
        page.read_text().endswith("</html>")
        for page in course.path.glob("feedback/*/clustering/*.html")
    )


def assert_finished(course):
    assert course.scores() == CLASS
    assert all("<b>20</b>" in course.page(student).read_text() for student in CLASS)


def test_kill_and_ctrl_c(course):
    enrol(course)
    for saved, stop in [(2, signal.SIGKILL), (7, signal.SIGINT), (12, signal.SIGKILL)]:
        with start(course) as grader:
            wait_for_notebooks(course, grader, saved)
            helpers = psutil.Process(grader.pid).children(recursive=True)
            (os.killpg if stop == signal.SIGINT else os.kill)(grader.pid, stop)
            assert "Traceback" not in grader.stderr.read()
            assert grader.wait() != 0
        _, alive = psutil.wait_procs(helpers, timeout=3)
        assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
        assert_whole(course)
    assert "unchanged" in course.regrade()
    assert_finished(course)


def test_two_runs_and_a_marker_at_once(course):
    enrol(course)
    with start(course, "--force") as first, start(course, "--force") as second:
        wait_for_notebooks(course, first, 4)
        while first.poll() is None or second.poll() is None:
            course.mark("s00", "linkage-why", 0, "Kept.")
            time.sleep(0.05)
        assert (first.returncode, second.returncode) == (0, 0)
        assert "Waiting for another run" in first.stderr.read() + second.stderr.read()
    assert_finished(course)
    assert "Kept." in course.page("s00").read_text()


def test_a_full_disk(new_course, tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("cannot mount a small disk")
    try:
        course = new_course(tmp_path)
        enrol(course)
        space = os.statvfs(tmp_path)
        (tmp_path / "filler").write_bytes(bytes(space.f_bavail * space.f_bsize - 500_000))
        complaint = run("clustergrade", "grade", "clustering", cwd=course.path, ok=False).stderr
        assert complaint.endswith("finished work is kept.\n")
        assert "Traceback" not in complaint
        (tmp_path / "filler").unlink()
        assert_whole(course)
        assert course.scores()
        course.regrade()
        assert_finished(course)
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
