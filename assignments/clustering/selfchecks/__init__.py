"""The hand-written checks that students get. The grader runs them too, on other random data."""

from . import lloyd, models, scatters, written  # noqa: F401
