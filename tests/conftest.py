import gc
import os
import shutil

import pytest

from clustergrade.sandbox.host.launcher import ONE_THREAD, Sandbox

os.environ.update(ONE_THREAD)  # before NumPy loads, as the command line does
gc.set_threshold(50_000)  # the libraries make many objects, and little garbage

from hypothesis import settings

from clustergrade.commands import batch
from clustergrade.content.edition_file import write_edition
from clustergrade.grading.grader import grade
from clustergrade.intake.choose import read_submission
from downloads import Lms, write_tree
from helpers import CLUSTERING, CourseFolder, run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # what has been imported lasts for the whole run, so no collection need visit it


@pytest.fixture(scope="session", autouse=True)
def prove_the_shipped_checks_once():
    """Every new course grades its model answers before any student's, which takes half a second.

    Most tests' courses are copies of one, so that is done only for the first. A course whose checks
    or points were edited is proven as usual, and so is any that a separate process grades.
    """
    prove, has_passed = batch.prove, False

    def prove_unless_known(assignment, launcher):
        nonlocal has_passed
        is_unedited = (
            assignment.fingerprint_of_checks == CLUSTERING.fingerprint_of_checks
            and assignment.worksheet == CLUSTERING.worksheet
        )
        if is_unedited and has_passed:
            return
        prove(assignment, launcher)
        if is_unedited:
            has_passed = True

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "prove", prove_unless_known)
        yield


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
    """Grades whatever `read` takes, in the real sandbox. It looks for `edits` only if asked."""

    def grade_work(work, only=None, launcher=sandbox.launcher, assignment=CLUSTERING, edits=False):
        return grade(read(work, assignment), assignment, launcher, only=only, find_edits=edits)

    return grade_work


@pytest.fixture(scope="session")
def new_course(sandbox, tmp_path_factory):
    """Each call gives a copy of one course that `init` made."""
    original = tmp_path_factory.mktemp("original") / "stats101"
    write_edition(original, "tests")  # `init` would draw one at random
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
