"""The student as a check sees them: names to read, functions to call, figures to look at."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..faults import Fault, Unanswered
from ..figures import Drawing, Panel
from ..pictures import Exhibits, Picture, Table
from ..plain import Name, decode, encode
from .probes import Message
from .seeding import seed_from

PATIENCE = 10.0
LONGEST_CALL = 60.0
_LIMITS = {
    "time": (
        "timeout",
        "did not finish",
        "Look for a loop whose stopping test can never come true.",
    ),
    "memory": (
        "out-of-memory",
        "ran out of memory",
        "Look for a huge array, or a list that only grows.",
    ),
    "disk": ("error", "wrote too much to disk", ""),
}


class Failed(Fault):
    """The student's code gave no result. `kind` is the exception's name, or what stopped it."""

    def __init__(self, subject: str, reply: Message) -> None:
        error = reply.get("error")
        self.kind: str = error["kind"] if error else reply["stopped"]
        id, self.what, hint = _LIMITS.get(self.kind, ("error", "crashed Python", ""))
        if error:
            self.what = f"raised {self.kind}: {error['text']}".rstrip(":. ")
        place = error if error and error["code"] else reply
        self.code: str = place.get("code", "")
        self.what += f" (line {place['line']}: `{self.code}`)" if self.code else ""
        super().__init__(id, f"{subject} {self.what}.", hint)


@dataclass(frozen=True)
class Call:
    value: Any
    changed_input: bool
    drew: bool
    figures: list[Drawing]  # with `figures=True`
    steps: int  # with `watch=True`: a measure of cost that is the same on every machine
    libraries: list[str]  # with `watch=True`: the scikit-learn and SciPy functions that ran


class Work(Protocol):
    """Where the student's code is: in this process, or in a sandbox."""

    def probe(self, probe: Message) -> Message: ...

    def figures(self, question: str) -> list[Any]: ...

    def printed(self, question: str) -> str: ...


@dataclass
class Patience:
    """The CPU seconds that one submission may spend in code that never ends."""

    left: float = PATIENCE
    slowest_call: float = 0.0

    @property
    def limit(self) -> float:
        return max(self.left, 2.0)

    @property
    def statement_limit(self) -> float:
        """A statement may loop over a function that is known to be slow but to finish."""
        return max(self.limit, min(50 * self.slowest_call, LONGEST_CALL))


