"""Replacing parts of the plotting libraries for speed alone, in a way that can be undone."""

import functools
import pkgutil
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

Function = Callable[..., Any]
# Where to patch: the owner, as "module" or "module:Class"; the names of its attributes, separated
# by spaces; and a function that makes the stand-in from the original.
Place = tuple[str, str, Callable[[Any], Any]]


class Patches:
    """The patches that are in place.

    `failed` becomes true if one of them raises, so that the work can be run again without them.
    """

    def __init__(self) -> None:
        self.failed = False
        self._originals: list[tuple[str, object, str, object]] = []

    def apply(self, patches: Mapping[str, list[Place]]) -> None:
        """Put the patches in place. One whose private name this release lacks is skipped."""
        for patch, places in patches.items():
            for place, names, make_stand_in in places:
                for name in names.split():
                    with suppress(ImportError, AttributeError, KeyError):
                        owner = pkgutil.resolve_name(place)
                        original = vars(owner)[name]
                        setattr(owner, name, self._watched(make_stand_in(original), original))
                        self._originals.append((patch, owner, name, original))

    def undo(self, patches: Collection[str]) -> None:
        for patch, owner, name, original in self._originals:
            if patch in patches:
                setattr(owner, name, original)

    def _watched(self, stand_in: Any, original: Any) -> Any:
        if not callable(stand_in):
            return stand_in

        @functools.wraps(original)
        def watched(*args: Any, **kwargs: Any) -> Any:
            try:
                return stand_in(*args, **kwargs)
            except Exception:  # noted here, since the student's code may catch it
                self.failed = True
                raise

        return watched
