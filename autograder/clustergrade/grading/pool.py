"""Grading many submissions at once. Workers hold the checks, and never touch the gradebook."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import TypeVar

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..sandbox.host.launcher import Launcher, Sandbox
from ..sandbox.host.process import NoIsolation, StudentProcess

Job = TypeVar("Job")
Done = TypeVar("Done")
_worker: tuple[Assignment, Launcher]


class Pool:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._assignment, self._sandbox, self._jobs = assignment, sandbox, sandbox.jobs
        self.isolate = sandbox.isolate
        self._launcher: Launcher | None = None

    @property
    def launcher(self) -> Launcher:
        """Proven to work, before any student's code runs."""
        if self._launcher is None:
            self._assignment.questions, self._assignment.template  # noqa: B018 - they load while the sandbox warms up
            launcher = self._sandbox.launcher
            try:
                if launcher.isolate:
                    StudentProcess(launcher).close()
            except NoIsolation:
                if self._sandbox.isolate:
                    raise
                launcher = replace(launcher, isolate=False)
            self._launcher = launcher
        return self._launcher

    def map(
        self,
        work: Callable[[Job, Assignment, Launcher], Done],
        jobs: Iterable[Job],
        count: int | None = None,
    ) -> Iterator[tuple[Job, Done]]:
        """Each job with its outcome, as it finishes. `work` must be a module's own function.

        Given their `count`, jobs are taken from the iterable only as they are needed.
        """
        if count is None:
            count = len(jobs := list(jobs))
        if not count:
            return
        launcher = self.launcher
        if min(self._jobs, count) == 1:
            yield from ((job, work(job, self._assignment, launcher)) for job in jobs)
            return
        # A fork shares the loaded checks. Elsewhere each worker loads its own.
        forks = launcher.requests is not None
        assignment = (
            self._assignment if forks else Assignment(self._assignment.root, self._assignment.name)
        )
        gc.freeze()  # or each fork's collector would copy every page
        context = multiprocessing.get_context("fork" if forks else "spawn")
        workers = min(self._jobs, count)
        cores = context.SimpleQueue()
        for core in _core_for_each(workers):
            cores.put(core)
        executor = ProcessPoolExecutor(
            workers, context, _start_worker, (assignment, launcher, cores)
        )
        waiting = iter(jobs)
        running: dict[Future[Done], Job] = {}
        try:
            while True:
                # Only a few at a time, so that memory does not grow with the class.
                for job in islice(waiting, 2 * self._jobs - len(running)):
                    running[executor.submit(_do, work, job)] = job
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenProcessPool:
            raise UserError(
                "A worker was killed, perhaps for want of memory; run again to finish the rest."
            ) from None
        finally:
            # Killing a worker in the middle of its reply would leave the executor waiting for ever.
            # With their students' processes gone, the workers stop by themselves.
            if running:
                self._sandbox.close()
            executor.shutdown(cancel_futures=True)


def _core_for_each(workers: int) -> list[int | None]:
    """A worker and its student take turns, which is quicker on one core. That suits only a run
    that fills the machine; otherwise the system should be free to find the idle cores."""
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
    return [*cores] if len(cores) == workers else [None] * workers


def _start_worker(
    assignment: Assignment, launcher: Launcher, cores: "SimpleQueue[int | None]"
) -> None:
    global _worker
    if (core := cores.get()) is not None:
        os.sched_setaffinity(0, {core})
    _worker = assignment, launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _do(work: Callable[[Job, Assignment, Launcher], Done], job: Job) -> Done:
    return work(job, *_worker)
