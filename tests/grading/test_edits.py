"""The search for edits: the line that it names, the mark that follows, and what gains nothing."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.slips import SETS, read_slips
from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.worksheet import EDIT_RULE
from clustergrade.core.errors import UserError
from clustergrade.grading.edits.bench import Observed
from clustergrade.grading.edits.program import Definition, Program, as_edits, changed
from clustergrade.grading.edits.ranking import Evidence, ranked_changes
from clustergrade.grading.proof import grade_answers
from clustergrade.grading.scores import message
from clustergrade.grading.standalone import as_json, grade_files
from clustergrade.sandbox.host.session import Session
from helpers import CLUSTERING, HIERARCHICAL, VARIANTS, write_assignment

RIGHT = {
    "inertia": """\
def inertia(X, centroids, labels):
    total = 0
    for x, label in zip(X, labels):
        gap = x - centroids[label]
        total += np.sum(gap ** 2)
    return total""",
    "assign": """\
def squares(x, centroids):
    return ((x - centroids) ** 2).sum(axis=1)

def assign_labels(X, centroids):
    return np.array([squares(x, centroids).argmin() for x in X])""",
    "means": """\
def cluster_means(X, labels, k):
    means = np.zeros((k, X.shape[1]))
    for j in range(k):
        means[j] = X[labels == j].mean(axis=0)
    return means""",
    "kmeans": """\
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    for _ in range(100):
        old = centroids.copy()
        labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
        if (old == centroids).all():
            break
    return centroids, labels""",
}


def slipped(question, *replacements):
    source = RIGHT[question]
    for right, wrong in replacements:
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    return source


@pytest.fixture
def marked(sandbox):
    def mark(assignment=CLUSTERING, **answers):
        answers = {id.replace("_", "-"): source for id, source in answers.items()}
        return grade_answers(answers, answers, assignment, sandbox.launcher, find_edits=True)

    return mark


@pytest.mark.parametrize(
    ("question", "right", "wrong", "slip"),
    [
        ("kmeans", "old = centroids.copy()", "old = centroids", "missing-copy"),
        ("inertia", "gap ** 2", "gap", "missing-square"),
        ("inertia", "return total", "print(total)", "missing-return"),
        ("inertia", "    return total", "        return total", "indentation"),
        ("inertia", "    return total", "   return total", "indentation"),
        ("inertia", "zip(X, labels):", "zip(X, labels)", "syntax"),
        ("inertia", "(X, centroids, labels)", "(X, labels, centroids)", "swapped"),
        ("inertia", "gap = x - centroids[label]", "gap = X - centroids[label]", "wrong-name"),
        ("inertia", "total += ", "total = ", "wrong-arithmetic"),
        ("assign", "sum(axis=1)", "sum(axis=0)", "wrong-axis"),  # in a helper
        ("assign", "argmin()", "argmax()", "wrong-function"),
        ("means", "labels == j", "labels != j", "wrong-comparison"),
        ("means", "X.shape[1]", "2", "fixed-size"),
        ("means", "return means", "return means.astype(int)", "wrong-type"),
        ("means", "    return means", "    means = means[::-1]\n    return means", "stray-code"),
    ],
)
def test_one_slip_is_shown_and_keeps_three_fifths(marked, question, right, wrong, slip):
    source = slipped(question, (right, wrong))
    result = marked(**{question: source}).questions[question]
    [edit] = result.edits
    lines = source.split("\n")
    assert (edit.slip, result.fraction, lines[edit.line - 1]) == (slip, 0.6, edit.was)
    lines[edit.line - 1 : edit.line] = [edit.now] if edit.now else []
    assert "\n".join(lines) == RIGHT[question]
    assert not any(outcome.hint for outcome in result.outcomes)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("y = np.linalg.det(x) + np.log(x)", "y = np.log(np.linalg.det(x)) + np.log(x)"),
        ("y = 1 / x", "y = np.linalg.inv(x)"),
        ("y = np.log(np.pi) * x", "y = np.log(2 * np.pi) * x"),
        ("y = x + 1e6", "y = x + 1e-6"),
        ("y = x / x.sum()", "y = x / (x.sum() - 1)"),
        ("y = x / n * (n - 1) / 2", "y = x / (n * (n - 1) / 2)"),
        ("y = np.arctan2(x, n)", "y = np.degrees(np.arctan2(x, n))"),
        ("m = n; y = x", "m = n; y = x\n    return y"),
    ],
)
def test_slips_in_a_formula_are_among_the_likelier_edits(wrong, right):
    source = f"def f(x, n):\n    {wrong}"
    program = Program([Definition("f", source, 1)], "np", ["f"])
    changes = ranked_changes(program, Evidence([], Observed(), Observed()))
    assert source.replace(wrong, right) in [changed(source, [each]) for each in changes[:100]]


def test_two_slips_keep_35_percent_and_the_same_mark_comes_every_time(marked):
    source = slipped("assign", ("axis=1", "axis=0"), ("argmin", "argmax"))
    first, second = (marked(assign=source) for _ in range(2))
    assert first == second
    assert first.questions["assign"].fraction == 0.35
    assert sorted(edit.line for edit in first.questions["assign"].edits) == [2, 5]


def test_a_slip_that_is_repeated_along_a_line_is_one(marked):
    source = "def standardise(X):\n    return (X - X.mean()) / X.std()"
    result = marked(HIERARCHICAL, standardise=source).questions["standardise"]
    assert result.fraction == 0.6
    assert [edit.now for edit in result.edits] == [
        "    return (X - X.mean(axis=0)) / X.std(axis=0)"
    ]


def test_code_never_gets_less_than_it_earns_as_it_stands(marked):
    result = marked(kmeans=slipped("kmeans", ("range(100)", "range(20)")))
    assert result.questions["kmeans"].fraction == 0.8
    said = message(CLUSTERING.template.tasks["kmeans"], CLUSTERING.worksheet, result)
    assert "change `for _ in range(20):` to `for _ in range(300):`" in said
    assert "would earn 20 of 20 points, and as it stands it earns 16." in said
    assert said.endswith("So it gets 16.")


def test_an_edge_case_that_the_slip_hid_is_told_and_is_taken_off_first(marked):
    source = slipped(
        "kmeans", ("centroids.copy()", "centroids"), ("for j in set(labels)", "for j in range(k)")
    )
    result = marked(kmeans=source).questions["kmeans"]
    assert result.fraction == 0.54
    assert [fault.fault for fault in result.mends[0].remaining] == ["empty-cluster"]


def test_an_endless_loop_is_mended(marked, monkeypatch):
    monkeypatch.setattr("clustergrade.kit.runtime.student.Patience.limit", 0.2)
    loop = (
        "    j = 0\n    while j < k:\n        means[j] = X[labels == j].mean(axis=0)\n    j += 1\n"
    )
    source = f"def cluster_means(X, labels, k):\n    means = np.zeros((k, X.shape[1]))\n{loop}    return means"
    result = marked(means=source).questions["means"]
    assert (result.fraction, [edit.now for edit in result.edits]) == (0.6, ["        j += 1"])


def test_switching_off_the_stopping_test_is_no_explanation(marked, monkeypatch):
    """With `!=` the loop runs to its cap and settles, but the student's test was simply wrong."""
    monkeypatch.setattr("clustergrade.grading.edits.mending.BUDGET", 400_000)
    source = slipped("kmeans", ("(old == centroids).all()", "old.shape == centroids.shape"))
    flipped = marked(kmeans=source.replace("old.shape ==", "old.shape !="))
    assert flipped.questions["kmeans"].fraction == 1
    assert not any("!=" in edit.now for edit in marked(kmeans=source).questions["kmeans"].edits)


