"""A lecturer's whole routine on Windows, whose marks must be those that Linux gives."""

import json
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from machines import LINUX
from nbgrader.api import Gradebook

from benchmarks.team import Tab
from clustergrade.commands.demo import sample_class
from clustergrade.content.assignment import SHIPPED
from clustergrade.content.edition_file import write_edition
from downloads import CANVAS, CANVAS_SHEET, HALF, MOODLE_SHEET, RIGHT, write_zip
from helpers import HIERARCHICAL, KMEANS, SOLVED, Book, CourseFolder, zipped
from small_course import set_settings

COURSE = "Cours d'été/stats 101"
COMMENT = "Très bien, 很好"
# This stops by itself at 3 GB, so that it cannot harm the machine if nothing else stops it.
GREEDY = "heap = [b'x' * 10**8 for _ in range(30)]"
WAITS = "import threading\nthreading.Event().wait()"


def with_crlf(data):
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def with_kmeans(code):
    return bytes(Book({"assign": SOLVED["assign"], "kmeans": code}))


# Each student's name, files and automatic marks.
OTHERS = {
    "Åsa Öberg": ({"tout réussi.ipynb": with_crlf(bytes(Book()))}, 90),
    "Łukasz 李": ({"zadanie 第一.py": with_crlf(f"# Déjà vu\n{KMEANS}".encode("cp1252"))}, 20),
    "Hal Hangs": ({"a.ipynb": with_kmeans("def kmeans(k, X):\n    while True: pass")}, 5),
    "Cora Crashes": ({"a.ipynb": with_kmeans("import os\ndef kmeans(k, X):\n    os.abort()")}, 5),
    "Wes Waits": ({"a.ipynb": with_kmeans(f"{WAITS}\n{KMEANS}")}, 25),
    "Gil Greedy": ({"a.ipynb": with_kmeans(f"{GREEDY}\n{KMEANS}")}, 25),
    "Inès Modules": (
        {
            "devoir.ipynb": with_kmeans("open('données.csv').close()\nfrom modèle import kmeans"),
            "modèle.py": KMEANS.encode(),
            "données.csv": "é,1\r\n".encode("cp1252"),
            "aux.csv": b"Windows keeps this name for a device.",
        },
        25,
    ),
    "Con Murphy": ({"Où? <final>.zip": zipped({"été/a:b.ipynb": RIGHT, "été/con.csv": b"1"})}, 20),
}
LOGINS = {name: name.split()[0].lower() for name in OTHERS}
CANVAS_CLASS = CANVAS | {
    f"{LOGINS[name]}_{500 + n}_{9000 + 10 * n + m}_{file}": data
    for n, (name, (files, _)) in enumerate(OTHERS.items())
    for m, (file, data) in enumerate(files.items())
}
CANVAS_ROSTER = CANVAS_SHEET + "".join(
    f"{name},{500 + n},,{LOGINS[name]},A,,,\n" for n, name in enumerate(OTHERS)
)
RESUBMISSION = {"okaforada_48213_9917999_lab3 révisé.ipynb": HALF}
SAMPLES = sample_class(HIERARCHICAL)
# An id that is unlike her own would be flagged, and would keep her out of the sheet.
AS_ZOE = SAMPLES["demo-dev"].replace(b"demo-dev", b"zoe")
MOODLE_CLASS = {
    "Ada Okafor_5512_assignsubmission_file/arbres.ipynb": SAMPLES["demo-ada"],
    "Zoë Brontë_5513_assignsubmission_file_/à rendre/hiérarchie.ipynb": AS_ZOE,
}


@contextmanager
def marking(machine, course, name):
    """Run `mark`, and yield a tab that asks its server what the page would."""
    with machine.start([*machine.clustergrade, "mark", name], course) as server:
        try:
            line = next(line for line in server.stdout if line.startswith("Mark at"))
            address = line.split()[-1]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<html" in direct.open(address, timeout=120).read()
            yield Tab(address)
        finally:
            server.kill()


def mark_the_reasons(tab):
    for task in HIERARCHICAL.worksheet.tasks:
        if task.prose:
            tab.open(f"question:{task.id}")
            while tab.card:
                tab.change("typed", text="1")
                tab.change("note", text=COMMENT)
                tab.open()


