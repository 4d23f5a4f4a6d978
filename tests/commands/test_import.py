"""An LMS's download -> submitted/."""

import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustergrade.core.errors import UserError
from clustergrade.lms.archive import Entry
from clustergrade.lms.attempt import Attempt
from clustergrade.lms.download import recognise
from clustergrade.lms.roster_index import People, Sender
from downloads import (
    BLACKBOARD,
    BLACKBOARD_SHEET,
    BLANK,
    CANVAS,
    CANVAS_SHEET,
    HALF,
    MOODLE,
    MOODLE_SHEET,
    RIGHT,
    write_tree,
    write_zip,
)
from helpers import HIERARCHICAL, Book

PLAIN = {"ann.ipynb": RIGHT, "Zoë_clustering.ipynb": HALF, "007/x/lab.ipynb": BLANK, "a.pdf": b""}


@pytest.mark.parametrize(
    ("files", "roster", "students", "unplaced"),
    [
        (CANVAS, CANVAS_SHEET, {"aokafor": RIGHT, "0010204": HALF}, "leesam_48400_text.html"),
        (CANVAS, None, {"okaforada-48213": RIGHT, "nunezde-la-rosamaria-48377": HALF}, "text.html"),
        (MOODLE, MOODLE_SHEET, {"ada@example.edu": RIGHT, "zoe@example.edu": HALF}, "onlinetext"),
        (MOODLE, None, {"ada-okafor-5512": RIGHT, "zoe-bronte-5513": HALF}, "onlinetext"),
        (BLACKBOARD | {"x.py": b""}, None, {"a_okafor": RIGHT, "00417": HALF}, "x.py"),
        (PLAIN, None, {"ann": RIGHT, "Zoë": HALF, "007": BLANK}, "a.pdf"),
    ],
    ids=["canvas", "canvas-alone", "moodle", "moodle-alone", "blackboard", "plain"],
)
def test_a_zip_and_the_same_unpacked_give_one_class(
    lms, tmp_path, files, roster, students, unplaced
):
    said = lms.take(files, roster).lists
    assert lms.notebooks() == students
    assert [unplaced in line for line in said["Could not be placed"]] == [True]
    assert ["Sam" in line for line in said.get("Handed in nothing", [])] == [True] * bool(roster)
    before = lms.snapshot()
    write_tree(tmp_path / "Lab 3", files | {"__MACOSX/._a.ipynb": b"", ".DS_Store": b""})
    for again in (files, tmp_path):
        assert (
            f"0 new, 0 resubmitted, {len(students)} unchanged" in lms.take(again, roster).headline
        )
    assert lms.snapshot() == before


def test_a_newer_download_brings_resubmissions_and_an_older_one_undoes_nothing(lms, course):
    lms.take(CANVAS, CANVAS_SHEET)
    course.regrade()
    course.mark("0010204", "check-inertia", 3, "Well argued.")
    newer = {"núñezde_la_rosamaría_48377_9919000_lab-1.ipynb": RIGHT}
    assert lms.take(newer).lists["Resubmitted, with the earlier work kept in attempts/"]
    lms.take(CANVAS)
    assert lms.notebooks() == {"aokafor": RIGHT, "0010204": RIGHT}
    assert lms.kept("0010204") == {HALF}
    assert "Handed in nothing (1): slee" in course.regrade()
    assert course.scores() == {"aokafor": 20, "0010204": 23}
    assert stat.S_IMODE((course.path / "attempts").stat().st_mode) == 0o700


def test_going_back_to_an_earlier_version_counts_but_a_repair_by_hand_is_not_undone(lms, course):
    for day, work in enumerate([RIGHT, HALF, RIGHT], 1):
        download = {"Ada_5512_assignsubmission_file_a.ipynb": work}
        lms.take(download, day=day)
        assert lms.notebooks() == {"ada-5512": work}
    (course.path / "submitted/ada-5512/clustering/clustering.ipynb").write_bytes(BLANK)
    lms.take(download, day=4)
    assert lms.notebooks() == {"ada-5512": BLANK}


def test_work_that_came_another_way_is_kept(lms, course):
    course.hand_in("aokafor", BLANK)
    lms.take(CANVAS, CANVAS_SHEET)
    assert (lms.notebooks()["aokafor"], lms.kept("aokafor")) == (RIGHT, {BLANK})


def test_of_several_attempts_the_last_with_answers_counts(lms):
    lms.take({name: data for name, data in BLACKBOARD.items() if not name.endswith(".txt")})
    assert (lms.notebooks()["a_okafor"], lms.kept("a_okafor")) == (RIGHT, {BLANK})


def submitted(lms, student):
    folder = lms.course.path / "submitted" / student / "clustering"
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".txt"}