def test_a_slip_in_a_function_that_another_calls_costs_once(marked):
    own_step = "((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)"
    result = marked(
        assign=slipped("assign", ("argmin", "argmax")),
        kmeans=slipped("kmeans", (own_step, "assign_labels(X, centroids)")),
    )
    assign, kmeans = result.questions["assign"], result.questions["kmeans"]
    assert (assign.fraction, kmeans.fraction) == (0.6, 1)
    assert [edit.charged_to for edit in assign.edits + kmeans.edits] == ["", "assign"]
    said = message(CLUSTERING.template.tasks["kmeans"], CLUSTERING.worksheet, result)
    assert "cost you marks in Question 1 costs none here" in said


def test_a_caller_of_an_answer_that_no_edit_mends_goes_to_a_person(marked, monkeypatch):
    monkeypatch.setattr("clustergrade.grading.edits.mending.BUDGET", 50_000)
    own_step = "((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)"
    assign = "def assign_labels(X, centroids):\n    return []"
    caller = slipped("kmeans", (own_step, "assign_labels(X, centroids)"))
    flags = marked(assign=assign, kmeans=caller).questions["kmeans"].flags
    assert [(flag.reason, flag.facts) for flag in flags] == [
        ("calls_a_wrong_answer", ("assign_labels",))
    ]
    assert (
        not marked(assign=assign, kmeans=VARIANTS["kmeans", "one-pass"]).questions["kmeans"].flags
    )


