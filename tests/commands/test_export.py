"""Marks, feedback and the handout, on their way to an LMS."""

import csv
import io
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import small_course
from clustergrade.commands.export import export_marks
from clustergrade.commands.feedback import export_feedback
from clustergrade.commands.handout import write_handout
from clustergrade.commands.report import write_report
from clustergrade.core.errors import UserError
from clustergrade.lms.gradescope.bundle import write_bundle
from clustergrade.lms.sheet import Sheet
from downloads import (
    BLACKBOARD,
    BLACKBOARD_SHEET,
    BLANK,
    CANVAS,
    CANVAS_SHEET,
    CANVAS_UPLOAD,
    HALF,
    MOODLE,
    MOODLE_SHEET,
    RIGHT,
    Lms,
    write_zip,
)
from helpers import KMEANS, Book, run


@pytest.fixture(scope="module")
def canvas(new_course):
    lms = Lms(new_course())
    lms.take(CANVAS, CANVAS_SHEET)
    lms.course.regrade()
    return lms


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_whole_routine_from_the_command_line(course, tmp_path):
    def clustergrade(*words):
        return small_course.clustergrade(tmp_path, *words, "--course", course.path)

    clustergrade("handout", "clustering", "-o", "handout.zip")
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(tmp_path)
    assert "def squared_distances" not in "".join(members(tmp_path / "handout.zip").values())
    script = f"from labkit import check\n{KMEANS}\ncheck('kmeans')"
    assert "passed" in run(sys.executable, "-c", script, cwd=tmp_path / "clustering").stdout

    write_zip(tmp_path / "submissions.zip", CANVAS)
    (tmp_path / "grades.csv").write_text(CANVAS_SHEET)
    said = clustergrade("import", "clustering", "submissions.zip", "--roster", "grades.csv")
    assert "Handed in nothing (1):\n  Lee, Sam (slee)" in said
    assert "Late, says Canvas (1):\n  0010204" in said
    course.regrade()
    said = clustergrade("export", "clustering", "--into", "grades.csv", "-o", "marks.csv")
    assert "2 marks under Clustering (771204)" in said
    assert (tmp_path / "marks.csv").read_text() == CANVAS_UPLOAD

    course.mark("aokafor", "check-inertia", 1, "Marked after grading.")
    clustergrade("feedback", "clustering", "-o", "feedback.zip")
    pages = members(tmp_path / "feedback.zip")
    assert "Marked after grading." in pages.pop("okaforada_48213_9917342_feedback.html")
    assert "for 0010204" in pages.pop("núñezde_la_rosamaría_48377_9918001_feedback.html")
    assert not pages


def with_separator(text, separator):
    rows = csv.reader(io.StringIO(text))
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows(
        [cell.replace(".", ",") if separator == ";" else cell for cell in row] for row in rows
    )
    return written.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: with_separator(text, ";").encode("cp1252"),
        lambda text: with_separator(text, "\t").encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.upper().encode(),
        lambda text: text.replace(",48213,0010203", ", 48213.0 ,10203").encode(),
        lambda text: (
            text.replace("(771204)", "\uff08771204\uff09").replace("s P", "s\xa0P").encode()
        ),
    ],
    ids=["semicolons", "tabs", "windows", "capitals", "ids-as-numbers", "wide"],
)
def test_the_upload_is_spelt_as_the_sheet_was_saved(canvas, saved):
    assert canvas.export(saved(CANVAS_SHEET)) == saved(CANVAS_UPLOAD)
    assert "0 new, 0 resubmitted, 2 unchanged" in canvas.take(CANVAS, saved(CANVAS_SHEET)).headline
    canvas.take(CANVAS, CANVAS_SHEET)


