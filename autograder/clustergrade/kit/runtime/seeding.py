"""Making every source of randomness repeat."""

import os
import random
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.random import bit_generator

from .temporary import replaced


def seed_from(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


class Entropy:
    """Stands in for the system's entropy, which unseeded generators draw on."""

    def __init__(self) -> None:
        self._source = random.Random(0)

    def seed(self, seed: int) -> None:
        self._source.seed(seed + 1)
        random.seed(seed)
        np.random.seed(seed)

    @contextmanager
    def installed(self) -> Iterator[None]:
        source, seed_random = self._source, random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed_random(generator, source.getrandbits(64) if a is None else a, version)

        shared = random.random.__self__  # type: ignore[attr-defined]
        with ExitStack() as stack:
            for owner, name, value in [
                (bit_generator, "randbits", source.getrandbits),
                (random.Random, "seed", seed),
                (random, "seed", seed.__get__(shared)),
                (random, "_urandom", source.randbytes),
                (os, "urandom", source.randbytes),
            ]:
                stack.enter_context(replaced(owner, name, value))
            yield
