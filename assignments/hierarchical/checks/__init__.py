"""The hidden checks, which are added to the self-checks' questions and never released."""

from ..selfchecks import QUESTIONS
from . import by_hand, cereals, scratch

__all__ = ["QUESTIONS", "by_hand", "cereals", "scratch"]
