import os
import shutil

import pytest

from clustergrade.sandbox.host.launcher import ONE_THREAD, Sandbox

os.environ.update(ONE_THREAD)  # before NumPy loads, as the command line does

from hypothesis import settings

from clustergrade.grading.grader import grade
from clustergrade.intake.choose import read_submission
from downloads import Lms, write_tree
from helpers import CLUSTERING, CourseFolder, run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(1) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Takes in a .py file's text, a notebook's bytes, or a folder's files by name."""

    def read_work(work, assignment=CLUSTERING):
        folder = tmp_path_factory.mktemp("work")
        if isinstance(work, dict):
            return read_submission(write_tree(folder, work), assignment)
        path = folder / ("a.py" if isinstance(work, str) else "a.ipynb")
        path.write_bytes(work.encode() if isinstance(work, str) else work)
        return read_submission(path, assignment)

    return read_work


@pytest.fixture(scope="session")
def graded(sandbox, read):
    """Grades whatever `read` takes, in the real sandbox."""

    def grade_work(work, only=None, launcher=sandbox.launcher, assignment=CLUSTERING):
        return grade(read(work, assignment), assignment, launcher, only=only)

    return grade_work


@pytest.fixture(scope="session")
def new_course(sandbox, tmp_path_factory):
    """Each call gives a copy of one course that `init` made."""
    original = tmp_path_factory.mktemp("original") / "stats101"
    run("clustergrade", "init", original)

    def copy(into=None):
        folder = (into or tmp_path_factory.mktemp("course")) / "stats101"
        return CourseFolder(shutil.copytree(original, folder), sandbox)

    return copy


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import Error, sync_playwright

    found = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=found, args=["--disable-background-networking"]
            )
        except Error:
            if found or os.environ.get("CI"):
                raise
            pytest.skip("no Chromium is installed")
        yield browser.new_page()
        browser.close()


@pytest.fixture
def lms(course):
    return Lms(course)
