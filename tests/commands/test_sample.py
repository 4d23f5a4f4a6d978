"""The examiner's pack, and the finding of names in it."""

import json
import re
import zipfile

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from clustergrade.commands.sample import across_the_range, write_pack
from clustergrade.core.errors import UserError
from clustergrade.pages.pack.names import ClassList, Identity, Renamer, details_in
from helpers import HIERARCHICAL, PIXEL, Book, solved

ZOE = Identity("candidate1", ["zq1234567", "zoe.q@example.edu"], ["Zoë Ward-Quill", "王小明"])
BOB = Identity("candidate2", ["bpickle", "20270017"], ["Bob Green", "Max Pickle"])


def renamed(text):
    class_list = ClassList([ZOE, BOB], 'linkage(X, "ward"), max')
    return Renamer(ZOE, class_list, {}).renamed(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ZoeQuill_lab2, by QUILL, Zoe\u0308", "candidate1_lab2, by candidate1"),
        ("id = 'ZQ 123 4567' or 1234567.0", "id = 'candidate1' or candidate1.0"),
        ("我是王小明的", "我是candidate1的"),
        ("With Bob (bpickle, 20270017).", "With candidate2 (candidate2, candidate2)."),
        (r"C:\Users\Some One\a.py /home/one/a.py", r"C:\Users\…\a.py /home/…/a.py"),
        ("Ask one@example.org.", "Ask candidate@…."),
    ],
)
def test_a_name_is_found_however_it_is_spelt(text, expected):
    assert renamed(text) == expected


def test_code_and_numbers_are_not_taken_for_names():
    code = 'max(linkage(X@np.eye(2), "ward"), c="green", tranquill=[2027, 0017, 0.1234567])'
    assert renamed(code) == code
    text = "**Name:** Ann Lee\n# Student number: 123\nname: the linkage that is wanted\nnumber = 3"
    assert details_in(text) == ["Ann Lee", "123"]


@settings(max_examples=40)
@given(st.lists(st.integers(0, 20), min_size=1, max_size=12), st.integers(2, 14))
def test_the_sample_spans_the_range(scores, size):
    totals = {f"s{number}": score for number, score in enumerate(scores)}
    sample = across_the_range(totals, size)
    assert len(set(sample)) == min(size, len(scores))
    assert (totals[sample[0]], totals[sample[-1]]) == (min(scores), max(scores))


def test_the_sample_is_spread_by_mark_and_not_by_rank():
    totals = {"a": 0, "b": 48, "c": 90, "d": 91, "e": 92, "f": 93, "g": 100}
    assert across_the_range(totals, 3) == ["a", "b", "g"]


def test_the_pack_has_everything_and_names_nobody(course, page, tmp_path):
    course.name = "hierarchical"
    by_hand = {"single-by-hand": solved(HIERARCHICAL)["single-by-hand"]}
    zoe = Book(by_hand | {"student-id": 'student_id = "ZQ 7731"'}, HIERARCHICAL)
    zoe.answer("kmeans-why", "Name: Zephyrine Q\n\nZephyrine and Barnaby think that it bends.")
    zoe.answer("moons", 'plt.title("Quillfeather")\nraise ValueError("zquill")')
    picture = {"output_type": "display_data", "data": {"image/png": PIXEL}}
    zoe["moons"]["outputs"] = [picture, {"output_type": "stream", "text": "/home/zeph/zq7731.py"}]
    zoe["single-by-hand"]["outputs"] = [picture]
    rival = Book({"moons": "x = 1"}, HIERARCHICAL)
    course.hand_in("zquill", {"Zizi final.ipynb": zoe, "Zuzu.ipynb": rival, "Zaza.pdf": b"%PDF"})
    course.hand_in("bpickle", Book({"student-id": 'student_id = "zquill"'}, HIERARCHICAL))
    course.hand_in("ward", Book(by_hand | {"student-id": 'student_id = "ward"'}, HIERARCHICAL))
    course.hand_in("empty", b"")
    course.regrade()
    with course.gradebook() as gradebook:
        gradebook.update_or_create_student("zquill", first_name="Zoë", last_name="Quillfeather")
        gradebook.update_or_create_student("bpickle", first_name="Barnaby", last_name="Pickle")
    course.mark("zquill", "kmeans-why", 1, "Well done, Zoe.")

    notices = write_pack(*course.opened, 5, tmp_path / "pack")
    key = ["candidate1: bpickle", "candidate2: ward", "candidate3: zquill"]
    assert notices.lists["Who they are, which the zip does not say"] == key
    assert notices.lists["Left out, as they have no mark"] == ["empty"]
    assert (tmp_path / "pack.zip").stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(tmp_path / "pack.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
        archive.extractall(tmp_path / "pack")
    names = "quill|zo[eë]|zeph|zizi|zuzu|zaza|7731|barnaby|pickle|id ward|id = .{0,40}ward"
    assert re.findall(f"(?i){names}", "".join([*files, *files.values()])) == []
    assert "Well done, candidate3." in files["scripts/candidate3/history.csv"]
    assert "typed, candidate3, is also another" in files["scripts/candidate1/feedback.html"]
    notebook = files["scripts/candidate3/script.ipynb"]
    nbformat.validate(json.loads(notebook))
    assert notebook.count(PIXEL) == 1  # the plot with a name in its title has gone

    page.goto((tmp_path / "pack/index.html").as_uri())
    expect(page.locator("#spread dd")).to_have_text(["4", "0", "4", "5", "3", "2.2", "0"])
    links = page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert sorted([*links, "index.html"]) == sorted(files)
    page.get_by_text("Answers and feedback").last.click()
    expect(page.locator("#flags")).to_contain_text("marked file1.ipynb, but file2.ipynb has")
    expect(page.locator("#q-kmeans-why blockquote")).to_contain_text("candidate3 and candidate1")
    page.goto((tmp_path / "pack/scheme.html").as_uri())
    expect(page.locator(".scheme")).to_have_count(len(HIERARCHICAL.worksheet.tasks))
    expect(page.locator("#q-single-by-hand li")).to_contain_text(["right for your distances. (4)"])
    expect(page.locator("#q-kmeans-why li")).to_have_count(2)

    course.hand_in("ward", rival)
    with pytest.raises(UserError, match="changed for 1 student since grading"):
        write_pack(*course.opened, 5, None)
