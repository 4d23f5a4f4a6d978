"""`clustergrade grade` beside stock `nbgrader autograde` + `generate_feedback`, on one class."""

import argparse
import compileall
import copy
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from clustergrade.assignment import PACKAGE, SHIPPED, Assignment
from clustergrade.authoring.notebooks import KIT, Notebook, notebook, to_bytes

from .classes import draw_class, hand_in

ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
}
ENVIRONMENT["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def timed(command: str, folder: Path, memory: list[int] | None = None) -> float:
    """Wall seconds. `memory` gets samples of the whole process tree's proportional set size."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.monotonic()
        process = psutil.Popen(command.split(), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while memory is not None and process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                tree = [process, *process.children(recursive=True)]
                memory.append(sum(each.memory_full_info().pss for each in tree))
                process.wait(0.5)
        if process.wait():
            log.seek(0)
            raise SystemExit(f"`{command}` failed:\n{log.read()[-2000:]}")
        return time.monotonic() - started


def without_self_checks(book: Notebook) -> Notebook:
    book = copy.deepcopy(book)
    for cell in book["cells"]:
        if cell["source"].startswith("check("):
            cell["source"] = ""
    return book


def stock_course(folder: Path, ours: Path, assignment: Assignment, books: list[Notebook]) -> None:
    """The same notebooks under nbgrader's defaults, with nothing of ours to slow it."""
    name = assignment.name
    shutil.copytree(ours / "source" / name / KIT, folder / "source" / name / KIT)
    (folder / "source" / name / f"{name}.ipynb").write_bytes(
        to_bytes(without_self_checks(notebook(assignment.worksheet)))
    )
    (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    timed(f"nbgrader generate_assignment {name}", folder)
    hand_in(folder, name, [without_self_checks(book) for book in books])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="clustering")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faulty", type=float, default=0, help="share with three wrong answers")
    parser.add_argument("--hanging", type=float, default=0, help="share with an endless loop")
    parser.add_argument("--alone", action="store_true", help="leave nbgrader out")
    options = parser.parse_args()
    name, size = options.name, options.students
    assignment = Assignment(SHIPPED, name)
    books = draw_class(assignment, size, options.seed, options.faulty, options.hanging)
    compileall.compile_dir(PACKAGE, quiet=1)

    def report(what: str, seconds: float, each: bool = False) -> None:
        print(f"{what:<48}{seconds:8.2f} s" + f"{seconds / size:8.3f} s each" * each, flush=True)

    with tempfile.TemporaryDirectory() as folder:
        ours, stock = Path(folder, "ours"), Path(folder, "stock")
        report("clustergrade init", timed("clustergrade init ours", Path(folder)))
        hand_in(ours, name, books)
        cold = timed(f"clustergrade grade {name}", ours)
        report(f"clustergrade grade, {size} submissions", cold, each=True)
        memory: list[int] = []
        timed(f"clustergrade grade {name} --force", ours, memory)  # apart, as sampling slows it
        cores = len(os.sched_getaffinity(0))
        print(f"  peak memory {max(memory) / 2**20:.0f} MB in all, with {cores} workers")
        report("clustergrade grade, nothing changed", timed(f"clustergrade grade {name}", ours))
        solved = f"source/{name}/{name}.ipynb"
        report(
            "clustergrade check, one notebook", timed(f"clustergrade check {name} {solved}", ours)
        )
        report("clustergrade report", timed(f"clustergrade report {name}", ours))
        report("clustergrade --help", timed("clustergrade --help", ours))
        if not options.alone:
            stock_course(stock, ours, assignment, books)
            peer = sum(
                timed(f"nbgrader {step} {name}", stock)
                for step in ("autograde", "generate_feedback")
            )
            report("nbgrader autograde + generate_feedback", peer, each=True)
            print(f"clustergrade is {peer / cold:.1f} times as fast")


if __name__ == "__main__":
    main()
