"""The student as a check sees them: names to read, functions to call, figures to look at."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ..faults import Fault, Unanswered
from ..figures import Drawing, Panel
from ..pictures import Exhibits, Picture, Table
from ..plain import Name, decode, encode
from .probes import Message
from .seeding import seed_from

PATIENCE = 10.0  # CPU seconds, like the next three
LEAST_PATIENCE = 2.0
LONGEST_CALL = 60.0
VERY_SLOW = 2.0
CHEAP = 1500  # steps in one call, up to which a function gets all of its runs
USUALLY_WATCHED = ("scipy", "sklearn")
# What stopped the code -> the fault's id, what the code did, and a hint.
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
        if self.code:
            self.what += f" (line {place['line']}: `{self.code}`)"
        super().__init__(id, f"{subject} {self.what}.", hint)


@dataclass(frozen=True)
class Call:
    """What one call of a student's function did."""

    value: Any
    changed_input: bool
    drew: bool  # whether it made any figure
    figures: list[Drawing]  # with `figures=True`
    steps: int  # with `watch=True`: a measure of cost that is the same on every machine
    libraries: list[str]  # with `watch=True`: the dotted names of the library functions that ran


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
        return max(self.left, LEAST_PATIENCE)

    @property
    def statement_limit(self) -> float:
        """A statement may loop over a function that is known to be slow but to finish."""
        return max(self.limit, min(50 * self.slowest_call, LONGEST_CALL))


@dataclass
class _Timing:
    """What a function's calls have cost so far."""

    slowest: float = 0.0
    slowest_per_size: float = 0.0
    steps: list[int] = field(default_factory=list)  # of each call that was watched line by line


