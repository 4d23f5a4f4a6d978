"""Times and lengths of time, as people are shown them."""

from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from .errors import UserError
from .notices import count

_SECONDS_IN = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def now() -> datetime:
    """Return the time as nbgrader keeps its own: in UTC, with no zone attached."""
    return datetime.now(UTC).replace(tzinfo=None)


def zone_named(name: str) -> ZoneInfo:
    """Return a zone such as Europe/London or, given "", UTC."""
    try:
        return ZoneInfo(name or "UTC")
    except LookupError, ValueError, OSError:
        raise UserError(f"{name!r} is not a time zone; name one like Europe/London.") from None


def moment(time: datetime, zone: str = "") -> str:
    """Show in `zone` a time that is in UTC, with any seconds, as they can make work late."""
    with suppress(OverflowError):  # a student's timestamp may lie at the very end of the calendar
        time = time.replace(tzinfo=UTC).astimezone(zone_named(zone))
    clock = "%H:%M:%S" if time.second else "%H:%M"
    return f"{time:%Y-%m-%d {clock}} {time.tzname() or 'UTC'}"


def duration(seconds: float) -> str:
    """Return a phrase such as "2 days, 23 hours and 5 minutes", exact to the second."""
    parts, left = [], int(seconds)
    for unit, length in _SECONDS_IN.items():
        number, left = divmod(left, length)
        if number:
            parts.append(count(number, unit))
    if not parts:
        return "under a second"
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