def test_a_value_that_is_never_collected(marked):
    source = "def cluster_means(X, labels, k):\n    means = []\n    for j in range(k):\n        mean = X[labels == j].mean(axis=0)\n    return means"
    [edit] = marked(means=source).questions["means"].edits
    assert edit.now == "        means.append(mean)\n    return means"


def test_one_body_pasted_into_every_function_earns_only_where_it_is_right(marked):
    names = ("single", "complete", "average", "centroid")
    source = "\n".join(
        f"def {name}_distance(A, B):\n    return cdist(A, B).min()" for name in names
    )
    assert (
        marked(HIERARCHICAL, cluster_distances=source).questions["cluster-distances"].fraction
        == 0.25
    )


def test_each_function_of_a_question_keeps_its_own_share(marked):
    source = HIERARCHICAL.solved["cluster-distances"]
    assert source.count(".max()") == 1
    result = marked(HIERARCHICAL, cluster_distances=source.replace(".max()", ".sum()"))
    assert result.questions["cluster-distances"].fraction == 0.75 + 0.25 * 0.6


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("inertia", "def inertia(X, centroids, labels):\n    raise NotImplementedError()"),
        ("inertia", "def inertia(X, centroids, labels):\n    pass"),
        ("inertia", "def inertia(X, centroids, labels):\n    return 782.47"),
        ("inertia", "def inertia(X, centroids, labels):\n    return (X - centroids).sum()"),
        ("assign", "def assign_labels(X, centroids):\n    return np.zeros(len(X), int)"),
        ("kmeans", VARIANTS["kmeans", "wraps-sklearn"].replace("tol=0", "tol=9")),
        (
            "assign",  # mending the slip would only make it a library call
            "from scipy.cluster.vq import vq\ndef assign_labels(X, centroids):\n    return vq(X, centroid)[0]",
        ),
        # It may have run for the student, so a person is asked instead.
        ("inertia", slipped("inertia", ("total = 0", "total = 0\n    best = np.Inf"))),
    ],
)
def test_what_is_no_slip_gains_nothing(marked, question, source):
    result = marked(**{question: source}).questions[question]
    assert (result.fraction, result.edits) == (0, [])


