"""Stock nbgrader's own commands and its formgrader, on a course that has our assignments."""

import csv
import socket
import subprocess
import time
import urllib.request

import pytest
from playwright.sync_api import expect

from clustergrade.commands.init import init
from helpers import VARIANTS, Book, CourseFolder, environment, kmeans_only


def exported(course):
    course.nbgrader("export", "--to", "marks.csv")
    with (course.path / "marks.csv").open() as file:
        return {
            (row["assignment"], row["student_id"]): row["score"]
            for row in csv.DictReader(file)
            if row["assignment"] in ("clustering", "ps1")
        }


def test_without_our_configuration_autograde_awards_nothing_and_says_why(course):
    config = course.path / "nbgrader_config.py"
    config.write_text(config.read_text().partition("# clustergrade")[0])
    course.hand_in("ann", Book())
    course.nbgrader("autograde", "clustering")
    assert course.scores() == {"ann": 0}
    notebook = course.path / "autograded/ann/clustering/clustering.ipynb"
    assert "Not graded: nbgrader_config.py" in notebook.read_text()


def test_joining_a_course_harms_nothing_in_it(tmp_path, sandbox):
    import nbformat

    course = CourseFolder(tmp_path, sandbox)
    settings = "c = get_config()\nc.CourseDirectory.course_id = 'stats101'\nc.CourseDirectory.feedback_directory = 'returned'"
    (tmp_path / "nbgrader_config.py").write_text(settings)
    test = {
        "grade": True,
        "locked": True,
        "solution": False,
        "points": 3,
        "grade_id": "t",
        "schema_version": 3,
    }
    own = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell("assert 1 + 1 == 2", metadata={"nbgrader": test})]
    )
    own.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for folder in ("source/ps1", "submitted/ann/ps1"):
        (tmp_path / folder).mkdir(parents=True)
        nbformat.write(own, tmp_path / folder / "p.ipynb")
    course.nbgrader("generate_assignment", "ps1")
    before = {path: path.read_bytes() for path in tmp_path.glob("*/**/*.ipynb")}
    source_mode = (tmp_path / "source").stat().st_mode

    init(tmp_path, ["clustering"])
    configured = (tmp_path / "nbgrader_config.py").read_text()
    assert configured.startswith(settings)
    assert all(path.read_bytes() == data for path, data in before.items())
    course.edit("assignments/clustering/worksheet.py", "Why a bend?", "My own title")
    init(tmp_path, ["clustering"])
    assert (tmp_path / "nbgrader_config.py").read_text() == configured
    assert "My own title" in (tmp_path / "assignments/clustering/worksheet.py").read_text()

    course.hand_in("ann", kmeans_only())
    course.nbgrader("autograde", "*")
    assert (tmp_path / "source").stat().st_mode == source_mode
    assert (tmp_path / "source/clustering").stat().st_mode & 0o077 == 0
    course.nbgrader("generate_feedback", "ps1")
    assert "Score: 3.0 / 3.0" in (tmp_path / "returned/ann/ps1/p.html").read_text()
    assert (tmp_path / "returned/ann/clustering/clustering.html").exists()
    assert exported(course) == {("ps1", "ann"): "3.0", ("clustering", "ann"): "20.0"}


@pytest.fixture
def formgrader(course, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--allow-root", "--IdentityProvider.token=test"]
    env = environment(JUPYTER_RUNTIME_DIR=str(tmp_path))
    with (tmp_path / "server.log").open("w") as log:
        server = subprocess.Popen(
            ["jupyter", "server", *options], cwd=course.path, env=env, stderr=log
        )
    try:
        for _ in range(600):
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/api").close()
                break
            except OSError:
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/formgrader"
    finally:
        server.kill()
        server.wait()


def test_the_formgrader_grades_shows_and_saves(course, formgrader, page):
    hostile = "Because <script>window.ran = 1</script><img src=x onerror='window.ran = 1'> chains."
    book = Book().answer("linkage-why", hostile).answer("kmeans", VARIANTS["kmeans", "medians"])
    book["gmm"]["outputs"] = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": hostile}}
    ]
    course.hand_in("ann", {"clustering (1).ipynb": book})
    page.route(
        "**/*",
        lambda route: route.continue_() if "//127.0.0.1:" in route.request.url else route.abort(),
    )
    page.set_extra_http_headers({"Authorization": "token test"})
    page.goto(f"{formgrader}/manage_submissions/clustering")
    page.locator("td.autograde a").click()
    expect(page.locator("#success-modal")).to_be_visible(timeout=120_000)
    assert course.scores() == {"ann": 82}

    with course.gradebook() as gradebook:
        id = gradebook.find_submission_notebook("clustering", "clustering", "ann").id
    page.goto(f"{formgrader}/submissions/{id}/")
    expect(page.locator("body")).to_contain_text("but the mean of its points is")
    expect(page.locator("body")).to_contain_text("script>window.ran = 1")
    expect(page.locator("#check-kmeans")).to_have_attribute("placeholder", "12")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("input#linkage-why").fill("2")
        page.keyboard.press("Tab")
    assert page.evaluate("window.ran") is None
    course.regrade(force=True)
    assert course.scores() == {"ann": 84}
    assert "linkage-why" not in course.awaiting("ann")
