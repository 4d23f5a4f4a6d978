"""Every command on a class of 1,000, and the marking page in a real browser."""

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

from clustergrade.assignment import SHIPPED, Assignment

from .classes import draw_class, hand_in
from .grading import ENVIRONMENT, timed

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    assignment, rng = Assignment(SHIPPED, "clustering"), random.Random(3)
    books = draw_class(assignment, parser.parse_args().students, seed=3)
    prose = {task.id for task in assignment.worksheet.tasks if task.prose}
    for cell in (cell for book in books for cell in book["cells"] if cell["id"] in prose):
        cell["source"] = " ".join(rng.choices(re.findall("[a-z]+", cell["source"]), k=45))
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        timed("clustergrade init .", course)
        hand_in(course, "clustering", books)

        def report(what: str, command: str) -> None:
            print(
                f"{what}: {timed(f'clustergrade {command} clustering', course):.1f} s", flush=True
            )

        report(f"grade, {len(books)} submissions", "grade")
        report("grade, nothing changed", "grade")
        report("report", "report")
        time_marking(course)
        worksheet = course / "assignments/clustering/worksheet.py"
        worksheet.write_text(worksheet.read_text().replace("points=20", "points=25"))
        report("build", "build")
        report("grade, after a change of points", "grade")


if __name__ == "__main__":
    main()
