"""Stock nbgrader's commands neither leak, lose nor misreport anything of our assignments."""

import csv
import io
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir
from datetime import datetime

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.utils import notebook_hash

from clustergrade.gradebook.course import Course
from helpers import KMEANS, LATER, ON_TIME, Book, kmeans_only

NOTEBOOK = "clustering.ipynb"
SOLUTIONS = f"source/clustering/{NOTEBOOK}"
SECRET = "Only instructors may read this."


def buttons(course):
    """What the formgrader's buttons call."""
    opened = Course.open(course.path)
    return NbGraderAPI(opened.directory, config=opened.config)


def pressed(outcome):
    assert outcome["success"], outcome
    return outcome.get("log", "")


def inbound(course, student, files=None, timestamp=ON_TIME):
    """As `nbgrader submit` leaves it. Without `files`, only the path is given."""
    folder = course.path / f"exchange/stats101/inbound/{student}+clustering+{timestamp}+random"
    folder.parent.mkdir(parents=True, exist_ok=True)
    if files is not None:
        folder.mkdir()
        receipts = {"timestamp.txt": timestamp.encode(), "submission_secret.txt": student.encode()}
        for name, data in (receipts | files).items():
            (folder / name).write_bytes(bytes(data))
    return folder


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, bytes(data))
    return buffer.getvalue()


