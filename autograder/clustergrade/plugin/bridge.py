"""From one of nbgrader's commands to our course, and to the instructor's own classes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from ..content.assignment import assignment_names
from ..gradebook.course import QUIET
from ..gradebook.globbing import matching


def our_assignments(coursedir: CourseDirectory) -> list[str]:
    """Return the clustergrade assignments among those that the command was asked to act on."""
    # A shell completes a name as "lab/", which leads nbgrader to the same folders.
    wanted = os.path.normpath(coursedir.assignment_id or "*")
    return matching(assignment_names(Path(coursedir.root)), wanted)


def exchange_command(safeguard: type, action: str, options: dict[str, Any]) -> Any:
    """Make the course's own command for `action`, with `safeguard` in front for our assignments.

    `options` are those that nbgrader makes the command with.
    """
    # A factory with no parent does not see our settings, so it has the instructor's or the default.
    config = options.get("config") or options["parent"].config
    own = getattr(ExchangeFactory(config=config, log=QUIET), action)
    if own.__module__.startswith(f"{__package__}."):
        # The config names our class here too. Making that would come back here for ever.
        own = getattr(ExchangeFactory(), action)
    if our_assignments(options["coursedir"]):
        own = type(own.__name__, (safeguard, own), {})
    return own(**options)


@contextmanager
def changed(settings: object, **values: object) -> Iterator[None]:
    """Set attributes for the length of a `with` block.

    Unlike nbgrader's `temp_attrs`, this restores them after an error too. That matters because the
    formgrader keeps its settings from one request to the next.
    """
    before = {name: getattr(settings, name) for name in values}
    try:
        for name, value in values.items():
            setattr(settings, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(settings, name, value)
