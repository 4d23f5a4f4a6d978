"""What a student waits for: `suggest_k`, and `check("kmeans")` from a released folder."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

from scipy.cluster.hierarchy import linkage
from sklearn.datasets import make_blobs

from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.labkit import released_kit
from clustergrade.content.variants import read_variants
from clustergrade.content.worksheet import KIT
from clustergrade.core.files import write_folder
from clustergrade.kit import suggest_k

SELF_CHECK = """
import sys, time, matplotlib; matplotlib.use('agg')
import numpy as np, matplotlib.pyplot as plt, sklearn.datasets
from labkit import check
X = np.random.rand(100, 2)
{answer}
started = time.monotonic()
check("kmeans")
print(time.monotonic() - started, file=sys.stderr)
"""


def main() -> None:
    for rows in (43, 1000, 5000):
        X, _ = make_blobs(rows, n_features=8, centers=5, random_state=2)
        seconds = sorted(
            timeit.repeat(partial(suggest_k, X, linkage(X, "average"), 2, 15), number=1)
        )
        print(f"suggest_k, {rows} x 8, k = 2..15: {seconds[2]:.3f} s (median of 5)")
    assignment = Assignment(SHIPPED, "clustering")
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder, KIT), released_kit(assignment))
        for variant in read_variants(assignment):
            if variant.question == "kmeans" and not variant.faults:
                command = [sys.executable, "-c", SELF_CHECK.format(answer=variant.source)]
                done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
                print(
                    f'first check("kmeans"), {variant.name}: {float(done.stderr.split()[-1]):.2f} s'
                )


if __name__ == "__main__":
    main()
