"""Made-up downloads and sheets, in each system's format."""

import csv
import io
import zipfile
from pathlib import Path

from clustergrade.commands.export import export_marks
from clustergrade.commands.feedback import export_feedback
from clustergrade.commands.import_ import import_download
from helpers import SOLVED, Book, kmeans_only

RIGHT = bytes(kmeans_only())  # 20 of 100
HALF = bytes(Book({"assign": SOLVED["assign"], "means": SOLVED["means"]}))  # 10
BLANK = bytes(Book({}))

CANVAS = {
    "okaforada_48213_9917342_lab3.ipynb": RIGHT,
    "núñezde_la_rosamaría_LATE_48377_9918001_2027_03_lab (1).ipynb": HALF,
    "leesam_48400_text.html": b"<p>See my email</p>",
}
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (771100),Clustering (771204),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,25.00,(read only)
"Okafor, Ada",48213,0010203,aokafor,A,7.50,,75.00
"Núñez de_la_Rosa, María",48377,0010204,,A,EX,,
"Lee, Sam",48400,0010205,slee,A,=1+1,,
"""
CANVAS_UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Clustering (771204)
    Points Possible,,,,,25.00
"Okafor, Ada",48213,0010203,aokafor,A,5
"Núñez de_la_Rosa, María",48377,0010204,,A,2.5
"""
MOODLE = {
    "Ada Okafor_5512_assignsubmission_file/lab3.ipynb": RIGHT,
    "Zoë Brontë_5513_assignsubmission_file_/work/lab_3.ipynb": HALF,
    "Zoë Brontë_5513_assignsubmission_onlinetext/onlinetext.html": b"<p>Sorry</p>",
}
MOODLE_SHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed","Last modified (submission)","Last modified (grade)"
"Participant 5512","Ada Okafor",ada@example.edu,"Submitted for grading",,25.00,Yes,"Monday, 1 March 2027, 4:12 PM",-
"Participant 5513","Zoë Brontë",zoe@example.edu,"Submitted for grading - 2 days late",,25.00,Yes,"Wednesday, 3 March 2027, 6:00 PM",-
"Participant 5514","Sam Lee",sam@example.edu,"No submission",,25.00,Yes,-,-
"""
BLACKBOARD = {
    "Lab_3_a_okafor_attempt_2027-02-27-09-00-00_lab3.ipynb": BLANK,
    "Lab_3_a_okafor_attempt_2027-03-01-16-12-09_lab3.ipynb": RIGHT,
    "Lab_3_a_okafor_attempt_2027-03-01-16-12-09.txt": b"Name: Ada Okafor (a_okafor)\r\nAssignment: Lab_3\r\n",
    "Lab_3_00417_poging_2027-03-01-10-00-00_my_lab_2.ipynb": HALF,
}
BLACKBOARD_SHEET = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability","Total [Total Pts: up to 1,025 Score] |904400","Lab_3 [Total Pts: 25 Score] |904417"
"Okafor","Ada","a_okafor","1002003","2027-03-01 16:12:09","Yes","","Needs Grading"
"Brontë","Zoë","00417","0002004","2027-03-01 10:00:00","Yes","",""
"Lee","Sam","slee","1002005","","Yes","",""
"""


def write_zip(path, files, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name, (2027, 3, day, 12, 0, 0)) if type(name) is str else name
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return path


def write_tree(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


class Lms:
    """`import`, `export` and `feedback` on a course, without starting Python again."""

    def __init__(self, course):
        self.course, self.beside = course, course.path.parent

    @property
    def opened(self):
        return self.course.opened

    def sheet(self, text):
        path = self.beside / "sheet.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def take(self, files, roster=None, zone=None, day=1):
        path = files if isinstance(files, Path) else write_zip(self.beside / "in.zip", files, day)
        return import_download(*self.opened, path, roster and self.sheet(roster), zone)

    def export(self, into=None, **options):
        path = self.beside / "out.csv"
        notices = export_marks(*self.opened, path, into and self.sheet(into), **options)
        self.said, self.remarks = notices.lists, notices.remarks
        return path.read_bytes() if isinstance(into, bytes) else path.read_bytes().decode()

    def totals(self):
        rows = csv.DictReader(io.StringIO(self.export()))
        return {row["\ufeffstudent"]: float(row["total"]) for row in rows if row["total"]}

    def feedback(self):
        return export_feedback(*self.opened, self.beside / "back")

    def notebooks(self):
        found = self.course.path.glob("submitted/*/clustering/clustering.ipynb")
        return {path.parts[-3]: path.read_bytes() for path in found}

    def snapshot(self):
        files = [
            p for top in ("submitted", "attempts") for p in (self.course.path / top).rglob("*")
        ]
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in files
        }

    def kept(self, student):
        found = (self.course.path / "attempts" / student).rglob("*.ipynb")
        return {path.read_bytes() for path in found}
