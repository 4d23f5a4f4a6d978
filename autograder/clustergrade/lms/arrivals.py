"""Which of a student's imported attempts is in `submitted/`. The rest are kept in `attempts/`."""

import os
import secrets
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC
from enum import Enum, auto
from pathlib import Path
from zoneinfo import ZoneInfo

from ..content.assignment import Assignment
from ..core.files import write_file, write_folder
from ..core.notices import Notices
from ..core.times import zone_named
from ..gradebook.attempts import LATER, attempts_folder
from ..gradebook.course import Course
from ..intake.choose import has_answers
from ..intake.folder import SECRET_FILE, TIMESTAMP_FILE, Unreadable, fingerprint, read_files
from .attempt import DIGEST_LENGTH, Attempt
from .match_students import Work


@dataclass(frozen=True)
class Arrival:
    """An attempt in a download, with the record that is stored if it is the one to be marked."""

    attempt: Attempt
    work: Work


class Change(Enum):
    """What an import did to one student's folder in `submitted/`."""

    NEW = auto()
    RESUBMITTED = auto()
    UNCHANGED = auto()


class _Rejection(Enum):
    """Why an arrival does not replace the work in `submitted/`. The value is shown to the user."""

    NO_ANSWERS = "has no answers"
    OLDER = "is older"


