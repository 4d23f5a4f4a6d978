"""The hidden checks, which are added to the self-checks' questions and never released."""

from ..selfchecks import QUESTIONS
from . import computed, written

__all__ = ["QUESTIONS", "computed", "written"]
