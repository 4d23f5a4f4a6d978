"""The declarations and the hidden checks, which are never released."""

from . import by_hand, cereals, divisive, scratch  # noqa: F401
