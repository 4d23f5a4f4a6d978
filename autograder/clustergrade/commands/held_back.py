"""Who must not be sent feedback yet, because their extension is still running."""

from collections.abc import Collection

from ..content.assignment import Assignment
from ..core.notices import Notices
from ..core.times import moment, now
from ..gradebook.mark_store import MarkStore


def hold_back(
    assignment: Assignment, mark_store: MarkStore, with_pages: Collection[str], notices: Notices
) -> set[str]:
    """Return the students whose extension is running, and name each in the notices."""
    zone = assignment.settings.late.timezone
    running = {id: end for id, end in mark_store.extension_ends().items() if end > now()}
    for student, end in sorted(running.items()):
        if student in with_pages:
            heading = "Held back, as their extension is still running; run this again after it"
        else:
            heading = "Yet to hand in on an extension, so they could be shown a classmate's page"
        notices.add(heading, f"{student}, until {moment(end, zone)}")
    return set(running)
