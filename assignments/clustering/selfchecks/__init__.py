"""The hand-written checks that students get. The grader runs them too, on other random data."""

from . import elbows, lloyd, models, scatters, written  # noqa: F401