def test_titles_and_gaps_stay_in_ones_own_sheet_but_not_in_an_upload(canvas):
    def untidy(text):
        return "Stats 101, spring\n\n" + text.replace("\n", "\n,,\n\n").rstrip(",\n")

    assert canvas.export(untidy(CANVAS_SHEET)) == CANVAS_UPLOAD
    own = "Username,Clustering /10,Quiz\naokafor,{},1\nslee,3,2\nTotal,=SUM(B:B),3"
    assert canvas.export(untidy(own.format(""))) == untidy(own.format(2))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Clustering (", "Lab 3 (", r"--column.*Quiz 1 \(771100\); Lab 3 \(771204\)"),
        ("Quiz 1", "Lab 2: clustering", "--column"),
        ("25.00", "0", "--out-of"),
        (",48377,", ",4.8E+04,", "row 5: a spreadsheet has turned an id"),
        (",48377,", ",48213,", "another row also has the id"),
        ('"Lee, Sam"', "Lee, Sam, Jr", "row 6"),
        ("Student,ID,SIS User ID,SIS Login ID", "A,B,C,D", "no header row"),
    ],
)
def test_an_ambiguous_sheet_gets_a_message_that_names_the_cause(canvas, old, new, cause):
    with pytest.raises(UserError, match=cause):
        canvas.export(CANVAS_SHEET.replace(old, new))


def test_a_column_is_chosen_by_title_or_number(canvas):
    sheet, filled = (text.replace("Clustering", "Lab 3") for text in (CANVAS_SHEET, CANVAS_UPLOAD))
    for column in ("lab 3", "771204", "Lab 3 (771204)"):
        assert canvas.export(sheet, column=column) == filled
    own = "Email,Student ID,Clustering\n,10203,\n,0010204,\n"
    assert canvas.export(own, out_of=10) == "Email,Student ID,Clustering\n,10203,2\n,0010204,1\n"


def test_a_lone_column_of_other_marks_and_a_file_in_the_way_are_not_overwritten(canvas):
    midterm = "Student,ID,Section,Midterm (5)\nPoints Possible,,,20\nAda,48213,A,15\n"
    with pytest.raises(UserError, match="--column"):
        canvas.export(midterm)
    (canvas.beside / "out.csv").write_text(midterm)
    canvas.export()
    assert midterm.encode() in [path.read_bytes() for path in canvas.beside.glob("out.csv.*.bak")]


WRITERS = {
    "export": lambda lms, path: export_marks(*lms.opened, path),
    "export --into": lambda lms, path: export_marks(*lms.opened, path, lms.sheet(CANVAS_SHEET)),
    "feedback": lambda lms, path: export_feedback(*lms.opened, path),
    "handout": lambda lms, path: write_handout(*lms.opened, path),
    "report": lambda lms, path: write_report(*lms.opened, path),
    "gradescope": lambda lms, path: write_bundle(lms.opened[1], path),
}


def test_every_command_keeps_a_foreign_file_and_replaces_its_own(canvas):
    for command, write in WRITERS.items():
        path = canvas.beside / f"{command}.zip"
        path.write_text(CANVAS_SHEET)
        said = [write(canvas, path).remarks for _ in range(2)]
        [kept] = canvas.beside.glob(f"{path.name}.*.bak")
        assert kept.read_text() == CANVAS_SHEET, command
        assert [str(kept) in "".join(remarks) for remarks in said] == [True, False]


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "A note of mine\r\n",
        lambda text: text.replace("marked", "ask me"),
    ],
    ids=["a-line-added", "a-cell-changed"],
)
def test_what_was_typed_into_an_earlier_export_is_kept(canvas, tmp_path, edit):
    path, fresh = tmp_path / "marks.csv", canvas.export()
    path.write_bytes(edit(fresh).encode())
    export_marks(*canvas.opened, path)
    assert path.read_bytes().decode() == fresh
    assert (tmp_path / "marks.csv.1.bak").read_bytes().decode() == edit(fresh)


@pytest.mark.parametrize(
    "sheet",
    [CANVAS_SHEET, CANVAS_UPLOAD + '"Lee, Sam",48400,,,A,9\n'],
    ids=["whole", "one-more-row"],
)
def test_an_upload_written_over_its_own_sheet_leaves_the_whole_sheet_beside_it(
    canvas, tmp_path, sheet
):
    path = tmp_path / "grades.csv"
    path.write_bytes(sheet.encode())
    assert "all your rows and columns" in export_marks(*canvas.opened, path, path).remarks[-1]
    export_marks(*canvas.opened, path, path)
    assert {each.name: each.read_bytes().decode() for each in tmp_path.iterdir()} == {
        "grades.csv": CANVAS_UPLOAD,
        "grades.csv.1.bak": sheet,
    }