def test_canvas_gives_one_attempt_whose_files_keep_their_names(lms):
    files = {"lab-1.ipynb": RIGHT, "lab-2.ipynb": HALF, "run-1.csv": b"1", "run-2.csv": b"2"}
    files |= {"x.csv": b"3", "x-1.csv": b"4", "notes-1.pdf": b"5"}
    lms.take({f"lee_484_{9000 + n}_{name}": files[name] for n, name in enumerate(files)})
    assert submitted(lms, "lee-484") == files
    assert not (lms.course.path / "attempts").exists()


def test_code_finds_its_file_whether_canvas_or_the_student_numbered_it(lms):
    lms.take({"lee_484_9100_lab-1.ipynb": HALF, "lee_484_9101_tools-1.py": b"x = 1"})
    expected = {"clustering.ipynb": HALF, "tools-1.py": b"x = 1", "tools.py": b"x = 1"}
    assert submitted(lms, "lee-484") == expected
    again = {"lee_LATE_484_9200_lab-2.ipynb": HALF, "lee_LATE_484_9201_tools-2.py": b"x = 1"}
    said = lms.take(again)
    assert "1 unchanged" in said.headline
    assert "Late, says Canvas" not in said.lists


def test_a_later_upload_with_no_answers_displaces_nothing_and_alone_is_flagged(lms, course):
    lms.take({"ann_484_9000_lab.ipynb": RIGHT})
    figures = write_zip(lms.beside / "figures.zip", {"a.png": b""}).read_bytes()
    for name, data in {
        "a.py": b"import os",
        "a.zip": figures,
        "a.ipynb": b"",
        "b.ipynb": BLANK,
    }.items():
        lms.take({f"ann_484_9100_{name}": data})
        assert lms.notebooks() == {"ann-484": RIGHT}
    lms.take({"bob_485_9200_plots.py": b"import os"})
    assert "bob-485: marked plots.py, but it does not look like this worksheet" in course.regrade()


def test_members_who_are_marked_apart_share_an_upload_but_not_a_folder(lms):
    files = {f"{name}_{id}_9917342_lab.ipynb": RIGHT for name, id in [("ann", 481), ("bob", 482)]}
    lms.take(files | {"cy_483_9917343_lab_saved_2027-03-01-10-00-00_b.ipynb": HALF})
    assert lms.notebooks() == {"ann-481": RIGHT, "bob-482": RIGHT, "cy-483": HALF}


def test_without_a_roster_nbgraders_class_list_serves(lms, course):
    with course.gradebook() as gradebook:
        gradebook.add_student("ao1", first_name="Ada", last_name="Okafor")
        gradebook.add_student("bob")
        gradebook.add_student("cyd")
    lms.take(MOODLE)
    assert lms.take({"lab3_bob_final.ipynb": HALF}).lists["Handed in nothing"] == ["cyd"]
    assert lms.notebooks() == {"ao1": RIGHT, "zoe-bronte-5513": HALF, "bob": HALF}


def test_a_roster_tells_sections_from_students(lms):
    lms.take(
        {"A/ann.ipynb": RIGHT, "A/bob.ipynb": HALF, "B/cy/x.ipynb": HALF}, "Username\nann\nbob\ncy"
    )
    assert lms.notebooks() == {"ann": RIGHT, "bob": HALF, "cy": HALF}


def test_lateness_near_a_deadline_needs_the_time_zone(lms, course):
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-01 12:00 UTC")
    with pytest.raises(UserError, match="--timezone"):
        lms.take(BLACKBOARD, BLACKBOARD_SHEET)
    assert not lms.snapshot()
    for zone, score in [("Europe/London", 0), ("Australia/Sydney", 20)]:
        lms.take(BLACKBOARD, zone=zone)
        course.regrade()
        assert lms.totals()["a_okafor"] == score


def test_moodles_own_word_on_lateness_is_followed(lms, course):
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-02-20 12:00 UTC")
    lms.take(MOODLE, MOODLE_SHEET.replace(" - 2 days late", ""))
    course.regrade()
    assert "Participant 5513" not in lms.export(MOODLE_SHEET)
    assert lms.take(MOODLE, MOODLE_SHEET).lists["Late, says Moodle"] == ["zoe@example.edu"]
    course.regrade()
    assert lms.totals() == {"ada@example.edu": 20, "zoe@example.edu": 0}
    before = lms.snapshot()
    lms.take(MOODLE, zone="UTC")
    assert lms.snapshot() == before
    lms.take(MOODLE, MOODLE_SHEET.replace("2 days late", "Extension granted"), day=2)
    course.regrade()
    assert lms.totals()["zoe@example.edu"] == 10


