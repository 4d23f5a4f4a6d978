"""Random damage: nothing crashes, and harmless damage changes no mark."""

import contextlib
import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from clustergrade.core.flags import Reason, flag
from clustergrade.core.records import Mark, Marks
from clustergrade.gradebook.autograded import autograded_notebook
from clustergrade.grading.grader import ungraded
from clustergrade.intake.choose import read_submission
from clustergrade.kit.plain import decode, encode
from clustergrade.pages.feedback.page import render_page
from clustergrade.sandbox.wire import HEADER, frame, parse_reply
from helpers import CLUSTERING, SOLVED, VARIANTS, Book

WORKSHEET = CLUSTERING.worksheet
NOTEBOOK = bytes(Book())
words = st.sampled_from(
    [
        "array",
        "dict",
        "opaque",
        "float",
        "nan",
        "<f8",
        "|O",
        "id",
        "value",
        "error",
        "code",
        "kmeans",
        "\ud800",
    ]
) | st.text(max_size=8)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def take_in(tmp_path_factory):
    path = tmp_path_factory.mktemp("damaged") / "a.ipynb"

    def read(data):
        path.write_bytes(data)
        work = read_submission(path, CLUSTERING)
        assert work.obstacle or set(work.blocks) >= set(SOLVED)
        assert not (work.obstacle and work.obstacle.secret)
        result = ungraded(work, CLUSTERING, flag(Reason.GRADER_FAILED))
        json.loads(autograded_notebook(WORKSHEET, work, result))
        marks = Marks("ann", dict.fromkeys(result.questions, Mark(None)))
        assert render_page(WORKSHEET, result, marks, work, {}, "").endswith("</html>")

    return read


@given(st.integers(0, len(NOTEBOOK)), st.integers(0, 200), st.binary(max_size=8))
def test_intake_survives_damaged_bytes(take_in, at, cut, junk):
    take_in(NOTEBOOK[:at] + junk + NOTEBOOK[at + cut :])


@given(st.data())
def test_intake_survives_any_json_in_any_place(take_in, data):
    book = Book()
    for _ in range(5):
        owner = data.draw(st.sampled_from(range(len(book.cells))))
        key = data.draw(
            st.sampled_from(["source", "metadata", "id", "cell_type", "outputs", "attachments"])
        )
        book.cells[owner][key] = data.draw(anything)
    book.cells.append(data.draw(anything))
    take_in(bytes(book))


@settings(max_examples=300)
@given(st.dictionaries(words, anything, max_size=3), st.binary(max_size=3), st.integers(0, 60))
def test_a_reply_is_plain_data_or_a_value_error(fields, junk, at):
    body = json.dumps(fields | {"id": 1}).encode()
    for each in (body, body[:at] + junk + body[at:]):
        with contextlib.suppress(ValueError):
            reply = parse_reply(each)
            assert isinstance(reply["id"], int)
            decode(reply.get("value"))


@given(words, st.lists(anything, max_size=3), words)
def test_a_forged_array_is_numbers_or_a_value_error(dtype, shape, text):
    with contextlib.suppress(ValueError):
        assert decode({"array": [dtype, shape, text]}).dtype.kind in "bif"


def sent(value):
    return decode(parse_reply(frame({"id": 1, "value": encode(value)})[HEADER:])["value"])


@given(arrays(st.sampled_from(["f4", "f8", "i2", "u1", "?"]), array_shapes(min_side=0)))
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(sent(array), array)


@given(st.lists(st.floats() | st.integers(1 - 2**63, 2**63 - 1) | st.text()))
def test_numbers_and_text_cross_unchanged(values):
    values += [float("nan"), float("inf"), float("-inf"), -0.0]
    assert repr(sent(values)) == repr(values)


def test_a_lone_surrogate_crosses_as_text_that_can_be_stored():
    assert sent("a\ud800é") == "a?é"


@pytest.fixture(scope="module")
def mixed(graded):
    book = (
        Book()
        .answer("kmeans", VARIANTS["kmeans", "seven-rounds"])
        .answer("iris-scatter", VARIANTS["iris-scatter", "species"])
    )
    book.answer("iris-grid", Book({})["iris-grid"]["source"])
    return book, marks(graded(bytes(book)))


def marks(result):
    return {
        id: (each.fraction, each.flags, bool(each.answer))
        for id, each in result.questions.items()
        if id in CLUSTERING.questions
    } | {"iris-grid": result.questions["iris-grid"].fraction}


@settings(max_examples=12)
@given(st.randoms(use_true_random=True))
def test_harmless_damage_changes_no_mark(graded, mixed, random):
    book, expected = copy.deepcopy(mixed)
    for _ in range(8):
        cell = random.choice(book.cells)
        match random.randrange(5):
            case 0:
                book.cells.insert(book.cells.index(cell), copy.deepcopy(cell))
            case 1 if cell["id"] not in SOLVED:
                book.cells.remove(cell)
            case 2:
                book.insert(
                    cell["id"],
                    random.choice(["!ls", "1 / 0", "def (", "%who", "print(X)", "exit()"]),
                )
            case 3:
                book.cells.remove(cell)
                book.cells.insert(random.randrange(len(book.cells)), cell)
            case _:
                cell.update(metadata={}, source=cell["source"].replace("\n", "\r\n"))
    assert marks(graded(bytes(book))) == expected
