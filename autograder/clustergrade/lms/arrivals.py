"""Which of a student's imported attempts is in `submitted/`. The rest are kept in `attempts/`."""

import itertools
import os
import secrets
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path
from zoneinfo import ZoneInfo

from ..content.assignment import Assignment
from ..core.files import write_file, write_folder
from ..core.notices import Notices
from ..gradebook.attempts import LATER, attempts_folder
from ..gradebook.course import Course
from ..intake.choose import has_answers
from ..intake.folder import RECEIPTS, Unreadable, fingerprint, read_files
from .attempt import Attempt
from .match_students import Work


@dataclass(frozen=True)
class Arrival:
    attempt: Attempt
    work: Work


class Attempts:
    """`zone` is the LMS's, if it was given. `has_worksheet` is for Moodle's word on lateness."""

    def __init__(
        self, course: Course, assignment: Assignment, zone: ZoneInfo | None, has_worksheet: bool
    ) -> None:
        self._course, self._name, self._zone = course, assignment.name, zone
        self._assignment = assignment
        self._has_worksheet = has_worksheet
        self.tally = Counter[str]()
        self.notices = Notices()

    def take(self, student: str, current: Work | None, found: list[Arrival]) -> Work:
        """The last attempt with answers goes to `submitted/`, unless a later one is there."""
        found = sorted(found, key=lambda each: each.work.order or 0)
        last = max(reversed(found), key=self._answers) if len(found) > 1 else found[0]
        # The same files, sent again after the deadline, are not late.
        first = next(each for each in found if each.work.digest == last.work.digest)
        work, folder = replace(last.work, late=first.work.late), self._submitted(student)
        if current and folder.exists() and work.digest == current.digest:
            self.tally["unchanged"] += 1
            work = self._refresh(student, current, first)
        elif current and folder.exists() and (why := self._why_not(student, last, current)):
            self.tally["unchanged"] += 1
            self.notices.add(f"Kept the work that was here, as this download's {why}", student)
            work = current
        else:
            self.tally["resubmitted" if folder.exists() else "new"] += 1
            if folder.exists():
                self.notices.add("Resubmitted, with the earlier work kept in attempts/", student)
                content = current.digest if current else fingerprint(folder)[:12]
                folder.rename(self._next_kept(student, content))
                for kept in self._attempts(student).glob(f"*{LATER}*"):
                    kept.rename(kept.with_name(kept.name.replace(LATER, "-")))
            self._make_private(folder.parents[1])
            self._write(folder, first.attempt)
        others = [each for each in found if each.work.digest != work.digest]
        for other in others:
            if not self._was_kept(student, other.work):
                kept = self._next_kept(student, other.work.digest, _is_later(other.work, work))
                self._write(kept, other.attempt)
        if len(found) > 1 and others:
            heading = (
                "Made several attempts; the last with answers counts, and attempts/ has the rest"
            )
            self.notices.add(heading, student)
        return work

    def _answers(self, arrival: Arrival) -> bool:
        return has_answers(arrival.attempt.contents(self._name), self._assignment)

    def _why_not(self, student: str, arrival: Arrival, current: Work) -> str:
        """Why the work that is here should stay, if it should."""
        try:
            here = {file.name: file.data for file in read_files(self._submitted(student), False)}
        except Unreadable:
            here = {}
        if (answered := self._answers(arrival)) != has_answers(here, self._assignment):
            return "" if answered else "has no answers"
        work, older = arrival.work, self._was_kept(student, arrival.work)
        if work.system == current.system and work.order and current.order not in (None, work.order):
            older = work.order < (current.order or 0)
        return "is older" if older else ""

    def _refresh(self, student: str, current: Work, arrival: Arrival) -> Work:
        """The same files may come with names revealed, an extension, or the right time zone."""
        work = arrival.work
        if work.system != current.system:
            return current
        if work.system == "Moodle" and not self._has_worksheet:
            return replace(current, reply_to=work.reply_to)
        if work.system != "Moodle" and work.order != current.order:
            newer = max(current, work, key=lambda each: each.order or 0)
            return replace(newer, late=current.late and work.late)
        path, stamp = self._submitted(student) / RECEIPTS[0], self._timestamp(arrival.attempt)
        changed = work.late != current.late or (stamp and (self._zone or not path.exists()))
        if changed and stamp != (path.read_bytes() if path.exists() else b""):
            write_file(path, stamp)
        return work

    def _submitted(self, student: str) -> Path:
        return self._course.folder("submitted", self._name, student)

    def _attempts(self, student: str) -> Path:
        return attempts_folder(self._course, self._name, student)

    def _timestamp(self, attempt: Attempt) -> bytes:
        time = attempt.time and attempt.time.replace(tzinfo=self._zone or UTC).astimezone(UTC)
        return f"{time:%Y-%m-%d %H:%M:%S} UTC".encode() if time else b""

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(0o2770 if self._course.directory.groupshared else 0o700, exist_ok=True)

    def _write(self, folder: Path, attempt: Attempt) -> None:
        files = attempt.contents(self._name) | {RECEIPTS[1]: secrets.token_hex(64).encode()}
        files |= {RECEIPTS[0]: self._timestamp(attempt)} if attempt.time else {}
        write_folder(folder, files, self._course.file_mode)

    def _was_kept(self, student: str, work: Work) -> bool:
        return any(self._attempts(student).glob(f"*-{work.digest}"))

    def _next_kept(self, student: str, content: str, is_later: bool = False) -> Path:
        """Numbered in the order in which they were set aside."""
        folder = self._attempts(student)
        self._make_private(folder.parents[1])
        folder.mkdir(parents=True, exist_ok=True)
        ending = f"{LATER if is_later else '-'}{content}"
        names = (folder / f"{n}{ending}" for n in itertools.count(len(os.listdir(folder)) + 1))
        return next(path for path in names if not path.exists())


def _is_later(work: Work, marked: Work) -> bool:
    """If the LMS does not say, an attempt that is seen for the first time is the later one."""
    if work.system == marked.system and work.order and marked.order:
        return work.order >= marked.order
    return True
