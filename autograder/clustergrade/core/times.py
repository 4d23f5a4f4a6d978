"""Times and lengths of time, as people are shown them."""

from datetime import UTC, datetime

from .notices import count

_SECONDS_IN = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def now() -> datetime:
    """Return the time as nbgrader keeps its own: in UTC, with no zone attached."""
    return datetime.now(UTC).replace(tzinfo=None)


def moment(time: datetime) -> str:
    """Return a time that is in UTC. Seconds are shown if it has any, as they can make work late."""
    return time.strftime("%Y-%m-%d %H:%M:%S UTC" if time.second else "%Y-%m-%d %H:%M UTC")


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
