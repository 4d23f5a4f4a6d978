"""Made `course.tar.xz` and `recorded.json`. Run it from a checkout of the release of format 1:

    PYTHONPATH=tests .venv/bin/python make.py OUTPUT_FOLDER

The archive is what users have stored, so never make it again with later code.
"""

import json
import sys
import tarfile
import tempfile
from pathlib import Path

from clustergrade.authoring.rubrics import Item
from clustergrade.gradebook.book import Book as MarkStore
from clustergrade.sandbox.launcher import Sandbox

from clustergrade.gradebook.manual import Decision, ManualMarks
from downloads import CANVAS, CANVAS_SHEET, Lms
from helpers import HIERARCHICAL, LATER, SOLVED, VARIANTS, Book, CourseFolder, run

output = Path(sys.argv[1]).resolve()
with tempfile.TemporaryDirectory() as folder, Sandbox(1) as sandbox:
    course = CourseFolder(Path(folder, "stats101"), sandbox)
    run("clustergrade", "init", course.path)
    course.edit("assignments/clustering/worksheet.py", "Why a bend?", "My own title")
    course.edit("assignments/clustering/worksheet.py", '"inertia" points=4', '"inertia" points=6')
    run("clustergrade", "build", cwd=course.path)
    course.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-02 00:00 UTC")
    lms = Lms(course)
    lms.take(CANVAS, CANVAS_SHEET)
    wrong = Book().answer("kmeans", VARIANTS["kmeans", "medians"])
    misspelt = Book({"means": SOLVED["means"].replace("cluster_means", "cluster_mean")})
    course.hand_in("right", Book())
    course.hand_in("wrong", wrong)
    course.hand_in("late", Book(), LATER)
    course.hand_in("misspelt", misspelt)
    course.hand_in("cleared", misspelt)
    course.hand_in("two-files", {"clustering.ipynb": Book(), "v2.ipynb": wrong})
    course.hand_in("script", {"mine.py": b"import numpy as np\n" + SOLVED["kmeans"].encode()})
    course.hand_in("empty", b"")
    course.hand_in("emptied", Book({"kmeans": SOLVED["kmeans"]}))
    course.regrade()
    course.hand_in("emptied", b"", LATER)
    course.regrade()
    course.mark("wrong", "check-kmeans", 11, "Nearly there.")
    course.mark("script", "check-kmeans", 19, "No docstring of your own.")
    opened, assignment = lms.opened
    with MarkStore(opened, assignment) as store:
        manual = ManualMarks(store, assignment)
        why = "blobs-elbow-why"
        manual.set_item(why, manual.scheme(why).version, 0, Item(1.5, "My own item."))
        for student, question, decision in [
            ("right", why, Decision((0,), None, "Well put.")),
            ("right", "iris-elbow-why", Decision(score=3)),
            ("right", "linkage-why", Decision(score=2)),
            ("right", "gmm-means-why", Decision(score=1)),
            ("cleared", "means", Decision()),
        ]:
            versions = {student: manual.entries(question)[student].version}
            manual.decide(question, versions, manual.scheme(question).version, decision)
    course.regrade()
    trees = CourseFolder(course.path, sandbox, "hierarchical")
    trees.hand_in("right", Book(assignment=HIERARCHICAL))
    trees.hand_in("wrong", Book(assignment=HIERARCHICAL))
    trees.regrade()
    recorded = {
        each.name: {
            student: {"score": score, "awaiting": sorted(each.awaiting(student))}
            for student, score in sorted(each.scores().items())
        }
        for each in (course, trees)
    }
    recorded["totals"] = lms.totals()
    (output / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")
    with tarfile.open(output / "course.tar.xz", "w:xz") as archive:
        archive.add(course.path, course.path.name)
