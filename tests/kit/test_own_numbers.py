"""Each student's own numbers: fair, fixed, and marked as they were seen."""

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from clustergrade.core.flags import Reason
from clustergrade.grading.identity import KnownAs, doubtful_ids
from clustergrade.kit import cut_tree
from clustergrade.kit.judges import is_tree
from clustergrade.kit.personal import distances_for, tree_for
from helpers import HIERARCHICAL, Book, solved

IDS = [f"s{number}" for number in range(1000)]
METHODS = ["single", "complete", "average"]


def test_draws_never_change():
    assert squareform(distances_for("demo-ben")).tolist() == [
        19,
        20,
        25,
        22,
        24,
        16,
        27,
        12,
        15,
        26,
    ]
    assert cut_tree(tree_for("demo-dev"), 3).tolist() == [0, 1, 0, 2, 0, 2, 1, 0]
    assert np.array_equal(distances_for(" Demo-BEN"), distances_for("demo-ben"))
    assert np.array_equal(distances_for(1234), distances_for("1234"))


def test_every_draw_is_tie_free_equally_hard_and_tells_the_linkages_apart():
    rng, answers = np.random.default_rng(0), set()
    for id in IDS:
        d = squareform(distances_for(id)).astype(float)
        trees = [linkage(d, method) for method in METHODS]
        assert len(set(d)) == 10
        for method, Z in zip(METHODS, trees, strict=True):
            nudged = linkage(d + rng.uniform(-0.1, 0.1, 10), method)
            assert np.allclose(cophenet(nudged), cophenet(Z), atol=0.1)
            assert np.array_equal(nudged[:, :2], Z[:, :2])
        assert len({tuple(cut_tree(Z, k).tobytes() for k in (2, 3)) for Z in trees}) == 3
        assert sorted(trees[2][:, 3]) == [2, 2, 3, 5]
        assert abs(linkage(d, "weighted")[-1, 2] - trees[2][-1, 2]) > 0.3
        assert is_tree(tree_for(id), 8)
        answers.add(trees[0].tobytes())
    assert len(answers) > 0.98 * len(IDS)


def test_ids_are_flagged_only_when_blank_or_plainly_not_ones_own(course):
    course.name = "hierarchical"
    by_hand = {id: source for id, source in solved(HIERARCHICAL).items() if id.endswith("by-hand")}
    typed = {
        "ann": '"ann"', "bob": '" BOB"', "cat": '"catt"', "dan": "20270017",
        "blank": "...", "example": '"ab1234"', "copier": '"Ann"', "twin1": '"lms-7"', "twin2": '"LMS-7"',
        "modeller": '"Model-Answers"', "stranger": '"zq9981"',
    }  # fmt: skip
    for student, id in typed.items():
        course.hand_in(student, Book(by_hand | {"student-id": f"student_id = {id}"}, HIERARCHICAL))
    switched = Book(by_hand | {"student-id": 'student_id = "switcher"'}, HIERARCHICAL)
    course.hand_in(
        "switcher",
        switched.insert("complete-by-hand-text-1", 'student_id = "bob"\nD = own_distances()'),
    )
    summary = course.regrade()
    assert course.scores() == dict.fromkeys([*typed, "switcher"], 13)
    flagged = {"blank", "example", "copier", "twin1", "twin2", "switcher", "modeller", "stranger"}
    assert {student for student in course.scores() if course.awaiting(student)} == flagged
    assert "copier: the id that was typed, ann, is also another student's" in summary
    assert "modeller: the id that was typed, model-answers, is the one in the model" in summary
    assert "stranger: the id that was typed, zq9981, is not like any" in summary
    assert "You gave your own id" not in course.page("copier").read_text()
    assert "The distances for the id ann." in course.page("copier").read_text()

    course.mark("copier", "check-student-id", 0)
    assert "Needs a look (7)" in course.regrade(force=True)


def test_an_id_is_judged_by_all_that_the_course_knows_of_the_class():
    known_as = {f"4000{n}": KnownAs({f"4000{n}"}) for n in range(6)}
    usernames = dict(zip(known_as, ["ann", "bob", "cat", "dan", "eve", "fay"], strict=True))
    assert doubtful_ids(usernames, known_as, set()) == {}  # the course knows only the LMS's numbers

    for student, username in usernames.items():
        known_as[student].ids |= {username, f"{username}@example.org"}
    known_as["40003"].name_parts = {"daniel", "mock"}
    typed = {"40001": "ann", "40002": "zed@example.org", "40003": "d.mock", "40004": "99887766"}
    assert doubtful_ids(usernames | typed, known_as, set()) == {
        "40001": Reason.BORROWED_ID,
        "40002": Reason.STRANGE_ID,
        "40004": Reason.STRANGE_ID,
    }