def test_two_students_are_never_merged(lms):
    roster = "Name,Email\nSam Lee,sam@example.edu\nAmy Lee,amy@example.edu\n"
    namesakes = {
        f"Sam Lee_{n}_assignsubmission_file/a.ipynb": work for n, work in [(1, RIGHT), (2, HALF)]
    }
    lms.take(namesakes, roster)
    assert sorted(lms.notebooks().values()) == sorted([RIGHT, HALF])
    lms.take({"Ann.ipynb": RIGHT, "ann.ipynb": HALF, "a b.ipynb": RIGHT, "a+b.ipynb": HALF})
    assert len({name.lower() for name in lms.notebooks()}) == 6
    lms.take({f"lab_3_2027_{name}.ipynb": RIGHT for name in ("bo", "cy", "di")})
    assert len(lms.notebooks()) == 9


def test_a_student_keeps_their_id_from_one_assignment_to_the_next(lms, course):
    lms.take(CANVAS, CANVAS_SHEET)
    course.name = "hierarchical"
    lms.take({"marriedada_48213_9990000_b.ipynb": bytes(Book({}, HIERARCHICAL))})
    assert (course.path / "submitted/aokafor/hierarchical/hierarchical.ipynb").exists()


def odd(name, **fields):
    member = zipfile.ZipInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return member


def test_a_bad_download_is_refused_before_anything_is_written(lms, tmp_path):
    damaged = write_zip(tmp_path / "damaged.zip", CANVAS | {"z_1_2_a.ipynb": RIGHT})
    data = damaged.read_bytes()
    place = data.index(b"z_1_2_a.ipynb") + 200
    damaged.write_bytes(data[:place] + bytes(50) + data[place + 50 :])
    (tmp_path / "cut.zip").write_bytes(data[:-30])
    linked = write_tree(tmp_path / "linked", CANVAS)
    (linked / "x_1_2_a.ipynb").symlink_to(lms.course.path / "source/clustering/clustering.ipynb")
    other = {"ann.ipynb": bytes(Book({}, HIERARCHICAL))}
    for files, roster, cause in [
        *((CANVAS | {name: b""}, None, "leads out") for name in ("../a", "/a", "a\\..\\b", "C:/a")),
        (CANVAS | {odd("a.py", external_attr=stat.S_IFLNK << 16): b"/"}, None, "link"),
        (CANVAS | {f"x_1_{n}_a.csv": bytes(70 * 2**20) for n in range(3)}, None, "expands"),
        (damaged, None, "damaged"),
        (tmp_path / "cut.zip", None, "whole zip"),
        (linked, None, "link"),
        (tmp_path / "absent", None, "no file"),
        (lms.course.path, None, "overlaps"),
        ({"notes.pdf": b""}, None, "no work"),
        (other, None, "for hierarchical"),
        (CANVAS, MOODLE_SHEET, "roster is Moodle's"),
        (MOODLE, MOODLE_SHEET.replace("551", "661"), "another course or assignment"),
    ]:
        with pytest.raises(UserError, match=cause):
            lms.take(files, roster)
        assert not lms.snapshot()


def test_names_that_are_not_marked_as_utf8_keep_their_accents(lms, tmp_path):
    path = write_zip(tmp_path / "mac.zip", {"zoXX.ipynb": RIGHT})
    path.write_bytes(path.read_bytes().replace(b"zoXX", "zoë".encode()))
    lms.take(path)
    assert lms.notebooks() == {"zoë": RIGHT}


def entry(name, data=b""):
    return Entry(tuple(name.split("/")), len(data), lambda: data)


@settings(max_examples=150)
@given(
    st.from_regex(r"[a-zé]{2,6}(_[a-z]+)?(_[0-9])?", fullmatch=True),
    st.booleans(),
    st.from_regex(r"([0-9]{1,4}_){0,3}[a-z _]{1,8}\.ipynb", fullmatch=True),
)
def test_canvas_names_are_read_whatever_underscores_they_hold(name, late, file):
    files = [entry(f"{name}{'_LATE' * late}_48213_9917342_{file}"), entry("b_48377_9918001_a.py")]
    attempts = recognise(files, "clustering", People([])).attempts.values()
    [found] = [attempt for attempt in attempts if attempt.sender.id == "48213"]
    assert (found.sender.name, found.late, found.files[0][0]) == (name, late, (file,))


@settings(max_examples=150)
@given(
    st.lists(
        st.lists(
            st.sampled_from(["a", "A", "a.", "a?", "timestamp.txt", "b.ipynb", "é" * 200]),
            min_size=1,
            max_size=3,
        ),
        min_size=1,
        max_size=6,
    )
)
def test_every_file_is_kept_and_none_passes_for_a_receipt(paths):
    files = [(tuple(path), entry("x", bytes([n]))) for n, path in enumerate(paths)]
    contents = Attempt(Sender("", "ann"), files).contents("clustering")
    names = {name.lower() for name in contents}
    assert len(set(contents.values())) == len(names) == len(paths)
    assert not any(name.split("/")[0] == "timestamp.txt" for name in names)
    assert not any(other.startswith(f"{name}/") for name in names for other in names)
    assert all(len(part.encode()) < 255 for name in names for part in name.split("/"))
