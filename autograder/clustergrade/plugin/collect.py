"""`nbgrader collect`: only the students' own files, and never what a link points to."""

import glob
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nbgrader.exchange import abc, default

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import Course, parse_timestamp
from ..gradebook.globbing import plain_path
from ..gradebook.mark_store import MarkStore
from ..intake.folder import RECEIPTS, TIMESTAMP_FILE
from .bridge import changed, exchange_command
from .inbound import OwnFiles

# A link to this takes the place of whatever was left out, so that grading knows of it. No program
# can follow such a link, since /dev/null is not a folder.
_NOWHERE = "/dev/null/not-collected"


class Collect(abc.ExchangeCollect):
    """Makes the course's own collect command, with our safeguards for an assignment of ours."""

    def __new__(cls, /, **options: Any) -> Any:
        return exchange_command(_Safeguards, "collect", options)


class _Safeguards(abc.ExchangeCollect):
    """A mixin that goes in front of the course's own class, and checks each folder as it is copied.

    Only exchanges that extend nbgrader's default need that. One that is a web service has no folder
    in which a link could be followed.
    """

    def start(self) -> None:
        with ExitStack() as stack:
            # Under the lock, `grade` never sees half of a submission.
            stack.enter_context(Course(self.coursedir, self.config).lock())
            if isinstance(self, default.Exchange):
                root = stack.enter_context(plain_path(Path(self.root)))
                stack.enter_context(changed(self, root=str(root)))
            super().start()

    def init_src(self) -> None:
        super().init_src()
        if not isinstance(self, default.ExchangeCollect):
            return
        if self.before_duedate:
            self._follow_extensions()
        # nbgrader would stop at a link that leads nowhere, and leave the rest of the class.
        for record in list(self.src_records):
            if not os.path.exists(os.path.join(self.inbound_path, record["filename"])):
                self.log.warning("Not collected: %r is a link", record["filename"])
                self.src_records.remove(record)

    def _follow_extensions(self) -> None:
        """Choose the last work before a student's own deadline, where nbgrader uses the class's."""
        course, name = Course(self.coursedir, self.config), self.coursedir.assignment_id
        try:
            with MarkStore(course, Assignment.find(name, course.root)) as mark_store:
                ends = mark_store.extension_ends()
        except UserError as error:
            self.fail(str(error))
        for record in self.src_records:
            if (student := record["username"]) not in ends:
                continue
            for folder in Path(self.inbound_path).glob(f"{glob.escape(student)}+{name}+*"):
                time = parse_timestamp(_time_in_name(folder).encode())
                if time and record["timestamp"] < time <= ends[student]:
                    record.update(filename=folder.name, timestamp=time)

    def do_copy(self, src: str, dest: str, *more: Any, **options: Any) -> None:
        if not isinstance(self, default.ExchangeCollect):
            super().do_copy(src, dest, *more, **options)
            return
        source, files = Path(src), OwnFiles(self.coursedir)
        with tempfile.TemporaryDirectory(prefix="clustergrade-") as scratch:
            checked = Path(scratch, source.name)
            files.copy(source, checked)
            _mend_receipts(checked)
            super().do_copy(str(checked), dest, *more, **options)
        for path, reason in files.left_out.items():
            self.log.warning("Not collected: %r %s", str(source.name / path), reason)
            stand_in = Path(dest, path)
            if str(path) not in RECEIPTS and stand_in.parent.is_dir() and not stand_in.exists():
                stand_in.symlink_to(_NOWHERE)


def _mend_receipts(folder: Path) -> None:
    """Remove any folder that poses as a receipt, and replace a missing or garbled timestamp.

    Work with no timestamp could never be late, so it gets the time in the folder's name.
    """
    for name in RECEIPTS:
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
    receipt = folder / TIMESTAMP_FILE
    try:
        readable = parse_timestamp(receipt.read_bytes()) is not None
    except FileNotFoundError, ValueError:
        readable = False
    if not readable:
        receipt.write_text(_time_in_name(folder))


def _time_in_name(folder: Path) -> str:
    """The exchange names a folder STUDENT+ASSIGNMENT+TIME, usually with +RANDOM after it."""
    _student, _assignment, time, *_random = folder.name.rsplit("+", 3)
    return time
