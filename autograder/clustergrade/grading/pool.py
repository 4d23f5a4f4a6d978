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

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..sandbox.host.launcher import Launcher, Sandbox
from ..sandbox.host.process import NoIsolation, StudentProcess

_worker: tuple[Assignment, Launcher]  # set in each worker process as it starts


class Pool:
    """Runs jobs for one assignment, in as many worker processes as the sandbox allows."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._assignment, self._sandbox, self._jobs = assignment, sandbox, sandbox.jobs
        self.isolate = sandbox.isolate
        self._launcher: Launcher | None = None

    @property
    def launcher(self) -> Launcher:
        """The sandbox's launcher. The first use checks that isolation works, before any code is
        run.
        """
        if self._launcher is None:
            _preload(self._assignment)
            launcher = self._sandbox.launcher
            try:
                if launcher.isolate:
                    StudentProcess(launcher).close()
            except NoIsolation:
                if self._sandbox.isolate:
                    raise
                # Isolation was optional, as it is for the author's own code.
                launcher = replace(launcher, isolate=False)
            self._launcher = launcher
        return self._launcher

    def map[Job, Done](
        self,
        work: Callable[[Job, Assignment, Launcher], Done],
        jobs: Iterable[Job],
        count: int | None = None,
    ) -> Iterator[tuple[Job, Done]]:
        """Yield each job with its outcome, as it finishes.

        `work` must be a top-level function, so that it can be pickled. If `count` gives the number
        of jobs, they are taken from the iterable only as they are needed.
        """
        if count is None:
            jobs = list(jobs)
            count = len(jobs)
        if not count:
            return
        launcher = self.launcher
        workers = min(self._jobs, count)
        if workers == 1:
            for job in jobs:
                yield job, work(job, self._assignment, launcher)
            return
        executor = _start_workers(workers, self._assignment, launcher)
        waiting = iter(jobs)
        running: dict[Future[Done], Job] = {}
        try:
            while True:
                # Only a few jobs are queued at a time, so that memory does not grow with the class.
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
            # So the students' processes are ended instead, and the workers stop by themselves.
            if running:
                self._sandbox.close()
            executor.shutdown(cancel_futures=True)


def _preload(assignment: Assignment) -> None:
    """Load the cached checks and template while the sandbox warms up, and before workers fork."""
    _ = assignment.questions, assignment.template


def _start_workers(count: int, assignment: Assignment, launcher: Launcher) -> ProcessPoolExecutor:
    can_fork = launcher.requests is not None
    if not can_fork:
        # Loaded checks cannot be pickled, so each worker gets a fresh assignment and loads its own.
        assignment = Assignment(assignment.root, assignment.name, other_edition=assignment.edition)
    gc.freeze()  # otherwise each fork's garbage collector would touch, and so copy, every page
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    cores = context.SimpleQueue()
    for core in _core_for_each(count):
        cores.put(core)
    return ProcessPoolExecutor(count, context, _start_worker, (assignment, launcher, cores))


def _core_for_each(workers: int) -> list[int | None]:
    """Return the core to pin each worker to, or None to leave it free.

    A worker and its student's process take turns, which is quicker on one core. But if there are
    cores to spare, the system should be free to move work onto them.
    """
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
    return [*cores] if len(cores) == workers else [None] * workers


def _start_worker(
    assignment: Assignment, launcher: Launcher, cores: SimpleQueue[int | None]
) -> None:
    global _worker
    if (core := cores.get()) is not None:
        os.sched_setaffinity(0, {core})
    _worker = assignment, launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process handles Ctrl-C

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _do[Job, Done](work: Callable[[Job, Assignment, Launcher], Done], job: Job) -> Done:
    return work(job, *_worker)