def test_right_answers_and_self_checks_start_no_search(marked, monkeypatch):
    probes, probe = [], Session.probe
    monkeypatch.setattr(Session, "probe", lambda *both: probes.append(both[1]) or probe(*both))
    assert marked(inertia=RIGHT["inertia"]).questions["inertia"].fraction == 1
    self_checks = Assignment(SHIPPED, "clustering", "selfchecks")
    wrong = marked(self_checks, inertia=slipped("inertia", ("gap ** 2", "gap")))
    assert wrong.questions["inertia"].fraction == 0
    assert probes
    assert not any("code" in each for each in probes)


@pytest.mark.parametrize("padding", [" + 0" * 60, "  # " + "long " * 4000])
def test_code_too_large_to_search_keeps_its_mark_and_asks_a_person(marked, padding):
    source = slipped("means", ("X.shape[1]", "2"), ("return means", f"return means{padding}"))
    result = marked(means=source).questions["means"]
    assert 0.4 < result.fraction < 0.6
    assert [flag.reason for flag in result.flags] == ["no_search"]


def test_a_scripts_edits_have_the_files_line_numbers(sandbox, tmp_path):
    wrong = slipped("inertia", ("gap ** 2", "gap"))
    text = f"import numpy as np\n\n# %%\n{RIGHT['means']}\n\n# %%\n{wrong}\n"
    (file := tmp_path / "work.py").write_text(text)
    [result] = grade_files(CLUSTERING, [file], sandbox)
    questions = {each["id"]: each for each in as_json("work.py", result, CLUSTERING)["questions"]}
    was, now = "        total += np.sum(gap)", "        total += np.sum(gap ** 2)"
    line = text.split("\n").index(was) + 1
    assert questions["inertia"]["edits"] == [{"line": line, "was": was, "now": now}]
    assert (questions["inertia"]["score"], questions["means"]["edits"]) == (2.4, [])


HAND_WRITTEN = """\
from clustergrade.kit import Fault, Question

question = Question("median")

@question.check()
def is_right(student):
    '''It finds the middle value.'''
    for size in 3, 5, 7, 9:
        values = student.rng.permutation(50)[:size].tolist()
        if student.median(values) != sorted(values)[size // 2]:
            raise Fault("wrong", "That is not the middle value.")
"""


@pytest.mark.parametrize(("option", "share"), [("", 0), ("edits=true", 0.6)])
def test_one_option_serves_any_authors_checks_and_states_the_rule(marked, tmp_path, option, share):
    model = "def median(values):\n    return sorted(values)[len(values) // 2]"
    write_assignment(tmp_path, {"median": "def median(values): ..."}, model, checks=HAND_WRITTEN)
    path = tmp_path / "assignments" / "sheet" / "worksheet.py"
    path.write_text(f"# %% [markdown] {option}\n# # Medians\n\n{path.read_text()}")
    sheet = Assignment(tmp_path, "sheet")
    result = marked(sheet, median=model.replace("// 2]", "// 2 + 1]")).questions["median"]
    assert result.fraction == share
    assert (EDIT_RULE in sheet.worksheet.cells[0].source) == bool(option)
    path.write_text(path.read_text().replace('question="median"', 'question="median" edits=true'))
    with pytest.raises(UserError, match="on a cell of text"):
        _ = Assignment(tmp_path, "sheet").worksheet


SOURCES = sorted({slip.source for path in SETS for slip in read_slips(path)}, key=len)[:120]


@settings(max_examples=8)
@given(st.sampled_from(SOURCES))
def test_an_edit_as_it_is_shown_is_the_change_that_was_tried(source):
    [*_, node] = ast.parse(source).body
    definition = Definition("f", f"{ast.get_source_segment(source, node)}  # é", 3)
    changes = ranked_changes(Program([definition], "np", []), Evidence([], Observed(), Observed()))
    assert changes
    for change in changes[::7]:
        [edit] = as_edits([change])
        lines, first = definition.source.split("\n"), edit.line - 3
        last = first + edit.was.count("\n") + 1
        assert "\n".join(lines[first:last]) == edit.was
        lines[first:last] = [edit.now]
        assert "\n".join(lines).split() == changed(definition.source, [change]).split()
