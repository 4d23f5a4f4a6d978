"""What a student waits for: `suggest_k`, and each `check` from a released folder."""

import re
import subprocess
import sys
import tempfile
import timeit
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from scipy.cluster.hierarchy import linkage
from sklearn.datasets import make_blobs

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.labkit import released_kit
from clustergrade.content.worksheet import KIT
from clustergrade.core.code_text import only_imports
from clustergrade.core.files import write_folder
from clustergrade.kit import suggest_k

from .classes import draw_class

TIMED_CHECK = """
import sys, time, labkit, matplotlib
matplotlib.use("agg")
display = print
def check(id):
    started = time.monotonic()
    labkit.check(id)
    print("took", id, time.monotonic() - started, file=sys.stderr)
"""


def time_checks(assignment: Assignment, students: int = 8) -> dict[str, list[float]]:
    """Return the seconds that each question's first check takes, for each made-up student."""
    # The cells for trying things out are not run, but a student has had their imports.
    try_outs = {
        cell.id: only_imports(cell.source)
        for cell in assignment.worksheet.cells
        if cell.kind == "tryout"
    }
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder, KIT), released_kit(assignment))
        for book in draw_class(assignment, students, seed=8):
            cells = [each for each in book["cells"] if "outputs" in each]
            code = "\n".join(try_outs.get(each["id"], each["source"]) for each in cells)
            code = re.sub(r"(?m)^(%.*|from labkit import check)$", "", code)
            command = [sys.executable, "-c", TIMED_CHECK + code]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            for id, took in re.findall(r"took (\S+) (\S+)", done.stderr):
                seconds[id].append(float(took))
    return seconds


def main() -> None:
    for rows in (43, 1000, 5000):
        X, _ = make_blobs(rows, n_features=8, centers=5, random_state=2)
        times = sorted(timeit.repeat(partial(suggest_k, X, linkage(X, "average"), 2, 15), number=1))
        print(f"suggest_k, {rows} x 8, k = 2..15: {times[2]:.3f} s (median of 5)")
    for name in assignment_names(SHIPPED):
        seconds = time_checks(Assignment(SHIPPED, name))
        for id in sorted(seconds, key=lambda id: median(seconds[id]))[-3:]:
            print(
                f"{name}, check({id!r}): median {median(seconds[id]):.2f} s, at most {max(seconds[id]):.2f} s"
            )


if __name__ == "__main__":
    main()
