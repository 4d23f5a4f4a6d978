"""The routine of docs/instructors.md, from the release to the totals, through nbgrader's exchange."""

import csv
import re
from contextlib import chdir
from importlib.metadata import version

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default

from clustergrade import cli
from clustergrade.content.assignment import SHIPPED
from helpers import VARIANTS, Book
from small_course import FOUR, SIX, add_lab, clustergrade, exported, set_deadline, set_settings


def test_a_whole_term(course, tmp_path):
    def ours(*words):
        return clustergrade(course.path, *words)

    def nbgrader(action):
        opened = course.opened[0]
        outcome = getattr(NbGraderAPI(opened.directory, config=opened.config), action)("clustering")
        assert outcome["success"], outcome
        return outcome["log"]

    def student(id, action):
        (home := tmp_path / id).mkdir(exist_ok=True)
        own = CourseDirectory(course_id="stats101", assignment_id="clustering", student_id=id)
        with chdir(home):
            places = {"root": str(course.path / "exchange"), "cache": str(home / "cache")}
            action(coursedir=own, authenticator=Authenticator(), **places).start()
        return home / "clustering"

    def fetched(id):
        pages = student(id, default.ExchangeFetchFeedback).glob("feedback/*/clustering.html")
        return "".join(page.read_text() for page in pages)

    # Before the term.
    set_settings(
        course,
        late='timezone = "America/New_York"\npercent_per_day = 10',
        weights="clustering = 60\nlab = 20\nhierarchical = 20",
    )
    assert "clustering has all the shipped fixes" in ours("upgrade")
    lab = add_lab(course)

    # Hand out.
    set_deadline(course, "2999-03-01 17:00 America/New_York")
    nbgrader("release_assignment")
    assert "Not known yet" in ours("extend", "clustering", "bob", "--until", "2999-03-08 5pm")
    wrong = Book().answer("kmeans", VARIANTS["kmeans", "manhattan"])
    for id, book in [("ann", wrong), ("bob", Book({}))]:
        folder = student(id, default.ExchangeFetchAssignment)
        assert (folder / "labkit/selfchecks/__init__.py").exists()
        (folder / "clustering.ipynb").write_bytes(bytes(book))
        student(id, default.ExchangeSubmit)

    # Take in and mark.
    nbgrader("collect")
    summary = course.regrade()
    assert "Graded 2 submissions in" in summary
    assert "Left to mark by hand: 4 written answers." in summary
    assert "nbgrader release_feedback clustering" in summary
    lab.hand_in("ann", SIX, "2001-06-03 10:00:00 UTC")
    lab.hand_in("cy", FOUR, "2001-06-01 10:00:00 UTC")
    lab.regrade()
    course.mark("ann", "linkage-why", 2.5, "Name the *chaining* effect.")

    # Give back.
    assert "still running; run this again after it: 'bob, until 2999-03-08 17:00 EST'" in nbgrader(
        "release_feedback"
    )
    assert fetched("bob") == ""
    page = fetched("ann")
    assert "<b>84.5</b> / 100" in page
    assert "Name the <em>chaining</em> effect." in page
    assert "wrong-distance" in page
    assert "Due 2999-03-01 17:00 EST" in page
    assert exported(course)["ann"]["status"] == "clustering: awaiting marking or review"
    ours("extend", "clustering", "bob", "--until", "none")
    nbgrader("release_feedback")
    assert "Feedback for bob" in fetched("bob")

    for question in course.awaiting("ann"):
        course.mark("ann", question, 0)
    totals = exported(course)
    assert list(totals["ann"])[4:] == ["clustering", "lab", "total", "status"]
    # The lab's 6 of 10 lost a point for each of two days. The weights that are left are 3 to 1.
    assert float(totals["ann"]["total"]) == pytest.approx(0.75 * 84.5 + 0.25 * 40, abs=0.01)
    assert (totals["cy"]["lab"], totals["cy"]["total"]) == ("4", "")
    assert "No total, because of clustering: handed in nothing (1):\n  cy" in course.said
    assert "Left out, as nobody has handed it in (3):\n  hierarchical\n  mixtures" in course.said
    assert (course.path / "marks.csv").stat().st_mode & 0o077 == 0
    course.nbgrader("export", "--to", "stock.csv")
    with (course.path / "stock.csv").open() as file:
        stock = {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}
    assert stock["lab", "ann"]["score"] == "4.0"
    assert float(stock["clustering", "ann"]["score"]) == float(totals["ann"]["clustering"])

    # An appeal.
    assert "end of the extension: 2999-03-08 17:00 EST -> none" in ours(
        "history", "clustering", "bob"
    )


def test_the_help_has_every_command_under_the_manuals_headings(tmp_path):
    said = clustergrade(tmp_path, "--help")
    manual = (SHIPPED / "docs/instructors.md").read_text()
    stages = re.findall(r"(?m)^(\w.*):$", said.partition("Options:")[2])
    assert stages == re.findall(r"(?m)^## \d\. (.*)", manual)
    names = {each.name or each.callback.__name__ for each in cli.app.registered_commands}
    assert set(re.findall(r"(?m)^  ([a-z]+)  ", said)) == names
    assert clustergrade(tmp_path, "--version") == f"clustergrade {version('clustergrade')}\n"
