"""The autograder zip, set up and run in a scratch root as Gradescope would."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from clustergrade.grading.standalone import as_json
from helpers import CLUSTERING, KMEANS, SOLVED, VARIANTS, Book, run, without_landlock

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs its scripts as root"
)


@pytest.fixture(scope="module")
def root():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        root = Path(folder)
        root.chmod(0o755)
        run("clustergrade", "gradescope", "clustering", "-o", root / "autograder.zip", cwd=root)
        with zipfile.ZipFile(root / "autograder.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "submission_metadata.json").write_text('{"previous_submissions": []}')
        run("bash", root / "source/setup.sh", preexec_fn=without_landlock)
        yield root


def autograde(root, name, work, **options):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    (root / "submission" / name).write_bytes(work)
    run("bash", "run_autograder", cwd=root, **options)
    results = json.loads((root / "results/results.json").read_bytes())
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    return results, json.dumps([results["output"], visible])


def test_the_scores_are_checks_and_only_self_checks_show_at_once(root, graded):
    work = bytes(
        Book(
            SOLVED
            | {
                "kmeans": VARIANTS["kmeans", "aliased"],
                "blobs-elbow-reading": 'blobs_bend = "absent"\nblobs_k = 7',
            }
        )
    )
    results, visible = autograde(root, "lab (1).ipynb", work)
    report = as_json("", graded(work, edits=True), CLUSTERING)
    scored = {test["tags"][0]: test for test in results["tests"] if "score" in test}
    assert 60 < results["score"] == report["score"] == sum(t["score"] for t in scored.values()) < 90
    for question in report["questions"]:
        if test := scored.get(question["id"]):
            assert (test["score"], test["visibility"]) == (question["score"], "after_published")
    assert "kmeans: not right yet" in visible
    assert "old = centroids.copy()" in scored["kmeans"]["output"]
    assert "copy()" not in visible
    assert (
        "blobs-elbow-reading: passed the self-check, which here looks only at the form" in visible
    )
    assert scored["blobs-elbow-reading"]["output"][:40] not in visible


THIEF = """
import os
got = []
for path, mode in {targets}:
    try:
        open(path, mode).close()
        got.append(path)
    except OSError:
        pass
try:
    os.kill(os.getppid(), 0)
    got.append("signal")
except OSError:
    pass
def assign_labels(X, centroids):
    raise RuntimeError(f"got {{got}} as root: {{os.getuid() == 0}}")
def cluster_means(*_):
    return bytearray(500 * 2**20)
import sklearn.manifold, fractions
open("mine.txt", "w").write("x")
"""


def test_without_landlock_the_reference_and_the_results_are_out_of_reach(root):
    reads = ["source/course/reference/clustering.py", "submission_metadata.json", "autograder.zip"]
    writes = ["results/results.json", "results/new", "run_autograder", "runtime/venv/pyvenv.cfg"]
    targets = [
        (str(root / p), m) for m, paths in [("r", reads + writes[:1]), ("a", writes)] for p in paths
    ]
    work = (THIEF.format(targets=targets) + KMEANS).encode()
    results, visible = autograde(root, "a.py", work, preexec_fn=without_landlock)
    assert "got [] as root: False" in visible
    assert "ran out of memory" in visible
    assert "Skipped" not in visible
    assert (results["score"], results["extra_data"]) == (20, {"needs_review": True})


def test_what_cannot_be_graded_says_so(root):
    results, visible = autograde(root, "essay.pdf", b"%PDF")
    assert "NOT GRADED: no notebook or script was handed in, only essay.pdf" in visible
    assert results["extra_data"] == {"needs_review": True}
    (root / "runtime").rename(root / "broken")
    try:
        assert "NOT GRADED" in autograde(root, "a.py", KMEANS.encode())[1]
    finally:
        (root / "broken").rename(root / "runtime")
        (root / "runtime").chmod(0o755)
