"""The checks that students get. They hold no answer."""

from . import ellipses, em, why  # noqa: F401
