"""What each patch saves, in CPU seconds a submission. One that saves under 3% should be deleted."""

import argparse
import os
import random
import time
from dataclasses import replace

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.notebooks import to_bytes
from clustergrade.core.records import Submission
from clustergrade.grading.grader import grade
from clustergrade.intake.candidates import read_candidate
from clustergrade.intake.folder import File
from clustergrade.sandbox.guest.layout import patches
from clustergrade.sandbox.host.launcher import Launcher, Sandbox

from .classes import draw_class


def least_seconds(
    works: list[Submission], assignment: Assignment, launchers: list[Launcher], repeats: int
) -> list[float]:
    """The mean for each launcher. They take turns, and each counts its quickest run of a work."""
    totals = [0.0] * len(launchers)
    for work in works:
        times: list[list[float]] = [[] for _ in launchers]
        for _ in range(repeats):
            for own, launcher in random.sample([*zip(times, launchers, strict=True)], len(times)):
                started = time.perf_counter()
                grade(work, assignment, launcher)
                own.append(time.perf_counter() - started)
        totals = [total + min(own) for total, own in zip(totals, times, strict=True)]
    return [total / len(works) for total in totals]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=assignment_names(SHIPPED))
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    # On one core the grader and the student's process take turns, so the time is their CPU time.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    without: dict[str, bool | tuple[str, ...]] = {"none": False, "all": True}
    without |= {name: (name,) for name in patches()}
    with Sandbox(1) as sandbox:
        launchers = [replace(sandbox.launcher, unpatched=each) for each in without.values()]
        for name in options.names:
            assignment = Assignment(SHIPPED, name)
            files = [
                File("a.ipynb", to_bytes(book))
                for book in draw_class(assignment, options.students, 5)
            ]
            read = [read_candidate(file, assignment.template) for file in files]
            seconds = least_seconds(
                [each.submission for each in read if each], assignment, launchers, options.repeats
            )
            for undone, mean in zip(without, seconds, strict=True):
                print(
                    f"{name}, undoing {undone}: {mean:.3f} s, {mean / seconds[0] - 1:+.1%}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
