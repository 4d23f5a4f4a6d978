"""A CSV of extensions, with a column of students and one of their new deadlines."""

from dataclasses import dataclass
from pathlib import Path

from ..core.errors import UserError
from .roster_index import squashed
from .sheet import Sheet

# The titles that each column may have. Where a sheet has several of the first, the earliest is used.
_STUDENT = (
    *("studentid", "username", "login", "sisloginid", "id", "userid", "studentnumber"),
    *("email", "emailaddress", "student"),
)
_UNTIL = ("until", "extendeduntil", "newdeadline", "newduedate", "deadline", "duedate", "due")
_TIME_OF_DAY = "time"


@dataclass(frozen=True)
class Request:
    """One extension, as it was typed."""

    student: str
    until: str
    where: str = ""  # starts each message about it


def read_requests(path: Path, until: str | None) -> list[Request]:
    """`until` is for everyone, and only if the sheet gives no times of its own."""
    no_header = UserError(f"{path} needs a header row, such as `student,until`.")
    sheet = Sheet(path, _header_score, no_header)
    titles = [squashed(title) for title in sheet.header]
    student = next(titles.index(title) for title in _STUDENT if title in titles)
    dates = [column for column, title in enumerate(titles) if title in _UNTIL]
    if len(dates) > 1:
        names = " and ".join(sheet.header[column] for column in dates)
        raise UserError(f"{path} has the columns {names}; keep only the new deadline's.")
    if dates and until:
        raise UserError(f"{path} gives its own times, so leave out --until.")
    if not dates and not until:
        raise UserError(f"{path} has no column called `until`; add one, or give --until.")
    if not sheet.rows:
        raise UserError(f"{path} lists no students.")
    columns = dates + [column for column, title in enumerate(titles) if title == _TIME_OF_DAY]
    return [
        Request(
            row[student],
            until or " ".join(row[column] for column in columns).strip(),
            f"{path}, row {row.number}: ",
        )
        for row in sheet.rows
    ]


def _header_score(cells: list[str]) -> float:
    titles = set(map(squashed, cells))
    return 0 if titles.isdisjoint(_STUDENT) else len(titles.intersection(_STUDENT + _UNTIL))
