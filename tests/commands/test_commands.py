"""`check`, the pytest plug-in, and what each command says to a mistake."""

import json
import re
import sys

import pytest

from clustergrade import cli
from helpers import CLUSTERING, KMEANS, VARIANTS, Book, run


def test_check_prints_one_object_for_each_file_and_writes_nothing(tmp_path):
    (tmp_path / "b.py").write_text("import numpy as np\n" + VARIANTS["kmeans", "divides-by-zero"])
    (tmp_path / "a.ipynb").write_bytes(bytes(Book()))
    (tmp_path / "c.ipynb").write_text("{")
    files = ["b.py", "a.ipynb", "c.ipynb"]
    reports = json.loads(
        run("clustergrade", "check", "clustering", *files, "--json", cwd=tmp_path).stdout
    )
    summary = [
        (each["file"], each["score"], each["max_score"], each["needs_review"]) for each in reports
    ]
    assert summary == [
        ("b.py", 18, 100, False),
        ("a.ipynb", 90, 100, False),
        ("c.ipynb", 0, 100, True),
    ]
    kmeans = next(question for question in reports[0]["questions"] if question["id"] == "kmeans")
    assert (kmeans["score"], kmeans["max_score"], kmeans["faults"]) == (18, 20, ["empty-cluster"])
    assert "ZeroDivisionError" in kmeans["message"]
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files)


def test_students_text_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "a.py").write_text(
        "def kmeans(k, X):\n    raise ValueError('\\x1b[2J[red]x[/blue]\\u202e\\ud800')"
    )
    said = run("clustergrade", "check", "clustering", "a.py", cwd=tmp_path).stdout
    assert "ValueError: ?[2J[red]x[/blue]?? (line 2: `raise ValueError(" in said


def test_pytest_runs_one_test_for_each_check(tmp_path):
    checks = sum(len(question.checks) for question in CLUSTERING.questions.values())
    (tmp_path / "a.ipynb").write_bytes(bytes(Book()))
    (tmp_path / "b.py").write_text(
        KMEANS.replace("g.mean(axis=0)", "g.mean(axis=0).astype(X.dtype)")
    )
    command = ["pytest", "assignments/clustering", "-p", "no:cacheprovider"]
    assert (
        f"{checks} passed"
        in run(*command, f"--submission={tmp_path}/a.ipynb", cwd=CLUSTERING.root).stdout
    )
    said = run(
        *command,
        f"--submission={tmp_path}/b.py",
        "-k",
        "kmeans and not iris-kmeans",
        cwd=CLUSTERING.root,
        ok=False,
    ).stdout
    assert "1 failed, 7 passed" in said
    assert "[integer-centroids] X held integers." in said


@pytest.fixture
def refused(course, monkeypatch, capsys):
    """What the command line says as it stops. Starting Python again would add only time."""
    monkeypatch.chdir(course.path)

    def complaint(arguments):
        monkeypatch.setattr(sys, "argv", ["clustergrade", *arguments.split()])
        with pytest.raises(SystemExit, match="1"):
            cli.main()
        return capsys.readouterr().err

    return complaint


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("grade clustering --course nowhere", "is not a course, as it has no nbgrader_config.py"),
        ("grade clusterin", "no assignment called 'clusterin'; choose from: clustering"),
        (
            "grade clustering",
            "no submissions of 'clustering' yet; run `nbgrader collect clustering`",
        ),
        ("check clustering lost.py", "There is no file lost.py."),
        ("check clustering lost.py --course nowhere", "has no assignments yet"),
        ("init gradebook.db", "is a file, not a folder"),
        ("demo source", "source is not empty"),
    ],
)
def test_a_mistake_gets_one_sentence(refused, arguments, sentence):
    complaint = refused(arguments)
    assert sentence in complaint
    assert complaint.count("\n") == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("source/clustering/clustering.ipynb", "Time to see", "My edit", "was edited by hand"),
        (
            "nbgrader_config.py",
            "c = get_config()",
            "c = (",
            "nbgrader_config.py cannot be run: SyntaxError",
        ),
    ],
)
def test_build_names_the_place_of_a_mistake(course, refused, file, old, new, complaint):
    course.edit(file, old, new)
    assert re.search(complaint, refused("build clustering"))


def test_init_does_not_take_over_a_courses_own_assignment(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()\n")
    (tmp_path / "source/clustering").mkdir(parents=True)
    (tmp_path / "source/clustering/clustering.ipynb").write_bytes(bytes(Book({})))
    before = sorted(tmp_path.rglob("*"))
    assert (
        "its own assignment called 'clustering'"
        in run("clustergrade", "init", tmp_path, ok=False).stderr
    )
    assert sorted(tmp_path.rglob("*")) == before


def test_a_new_course_is_private_but_for_its_exchange(course):
    shared = {path.name for path in course.path.iterdir() if path.stat().st_mode & 0o004}
    # The edition is no secret, since every student's `labkit` has it.
    in_the_open = {"nbgrader_config.py", ".clustergrade.lock", "clustergrade_edition.txt"}
    assert shared == {"exchange", "release", *in_the_open}
