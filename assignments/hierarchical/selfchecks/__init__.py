"""The hand-written checks that students get. The grader runs them too, on other random data."""

from . import by_hand, cereals, divisive, kmeans, scratch  # noqa: F401
