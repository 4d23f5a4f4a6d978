"""Changes that last only for a `with` block."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def warnings_as(action: Literal["ignore", "error"]) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter(action)
        yield
