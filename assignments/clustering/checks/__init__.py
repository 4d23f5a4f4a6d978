"""The declarations and the hidden checks, which are never released."""

from . import computed, steps, written  # noqa: F401