class Student:
    """`student.f(x)` calls the student's function `f`; `student.value("a")` reads their `a`."""

    def __init__(self, work: Work, seed: int = 0, patience: Patience | None = None) -> None:
        self._work, self._seed = work, seed
        self._patience = patience or Patience()
        self._finished: dict[str, tuple[float, float]] = {}  # slowest seconds, and per unit size
        self._known_to_hang: set[str] = set()
        self.notes: dict[str, Any] = {}  # for one check to leave something for the next
        self.begin("", "")

    def begin(self, question: str, check: str) -> None:
        """Start a check. Its data and the student's randomness depend on no other check."""
        self._question = question
        self.missed_a_name = False
        self.typed_id = ""  # a check sets this, to have it compared with the rest of the class
        self.exhibits: Exhibits | None = None
        self.rng = np.random.default_rng(seed_from(self._seed, question, check))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args: self.call(name, *args).value

    def value(self, name: str) -> Any:
        """The value of a variable or, with dots, of an attribute."""
        reply = self._work.probe({"name": name, "seconds": self._patience.limit})
        value = decode(self._succeeded(name, reply).get("value"))
        if value is None:
            raise Unanswered(f"`{name}` has not been given a value.")
        return value

    def call(
        self,
        name: str,
        *args: Any,
        size: float = 1,
        seconds: float | None = None,
        watch: bool = False,
        figures: bool = False,
        by_line: bool = True,
    ) -> Call:
        """Call a function on copies of `args`, or raise `Failed`.

        Unless `seconds` is given, a call may take 50 times as long as earlier ones did, in
        proportion to `size`. Without `by_line`, watching is quicker, and counts only calls as steps.
        """
        limit = seconds or self._limit(name, size)
        probe = {"name": name, "args": encode(args), "watch": watch, "figures": figures}
        probe["named"] = [(n, arg.name) for n, arg in enumerate(args) if isinstance(arg, Name)]
        probe["by_line"] = by_line
        probe["seed"] = int(self.rng.integers(2**31))
        reply = self._timed(probe, limit)
        doubtful = not seconds and name in self._finished and name not in self._known_to_hang
        if reply.get("stopped") == "time" and doubtful and limit < 2:
            reply = self._timed(probe, max(1.0, 4 * limit))  # an unlucky run is not a hang
        if "stopped" in reply and not seconds:
            self._known_to_hang.add(name)
        self._succeeded(name, reply)
        took = reply.get("seconds", 0.0)
        if not watch:
            self._patience.slowest_call = max(self._patience.slowest_call, took)
        slowest, rate = self._finished.get(name, (0.0, 0.0))
        self._finished[name] = (max(slowest, took), max(rate, took / size))
        return Call(
            decode(reply.get("value")),
            reply.get("changed", False),
            reply.get("drew", False),
            _drawings(reply.get("figures", [])),
            reply.get("steps", 0),
            reply.get("libraries", []),
        )

    def seconds_per_call(self, name: str) -> float:
        return self._finished.get(name, (0.0, 0.0))[0]

    def figures(self) -> list[Drawing]:
        """The figures drawn for this question, each a list of panels."""
        drawings = _drawings(self._work.figures(self._question))
        if not any(drawings):
            raise Unanswered("No figure was drawn.")
        return drawings

    def show(self, exhibit: Table | Picture) -> None:
        """Put a table or a picture beside this question, for the student and for the marker."""
        self.exhibits = self.exhibits or Exhibits()
        if isinstance(exhibit, Table):
            self.exhibits.tables.append(exhibit)
        else:
            self.exhibits.pictures.append(exhibit)

    def printed(self, question: str) -> str:
        """The text saved under a question's cells when the student last ran them. It is unproven."""
        return self._work.printed(question)

    def _limit(self, name: str, size: float) -> float:
        if name not in self._finished:
            return self._patience.limit
        slowest, rate = self._finished[name]
        expected = max(slowest, rate * size)
        return min(max(50 * expected, 0.2), max(self._patience.limit, 10 * expected), LONGEST_CALL)

    def _timed(self, probe: Message, seconds: float) -> Message:
        reply = self._work.probe(probe | {"seconds": seconds})
        if reply.get("stopped") == "time":
            self._patience.left -= seconds
        return reply

    def _succeeded(self, name: str, reply: Message) -> Message:
        self.missed_a_name |= reply.get("error", {}).get("kind") == "NameError"
        if reply.get("undefined"):
            seen = f"`{name.split('.')[0]}` is not defined."
            if similar := reply.get("similar"):
                self.missed_a_name = True
                review = f"`{similar}` may be the answer, under a misspelt name"
                raise Fault(
                    "wrong-name", seen, f"Did you mean `{similar}` to be it?", review=review
                )
            raise Unanswered(seen)
        if reply.get("error", {}).get("kind") == "NotImplementedError":
            raise Unanswered(f"`{name}` still raises NotImplementedError.")
        if "error" in reply or "stopped" in reply:
            raise Failed(f"`{name}`", reply)
        return reply


def _drawings(figures: list[Any]) -> list[Drawing]:
    try:
        return [[Panel.from_plain(panel) for panel in decode(figure)] for figure in figures]
    except (ValueError, TypeError, KeyError, AttributeError, IndexError):
        seen = "A figure could not be read."
        raise Fault("wrong-plot", seen, review="a figure is too large or odd to read") from None
