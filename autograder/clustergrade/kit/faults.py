"""What a check raises when the work is wrong."""

from collections.abc import Callable

from .pictures import Picture


class Fault(Exception):
    """A named mistake: what was seen, and a hint that does not give the answer away.

    `credit` is the share of the check that the work still earns. `review` asks a person to look,
    for a failure that may be the grader's and not the student's. `retry` tries the one
    example that shows the fault again, and raises a `Fault` for as long as it is wrong. With it,
    the search for edits can rule most of them out in one call.
    """

    def __init__(
        self,
        id: str,
        seen: str,
        hint: str = "",
        *,
        picture: Picture | None = None,
        credit: float = 0.0,
        review: str = "",
        retry: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(seen)
        self.id, self.seen, self.hint = id, seen, hint
        self.picture, self.credit, self.review = picture, credit, review
        self.retry = retry


class Unanswered(Fault):
    """There is nothing to mark yet."""

    def __init__(self, seen: str) -> None:
        super().__init__("not-attempted", seen)


class Skipped(Exception):
    """The check cannot be tried until an earlier one passes. It earns nothing and says nothing."""
