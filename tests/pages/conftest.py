import pytest

from helpers import SOLVED, Book
from marking import WHY, Server

READING = "blobs-elbow-reading"
ANSWERS = {
    "ada": "Inertia always falls as $k$ grows.",
    "ben": "Inertia  always falls\nas $k$ grows.",
    "cat": "<script>window.ran = 1</script> The bend looks nice.",
    "dan": "",
    "fay": "More clusters only split real groups.",
    "gus": "It is the elbow.",
}


@pytest.fixture(scope="session")
def unmarked_class(new_course):
    """Six wrote something for one question. Two have a flagged function, and one an empty file."""
    course = new_course()
    for student, answer in ANSWERS.items():
        course.hand_in(student, Book({WHY: answer, READING: SOLVED[READING]}))
    misspelt = SOLVED["means"].replace("cluster_means", "cluster_mean")
    # The same words as two others', beside another reading of the curve.
    course.hand_in(
        "eve", Book({WHY: ANSWERS["ada"], "means": misspelt, "assign": SOLVED["assign"]})
    )
    course.hand_in("hal", Book({"means": misspelt}))
    course.hand_in("zed", b"")
    course.regrade()
    return course


@pytest.fixture
def marked_course(unmarked_class, tmp_path):
    """A copy of that class, for a test to mark."""
    return unmarked_class.copied_into(tmp_path)


@pytest.fixture
def server(marked_course):
    """Not yet started."""
    server = Server(marked_course)
    yield server
    server.stop()
