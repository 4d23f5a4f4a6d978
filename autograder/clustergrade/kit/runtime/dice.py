"""Random draws from a student's id, by hashing alone, so that they never change."""

import hashlib
import math

import numpy as np

from . import editions
from .ids import plain_id

EXAMPLE_ID = "ab1234"


class Dice:
    """Random choices that depend only on an id, a purpose and the course's edition.

    A blank id is the example's.
    """

    def __init__(self, student_id: object, purpose: str) -> None:
        text = f"{purpose}:{plain_id(student_id) or EXAMPLE_ID}"
        if edition := editions.current():
            text = f"{edition}:{text}"
        self._digest = text.encode(errors="replace")
        self._left = self._outcomes_left = 0

    def below(self, limit: int) -> int:
        # Each draw uses up some of the hash, so it is hashed again before too little is left.
        limit = int(limit)  # NumPy's integers would overflow
        if self._outcomes_left < limit << 32:
            self._digest = hashlib.shake_256(self._digest).digest(256)
            self._left, self._outcomes_left = int.from_bytes(self._digest, "big"), 256**256
        self._left, drawn = divmod(self._left, limit)
        self._outcomes_left //= limit
        return drawn

    def normal(self, *shape: int) -> np.ndarray:
        """Nearly standard normal, in thousandths, and never beyond 3.5.

        Each is a sum of four whole numbers, so no machine's rounding can change it.
        """
        sums = [sum(self.below(1733) for _ in range(4)) for _ in range(math.prod(shape))]
        return (np.reshape(sums, shape) - 3464) / 1000

    def shuffled(self, count: int) -> list[int]:
        rest = list(range(count))
        return [rest.pop(self.below(len(rest))) for _ in range(count)]