def test_canvas_gets_no_cell_that_could_undo_a_later_change(canvas):
    sheet = (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,"
        "Clustering (7),Essay (8),Override Score\n"
        "Points Possible,,,,,,,,10,5,\n"
        "Okafor,Ada,48213,,aokafor,i1,A,Dyslexia,,4,90\n"
        "Lee,Sam,48400,,slee,i2,A,,3,,\n"
        "Roy,Kit,48401,,kroy,i3,A,,,,\n"
    )
    assert canvas.export(sheet) == (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Clustering (7)\n"
        "Points Possible,,,,,,,10\n"
        "Okafor,Ada,48213,,aokafor,i1,A,2\n"
    )
    left = canvas.said["Left as it is in Canvas, as handed in nothing"]
    assert left == ["Sam Lee (slee)", "Kit Roy (kroy)"]


def test_an_excuse_stands_and_a_replaced_mark_is_reported(canvas):
    sheet = CANVAS_SHEET.replace("7.50,,", "7.50,EX,").replace("EX,,", "EX,9,")
    assert canvas.export(sheet) == CANVAS_UPLOAD.replace(
        '"Okafor, Ada",48213,0010203,aokafor,A,5\n', ""
    )
    assert canvas.said["Left excused"] == ["Okafor, Ada (aokafor)"]
    assert canvas.said["Replaced an earlier mark"][0].endswith("9 -> 2.5")


def test_unfinished_work_stays_blank_and_is_listed(lms, course):
    works = {
        "done": RIGHT,
        "prose": bytes(Book()),
        "broken": b"{",
        "changed": RIGHT,
        "zero": BLANK,
    }
    lms.take({f"{id}.ipynb": work for id, work in works.items()})
    course.regrade()
    sheet = "Username,Clustering /50\n" + "".join(f"{id},\n" for id in [*works, "new", "absent"])
    lms.take({"changed.ipynb": HALF, "new.ipynb": RIGHT}, sheet, day=2)
    assert lms.export(sheet) == sheet.replace("done,", "done,10").replace("zero,", "zero,0")
    assert sorted(map(sorted, lms.said.values())) == [
        ["absent"],
        ["broken", "prose"],
        ["changed", "new"],
    ]
    rows = {row["\ufeffstudent"]: row for row in csv.DictReader(io.StringIO(lms.export()))}
    assert lms.totals() == {"done": 20, "zero": 0}
    assert [rows[id]["kmeans"] for id in ("prose", "broken", "absent")] == ["20", "", ""]
    lms.feedback()
    assert {page.stem for page in (lms.beside / "back").iterdir()} == set(works) - {"changed"}


def test_students_text_cannot_become_a_formula(lms, course):
    lms.take({"@a.ipynb": RIGHT}, 'Username,Name,Email\n@a,"=SUM(1);+2",-1@example.edu\n')
    course.regrade()
    assert "\n'@a,'=SUM(1);'+2,,'-1@example.edu," in lms.export()


def test_moodle_takes_back_its_worksheet_in_any_language_and_a_zip(lms, course):
    lms.take(MOODLE)
    course.regrade()
    filled = MOODLE_SHEET.replace('grading",,', 'grading",5,').replace('late",,', 'late",2.5,')
    assert lms.export(MOODLE_SHEET).splitlines() == filled.splitlines()[:3]
    german = 'ID,Status,Bewertung,Bestwertung,Zuletzt geändert\nTeilnehmer/in5513,Abgegeben,{},"25,00",-\n'
    assert lms.export(german.format("")) == german.format('"2,5"')
    locked = german.format("").replace(",-", ",Nein,-").replace("wertung,Z", "wertung,Änderbar,Z")
    assert lms.export(locked).splitlines() == locked.splitlines()[:1]
    with pytest.raises(UserError, match="another Moodle assignment"):
        lms.export(MOODLE_SHEET.replace("551", "661"))
    lms.feedback()
    assert set(members(lms.beside / "back.zip")) == {
        "Ada Okafor_5512_assignsubmission_file_/feedback.html",
        "Zoë Brontë_5513_assignsubmission_file_/feedback.html",
    }


