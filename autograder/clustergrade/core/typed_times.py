"""Reading a deadline as a person types it, and refusing any that could mean two things."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from .errors import UserError
from .times import zone_named

_EXAMPLE = "as in '2027-03-25 17:00' or '25 March 5pm'"
_ZONE_NAME = re.compile(r"\(?\b([A-Za-z]{2,}/[A-Za-z_/-]+)\)?$")  # such as Europe/London
# Each spelling that dateutil would misread or refuse, and what it is given in its place.
_RESPELLINGS = [
    (r"(?i)\b(12(:00)? *)?(noon|midday)\b", "12:00"),
    (r"(?i)\b(UTC|GMT)\b", "UTC"),
    (r"UTC *(?=[+-]\d)", ""),  # it takes UTC+1 to be an hour behind, as POSIX does
    (r"(?i)(?<![\d.:])(\d\d?)\.(\d\d)(?= *[ap]m| *$| +[A-Z]{3,4}$)", r"\1:\2"),  # 17.30
]
# Each spelling that people use in two senses, and what to tell them.
_DOUBTS = [
    (
        r"(?i)\bmidnight\b|\b12(:00)* *a\.?m\b",
        "could be the start or the end of that day; write 23:59, or 00:00",
    ),
    (
        r"(?i)(?<![\d:+-])[1-7]:\d\d(?!(:\d\d)? *[ap]\.?m)",
        "could be in the morning or the afternoon; add am or pm",
    ),
]


def typed_time(text: str, zone: str, near: datetime) -> datetime:
    """Return the time in UTC, with no zone attached.

    It is read in `zone` unless it names another. A date alone means the end of that day, and one
    with no year means the one that is closest to `near`.
    """
    words = " ".join(text.split())
    if named := _ZONE_NAME.search(words):
        words, zone = words[: named.start()].strip(), named[1]
    local_zone = zone_named(zone)
    try:
        return _read(words, local_zone, near)
    except ValueError, OverflowError:
        raise UserError(f"{text!r} cannot be read as a time; write it {_EXAMPLE}.") from None
    except UserError as error:
        raise UserError(f"{text!r} {error}.") from None


def _read(text: str, zone: ZoneInfo, near: datetime) -> datetime:
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    for pattern, doubt in _DOUBTS:
        if re.search(pattern, text):
            raise UserError(doubt)
    # dateutil would apply `dayfirst` to 2027-03-04 too, which nobody means as the 3rd of April.
    orders = [False] if re.match(r"\D*\d{4}", text) else [True, False]
    time, *others = (_parse(text, dayfirst, zone, near) for dayfirst in orders)
    for other in others:
        if other != time:
            raise UserError(
                f"could be {time.day} {time:%B} or {other.day} {other:%B}; name the month"
            )
    for word in re.findall("[A-Za-z]+", text):
        if parser.parserinfo().weekday(word) not in (None, time.weekday()):
            raise UserError(f"names the wrong day, as {time.day} {time:%B %Y} is a {time:%A}")
    if time.tzinfo is None:
        time = time.replace(tzinfo=zone)
        if not tz.datetime_exists(time) or tz.datetime_ambiguous(time):
            raise UserError(f"is in the hour when the clocks change in {zone}; choose another")
    return time.astimezone(UTC).replace(tzinfo=None)


def _parse(text: str, dayfirst: bool, zone: ZoneInfo, near: datetime) -> datetime:
    def find_zone(abbreviation: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if abbreviation is None:
            return None
        # Many stand for several zones, so only the course's own winter and summer ones are taken.
        for month in (1, 7):
            season = datetime(near.year, month, 1, tzinfo=zone)
            if season.tzname() == abbreviation:
                return timezone(season.utcoffset() or timedelta())
        raise UserError(
            f"has the zone {abbreviation}, which is not the course's; "
            "name it as in America/New_York, or as in -05:00"
        )

    # dateutil fills in what is not typed from a default, so two defaults show what was typed.
    # Both are in leap years, so that the 29th of February can be read.
    time, other = (
        parser.parse(text, default=default, dayfirst=dayfirst, tzinfos=find_zone)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 15, 1))
    )
    if (time.month, time.day) != (other.month, other.day):
        raise UserError(f"does not say which day and month; write it {_EXAMPLE}")
    if time.hour != other.hour:
        time = time.replace(hour=23, minute=59, second=59)
    if time.year != other.year:
        days_away = (time.replace(tzinfo=None) - near.replace(year=2000)).days
        time = time.replace(year=near.year - round(days_away / 366))
    return time
