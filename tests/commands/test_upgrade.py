"""`init` again brings a course's settings and permissions up to date, and `grade` says when."""

import os
import shutil
import stat
import tarfile
from pathlib import Path

import pytest

from clustergrade.commands.init import init, upgrade_advice
from clustergrade.gradebook.course import Course
from helpers import DATA, KMEANS, CourseFolder, kmeans_only, run, without_landlock

DUE = "run `clustergrade init"
RELEASED = ["clustering", "hierarchical"]


def advice(course):
    return upgrade_advice(Course.open(course.path), course.path)


def modes(course):
    return {path: path.lstat().st_mode for path in course.path.rglob("*")}


def test_a_released_course_works_as_it_is_and_is_upgraded_once(tmp_path, sandbox):
    with tarfile.open(DATA / "format-1/course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = CourseFolder(tmp_path / "stats101", sandbox)
    config = course.path / "nbgrader_config.py"
    assert "clustergrade.plugin.FeedbackPage" in config.read_text()
    course.configure("c.Autograder.sandbox = False")
    for folder in course.path.glob("submitted/*"):
        shutil.rmtree(folder)
    course.hand_in("ann", {"answers.py": KMEANS.encode()})
    course.nbgrader("autograde", "clustering", preexec_fn=without_landlock)
    assert course.scores()["ann"] == 20
    course.nbgrader("generate_feedback", "clustering", "--student=ann", "--force")
    assert "<b>20</b>" in course.page("ann").read_text()
    (course.path / "exchange").mkdir(exist_ok=True)
    course.nbgrader("release_feedback", "clustering", "--student=ann")
    assert list(course.path.glob("exchange/stats101/feedback/*.html"))
    (course.path / "solution").mkdir(0o755)
    said = run("clustergrade", "grade", "clustering", cwd=course.path).stderr
    assert DUE in said
    assert "ships newer checks for clustering" in said

    assert init(course.path, RELEASED) == []
    upgraded = config.read_text(), modes(course)
    assert "c.Autograder.sandbox = False" in upgraded[0]
    assert "clustergrade.plugin.Collect" in upgraded[0]
    assert upgraded[0].count("# clustergrade") == 1
    for name in ("solution", "source", "submitted", "reference", "gradebook.db"):
        assert (course.path / name).stat().st_mode & 0o077 == 0
    assert init(course.path, RELEASED) == []
    assert (config.read_text(), modes(course)) == upgraded
    assert advice(course) == ""
    (course.path / "source").chmod(0o755)
    assert DUE in advice(course)


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_another_instructor_can_replace_all_of_a_groupshared_course(course, usual_umask):
    def closed_to_the_group():
        """Replacing a file takes write access to its folder. Only two are written in place."""
        folders = [course.path, *filter(Path.is_dir, course.path.rglob("*"))]
        files = [course.path / name for name in ("gradebook.db", ".clustergrade.lock")]
        closed = [path for path in folders if path.stat().st_mode & stat.S_IRWXG != stat.S_IRWXG]
        return closed + [path for path in files if path.stat().st_mode & 0o060 != 0o060]

    outside = course.path.with_name("outside.txt")
    outside.touch(0o600)
    (course.hand_in("ann", kmeans_only()) / "link").symlink_to(outside)
    course.regrade()
    course.configure("c.CourseDirectory.groupshared = True")
    assert DUE in advice(course)
    assert init(course.path) == []
    assert advice(course) == ""
    assert closed_to_the_group() == []
    assert stat.S_IMODE((course.path / "source").stat().st_mode) == 0o2770
    assert stat.S_IMODE(outside.stat().st_mode) == 0o600

    handed_in = course.hand_in("bob", kmeans_only())
    for folder in (handed_in, handed_in.parent):
        folder.chmod(0o2775)
    course.regrade(force=True)
    run("clustergrade", "build", "clustering", cwd=course.path)
    assert course.page("bob").exists()
    assert closed_to_the_group() == []


def test_a_gradebook_that_a_question_mark_displaces_is_named_and_private(tmp_path):
    [warning] = init(tmp_path / "why?not", ["clustering"])
    assert f"the gradebook is {tmp_path}/why." in warning
    assert (tmp_path / "why").stat().st_mode & 0o077 == 0