def routine(machine, top):
    """Go from `init` to `feedback` for a Canvas class and a Moodle class, noting what is said."""
    course, downloads, said = top / COURSE, top / "Téléchargements", {}
    downloads.mkdir()
    write_zip(downloads / "dépôts 1.zip", CANVAS_CLASS)
    write_zip(downloads / "dépôts 2.zip", CANVAS_CLASS | RESUBMISSION, day=2)
    write_zip(downloads / "moodle.zip", MOODLE_CLASS)
    (downloads / "élèves.csv").write_bytes(with_crlf(CANVAS_ROSTER.encode()))
    (downloads / "moodle.csv").write_bytes(with_crlf(MOODLE_SHEET[1:].encode("cp1252")))
    there = "../../Téléchargements"
    canvas, moodle = f"{there}/élèves.csv", f"{there}/moodle.csv"
    unconfined = [] if machine is LINUX else ["--no-sandbox"]

    write_edition(course, "")  # both machines need the one that the samples were typed for
    said["init"] = machine.at(top)("init", COURSE)
    with Gradebook(f"sqlite:///{course}/gradebook.db", "stats-101") as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2999-03-01 17:00 UTC")
    set_settings(CourseFolder(course, sandbox=None), late='timezone = "Europe/Paris"')
    for folder in ("assignments", "reference"):  # as a Windows editor saves them
        for path in [*(course / folder).rglob("*.py"), *(course / folder).rglob("*.toml")]:
            path.write_bytes(with_crlf(path.read_bytes()))
    steps = {
        "build": ["build"],
        "handout": ["handout", "clustering", "-o", "énoncé 1.zip"],
        "upgrade": ["upgrade", "clustering"],
        "extend": ["extend", "clustering", "hal", "--until", "2999-03-08 5pm"],
        "import": ["import", "clustering", f"{there}/dépôts 1.zip", "--roster", canvas],
        "grade": ["grade", "clustering", "--jobs", "2", *unconfined],
        "grade again": ["grade", "clustering", *unconfined],
        "import again": ["import", "clustering", f"{there}/dépôts 2.zip"],
        "build again": ["build", "clustering"],
        "grade the change": ["grade", "clustering", *unconfined],
        "report": ["report", "clustering"],
        "export": ["export", "clustering", "--into", canvas, "-o", "notes d'été.csv"],
        "feedback": ["feedback", "clustering"],
        "history": ["history", "clustering", "hal"],
        "gradescope": ["gradescope", "clustering", "-o", "correcteur é.zip"],
        "import moodle": [
            *("import", "hierarchical", f"{there}/moodle.zip", "--roster", moodle),
            *("--timezone", "Europe/Paris"),
        ],
        "grade moodle": ["grade", "hierarchical", "--jobs", "1", *unconfined],
    }
    for step, arguments in steps.items():
        said[step] = machine.at(course)(*arguments)
    with marking(machine, course, "hierarchical") as tab:
        mark_the_reasons(tab)
    machine.at(course)("export", "hierarchical", "--into", moodle, "-o", "moodle.csv")
    machine.at(course)("feedback", "hierarchical")
    machine.at(course)("export", "-o", "totaux.csv")
    return SimpleNamespace(course=course, said=said)


@pytest.fixture(scope="module")
def both(windows, tmp_path_factory):
    folders = [tmp_path_factory.mktemp(name) for name in ("windows", "linux")]
    with ThreadPoolExecutor() as threads:
        return list(threads.map(routine, [windows, LINUX], folders))


def scores(course, name):
    """Each student's automatic mark for each question."""
    with Gradebook(f"sqlite:///{course}/gradebook.db") as gradebook:
        return {
            # Windows cannot have a folder called "con".
            each.student.id.removeprefix("_"): {
                grade.name: grade.auto_score for grade in each.notebooks[0].grades
            }
            for each in gradebook.assignment_submissions(name)
        }


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", ["clustering", "hierarchical"])
def test_every_mark_is_the_one_that_linux_gives(both, name):
    on_windows, on_linux = (scores(each.course, name) for each in both)
    assert on_windows == on_linux


def test_hangs_crashes_and_odd_names_cost_only_what_they_touch(both):
    found = scores(both[0].course, "clustering")
    totals = {id: round(sum(filter(None, marks.values()))) for id, marks in found.items()}
    expected = {LOGINS[name]: total for name, (_, total) in OTHERS.items()}
    assert totals == expected | {"aokafor": 10, "0010204": 10}


@pytest.mark.parametrize(("student", "note"), [("wes", "did not finish"), ("gil", "out of memory")])
def test_endless_waits_and_appetites_are_stopped(both, student, note):
    for each in both:
        page = each.course / "feedback" / student / "clustering/clustering.html"
        assert note in page.read_text("utf-8")


