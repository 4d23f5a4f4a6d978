"""What students get: complete, current, and with nothing that earns a mark."""

import ast
import json
import re

import pytest

from clustergrade.assignment import SHIPPED
from clustergrade.authoring.notebooks import template, to_bytes
from helpers import AUTOMATIC, CLUSTERING, SOLVED, Book, run, total

TEMPLATE = SHIPPED / "student_template/clustering/clustering.ipynb"


@pytest.fixture(scope="module")
def built(new_course):
    return new_course()


def released_text(course):
    files = [path for path in (course.path / "release").rglob("*") if path.is_file()]
    cells = json.loads((course.path / "release/clustering/clustering.ipynb").read_bytes())["cells"]
    return "\n".join(
        [*(path.read_text() for path in files), *("".join(c["source"]) for c in cells)]
    )


def test_the_template_is_current(built):
    assert TEMPLATE.read_bytes() == to_bytes(template(CLUSTERING.worksheet)), "run `make template`"
    assert (
        TEMPLATE.read_bytes() == (built.path / "release/clustering/clustering.ipynb").read_bytes()
    )


def test_it_is_out_of_100_and_opens_with_the_points():
    worksheet = CLUSTERING.worksheet
    assert worksheet.points == 100
    assert sum(task.points for task in worksheet.tasks if not task.prose) == AUTOMATIC
    assert all(
        f"| {task.title} | {task.points:g} |" in worksheet.cells[0].source
        for task in worksheet.tasks
    )


def test_the_template_scores_nothing(graded):
    result = graded(TEMPLATE.read_bytes())
    assert (total(result), result.reviews, result.repairs) == (0, [], [])


def test_the_source_cells_copied_into_the_template_earn_everything(built, graded):
    source = json.loads((built.path / "source/clustering/clustering.ipynb").read_bytes())
    answers = {
        cell["id"]: "".join(cell["source"]) for cell in source["cells"] if cell["id"] in SOLVED
    }
    assert total(graded(bytes(Book(answers)))) == AUTOMATIC


@pytest.mark.parametrize("question", CLUSTERING.questions)
def test_no_question_needs_another(question, graded):
    result = graded(bytes(Book({question: SOLVED[question]})))
    assert {id for id, each in result.questions.items() if each.fraction} == {question}
    assert result.questions[question].fraction == 1


@pytest.mark.parametrize("generator", ["clustergrade", "nbgrader"])
def test_no_solution_key_or_hidden_check_is_released(course, generator):
    if generator == "nbgrader":
        course.nbgrader("generate_assignment", "clustering", "--force")
    released = released_text(course)
    regions = [
        re.findall(r"BEGIN SOLUTION\n(.*?)### END", code, re.DOTALL) or [code]
        for code in SOLVED.values()
    ]
    lines = {line.strip() for region in regions for line in "\n".join(region).split("\n")}
    telling = {
        line for line in lines if len(line) > 12 and not re.match(r"from |return |while ", line)
    }
    assert len(telling) > 50
    assert [line for line in telling if line in released] == []
    assert (
        re.findall(
            r"cluster_centers_|\b[Ll]abels_\b|\binertia_\b|n_iter_|0\.365\b|KMeans\(\w*\d", released
        )
        == []
    )
    hidden = [
        node.name
        for path in CLUSTERING.sources("checks")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.FunctionDef) and ".check(" in ast.unparse(node)
    ]
    assert len(hidden) > 20
    assert [name for name in hidden if name in released] == []
    assert not re.search(r"(from|import) (clustergrade|reference|nbgrader)", released)


def test_the_solved_notebook_runs_in_plain_jupyter(built, tmp_path):
    source = built.path / "source/clustering/clustering.ipynb"
    run("jupyter", "nbconvert", "--to", "notebook", "--execute", source, "--output-dir", tmp_path)
    cells = json.loads((tmp_path / "clustering.ipynb").read_bytes())["cells"]
    for cell in (cell for cell in cells if cell["id"].startswith("check-")):
        [output] = cell["outputs"]  # no stderr, no stray figure
        assert "passed the self-check" in "".join(output["data"]["text/html"])
    assert "19 of 19 passed" in "".join(cells[-1]["outputs"][0]["data"]["text/plain"])


def test_validate_passes_the_solved_notebook_and_fails_the_blank(built):
    assert "Success!" in built.nbgrader("validate", "source/clustering/clustering.ipynb").stdout
    blank = built.nbgrader("validate", "release/clustering/clustering.ipynb").stdout
    assert "VALIDATION FAILED ON 23 CELL(S)" in blank