class Student:
    """`student.f(x)` calls the student's function `f`; `student.value("a")` reads their `a`."""

    def __init__(self, work: Work, seed: int = 0, patience: Patience | None = None) -> None:
        self._work, self._seed = work, seed
        self._patience = patience or Patience()
        self._timings: dict[str, _Timing] = {}  # of each function that has returned
        self.worksheet_names: frozenset[str] | None = None
        self._known_to_hang: set[str] = set()
        self._starting_small: set[str] = set()
        self.notes: dict[str, Any] = {}  # for one check to leave something for the next
        self.retries: dict[str, Callable[[], object]] = {}  # a check's name -> its fault's `retry`
        self.begin("", "")

    def begin(self, question: str, check: str) -> None:
        """Start a check. Its data and the student's randomness depend on no other check."""
        self._question = question
        self.missed_a_name = False
        self.typed_id = ""  # a check sets this, to have it compared with the rest of the class
        self.unseen = ""  # what the check could not be shown, so that its failure is in doubt
        self.exhibits: Exhibits | None = None
        self.rng = np.random.default_rng(seed_from(self._seed, question, check))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        # Otherwise an author's typo, such as `student.valeu`, would be blamed on the student.
        if self.worksheet_names is not None and name not in self.worksheet_names:
            raise AttributeError(
                f"`student.{name}` is neither a method nor a function of the worksheet"
            )
        return lambda *args, **keywords: self.call_with(name, args, keywords).value

    def value(self, name: str) -> Any:
        """The value of a variable or, with dots, of an attribute. "fits.*.x" lists each fit's x."""
        reply = self._work.probe({"name": name, "seconds": self._patience.limit})
        self._require_success(name, reply)
        value = decode(reply.get("value"))
        if value is None:
            raise Unanswered(f"`{name}` has not been given a value.")
        return value

    def start_small(self, name: str) -> None:
        """Say that a function's first inputs are tiny, so that an endless loop is cut short.

        Until it has returned once, it gets two seconds a call, unless it is drawing figures.
        """
        self._starting_small.add(name)

    def call(
        self,
        name: str,
        /,
        *args: Any,
        size: float = 1,
        seconds: float | None = None,
        watch: bool | Collection[str] = False,
        figures: bool = False,
        by_line: bool = True,
        **keywords: Any,
    ) -> Call:
        """Call a function on copies of `args` and `keywords`, or raise `Failed`.

        Unless `seconds` is given, a call may take 50 times as long as earlier ones did, in
        proportion to `size`. `watch` counts its steps and notes what it runs of scikit-learn and
        SciPy, or of the packages that are listed. Without `by_line`, watching is quicker, and
        counts only calls as steps.
        """
        return self.call_with(name, args, keywords, size, seconds, watch, figures, by_line)

    def call_with(
        self,
        name: str,
        args: Sequence[Any],
        keywords: Mapping[str, Any],
        size: float = 1,
        seconds: float | None = None,
        watch: bool | Collection[str] = False,
        figures: bool = False,
        by_line: bool = True,
    ) -> Call:
        """As `call`, for keywords that may have the names of its own options."""
        limit = seconds or self._limit(name, size)
        values = [*args, *keywords.values()]
        probe = {
            "name": name,
            "args": encode(values),
            "keywords": list(keywords),  # the names of the last few values
            "named": [(n, each.name) for n, each in enumerate(values) if isinstance(each, Name)],
            "watch": sorted(USUALLY_WATCHED if watch is True else watch or ()),
            "by_line": by_line,
            "figures": figures,
            "seed": int(self.rng.integers(2**31)),
        }
        reply = self._timed(probe, limit)
        may_have_longer = not seconds and name not in self._known_to_hang
        if reply.get("stopped") == "time" and may_have_longer:
            longer = self._second_limit(name, limit, reply.get("drew", False))
            reply = self._timed(probe, longer) if longer > limit else reply
        if "stopped" in reply and not seconds:
            self._known_to_hang.add(name)
        self._require_success(name, reply)
        took = reply.get("seconds", 0.0)
        timing = self._timings.setdefault(name, _Timing())
        timing.slowest = max(timing.slowest, took)
        timing.slowest_per_size = max(timing.slowest_per_size, took / size)
        if not watch:
            self._patience.slowest_call = max(self._patience.slowest_call, took)
        elif by_line:
            timing.steps.append(reply.get("steps", 0))
        return Call(
            value=decode(reply.get("value")),
            changed_input=reply.get("changed", False),
            drew=reply.get("drew", False),
            figures=self._drawings(reply.get("figures", [])),
            steps=reply.get("steps", 0),
            libraries=reply.get("libraries", []),
        )

    def seconds_per_call(self, name: str) -> float:
        return self._timings.get(name, _Timing()).slowest

    def affordable(self, name: str, runs: int, at_least: int) -> int:
        """How many of `runs` calls to make. Slow code gets fewer runs, and never a lower mark.

        The cost is that of the cheapest call with `watch=True` so far. It is counted in steps,
        which are the same on every machine, so the mark does not depend on the grader's speed.
        """
        timing = self._timings.get(name, _Timing())
        if timing.slowest > VERY_SLOW:
            return at_least
        steps = min(timing.steps, default=0)
        if steps <= CHEAP:
            return runs
        return max(at_least, runs * CHEAP // steps)

    def figures(self) -> list[Drawing]:
        """The figures drawn for this question, each a list of panels."""
        drawings = self._drawings(self._work.figures(self._question))
        if not any(drawings):
            raise Unanswered("No figure was drawn.")
        return drawings

    def panels(self) -> list[Panel]:
        """Every pair of axes that was drawn for this question, in whichever figure."""
        return [panel for drawing in self.figures() for panel in drawing]

    def show(self, exhibit: Table | Picture) -> None:
        """Put a table or a picture beside this question, for the student and for the marker."""
        self.exhibits = self.exhibits or Exhibits()
        self.exhibits.add(exhibit)

    def printed(self, question: str) -> str:
        """The text saved under a question's cells when the student last ran them. It is unproven."""
        return self._work.printed(question)

    def _limit(self, name: str, size: float) -> float:
        """The CPU seconds that a call may take, judging by the function's earlier calls."""
        if name not in self._timings:
            return LEAST_PATIENCE if name in self._starting_small else self._patience.limit
        timing = self._timings[name]
        expected = max(timing.slowest, timing.slowest_per_size * size)
        generous = max(50 * expected, 0.2)
        # Once a submission has used up its patience on hangs, it is given less room.
        at_most = max(self._patience.limit, 10 * expected)
        return min(generous, at_most, LONGEST_CALL)

    def _second_limit(self, name: str, limit: float, drew: bool) -> float:
        """The seconds for another try at a call that ran out of `limit`, or 0 if it gets none."""
        if name in self._timings:
            # A limit that was worked out from earlier calls can be too short for an unlucky run.
            return max(1.0, 4 * limit) if limit < LEAST_PATIENCE else 0
        # A figure takes as long to make for a tiny input as for a large one.
        return self._patience.limit + limit if drew and name in self._starting_small else 0

    def _timed(self, probe: Message, seconds: float) -> Message:
        reply = self._work.probe(probe | {"seconds": seconds})
        if reply.get("stopped") == "time":
            self._patience.left -= seconds
        return reply

    def _require_success(self, name: str, reply: Message) -> None:
        error_kind = reply.get("error", {}).get("kind")
        if error_kind == "NameError":
            self.missed_a_name = True
        if reply.get("undefined"):
            seen = f"`{name.split('.')[0]}` is not defined."
            if similar := reply.get("similar"):
                self.missed_a_name = True
                review = f"`{similar}` may be the answer, under a misspelt name"
                raise Fault(
                    "wrong-name", seen, f"Did you mean `{similar}` to be it?", review=review
                )
            raise Unanswered(seen)
        if error_kind == "NotImplementedError":
            raise Unanswered(f"`{name}` still raises NotImplementedError.")
        if "error" in reply or "stopped" in reply:
            raise Failed(f"`{name}`", reply)

    def _drawings(self, figures: list[Any]) -> list[Drawing]:
        try:
            drawings = [[Panel.from_plain(each) for each in decode(figure)] for figure in figures]
        except (ValueError, TypeError, KeyError, AttributeError, IndexError):
            seen = "A figure could not be read."
            raise Fault("wrong-plot", seen, review="a figure is too large or odd to read") from None
        if any(panel.is_partial for drawing in drawings for panel in drawing):
            self.unseen = "a plot has more points than the grader reads"
        return drawings
