"""`nbgrader export`: fresh late penalties, a blank for each score that is not final, in private."""

import re
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin, ExportPlugin
from traitlets.utils.importstring import import_item

from ..commands.batch import Writer
from ..content.assignment import Assignment, assignment_names
from ..core.errors import UserError
from ..core.files import umask, write_file
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..gradebook.permissions import make_private
from ..lms.marks import Standing
from ..lms.match_students import Link
from ..lms.roster_index import Person
from .bridge import changed


class Export(ExportPlugin):
    """Makes the course's own exporter, with our safeguards."""

    def __new__(cls, /, **options: Any) -> Any:
        own = options["parent"].config.ExportApp.get("plugin_class", CsvExportPlugin)
        own = import_item(str(own)) if isinstance(own, str) else own
        if own in (cls, CsvExportPlugin):
            bases: tuple[type, ...] = (_BlankingCsv,)
        elif issubclass(own, CsvExportPlugin):
            bases = (own, _BlankingCsv)  # so its `super().export` writes the blanks
        else:
            bases = (own,)
        return type(own.__name__, (_Safeguards, *bases), {})(**options)


class _Safeguards(ExportPlugin):
    """Goes in front of any exporter, whatever it writes and wherever that goes."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(self.parent.coursedir, self.config)
        self.not_final, self.left_blank = {}, False
        ours = [name for name in assignment_names(course.root) if _is_among(name, self.assignment)]
        self.has_our_marks = bool(ours)
        if not ours:
            super().export(gradebook)
            return
        with course.lock(), umask(deny=course.outsiders):
            for name in ours:
                for student, obstacle in _obstacles(course, name, gradebook).items():
                    if _is_among(student, self.student):
                        self.not_final[name, student] = obstacle
            gradebook.db.commit()  # so that it reads the late penalties afresh
            super().export(gradebook)
        if Path(self.to).is_file():  # one that was there already has kept its mode
            make_private(course, Path(self.to))
        outcome = "Left blank" if self.left_blank else "Exported, but NOT FINAL"
        for (name, student), obstacle in self.not_final.items():
            self.log.warning("%s: %s for %r: %s", outcome, name, student, obstacle)


class _BlankingCsv(CsvExportPlugin):
    """Stock's own file, less the scores that `_Safeguards` found not to be final."""

    to: str

    def export(self, gradebook: Gradebook) -> None:
        if not self.has_our_marks:
            super().export(gradebook)
            return
        path = Path(self.to or "grades.csv")
        with tempfile.TemporaryDirectory(prefix="clustergrade-") as scratch:
            draft = Path(scratch, "draft.csv")
            with changed(self, to=str(draft)):
                super().export(gradebook)
            rows = draft.read_text()
            for name, student in self.not_final:
                rows = _without_scores(rows, name, student)
            draft.write_text(rows)
            data = draft.read_bytes()
        if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
            path.write_bytes(data)
        else:
            write_file(path, data, private=True)
        self.to = str(path)
        self.left_blank = True
        self.log.info("Wrote %s", path)


def _is_among(name: str, chosen: list[Any]) -> bool:
    """nbgrader's `--assignment` and `--student` take in everything if they are not given."""
    return not chosen or name in map(str, chosen)


def _obstacles(course: Course, name: str, gradebook: Gradebook) -> dict[str, str]:
    """Why each score that is not final is not. Reading the marks updates the late penalties."""
    assignment, students = Assignment(course.root, name), course.students(name)
    try:
        with MarkStore(course, assignment) as mark_store:
            marks, outdated = (
                mark_store.marks(),
                Writer(course, assignment, mark_store).outdated(students),
            )
    except UserError as error:
        # None of these marks can be trusted, but the course's other assignments can still go out.
        graded = [each.student.id for each in gradebook.assignment_submissions(name)]
        return dict.fromkeys([*students, *graded], str(error))
    standings = [
        Standing(
            student=student,
            person=Person(""),
            link=Link(),
            handed_in=True,
            marks=None if student in outdated else marks.get(student),
            has_deadline=mark_store.due is not None,
        )
        for student in sorted({*students, *marks})
    ]
    return {each.student: each.obstacle for each in standings if each.obstacle}


def _without_scores(rows: str, name: str, student: str) -> str:
    """Stock quotes nothing, so a comma in a name shifts the columns. Count from both ends: a row
    starts with the assignment, two dates and the student, and ends with three scores and the maximum.
    """
    start = rf"{re.escape(name)},[^,\n]*,[^,\n]*,{re.escape(student)},"
    scores = r",[\d.e+-]+" * 3
    return re.sub(rf"(?ms)^({start}.*?){scores}(,[\d.e+-]+)$", r"\1,,,\2", rows, count=1)
