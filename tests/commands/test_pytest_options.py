"""The pytest plug-in offers its options in a course, and leaves every other project alone."""

import pytest

from helpers import CLUSTERING, run

PYTEST = ["pytest", "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]


def test_another_project_keeps_its_own_options(tmp_path):
    (tmp_path / "conftest.py").write_text(
        "def pytest_addoption(parser):\n"
        "    parser.addoption('--submission')\n"
        "    parser.addoption('--no-sandbox', action='store_true')\n"
    )
    (tmp_path / "test_own.py").write_text(
        "def test_own(pytestconfig):\n"
        "    assert pytestconfig.getoption('submission').endswith('not-a-file')\n"
    )
    # The option's own value may point into a course without making this project one.
    value = CLUSTERING.root / "not-a-file"
    said = run(*PYTEST, "--no-sandbox", f"--submission={value}", cwd=tmp_path).stdout
    assert "1 passed" in said
    assert "1 passed" in run(*PYTEST, "--submission", value, cwd=tmp_path).stdout


@pytest.mark.parametrize("where", ["in the course", "elsewhere"])
def test_a_course_is_found_from_the_folder_or_from_a_path(tmp_path, where):
    work = tmp_path / "a.py"
    work.write_text("")
    command = [*PYTEST, "--collect-only", "--no-sandbox", "--submission", work]
    if where == "in the course":
        said = run(*command[:-2], f"--submission={work}", cwd=CLUSTERING.root).stdout
    else:
        said = run(*command, CLUSTERING.folder, cwd=tmp_path).stdout
    assert "worksheet.py::kmeans::" in said
