"""What students get: complete, current, and with nothing that earns a mark."""

import ast
import json
import re

import pytest

from clustergrade.commands.demo import sample_class
from clustergrade.content.assignment import SHIPPED
from clustergrade.content.notebooks import template, to_bytes
from helpers import (
    CLUSTERING,
    HIERARCHICAL,
    MIXTURES,
    VALIDATION,
    WORKSHEETS,
    Book,
    reasons,
    solved,
    total,
)

AUTOMATIC = {"clustering": 90, "hierarchical": 93, "mixtures": 94, "validation": 93}
KEYS = {
    "clustering": r"cluster_centers_|\b[Ll]abels_\b|\binertia_\b|n_iter_|0\.365\b|KMeans\(\w*\d",
    "hierarchical": r"first_wrong_merge\(|_merges\(D|\"sodium\", \"potassium\"",
    "mixtures": r"logaddexp|slogdet\(cov|einsum|aweights|\.bic\(X\) for|predict_proba\(\[|17, 26, 24, 44",
    "validation": r"sqeuclidean|is_core|triu_indices|fill_betweenx|stabilities\.append|\.cluster\[",
}


@pytest.fixture(scope="module", params=WORKSHEETS, ids=AUTOMATIC)
def assignment(request):
    return request.param


@pytest.fixture(scope="module")
def built(new_course):
    return new_course()


def notebook_in(folder, assignment):
    return folder / assignment.name / f"{assignment.name}.ipynb"


def sources(path):
    return {cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]}


def test_the_template_is_current(built, assignment):
    kept = notebook_in(SHIPPED / "student_template", assignment).read_bytes()
    assert kept == to_bytes(template(assignment.worksheet)), "run `make template`"
    assert kept == notebook_in(built.path / "release", assignment).read_bytes()


def test_it_is_out_of_100_and_opens_with_the_points(assignment):
    worksheet = assignment.worksheet
    assert worksheet.points == 100
    assert (
        sum(task.points for task in worksheet.tasks if not task.prose) == AUTOMATIC[assignment.name]
    )
    assert all(
        f"| {task.title} | {task.points:g} |" in worksheet.cells[0].source
        for task in worksheet.tasks
    )


def test_the_template_scores_nothing(graded, assignment):
    result = graded(
        notebook_in(SHIPPED / "student_template", assignment).read_bytes(), assignment=assignment
    )
    assert (total(result, assignment), reasons(result, assignment), result.repairs) == (0, [], [])


def test_the_source_cells_copied_into_the_template_earn_everything(built, graded, assignment):
    cells = sources(notebook_in(built.path / "source", assignment))
    book = Book({id: cells[id] for id in solved(assignment)}, assignment)
    result = graded(bytes(book), assignment=assignment)
    assert (total(result, assignment), reasons(result, assignment), result.repairs) == (
        AUTOMATIC[assignment.name],
        [],
        [],
    )


def test_no_question_needs_another(graded, assignment):
    answers = solved(assignment)
    for question in assignment.questions:
        alone = {id: answers[id] for id in (question, "student-id") if id in answers}
        result = graded(bytes(Book(alone, assignment)), assignment=assignment)
        earned = {id: each.fraction for id, each in result.questions.items() if each.fraction}
        assert earned == dict.fromkeys(alone, 1)


@pytest.mark.parametrize(
    ("assignment", "generator"),
    [
        (CLUSTERING, "ours"),
        (HIERARCHICAL, "ours"),
        (MIXTURES, "ours"),
        (VALIDATION, "ours"),
        (CLUSTERING, "nbgrader"),
    ],
    indirect=["assignment"],
)
def test_no_solution_key_or_hidden_check_is_released(course, assignment, generator):
    if generator == "nbgrader":
        course.nbgrader("generate_assignment", assignment.name, "--force")
    book = notebook_in(course.path / "release", assignment)
    files = [path.read_text() for path in book.parent.rglob("*") if path.is_file()]
    released = "\n".join([*files, *sources(book).values()])

    regions = [
        re.findall(r"BEGIN SOLUTION\n(.*?)### END", code, re.DOTALL) or [code]
        for code in solved(assignment).values()
    ]
    lines = {line.strip() for region in regions for line in "\n".join(region).split("\n")}
    telling = {
        line
        for line in lines
        if len(line) > 12 and not re.match(r"from |import |return \w+$|while ", line)
    }
    assert len(telling) > 50
    assert [line for line in telling if line in released] == []
    assert re.findall(KEYS[assignment.name], released) == []
    hidden = [
        node.name
        for path in (assignment.folder / "checks").glob("*.py")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.FunctionDef)
        and node.decorator_list
        and re.search(r"\.check\(|declare\.own\(", ast.unparse(node))
    ]
    assert len(hidden) > 5
    assert [name for name in hidden if name in released] == []
    assert not re.search(r"(from|import) (clustergrade|reference|nbgrader)", released)


def test_validate_passes_the_solved_notebook_and_fails_the_blank(built):
    assert "Success!" in built.nbgrader("validate", "source/clustering/clustering.ipynb").stdout
    blank = built.nbgrader("validate", "release/clustering/clustering.ipynb").stdout
    assert "VALIDATION FAILED ON 23 CELL(S)" in blank


def test_the_demo_class_names_real_variants_and_no_two_hand_in_the_same(assignment):
    notebooks = sample_class(assignment)
    assert len(set(notebooks.values())) == len(notebooks) >= 5
