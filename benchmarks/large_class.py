"""Every command on a class of 100 and of 1,000, and the marking page in a real browser."""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from clustergrade.content.assignment import SHIPPED, Assignment

from .classes import canvas_download, draw_class
from .team import time_team
from .timing import ENVIRONMENT, Peak, compile_bytecode, show, timed

# Presses the keys, and resolves with the milliseconds until the next answer has been painted.
MARK_AND_MOVE = """() => new Promise((resolve) => {
  const started = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - started));
  }).observe(document.getElementById("work"), { childList: true });
  for (const key of ["1", "Enter"]) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
})"""


def time_marking(course: Path) -> None:
    command = ["clustergrade", "mark", "clustering"]
    started = time.monotonic()
    with (
        subprocess.Popen(
            command, cwd=course, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            [address] = re.findall(r"http://\S+", server.stdout.readline())
            print(f"mark: the server starts in {time.monotonic() - started:.2f} s")
            page = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            ).new_page()
            started = time.monotonic()
            page.goto(address)
            page.wait_for_selector("#answer")
            print(
                f"mark: the page opens in {time.monotonic() - started:.2f} s, at {page.inner_text('#place')}"
            )
            moves = [page.evaluate(MARK_AND_MOVE) for _ in range(50)]
            print(
                f"mark: next, median {statistics.median(moves):.0f} ms, worst {max(moves):.0f} ms of 50"
            )
        finally:
            server.kill()


def time_commands(size: int, course: Path) -> None:
    assignment, rng = Assignment(SHIPPED, "clustering"), random.Random(3)
    books = draw_class(assignment, size, seed=3)
    prose = {task.id for task in assignment.worksheet.tasks if task.prose}
    for cell in (cell for book in books for cell in book["cells"] if cell["id"] in prose):
        cell["source"] = " ".join(rng.choices(re.findall("[a-z]+", cell["source"]), k=45))
    canvas_download(course, books)

    def time_one(command: str, remark: str = "", peak: Peak | None = None) -> None:
        verb, _, options = command.partition(" ")
        seconds = timed(f"clustergrade {verb} clustering {options}", course, peak)
        show(f"{command} {remark}", seconds)

    print(f"A class of {size}")
    show("--help", timed("clustergrade --help", course))
    show("init", timed("clustergrade init .", course))
    for remark in ("", "(again)"):
        time_one("import download.zip --roster sheet.csv", remark)
    time_one("grade", peak=(peak := Peak()))
    show("  peak memory of all processes", peak.together, "MB")
    show("  peak memory of the largest", peak.largest, "MB")
    time_one("grade", "(nothing changed)")
    for command in ("report", "export -o a.csv", "export --into sheet.csv -o b.csv", "feedback"):
        time_one(command)
    for command in ("history", "history -o c.csv", "feedback --sample 20"):
        time_one(command)
    show("export, of all", timed("clustergrade export -o d.csv", course))
    # With a copy as the earlier year, every student has a twin to be shown beside.
    with tempfile.TemporaryDirectory() as earlier:
        pages = shutil.ignore_patterns("autograded", "feedback", "*.zip")
        shutil.copytree(course, earlier, ignore=pages, dirs_exist_ok=True)
        time_one(f"report --earlier {earlier}")
    time_team(course)
    time_marking(course)
    worksheet = course / "assignments/clustering/worksheet.py"
    worksheet.write_text(worksheet.read_text().replace("points=20", "points=25"))
    time_one("build")
    time_one("grade", "(after a change of points)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[100, 1000])
    compile_bytecode()
    for size in parser.parse_args().students:
        with tempfile.TemporaryDirectory() as folder:
            time_commands(size, Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        timed("clustergrade init .", Path(folder))
        for command in ("handout clustering", "gradescope clustering -o a.zip", "demo"):
            show(command, timed(f"clustergrade {command}", Path(folder)))


if __name__ == "__main__":
    main()
