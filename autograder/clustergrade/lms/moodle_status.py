"""What a Moodle worksheet says of one student's work: a state, then notes, joined by dashes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from dateutil.parser import parse as parse_date

from ..core.notices import Notices, count
from .moodle_columns import CLOCK, STATUS_SEPARATOR
from .roster_index import Person, squashed

_DRAFT = ("draft", "entwurf", "brouillon", "borrador", "rascunho", "bozza", "concept")
_ENGLISH = ("draft", "submitted", "nosubmission", "reopened")


@dataclass(frozen=True)
class Status:
    text: str = ""
    submitted: str = ""  # the time, as the worksheet spells it

    @property
    def is_draft(self) -> bool:
        return squashed(self.text).startswith(_DRAFT)

    @property
    def is_english(self) -> bool:
        return squashed(self.text).startswith(_ENGLISH)

    @property
    def is_no_submission(self) -> bool:
        return squashed(self.text).startswith("nosubmission")

    @property
    def is_late(self) -> bool:
        """Whether Moodle calls the work late.

        In any language, lateness is the only note on handed-in work that gives a length of time.
        """
        if self.is_english:
            return bool(re.search(r"(?i)\blate\b", self.text))
        notes = STATUS_SEPARATOR.split(self.text)[1:]
        return any(re.search(r"\d", note) and not _is_a_date(note) for note in notes)

    @property
    def late_at(self) -> datetime | None:
        """When late work was handed in. It is None if the work is on time or the time is unclear.

        Work that is on time gets no timestamp because Moodle knows of extensions and nbgrader does
        not: nbgrader might penalise it.
        """
        when = self.submitted
        # Without a month's name or a leading year, the day and the month could be either way round.
        has_clear_date = re.search(r"[A-Za-z]{3}|^\d{4}-", when)
        has_time_of_day = re.search(r"\d:\d\d", when)
        if self.is_late and has_clear_date and has_time_of_day:
            with suppress(ValueError, OverflowError):
                return parse_date(when, ignoretz=True)
        return None

    @property
    def wording(self) -> str:
        """The text without any note that gives a date or a duration, since those differ for all."""
        state, *notes = STATUS_SEPARATOR.split(self.text)
        return " - ".join([state, *(n for n in notes if not re.search(r"\d", n))])


def _is_a_date(note: str) -> bool:
    """Whether a note gives a date, such as the end of an extension, rather than a duration."""
    return bool(re.search(r"\d{4}", note) or CLOCK.search(note))


def report_statuses(statuses: Mapping[Person, Status], notices: Notices) -> None:
    """Add a notice about each imported student whose work may be a draft, or late."""
    foreign: dict[str, list[Person]] = {}
    for person, status in statuses.items():
        if status.is_draft:
            notices.add("Only a draft, says Moodle, but imported", str(person))
        elif status.is_no_submission:
            notices.add(
                "Handed in after this worksheet was downloaded, so perhaps late; import again "
                "with a fresh one",
                str(person),
            )
        elif not status.is_english:
            foreign.setdefault(status.wording, []).append(person)
        if status.is_late and not status.late_at:
            notices.add(
                "Late at a time that cannot be read here, so no penalty applies; for one, import "
                "again with --timezone and a worksheet downloaded in English",
                f"{person}: {status.submitted or status.text}",
            )
    _report_foreign(foreign, statuses, notices)


def _report_foreign(
    foreign: Mapping[str, list[Person]], statuses: Mapping[Person, Status], notices: Notices
) -> None:
    """Report the statuses that are not in English. `foreign` lists the people with each wording.

    The wording that most have probably means "submitted", so it gets one remark and no names.
    """
    total = sum(len(people) for people in foreign.values())
    for wording, people in foreign.items():
        if not wording:
            notices.remarks.append(
                f"The worksheet gives no status for {count(len(people), 'student')}, so their "
                "drafts and late work go unnoticed; download it again, in English."
            )
        elif len(people) > total / 2:
            notices.remarks.append(
                f"The status {wording!r} ({count(len(people), 'student')}) is in a language that "
                "cannot be read here; check that it does not mean a draft, or late."
            )
        else:
            for person in people:
                notices.add(
                    "Imported, but perhaps a draft or late: the status is in a language that "
                    "cannot be read here",
                    f"{person}: {statuses[person].text}",
                )
