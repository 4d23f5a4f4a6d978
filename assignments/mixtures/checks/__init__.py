"""The declarations and the hidden checks, which are never released."""

from . import by_hand, choosing, steps  # noqa: F401
