"""How a rubric's items make a mark."""

from hypothesis import given
from hypothesis import strategies as st

from clustergrade.content.rubrics import Item
from clustergrade.core.records import Mark
from clustergrade.gradebook.scheme import Decision, Scheme


def scheme(points, *worths):
    return Scheme(points, [Item(worth, f"Item {n}.") for n, worth in enumerate(worths)])


def test_an_item_moves_the_mark_that_is_shown():
    rubric = scheme(5, -1, -0.5, 2)
    assert rubric.score_for(rubric.toggled(Decision(), 0), automatic=5) == 4
    assert rubric.score_for(rubric.toggled(Decision(score=1.5), 1), automatic=None) == 1
    assert rubric.score_for(rubric.toggled(Decision(), 2), automatic=None) == 2
    assert scheme(5, -1, -2).score_for(Decision((1,)), automatic=None) == 3


def test_full_marks_tick_no_more_than_the_points():
    assert scheme(2, 1, -1, 1).with_full_marks(Decision((1,))) == Decision((0, 2), 2)
    alternatives = scheme(2, 1, 1, 2)
    assert alternatives.with_full_marks(Decision()) == Decision((), 2)
    assert alternatives.with_full_marks(Decision((2,))) == Decision((2,), 2)
    assert alternatives.with_full_marks(Decision((0, 2))) == Decision((), 2)


MARKS = st.integers(0, 50).map(lambda tenths: tenths / 10)
PRESSES = st.lists(st.integers(0, 3) | MARKS | st.just("full"), max_size=8)


@given(st.lists(st.integers(-30, 30), min_size=4, max_size=4), st.none() | MARKS, PRESSES)
def test_a_decision_survives_saving_and_a_tick_can_be_taken_back(tenths, automatic, presses):
    rubric = scheme(5, *(each / 10 for each in tenths))

    def saved_and_read(decision):
        score, comment = rubric.score_for(decision, automatic), rubric.comment_for(decision)
        assert score is None or 0 <= score <= 5
        mark = Mark(automatic, score, comment=comment or "")
        read = rubric.decision_behind(mark, decision.items, decision.start)
        assert (rubric.score_for(read, automatic), read.items) == (score, decision.items)
        assert read.note == "Well put."
        return read

    decision = Decision(note="Well put.")
    for press in presses:
        if press == "full":
            decision = saved_and_read(rubric.with_full_marks(decision))
        elif isinstance(press, float):
            decision = saved_and_read(Decision(decision.items, press, decision.note))
        else:
            before = rubric.score_for(decision, automatic)
            decision = saved_and_read(rubric.toggled(decision, press))
            again = rubric.toggled(decision, press)
            assert rubric.score_for(again, automatic) == before
