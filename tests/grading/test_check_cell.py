"""A question is judged at its check cell, and a figure counts for one question."""

import pytest

from helpers import SOLVED, VARIANTS, Book, reasons, total

ONE_PAIR = "labels = KMeans(3, n_init=10).fit_predict(X)\nplt.scatter(X[:, {}], X[:, {}], c=labels)"
WRONG = VARIANTS["inertia", "unsquared"]
RIGHT_CHOICE, WRONG_CHOICE = SOLVED["blobs-elbow-reading"], 'blobs_bend = "sharp"\nblobs_k = 7'
READING = "blobs-elbow-reading"


@pytest.mark.parametrize(
    ("question", "answer", "after", "later", "score", "flags"),
    [
        ("inertia", SOLVED["inertia"], "check-inertia", "%reset -f", 4, []),
        ("gmm", SOLVED["gmm"], "check-gmm", "del mixture, mixture_means", 4, []),
        (READING, RIGHT_CHOICE, f"check-{READING}", "del blobs_k", 3, []),
        ("inertia", SOLVED["inertia"], "check-inertia", WRONG, 4, []),
        (
            "iris-scatter",
            SOLVED["iris-scatter"],
            "check-iris-scatter",
            "[a.clear() for a in axes]",
            4,
            [],
        ),
        ("inertia", WRONG, "check-inertia", SOLVED["inertia"], 4, []),
        ("inertia", WRONG, "check-gmm", SOLVED["inertia"], 0, ["changed_after_check"]),
        (READING, "", f"check-{READING}", RIGHT_CHOICE, 3, []),
        (READING, WRONG_CHOICE, f"check-{READING}", "blobs_k = 3", 1, ["changed_after_check"]),
        (READING, WRONG_CHOICE, "check-gmm", "blobs_k = 3", 1, ["changed_after_check"]),
        (READING, WRONG_CHOICE, "check-gmm", "blobs_k = 8", 1, []),
        # One of the given cells says just this, and must not be taken for a landmark.
        ("gmm", "", "gmm", "from labkit import check", 0, []),
    ],
)
def test_a_later_cell(graded, question, answer, after, later, score, flags):
    result = graded(bytes(Book({question: answer}).insert(after, later)), only=[question])
    assert (total(result), reasons(result)) == (score, flags)


def test_an_added_cell_that_repeats_a_given_one_moves_no_answer(graded):
    book = (
        Book({})
        .insert("blobs-elbow", SOLVED["blobs-elbow"])
        .insert("blobs-elbow", "from labkit import check")
    )
    questions = graded(bytes(book)).questions
    assert [id for id, each in questions.items() if each.answer] == ["blobs-elbow"]


@pytest.mark.parametrize(
    ("own", "added", "earned"),
    [
        (ONE_PAIR.format(0, 1), [ONE_PAIR.format(2, 3)], (1, 0)),
        (ONE_PAIR.format(0, 1), [ONE_PAIR.format(2, 3), ONE_PAIR.format(1, 2)], (1, 0)),
        ("", [SOLVED["iris-scatter"]], (1, 0)),
        ("", [SOLVED["iris-grid"]], (1, 0)),
        (SOLVED["iris-scatter"], [SOLVED["iris-grid"]], (1, 1)),
    ],
)
def test_figures_in_cells_added_under_one_question(graded, own, added, earned):
    book = Book({"iris-scatter": own})
    for source in added:
        book.insert("iris-scatter", source)
    result = graded(bytes(book), only=["iris-scatter", "iris-grid"])
    assert (
        result.questions["iris-scatter"].fraction,
        result.questions["iris-grid"].fraction,
    ) == earned
    assert result.questions["iris-grid"].blank == (not earned[1])
    assert reasons(result) == []


def test_an_answer_may_count_on_what_an_illustration_imported(graded):
    source = SOLVED["iris-elbow"].replace(
        "plt.plot(range(1, 11), iris_inertias, ", "pd.Series(iris_inertias, range(1, 11)).plot("
    )
    assert "pd.Series" in source
    assert total(graded(bytes(Book({"iris-elbow": source})), only=["iris-elbow"])) == 4