def test_blackboard_takes_back_its_quoted_sheet_and_gets_a_folder(lms, course):
    lms.take(BLACKBOARD)
    course.regrade()
    filled = (
        '"Last Name","First Name","Username","Student ID","Last Access","Availability",'
        '"Lab_3 [Total Pts: 25 Score] |904417"\n'
        '"Okafor","Ada","a_okafor","1002003","2027-03-01 16:12:09","Yes","5"\n'
        '"Brontë","Zoë","00417","0002004","2027-03-01 10:00:00","Yes","2.5"\n'
    )
    comments = BLACKBOARD_SHEET.replace('"\n', '","Feedback to Learner"\n')
    assert lms.export(comments) == filled
    assert lms.export(BLACKBOARD_SHEET) == filled
    assert lms.export(BLACKBOARD_SHEET.replace('"00417"', "417")) == filled.replace(
        '"00417"', "417"
    )
    lms.feedback()
    assert {page.name for page in (lms.beside / "back").iterdir()} == {
        "a_okafor.html",
        "00417.html",
    }


GROUPS = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade
Participant 7,Ada Okafor,ada@example.edu,Submitted,Team Blue,{0},100
Participant 8,Zoë Brontë,zoe@example.edu,Submitted,Team Blue,{0},100
Participant 31,Sam Lee,sam@example.edu,No submission,Team Red,,100
"""


def test_a_group_is_marked_once_and_only_its_members_get_the_mark(lms, course):
    files = {"Team Blue_31_assignsubmission_file/lab.ipynb": RIGHT}
    lms.take(files)
    assert "Graded 1 submission" in course.regrade()
    assert lms.export(GROUPS.format("")).splitlines() == GROUPS.format(20).splitlines()[:3]
    lms.take(files, GROUPS.format(""))
    assert lms.totals() == {"ada@example.edu": 20, "zoe@example.edu": 20}
    lms.feedback()  # some versions of Moodle would give it to participant 31
    assert [page.suffix for page in (lms.beside / "back").iterdir()] == [".html"]
    assert not (lms.beside / "back.zip").exists()


def test_a_canvas_group_needs_a_group_column_and_a_tutorial_group_is_not_one(lms, course):
    files = {"team_1_48213_9917342_lab.ipynb": RIGHT, "leesam_48400_9917343_lab.ipynb": HALF}
    assert any("Group column" in heading for heading in lms.take(files, CANVAS_SHEET).lists)
    roster = CANVAS_SHEET.replace("Section,", "Section,Group,").replace(",A,", ",A,Team_1,")
    roster = roster.replace("slee,A,Team_1", "slee,A,Tuesday")
    lms.take(files, roster)
    course.regrade()
    filled = CANVAS_UPLOAD.replace("2.5", "5") + '"Lee, Sam",48400,0010205,slee,A,2.5\n'
    assert lms.export(CANVAS_SHEET) == filled
    assert lms.export(roster.replace("Possible,", "Possible,,")) == filled


def test_anonymous_work_gets_its_names_from_a_later_download(lms, course):
    lms.take(
        {"anon_k3F9x_9917342_lab3.ipynb": RIGHT, "LATE_anon_K3f9x_9918001_a.ipynb": HALF},
        CANVAS_SHEET,
    )
    assert "Handed in nothing" not in course.regrade()
    with pytest.raises(UserError, match="download that has the names"):
        lms.export(CANVAS_SHEET)
    lms.feedback()
    assert "anon_k3F9x_9917342_feedback.html" in members(lms.beside / "back.zip")
    assert lms.take(CANVAS).lists["Handed in nothing"] == ["Lee, Sam (slee)"]
    assert lms.export(CANVAS_SHEET) == CANVAS_UPLOAD


CELLS = st.text('ab ,;"\n\té', max_size=5)


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_sheet_is_read_and_filled_as_the_csv_module_would(
    tmp_path_factory, cells, separator, quoting, encoding
):
    def saved(mark):
        text = io.StringIO()
        rows = [["id", "x", "mark", "y"], *(["1", x, mark, y] for x, y in cells)]
        csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    path.write_bytes(saved(""))
    sheet = Sheet(path, lambda row: "mark" in row)
    assert [(row[1], row[3]) for row in sheet.rows] == [(x.strip(), y.strip()) for x, y in cells]
    assert sheet.with_column(2, {row.number: "7.5" for row in sheet.rows}) == saved("7.5")
