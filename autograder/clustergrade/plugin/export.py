"""`nbgrader export`, with fresh late penalties, unfinished scores blank, and a private file."""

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
from ..lms.standing import obstacle_to_total
from .bridge import changed


class Export(ExportPlugin):
    """Makes the course's own exporter, with our safeguards."""

    def __new__(cls, /, **options: Any) -> Any:
        own = options["parent"].config.ExportApp.get("plugin_class", CsvExportPlugin)
        if isinstance(own, str):
            own = import_item(str(own))
        if own in (cls, CsvExportPlugin):
            bases: tuple[type, ...] = (_BlankingCsv,)
        elif issubclass(own, CsvExportPlugin):
            bases = (own, _BlankingCsv)  # so its `super().export` writes the blanks
        else:
            bases = (own,)
        return type(own.__name__, (_Safeguards, *bases), {})(**options)


class _Safeguards(ExportPlugin):
    """A mixin that goes in front of any exporter, and finds the scores that are not final."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(self.parent.coursedir, self.config)
        self.not_final = {}  # the reason for each such score, by assignment and student
        self.left_blank = False
        ours = [name for name in assignment_names(course.root) if _is_among(name, self.assignment)]
        self.has_our_marks = bool(ours)
        if not ours:
            super().export(gradebook)
            return
        with course.lock(), umask(deny=course.outsiders):
            for name in ours:
                for student, obstacle in _refresh_and_find_obstacles(
                    course, name, gradebook
                ).items():
                    if _is_among(student, self.student):
                        self.not_final[name, student] = obstacle
            gradebook.db.commit()  # so that it reads the late penalties afresh
            super().export(gradebook)
        if Path(self.to).is_file():  # the umask does not affect a file that was there already
            make_private(course, Path(self.to))
        outcome = "Left blank" if self.left_blank else "Exported, but NOT FINAL"
        for (name, student), obstacle in self.not_final.items():
            self.log.warning("%s: %s for %r: %s", outcome, name, student, obstacle)


class _BlankingCsv(CsvExportPlugin):
    """Writes stock's own CSV, without the scores that `_Safeguards` found not to be final."""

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
    """Whether `--assignment` or `--student` selects this name. If not given, each selects all."""
    return not chosen or name in map(str, chosen)


def _refresh_and_find_obstacles(course: Course, name: str, gradebook: Gradebook) -> dict[str, str]:
    """Update the late penalties, and return the reason for each score that is not final."""
    assignment, students = Assignment(course.root, name), course.students(name)
    try:
        with MarkStore(course, assignment) as mark_store:
            marks = mark_store.refresh_marks()
            outdated = Writer(course, assignment, mark_store).outdated(students)
    except UserError as error:
        # None of these marks can be trusted, but the course's other assignments can still go out.
        graded = [submission.student.id for submission in gradebook.assignment_submissions(name)]
        return dict.fromkeys([*students, *graded], str(error))
    reasons = {}
    for student in sorted({*students, *marks}):
        current_marks = None if student in outdated else marks.get(student)
        if obstacle := obstacle_to_total(current_marks):
            reasons[student] = obstacle.explanation
    return reasons


def _without_scores(rows: str, name: str, student: str) -> str:
    """Return stock's CSV with one student's scores for one assignment made blank.

    Stock quotes nothing, so a comma in a name shifts the columns. The row is therefore matched from
    both ends: it starts with the assignment, two dates and the student, and it ends with three
    scores and the maximum.
    """
    start = rf"{re.escape(name)},[^,\n]*,[^,\n]*,{re.escape(student)},"
    scores = r",[\d.e+-]+" * 3
    return re.sub(rf"(?ms)^({start}.*?){scores}(,[\d.e+-]+)$", r"\1,,,\2", rows, count=1)