class AttemptWriter:
    """Writes each student's imported attempts into the course, and notes what it did.

    `zone` is the LMS's time zone, if the instructor gave it. `has_moodle_worksheet` says whether
    the import came with a grading worksheet, the only place where Moodle says what is late.
    """

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        zone: ZoneInfo | None,
        has_moodle_worksheet: bool,
    ) -> None:
        self._course = course
        self._assignment = assignment
        self._name = assignment.name
        self._zone = zone
        self._has_moodle_worksheet = has_moodle_worksheet
        self.tally = Counter[Change]()
        self.notices = Notices()

    def write(self, student: str, current: Work | None, arrivals: list[Arrival]) -> Work:
        """Write one student's attempts, and return the record of the one that is to be marked.

        The last attempt with answers goes to `submitted/`, unless later work is there already.
        `current` is the record of what an earlier import put there.
        """
        arrivals = sorted(arrivals, key=lambda arrival: arrival.work.order or 0)
        chosen = self._last_with_answers(arrivals)
        # Sending the same files again after the deadline does not make them late.
        first_copy = next(each for each in arrivals if each.work.digest == chosen.work.digest)
        if not self._submitted(student).exists():
            current = None

        if current and chosen.work.digest == current.digest:
            self.tally[Change.UNCHANGED] += 1
            marked = self._update_details(student, current, first_copy)
        elif current and (rejection := self._rejection(student, chosen, current)):
            self.tally[Change.UNCHANGED] += 1
            heading = f"Kept the work that was here, as this download's {rejection.value}"
            self.notices.add(heading, student)
            marked = current
        else:
            self._write_submitted(student, current, first_copy.attempt)
            marked = replace(chosen.work, late=first_copy.work.late)
        self._write_others(student, arrivals, marked)
        return marked

    def _last_with_answers(self, arrivals: list[Arrival]) -> Arrival:
        """Return the last arrival that has answers or, if none has, the last of all."""
        if len(arrivals) > 1:  # a lone attempt need not be read
            for arrival in reversed(arrivals):
                if self._has_answers(arrival):
                    return arrival
        return arrivals[-1]

    def _has_answers(self, arrival: Arrival) -> bool:
        return has_answers(arrival.attempt.contents(self._name), self._assignment)

    def _rejection(self, student: str, arrival: Arrival, current: Work) -> _Rejection | None:
        """Return why the arrival should not replace the current work, or None if it should."""
        try:
            files = read_files(self._submitted(student), expand=False)
        except Unreadable:
            files = []
        current_has_answers = has_answers(
            {file.name: file.data for file in files}, self._assignment
        )
        arrival_has_answers = self._has_answers(arrival)
        if current_has_answers and not arrival_has_answers:
            return _Rejection.NO_ANSWERS
        if arrival_has_answers and not current_has_answers:
            return None
        return _Rejection.OLDER if self._is_older(student, arrival.work, current) else None

    def _is_older(self, student: str, work: Work, current: Work) -> bool:
        """Go by the LMS's order if it gives one. Otherwise, work that was set aside is the older."""
        same_system = work.system == current.system
        if same_system and work.order and current.order is not None and work.order != current.order:
            return work.order < current.order
        return self._is_set_aside(student, work)

    def _update_details(self, student: str, current: Work, arrival: Arrival) -> Work:
        """Update the timestamp of files that were imported before, and return their new record.

        The same files may arrive again with names revealed, an extension, or the right time zone.
        """
        work = arrival.work
        if work.system != current.system:
            return current
        if work.system == "Moodle" and not self._has_moodle_worksheet:
            # This import cannot tell what is late, so what an earlier one found out is kept.
            return replace(current, reply_to=work.reply_to)
        if work.system != "Moodle" and work.order != current.order:
            # The student sent the same files twice, and they are late only if both copies were.
            newer = max(current, work, key=lambda each: each.order or 0)
            return replace(newer, late=current.late and work.late)
        path = self._submitted(student) / TIMESTAMP_FILE
        timestamp = self._timestamp(arrival.attempt)
        # A time that was read without a zone must not overwrite one that may have had it.
        has_better_time = bool(timestamp) and (self._zone is not None or not path.exists())
        if work.late != current.late or has_better_time:
            old_timestamp = path.read_bytes() if path.exists() else b""
            if timestamp != old_timestamp:
                write_file(path, timestamp)
        return work

    def _write_submitted(self, student: str, current: Work | None, attempt: Attempt) -> None:
        """Put the attempt in `submitted/`, first moving any work that is there to `attempts/`."""
        folder = self._submitted(student)
        if folder.exists():
            self.tally[Change.RESUBMITTED] += 1
            self.notices.add("Resubmitted, with the earlier work kept in attempts/", student)
            digest = current.digest if current else fingerprint(folder)[:DIGEST_LENGTH]
            folder.rename(self._make_room_in_attempts(student, digest))
            # What came after the old work does not come after the new.
            for kept in self._attempts(student).glob(f"*{LATER}*"):
                kept.rename(kept.with_name(kept.name.replace(LATER, "-")))
        else:
            self.tally[Change.NEW] += 1
        self._make_private_root(folder)
        self._write_folder(folder, attempt)

    def _write_others(self, student: str, arrivals: list[Arrival], marked: Work) -> None:
        """Keep in `attempts/` each arrival whose files are not the ones to be marked."""
        others = [arrival for arrival in arrivals if arrival.work.digest != marked.digest]
        for other in others:
            if not self._is_set_aside(student, other.work):
                is_later = _is_later(other.work, marked)
                folder = self._make_room_in_attempts(student, other.work.digest, is_later)
                self._write_folder(folder, other.attempt)
        if len(arrivals) > 1 and others:
            heading = (
                "Made several attempts; the last with answers counts, and attempts/ has the rest"
            )
            self.notices.add(heading, student)

    def _submitted(self, student: str) -> Path:
        return self._course.folder("submitted", self._name, student)

    def _attempts(self, student: str) -> Path:
        return attempts_folder(self._course, self._name, student)

    def _timestamp(self, attempt: Attempt) -> bytes:
        """Return the content of nbgrader's timestamp file, which is empty if the time is unknown."""
        if attempt.time is None:
            return b""
        zone = self._zone or zone_named(self._assignment.settings.late.timezone)
        time = attempt.time.replace(tzinfo=zone).astimezone(UTC)
        return f"{time:%Y-%m-%d %H:%M:%S} UTC".encode()

    def _make_private_root(self, folder: Path) -> None:
        """Given ROOT/STUDENT/ASSIGNMENT, create ROOT so that only instructors can enter it."""
        mode = 0o2770 if self._course.directory.groupshared else 0o700
        folder.parent.parent.mkdir(mode, exist_ok=True)

    def _write_folder(self, folder: Path, attempt: Attempt) -> None:
        files = attempt.contents(self._name)
        files[SECRET_FILE] = secrets.token_hex(64).encode()
        if attempt.time:
            files[TIMESTAMP_FILE] = self._timestamp(attempt)
        write_folder(folder, files, self._course.file_mode)

    def _is_set_aside(self, student: str, work: Work) -> bool:
        return any(self._attempts(student).glob(f"*-{work.digest}"))

    def _make_room_in_attempts(self, student: str, digest: str, is_later: bool = False) -> Path:
        """Create the student's folder in `attempts/`, and return an unused path inside it.

        The paths are numbered in the order in which the attempts were set aside.
        """
        folder = self._attempts(student)
        self._make_private_root(folder)
        folder.mkdir(parents=True, exist_ok=True)
        separator = LATER if is_later else "-"
        number = len(os.listdir(folder)) + 1
        while (path := folder / f"{number}{separator}{digest}").exists():
            number += 1
        return path


def _is_later(work: Work, marked: Work) -> bool:
    """Whether `work` was handed in after the work that is to be marked.

    If the LMS does not say, an attempt that is seen for the first time is taken to be the later
    one.
    """
    if work.system == marked.system and work.order and marked.order:
        return work.order >= marked.order
    return True