def test_only_what_changed_is_graded_again(both):
    said = both[0].said
    assert "Graded 10 submissions" in said["grade"]
    assert "Graded 0 submissions" in said["grade again"]
    assert "Graded 1 submission " in said["grade the change"]


@pytest.mark.parametrize("sheet", ["notes d'été.csv", "moodle.csv"])
def test_the_sheets_to_upload_are_the_same(both, sheet):
    on_windows, on_linux = ((each.course / sheet).read_bytes() for each in both)
    assert on_windows == on_linux
    assert on_windows.count(b"\r\n") >= 3


@pytest.mark.parametrize(
    "name", ["énoncé 1.zip", "clustering-feedback.zip", "hierarchical-feedback.zip"]
)
def test_the_zips_hold_the_same_files(both, name):
    on_windows, on_linux = (members(each.course / name) for each in both)
    assert set(on_windows) == set(on_linux)


def test_the_totals_are_the_same_but_for_an_id_that_windows_keeps_for_a_device(both):
    on_windows, on_linux = ((each.course / "totaux.csv").read_bytes() for each in both)
    rows = on_windows.replace(b"\n_con,", b"\ncon,").splitlines()
    assert sorted(rows) == sorted(on_linux.splitlines())
    assert len(rows) > 10


def test_line_ends_are_no_edit_and_an_extension_is_recorded(both):
    for each in both:
        assert "clustering has all the shipped fixes" in each.said["upgrade"]
        assert "end of the extension: 2999-03-08 17:00 CET" in each.said["history"]


def test_a_markers_comment_reaches_the_student(both):
    pages = members(both[0].course / "hierarchical-feedback.zip").values()
    assert [COMMENT in page.decode() for page in pages] == [True, True]


def test_the_handout_is_the_same_whatever_the_line_ends(both):
    name = "clustering/clustering.ipynb"
    stock = (SHIPPED / "student_template" / name).read_bytes()
    assert members(both[0].course / "énoncé 1.zip")[name] == stock


def test_the_gradescope_zip_suits_linux(both):
    on_windows, on_linux = (members(each.course / "correcteur é.zip") for each in both)
    assert set(on_windows) == set(on_linux)
    for script in ("setup.sh", "run_autograder"):
        assert on_windows[script] == on_linux[script]
    assert b"pyseccomp" in on_windows["requirements.txt"]


def test_the_report_names_the_same_mistakes(both):
    for each in both:
        assert "timeout" in (each.course / "clustering-report.html").read_text("utf-8")


def test_no_advice_names_nbgraders_exchange(both):
    assert "clustergrade handout clustering" in both[0].said["init"]
    assert "`nbgrader " not in "".join(both[0].said.values())


def test_grade_stops_unless_told_to_do_without_isolation(both, windows):
    said = windows.at(both[0].course)("grade", "clustering", "--force", ok=False)
    assert said.splitlines()[-1].endswith("add --no-sandbox.")
    assert "Traceback" not in said


def test_a_sheet_that_is_open_elsewhere_is_named(both, windows):
    course = both[0].course
    holder = "with open('ouvert.csv', 'w'): print('open', flush=True); input()"
    with windows.start([*windows.python, "-c", holder], course) as excel:
        assert "open\n" in excel.stdout
        said = windows.at(course)("export", "clustering", "-o", "ouvert.csv", ok=False)
        excel.communicate("\n")
    assert ": ouvert.csv. Another program, such as Excel, may have it open." in said
    assert [path.name for path in course.glob("*ouvert*")] == ["ouvert.csv"]


def test_a_course_with_one_worksheet(windows, tmp_path):
    assert "with: hierarchical." in windows.at(tmp_path)("init", COURSE, "hierarchical")


def test_an_assignment_of_ones_own(windows, tmp_path):
    windows.at(tmp_path)("init", COURSE, "--empty")
    course = tmp_path / COURSE
    clustergrade = windows.at(course)
    clustergrade("new", "spread")
    worksheet = course / "assignments/spread/worksheet.py"
    text = worksheet.read_text("utf-8").replace("Spread", "Écart 方差", 1)
    worksheet.write_bytes(with_crlf(text.encode("utf-8-sig")))  # as Notepad once saved it
    clustergrade("build", "spread")
    assert "all as expected" in clustergrade("verify", "spread", "--jobs", "2")
    released = json.loads((course / "release/spread/spread.ipynb").read_bytes())
    source = "".join(line for cell in released["cells"] for line in cell["source"])
    assert "Écart 方差" in source
    assert "\r" not in source
