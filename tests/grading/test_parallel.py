"""Sharing the cores among submissions. The times are in benchmarks/."""

import os
import sys
import time

from clustergrade.grading.pool import Pool
from helpers import CLUSTERING, run


def test_jobs_default_to_the_cores_that_the_process_may_use():
    code = "from clustergrade.sandbox.host.launcher import Sandbox; print(Sandbox(fork=False).jobs)"
    one_core = {min(os.sched_getaffinity(0))}
    done = run(sys.executable, "-c", code, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert done.stdout == "1\n"


def test_students_code_gets_one_thread_of_each_kind(graded):
    threads = "{pool['num_threads'] for pool in threadpoolctl.threadpool_info()}"
    result = graded(f"import threadpoolctl\ndef kmeans(k, X):\n    raise RuntimeError({threads})")
    assert "RuntimeError: {1}" in result.questions["kmeans"].outcomes[0].seen


def waits_for_the_rest(job, _assignment, _launcher):
    number, released = job
    deadline = time.monotonic() + 60
    while number == 0 and not released.exists() and time.monotonic() < deadline:
        time.sleep(0.01)


def test_one_slow_job_does_not_hold_up_the_rest(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "jobs", 2)
    released, order = tmp_path / "released", []
    jobs = [(number, released) for number in range(20)]
    for (number, _), _ in Pool(CLUSTERING, sandbox).map(waits_for_the_rest, jobs):
        order.append(number)
        if len(order) == 19:
            released.touch()
    assert order.index(0) == 19
