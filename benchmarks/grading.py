"""`clustergrade grade` beside stock `nbgrader autograde` + `generate_feedback`, on one class."""

import argparse
import copy
import json
import os
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.notebooks import Notebook, notebook, to_bytes
from clustergrade.content.worksheet import KIT
from clustergrade.gradebook.course import Course
from clustergrade.gradebook.mark_store import MarkStore
from clustergrade.grading.scores import all_flags

from .classes import draw_class, hand_in
from .timing import compile_bytecode, show, timed

FIGURES = Path(__file__).with_name("figures.json")
_STEPS = ("autograde", "generate_feedback")
_WITHOUT_FORK = """
import os, pathlib, sys, time
from clustergrade.sandbox.host.launcher import ONE_THREAD, Sandbox
os.environ.update(ONE_THREAD)
from clustergrade.commands.grade import grade
if __name__ == "__main__":
    with Sandbox(isolate=False, fork=False) as sandbox:
        grade(pathlib.Path(), sys.argv[1], sandbox, force=True, started=time.monotonic())
"""


def without_self_checks(book: Notebook) -> Notebook:
    book = copy.deepcopy(book)
    for cell in book["cells"]:
        if cell["source"].startswith("check("):
            cell["source"] = ""
    return book


def stock_course(folder: Path, ours: Path, assignment: Assignment, books: list[Notebook]) -> Path:
    """The same notebooks under nbgrader's defaults, with nothing of ours to slow it."""
    name = assignment.name
    shutil.copytree(ours / "source" / name / KIT, folder / "source" / name / KIT)
    (folder / "source" / name / f"{name}.ipynb").write_bytes(
        to_bytes(without_self_checks(notebook(assignment.worksheet)))
    )
    (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    timed(f"nbgrader generate_assignment {name}", folder)
    hand_in(folder, name, [without_self_checks(book) for book in books])
    return folder


def time_stock(
    ours: Path, assignment: Assignment, books: list[Notebook], parts: int, sample: int
) -> float:
    """Return the seconds for all of `books`, worked out from the first `sample` of them.

    Each part has a course of its own, so that none waits for another's database.
    """
    sampled = books[:sample]
    courses = [
        stock_course(
            ours.with_name(f"stock-{part}-of-{parts}"), ours, assignment, sampled[part::parts]
        )
        for part in range(parts)
    ]

    def grade(course: Path) -> None:
        for step in _STEPS:
            timed(f"nbgrader {step} {assignment.name}", course)

    started = time.monotonic()
    with ThreadPoolExecutor(parts) as threads:
        list(threads.map(grade, courses))
    seconds = time.monotonic() - started
    # nbgrader takes each notebook afresh, so all but its start-up grows with the class.
    start_up = len(_STEPS) * timed("nbgrader --version", ours)
    return start_up + (seconds - start_up) * len(books) / len(sampled)


def time_without_fork(course: Path, name: str) -> float:
    """As on Windows and macOS, where each submission starts a Python of its own."""
    (course / "no_fork.py").write_text(_WITHOUT_FORK)
    return timed(f"python no_fork.py {name}", course)


def flagged(course: Path, name: str) -> int:
    opened = Course.open(course)
    assignment = Assignment(opened.root, name)
    with MarkStore(opened, assignment) as mark_store:
        results = mark_store.refresh_marks_with_results()[1].values()
    return sum(bool(all_flags(assignment.worksheet, result)) for result in results)


def time_one_file(ours: Path, name: str, books: list[Notebook]) -> None:
    folder, pairs = ours / "release" / name, []
    for book in books[:5]:
        (folder / "one.ipynb").write_bytes(to_bytes(without_self_checks(book)))
        commands = [f"clustergrade check {name} one.ipynb", "nbgrader validate one.ipynb"]
        pairs.append([timed(command, folder) for command in commands])
    check, validate = map(statistics.median, zip(*pairs, strict=True))
    show("clustergrade check, median of 5 notebooks", check)
    show("nbgrader validate", validate)
    show("  ratio", validate / check, "times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="clustering")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--seed", type=int, default=21)
    parser.add_argument("--realistic", action="store_true", help="30%% faulty and 3%% hanging")
    parser.add_argument("--variants", action="store_true", help="the author's odd right answers")
    parser.add_argument("--alone", action="store_true", help="leave nbgrader's grading out")
    parser.add_argument("--split", action="store_true", help="also split nbgrader over the cores")
    parser.add_argument("--sample", type=int, help="give nbgrader only this many, and scale up")
    parser.add_argument("--no-fork", action="store_true", help="also time ours with no fork")
    parser.add_argument("--record", action="store_true", help="keep the times for the chart")
    options = parser.parse_args()
    name, assignment = options.name, Assignment(SHIPPED, options.name)
    shares: tuple[float, float] = (0.3, 0.03) if options.realistic else (0, 0)
    books = draw_class(assignment, options.students, options.seed, *shares, options.variants)
    label = name + ", realistic" * options.realistic + ", variants" * options.variants
    print(f"{label}: {len(books)} submissions")
    compile_bytecode()
    with tempfile.TemporaryDirectory() as folder:

        def cold(number: int) -> float:
            timed(f"clustergrade init ours-{number} {name}", Path(folder))
            hand_in(Path(folder, f"ours-{number}"), name, books)
            seconds = timed(f"clustergrade grade {name}", Path(folder, f"ours-{number}"))
            return show("clustergrade grade", seconds)

        # Before, between and after the peer's runs, as a shared machine's speed drifts.
        ours, runs, peers = Path(folder, "ours-0"), [cold(0)], {}
        show("  submissions that were flagged", flagged(ours, name), "")
        cores = len(os.sched_getaffinity(0))
        splits = {"nbgrader": 1} | ({"nbgrader, split by hand": cores} if options.split else {})
        for peer, parts in {} if options.alone else splits.items():
            sample = options.sample or len(books)
            peers[peer] = show(peer, time_stock(ours, assignment, books, parts, sample))
            runs.append(cold(len(runs)))
        for peer, seconds in peers.items():
            show(f"  ratio to {peer}", seconds / statistics.median(runs), "times")
        if options.no_fork:
            show("clustergrade grade, with no fork", time_without_fork(ours, name))
        if name == "clustering" and not any(shares):
            time_one_file(ours, name, books)
    if options.record:
        times = peers | {"clustergrade": statistics.median(runs)}
        figures = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
        figures[label] = {who: round(seconds, 1) for who, seconds in times.items()}
        FIGURES.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