def contents(*folders):
    """Whatever can be read there, through links too."""
    paths = [path for folder in folders for path in folder.rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def rows(path):
    with path.open() as file:
        return {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}


def is_private(path):
    return path.stat().st_mode & 0o077 == 0


RIGHT = {
    "plain": {NOTEBOOK: kmeans_only(), "mine.html": b""},
    "renamed": {"clustering (1).ipynb": kmeans_only()},
    "script": {"answers.py": KMEANS.encode()},
    "zip[1]": {"work.zip": zipped(NOTEBOOK, kmeans_only())},
}
LINKED = ["to-file", "hard", "pipe", "whole-folder", "to-folder"]


@pytest.fixture(scope="module")
def graded_course(new_course, tmp_path_factory):
    """Collected and autograded by nbgrader, at a path that is full of glob characters."""
    course = new_course(tmp_path_factory.mktemp("term") / "[2027] a*b")
    solutions, private = course.path / SOLUTIONS, course.path / "source/private.txt"
    private.write_text(SECRET)
    for student, files in RIGHT.items():
        inbound(course, student, files)
    inbound(course, "empty", {})
    inbound(course, "prose", {NOTEBOOK: kmeans_only().answer("linkage-why", "It chains.")})
    (inbound(course, "to-file", {}) / NOTEBOOK).symlink_to(solutions)
    (inbound(course, "to-folder", {}) / "work").symlink_to(solutions.parent)
    (inbound(course, "hard", {}) / NOTEBOOK).hardlink_to(solutions)
    os.mkfifo(inbound(course, "pipe", {}) / NOTEBOOK)
    inbound(course, "whole-folder").symlink_to(solutions.parent)
    inbound(course, "dangling").symlink_to(course.path / "nowhere")
    folder = inbound(course, "receipts", {NOTEBOOK: kmeans_only()}, LATER)
    (folder / "deep/er").mkdir(parents=True)
    for name in ("timestamp.txt", "submission_secret.txt", "deep/er/notes.html"):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(private)
    course.said = course.nbgrader("collect", "clustering").stderr
    # An exchange that unpacks archives could put a link here, out of our collect's sight.
    (course.hand_in("unpacked", kmeans_only()) / "notes.html").symlink_to(private)
    course.said += course.nbgrader("autograde", "clustering").stderr
    return course


@pytest.fixture
def course(graded_course, tmp_path):
    """A copy for one test to change."""
    path = tmp_path / "[copy]" / "stats101"
    shutil.copytree(graded_course.path, path, True, shutil.ignore_patterns("inbound"))
    return type(graded_course)(path, graded_course.sandbox)


def test_collect_takes_nothing_that_is_not_the_students_own(graded_course):
    course = graded_course
    found = contents(*(course.path / step for step in ("submitted", "autograded", "feedback")))
    del found[course.path / "submitted/unpacked/clustering/notes.html"]  # it was not collected
    assert (course.path / SOLUTIONS).read_bytes() not in found.values()
    assert [path for path, data in found.items() if SECRET.encode() in data] == []
    scores = course.scores()
    for student in LINKED:
        assert scores[student] == 0
        assert course.awaiting(student)
    for student in [*LINKED, "dangling"]:
        assert f"Not collected: '{student}+" in course.said
    assert scores["receipts"] == 20
    assert (course.path / "submitted/receipts/clustering/timestamp.txt").read_text() == LATER


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_hard_link_is_collected_only_if_the_file_is_the_students(course):
    folder = inbound(course, "ann", {"mine.ipynb": kmeans_only()})
    (course.path / "backup.ipynb").hardlink_to(folder / "mine.ipynb")
    for path in [folder, *folder.iterdir()]:
        os.chown(path, 65534, 65534)
    # As a hard link to the solutions looks once `build` has replaced them.
    shutil.copy(course.path / SOLUTIONS, folder / NOTEBOOK)
    pressed(buttons(course).collect("clustering"))
    collected = {path.name for path in contents(course.path / "submitted/ann")}
    assert collected == {"mine.ipynb", "timestamp.txt", "submission_secret.txt"}


def test_autograde_gives_the_marks_that_grade_does_whatever_was_handed_in(graded_course, course):
    before = course.scores()
    assert {student: before[student] for student in RIGHT} == dict.fromkeys(RIGHT, 20)
    assert "'empty' needs a look" in graded_course.said
    assert f"{len(before)} unchanged" in course.regrade()


def test_the_buttons_lose_nothing_of_graded_work(course):
    course.mark("script", "check-kmeans", 19)
    before, api = course.scores(), buttons(course)
    for student in ("script", "zip[1]"):
        assert "Graded 1 of 1" in pressed(api.autograde("clustering", student))
        assert (course.path / "autograded" / student / "clustering" / NOTEBOOK).exists()
    shutil.rmtree(course.path / "feedback/renamed")
    pressed(api.generate_feedback("clustering"))
    assert course.scores() == before
    assert "<b>19</b> / 100" in course.page("script").read_text()
    assert course.page("renamed").exists()
    assert not list(course.path.glob("feedback/**/mine.html"))
    assert not api.autograde("clustering", "nobody")["success"]


def test_generate_makes_what_build_makes(course):
    built = contents(course.path / "release")
    (course.path / "release/clustering" / NOTEBOOK).write_text("spoilt")
    course.nbgrader("generate_assignment", "clustering/", "--force")
    shutil.rmtree(course.path / "release/hierarchical")
    pressed(buttons(course).generate_assignment("hierarchical"))
    assert contents(course.path / "release") == built

    course.edit(SOLUTIONS, "Time to see", "My edit")
    assert "was edited by hand" in buttons(course).generate_assignment("clustering")["log"]
    assert contents(course.path / "release") == built


def test_generated_solutions_are_private(course):
    (course.path / "solution").rmdir()
    course.nbgrader("generate_solution", "clustering", "--Execute.enabled=False")
    assert "def kmeans" in (course.path / "solution/clustering" / NOTEBOOK).read_text()
    assert is_private(course.path / "solution")
    assert is_private(course.path / "solution/clustering")


def test_release_feedback_sends_each_page_under_the_students_own_name(course):
    course.mark("renamed", "check-kmeans", 17)
    course.nbgrader("release_feedback", "clustering")
    sent = course.path / "exchange/stats101/feedback"
    page = sent / f"{notebook_hash(secret='renamed', notebook_id='clustering (1)')}.html"
    assert "<b>17</b> / 100" in page.read_text()
    assert page.stat().st_mode & 0o004

    shutil.rmtree(sent)
    pressed(buttons(course).release_feedback("clustering", "zip[1]"))
    only = f"{notebook_hash(secret='zip[1]', notebook_id='clustering')}.html"
    assert [path.name for path in sent.iterdir()] == [only]


def test_export_is_blank_where_a_score_is_not_final(course):
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.hand_in("ungraded", Book())
    course.hand_in("script", {"answers.py": b"# A new version"})
    with course.gradebook() as gradebook:
        gradebook.add_student("ungraded")
        gradebook.add_student("absent")
        gradebook.update_or_create_student("prose", last_name="Smith, Jr")
        gradebook.update_or_create_assignment("clustering", duedate=datetime(2027, 2, 1))
        gradebook.grant_extension("clustering", "plain", weeks=9)
        gradebook.add_assignment("ps1")
    sheet = course.path / "grades.csv"
    sheet.write_text("An earlier export, which all could read.")
    said = course.nbgrader("export").stderr
    assert is_private(sheet)
    assert ",prose,Smith, Jr,,,,,,100.0\n" in sheet.read_text()
    columns = ("raw_score", "late_submission_penalty", "score")
    scores = {key: [row[name] for name in columns] for key, row in rows(sheet).items()}
    assert scores["clustering", "plain"] == ["20.0", "0.0", "20.0"]
    assert scores["clustering", "renamed"] == ["20.0", "20.0", "0.0"]
    for student in ["empty", "ungraded", "script", *LINKED]:
        assert scores["clustering", student] == ["", "", ""]
        assert f"Left blank: clustering for '{student}'" in said
    assert scores["clustering", "absent"] == scores["ps1", "empty"] == ["0.0", "0.0", "0.0"]

    course.edit("assignments/clustering/worksheet.py", "points=20", "points=21")
    said = course.nbgrader("export", "--to=/dev/stdout", "--student=plain")
    assert ",plain,,,,,,,100.0\n" in said.stdout
    assert "clustergrade build clustering" in said.stderr


OWN_CLASSES = """
from pathlib import Path
from nbgrader.exchange import abc, default
from nbgrader.plugins import CsvExportPlugin, ExportPlugin

def record(text):
    with open(Path(__file__).with_name("record.txt"), "a") as file:
        print(text, file=file)

def hook(notebooks, **_):
    record(f"hook {[Path(each).name for each in notebooks]}")

class Collect(default.ExchangeCollect):
    def do_copy(self, src, dest):
        record(f"copied {sorted(each.name for each in Path(src).glob('*.ipynb'))}")
        super().do_copy(src, dest)

class Service(abc.ExchangeReleaseFeedback):
    "Needs what nbexchange does: the released name, and a submitted notebook of that name."
    def init_src(self): pass
    def init_dest(self): pass
    def copy_files(self):
        where, name = self.coursedir, self.coursedir.assignment_id
        for page in Path(where.format_path(where.feedback_directory, ".", ".")).glob(f"*/{name}/*.html"):
            student = page.parts[-3]
            assert page.stem == name
            Path(where.format_path(where.submitted_directory, student, name), f"{page.stem}.ipynb").read_bytes()
            record(f"sent {student} {'<b>17</b>' in page.read_text()}")

class SignedCsv(CsvExportPlugin):
    def export(self, gradebook):
        super().export(gradebook)
        record(Path(self.to).read_text())

class Totals(ExportPlugin):
    def export(self, gradebook):
        Path(self.to).write_text(str(gradebook.find_submission("clustering", "prose").score))
"""


def test_an_instructors_own_classes_keep_working_and_gain_the_safeguards(course, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (course.path / "own.py").write_text(OWN_CLASSES)
    (site / "nbgrader_config.py").write_text(
        'c.ExchangeFactory.release_feedback = "own.Service"\nc.Exchange.timezone = "UTC"\n'
        'c.ExportApp.plugin_class = "own.SignedCsv"\nc.Autograde.post_convert_hook = "own.hook"'
    )
    course.configure('c.ExchangeFactory.collect = "own.Collect"')
    course.configure('del c.Exchange["root"]')  # a web service has no such setting
    env = {"JUPYTER_CONFIG_DIR": str(site)}
    folder = inbound(course, "ann", {"mine.ipynb": kmeans_only()})
    (folder / NOTEBOOK).symlink_to(course.path / SOLUTIONS)
    course.nbgrader("collect", "clustering", f"--Exchange.root={course.path}/exchange", env=env)
    course.nbgrader("autograde", "clustering", env=env)
    course.mark("renamed", "check-kmeans", 17)
    course.nbgrader("release_feedback", "clustering", env=env)
    course.nbgrader("export", "--to=signed.csv", env=env)
    record = (course.path / "record.txt").read_text()
    assert record.startswith("copied ['mine.ipynb']\nhook ['clustering.ipynb', 'mine.ipynb']\nsent")
    assert course.scores()["ann"] == 20
    assert record.count("sent ") == len(course.scores())
    assert "sent renamed True" in record
    assert ",prose,,,,,,,100.0" in record

    said = course.nbgrader("export", "--exporter=own.Totals", "--to=totals.txt", env=env).stderr
    assert (course.path / "totals.txt").read_text() == "20.0"
    assert is_private(course.path / "totals.txt")
    assert "NOT FINAL: clustering for 'prose'" in said


def test_another_assignment_is_collected_as_stock_collects_it(course):
    folder = inbound(course, "ann").with_name(f"ann+ps1+{ON_TIME}+random")
    folder.mkdir()
    (folder / "data.txt").symlink_to(course.path / "source/private.txt")
    (exchange := course.path.parents[1] / "exchange").symlink_to(course.path / "exchange")
    course.configure(f"c.Exchange.root = {str(exchange)!r}")
    pressed(buttons(course).collect("ps1"))
    assert (course.path / "submitted/ann/ps1/data.txt").read_text() == SECRET


def test_a_config_elsewhere_leads_to_the_roots_own(course, tmp_path, monkeypatch):
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    (tmp_path / "home").mkdir()
    (tmp_path / "home/nbgrader_config.py").write_text(
        f"c.CourseDirectory.root = {str(course.path)!r}\n"
        'c.LateSubmissionPlugin.penalty_method = "none"\nc.NbGrader.release_directory = "out"'
    )
    named = Course.open(tmp_path / "home")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "home"))
    with chdir(tmp_path):
        here = Course.open(tmp_path)
    for opened in (named, here):
        assert opened.config.LateSubmissionPlugin.penalty_method == "zero"
        assert opened.directory.course_id == "stats101"
        assert opened.folder("release", "ps1") == course.path / "out/ps1"


def test_a_kill_while_replacing_a_sheet_leaves_the_sheet(tmp_path):
    sheet = tmp_path / "s.csv"
    sheet.write_text("theirs")
    start = (
        "import os, pathlib; from clustergrade.core.files import *; path = pathlib.Path('s.csv');"
    )
    start += "keep_foreign(path, b'ours');"
    subprocess.run([sys.executable, "-c", f"{start} os.kill(os.getpid(), 9)"], cwd=tmp_path)
    assert sheet.read_text() == (tmp_path / "s.csv.1.bak").read_text() == "theirs"
    subprocess.run([sys.executable, "-c", f"{start} write_file(path, b'ours', True)"], cwd=tmp_path)
    assert sheet.read_text() == "ours"
    assert is_private(sheet)
