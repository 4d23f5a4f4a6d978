"""The time a submission that no number of workers can share: the one writer's."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from clustergrade.commands.batch import open_writer
from clustergrade.content.assignment import Assignment
from clustergrade.gradebook.course import Course
from clustergrade.grading.pool import Pool
from clustergrade.sandbox.host.launcher import Launcher, Sandbox

from .classes import draw_class, hand_in
from .timing import show, timed


class FinishedFirst(Pool):
    """Lets the workers finish before the writer starts, so that neither slows the other."""

    waited = 0.0

    def map[Job, Done](
        self,
        work: Callable[[Job, Assignment, Launcher], Done],
        jobs: Iterable[Job],
        count: int | None = None,
    ) -> Iterator[tuple[Job, Done]]:
        started = time.monotonic()
        self.launcher  # noqa: B018 - start-up is not paid for each submission
        handing_over = time.process_time()
        results = list(super().map(work, jobs, count))
        self.waited += time.monotonic() - started - (time.process_time() - handing_over)
        yield from results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    size, name = parser.parse_args().students, "clustering"
    with tempfile.TemporaryDirectory() as folder, Sandbox(2) as sandbox:
        timed("clustergrade init .", Path(folder))
        course, assignment = Course.open(Path(folder)), Assignment(Path(folder), name)
        hand_in(course.root, name, draw_class(assignment, size, seed=5))
        for what in ("first grading", "regrading"):
            with open_writer(course, assignment) as writer:
                pool, started = FinishedFirst(assignment, sandbox), time.monotonic()
                writer.grade(pool, course.students(name), force=True)
            serial = time.monotonic() - started - pool.waited
            show(f"serial share, {what}", 1000 * serial / size, "ms a submission")


if __name__ == "__main__":
    main()
