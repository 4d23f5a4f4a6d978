"""The checks that students get. They hold no answer."""

from . import ellipses, em, lists, why  # noqa: F401
