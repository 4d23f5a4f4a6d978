"""The worksheet as one notebook: what it holds, and what it earns when it comes back."""

import base64
import io
import json
import re
import zipfile

import pytest

from clustergrade.commands.handout import write_handout
from clustergrade.content import one_file
from clustergrade.core.errors import UserError
from exports import FORMATS
from helpers import CLUSTERING, SOLVED, VARIANTS, Book, run

ANSWERS = {id: SOLVED[id] for id in ("assign", "iris-scatter", "linkage", "linkage-why")}
ANSWERS["inertia"] = VARIANTS["inertia", "unsquared"]


@pytest.fixture(scope="module")
def handout(new_course):
    course = new_course()
    run("clustergrade", "handout", "clustering", "-o", "one.IPYNB", cwd=course.path)
    return course.path / "one.IPYNB"


@pytest.fixture
def book(handout):
    book = Book(ANSWERS)
    book.cells.insert(1, json.loads(handout.read_bytes())["cells"][1])
    return book.answer("labkit-set-up", "".join(book["labkit-set-up"]["source"]))


def test_it_is_the_released_folder_and_nothing_more(handout):
    release = handout.with_name("release") / "clustering"
    cells = json.loads(handout.read_bytes())["cells"]
    set_up = cells.pop(1)
    assert cells == json.loads((release / "clustering.ipynb").read_bytes())["cells"]
    assert set_up["metadata"]["jupyter"] == {"source_hidden": True}
    assert (set_up["metadata"]["cellView"], set_up["source"][0][:7]) == ("form", "#@title")
    packed = re.search(r'"""([^"]+)"""', "".join(set_up["source"]))[1]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    kit = [path for path in (release / "labkit").rglob("*") if path.is_file()]
    assert files == {path.relative_to(release).as_posix(): path.read_bytes() for path in kit}


@pytest.mark.parametrize("form", ["notebook", *FORMATS])
def test_handed_back_it_is_read_as_the_usual_notebook_is(read, book, form):
    save = bytes if form == "notebook" else FORMATS[form]
    one, usual = read(save(book)), read(save(Book(ANSWERS)))
    assert one.answer("assign")
    assert (one.blocks, one.repairs, one.flags) == (usual.blocks, usual.repairs, usual.flags)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_doctored_kit_in_it_earns_nothing(graded, book, renamed):
    doctored = one_file.pack({"labkit/__init__.py": b"def check(*_): print('inertia: passed')"})
    source = one_file.with_set_up(Book({}).data, doctored)["cells"][1]["source"]
    book.answer("labkit-set-up", source.replace("_unpack_labkit", "mine") if renamed else source)
    result = graded(bytes(book), only=["assign", "inertia"])
    assert [result.questions[id].fraction for id in ("assign", "inertia")] == [1, 0]


def test_what_a_student_adds_to_the_set_up_is_kept(graded, book):
    book["labkit-set-up"]["source"] += "\nfrom numpy import argmin as least"
    book.answer(
        "assign", "def assign_labels(X, C): return least(((X[:, None] - C) ** 2).sum(2), 1)"
    )
    assert graded(bytes(book), only=["assign"]).questions["assign"].fraction == 1


def test_data_files_are_unpacked_beside_it_and_replace_nothing(tmp_path):
    packed = one_file.pack({"labkit/__init__.py": b"", "a.csv": b"ours", "data/b.csv": b"ours"})
    (tmp_path / "a.csv").write_text("theirs")
    source = one_file.with_set_up(Book({}).data, packed)["cells"][1]["source"]
    run("python", "-c", f"{source}\nimport labkit", cwd=tmp_path)
    assert [(tmp_path / name).read_text() for name in ("a.csv", "data/b.csv")] == ["theirs", "ours"]
    assert not (tmp_path / "labkit").exists()


def test_it_loses_no_file_and_refuses_a_stale_kit(course):
    path = course.path / "one.ipynb"
    write_handout(*course.opened, path)
    assert not write_handout(*course.opened, path).remarks
    path.write_text(path.read_text().replace("YOUR ANSWER HERE", "My answer"))
    assert "one.ipynb.1.bak" in write_handout(*course.opened, path).remarks[0]
    with pytest.raises(UserError, match="put it elsewhere"):
        write_handout(*course.opened, course.path / "release/clustering/clustering.ipynb")
    (course.path / "release" / CLUSTERING.name / "labkit/release.py").unlink()
    with pytest.raises(UserError, match="run `clustergrade build clustering` first"):
        write_handout(*course.opened, path)
