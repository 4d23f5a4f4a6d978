"""A script gets the marks, reasons and blanks of the notebook that it stands for."""

import random

import pytest

from clustergrade.content.solutions import unmarked
from clustergrade.content.variants import read_variants
from clustergrade.grading.scores import fault_ids
from clustergrade.pages.report.page import question_figures
from exports import FORMATS, ONLY_CODE, WITH_TEXT
from helpers import (
    AUTOMATIC,
    CLUSTERING,
    HIERARCHICAL,
    KMEANS,
    SOLVED,
    VARIANTS,
    Book,
    each_worksheet,
    reasons,
    total,
)


def drawn_from_the_variants(assignment, seed):
    rng = random.Random(seed)
    variants = [each for each in read_variants(assignment) if "timeout" not in each.faults]
    answers = {
        id: rng.choice([unmarked(model), *(v.source for v in variants if v.question == id)])
        for id, model in assignment.solved.items()
        if rng.random() < 0.75
    }
    return Book(answers, assignment)


def told(result, assignment, with_prose):
    """Everything but the layout of the code."""
    return {
        id: (each.outcomes, each.flags, each.blank)
        if id in assignment.questions
        else with_prose and each.answer.split()
        for id, each in result.questions.items()
    }, result.flags


@each_worksheet
def test_every_export_is_marked_as_its_notebook(graded, assignment):
    book = drawn_from_the_variants(assignment, seed=0)
    notebook = graded(bytes(book), assignment=assignment)
    assert 0 < total(notebook, assignment) < AUTOMATIC
    for name, export in FORMATS.items():
        script = graded(export(book), assignment=assignment)
        with_prose = name in WITH_TEXT
        assert told(script, assignment, with_prose) == told(notebook, assignment, with_prose), name


@each_worksheet
def test_every_variant_is_read_from_every_export_as_from_its_notebook(assignment, read):
    """Grading them all would take minutes, but a question that is given the same code earns the same."""

    def code(work):
        submission = read(work, assignment)
        return {id: submission.answer(id).split() for id in assignment.questions}

    variants = {id: [] for id in assignment.solved}
    for variant in read_variants(assignment):
        variants[variant.question].append(variant.source)
    for row in range(max(map(len, variants.values()))):
        book = Book({id: each[row] for id, each in variants.items() if row < len(each)}, assignment)
        expected = code(bytes(book))
        for name in ("percent", "colab", "pasted"):
            assert code(FORMATS[name](book)) == expected, (name, row)


@pytest.mark.parametrize("export", WITH_TEXT)
def test_timed_cells_and_lines_survive_an_export(graded, export):
    book = Book({id: unmarked(SOLVED[id]) for id in ("kmeans", "gmm", "iris-kmeans")})
    book.prefix("kmeans", "%%time").prefix("gmm", "%%time")
    book.answer("iris-kmeans", "%time " + book["iris-kmeans"]["source"])
    assert total(graded(WITH_TEXT[export](book))) == 28


@each_worksheet
def test_a_script_of_nothing_but_the_answers_earns_everything(graded, assignment):
    code = "\n\n".join(
        unmarked(assignment.solved[id]) for id in assignment.solved if id in assignment.questions
    )
    result = graded(code, assignment=assignment)
    assert {id for id in assignment.questions if result.questions[id].fraction < 1} == set()
    # These plots set no name, and the script has none of their data, so their place is a guess.
    guessed = {"moons" if assignment is HIERARCHICAL else "", "climb", "silhouette-plot"}
    flagged = {id for id, each in result.questions.items() if each.flags}
    assert flagged == guessed & assignment.questions.keys()
    assert set(reasons(result, assignment)) <= {"guessed_figure"}


def test_a_plot_that_loads_its_own_data_needs_no_flag(graded):
    data = "from sklearn.datasets import make_moons\nX, _ = make_moons(200, noise=0.05, random_state=1)"
    answers = {id: unmarked(HIERARCHICAL.solved[id]) for id in HIERARCHICAL.solved}
    answers["moons"] = f"{data}\n{answers['moons']}"
    code = "\n\n".join(answers[id] for id in answers if id in HIERARCHICAL.questions)
    result = graded(code, assignment=HIERARCHICAL)
    assert (total(result, HIERARCHICAL), reasons(result, HIERARCHICAL)) == (93, [])


def test_a_main_guard_hides_no_answer(graded):
    ids = ["blobs-elbow", "iris-kmeans", "iris-scatter", "iris-elbow", "dendrograms"]
    body = "\n".join(unmarked(SOLVED[id]) for id in ids).replace("\n", "\n    ")
    result = graded(f'if __name__ == "__main__":\n    # All of it.\n    {body}')
    assert (total(result), reasons(result)) == (23, [])


def test_an_error_is_blamed_on_its_own_question_and_blanks_stay_blank(graded):
    plot = "import matplotlib.pyplot as plt\nplt.scatter(*X.T)\nplt.show()"
    result = graded(
        f"{SOLVED['assign']}\n{plot}\nmixture = GaussianMixture(3).fit(Y)\nkmeans = KMeans(3)"
    )
    assert "name 'Y' is not defined" in result.questions["gmm"].outcomes[0].seen
    assert {id for id, each in result.questions.items() if not each.blank} == {"assign", "gmm"}
    assert (total(result), reasons(result)) == (5, [])


def test_a_script_keeps_its_own_order_and_its_own_data(graded):
    result = graded(
        """
from sklearn.datasets import load_iris
X = load_iris(as_frame=True).data
mixture = GaussianMixture(3, n_init=5).fit(X.values)
mixture_means, mixture_covariances = mixture.means_, mixture.covariances_
iris_model = KMeans(3, n_init=10, random_state=1).fit(X.iloc[:, :4].values)
iris_centroids = iris_model.cluster_centers_
iris_model = KMeans(3, n_init=10, random_state=0).fit(X.values[::-1])
"""
    )
    assert (total(result), reasons(result)) == (8, [])


def test_the_report_counts_a_scripts_blanks(graded):
    result, tasks = graded(KMEANS), CLUSTERING.worksheet.tasks
    blank = [task.id for task in tasks if question_figures(task, {}, {"ann": result}).blank]
    assert blank == [task.id for task in tasks if task.id != "kmeans"]


def test_a_wrong_plot_in_a_script_is_told_its_mistake(graded):
    result = graded(VARIANTS["iris-scatter", "species"])
    faults = [fault_ids(each) for each in result.questions.values() if not each.blank]
    assert (total(result), faults) == (0, [["coloured-by-species"]])


@pytest.mark.parametrize("export", [*WITH_TEXT, *ONLY_CODE])
def test_the_other_worksheet_is_never_a_plain_0(graded, export):
    result = graded(FORMATS[export](Book(assignment=HIERARCHICAL)))
    assert reasons(result) in (["other_worksheet"], ["unrecognised"])


def test_reasons_under_the_students_own_headings_go_to_their_questions(graded):
    result = graded(
        f"{KMEANS}\n\n# Question 9\n# It always falls.\n\n# Q18: single linkage chains\n"
    )
    answers = {id: result.questions[id].answer for id in SOLVED if id.endswith("-why")}
    assert answers == {
        "blobs-elbow-why": "It always falls.",
        "iris-elbow-why": "",
        "linkage-why": "Q18: single linkage chains",
        "gmm-means-why": "",
    }
