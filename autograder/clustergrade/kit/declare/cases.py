"""The inputs on which a function is tried, and what the author's own functions give for them."""

import copy
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from ..plain import Opaque
from ..runtime.temporary import warnings_as
from .comparing import Comparison, as_sent, in_the_form_of

Function = Callable[..., Any]
RUNS = 20  # draws of the inputs, if they come in one shape
RUNS_OF_THE_USUAL_SHAPE = 6
RUNS_OF_ANOTHER_SHAPE = 2
MAX_DRAWS = 200  # in search of one that is `valid`
MAX_STEPS = 1_000_000


@dataclass(frozen=True)
class Arguments:
    names: list[str]  # of the reference's parameters
    values: list[Any]
    positional: int  # how many are passed by position; the rest go by name

    @property
    def args(self) -> list[Any]:
        return self.values[: self.positional]

    @property
    def keywords(self) -> dict[str, Any]:
        return dict(list(zip(self.names, self.values, strict=True))[self.positional :])

    @property
    def size(self) -> int:
        """A rough measure of how much work a call is."""
        lengths = [len(value) for value in self.values if isinstance(value, list | np.ndarray)]
        return max([1, *lengths])

    def apply(self, function: Function) -> Any:
        """Call one of the author's functions, on copies."""
        own = replace(self, values=copy.deepcopy(self.values))
        return function(*own.args, **own.keywords)


@dataclass(frozen=True)
class Case:
    arguments: Arguments
    right: list[Any]  # the reference's result, and then any others that are right too
    wrong: Callable[[int], Any]  # the result of each named mistake, by its place; None if it fails
    free: np.ndarray | None = None  # true for the entries of the result that may be anything
    # Empty for the usual shape. Otherwise the size that differs, its usual value and its value here.
    shape: tuple[str, ...] = ()

    def same(self, comparison: Comparison, found: Any, expected: Any) -> bool:
        """Compare two results for these arguments, leaving out the entries that are free."""
        if self.free is None:
            return comparison.same(found, expected)
        return comparison.same(self._fixed_entries(found), self._fixed_entries(expected))

    def _fixed_entries(self, result: Any) -> Any:
        assert self.free is not None
        entries = np.ravel(np.array(result, object))
        if len(entries) != self.free.size:
            return None
        return entries[~self.free.ravel()].tolist()

    def is_right(self, comparison: Comparison, found: Any) -> bool:
        if any(self.same(comparison, found, right) for right in self.right):
            return True
        if comparison.accept is None or found is None:
            return False
        found = in_the_form_of(self.right[0], found)
        accept = partial(comparison.accept, found, self.right[0])
        try:
            return bool(self.arguments.apply(accept))
        except (TypeError, ValueError, LookupError):  # it is not even the right kind of value
            return False


@dataclass(frozen=True)
class Key:
    """The author's functions for one declaration."""

    right: Sequence[Function]  # the reference comes first
    wrong: Sequence[Function]
    valid: Function | None = None
    ignore: Function | None = None

    def allows(self, arguments: Arguments) -> bool:
        return self.valid is None or bool(arguments.apply(self.valid))

    def case(self, arguments: Arguments, shape: tuple[str, ...] = ()) -> Case:
        @cache  # most work is right, and never needs the mistakes' results
        def wrong(place: int) -> Any:
            with warnings_as("ignore"):
                return or_none(lambda: as_sent(arguments.apply(self.wrong[place])))

        results = [_plain(arguments.apply(function), "the result") for function in self.right]
        free = np.asarray(arguments.apply(self.ignore), bool) if self.ignore else None
        if free is not None and free.shape != np.shape(results[0]):
            raise ValueError("`ignore` must return true or false for each entry of the result")
        return Case(arguments, results, wrong, free, shape)


def or_none(work: Callable[[], Any]) -> Any:
    """None if the work fails or goes on too long, as a mistake may, or a reference on odd input."""
    try:
        return within_steps(work)
    except Exception:
        return None


def within_steps(work: Callable[[], Any]) -> Any:
    steps = 0

    def count(*_: object) -> Any:
        nonlocal steps
        steps += 1
        if steps > MAX_STEPS:
            raise TimeoutError("it does not end")
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    finally:
        sys.settrace(tracer)


def draw_cases(
    key: Key, inputs: Function, shapes: Mapping[str, Sequence[Any]], rng: np.random.Generator
) -> Iterator[Case]:
    """The usual shape comes first. Then one size changes at a time, so that it can be blamed."""
    usual = {name: sizes[0] for name, sizes in shapes.items()}
    if inspect.isgeneratorfunction(inputs):
        usual_runs = other_runs = 1  # it yields as many as it wants
    else:
        usual_runs = RUNS_OF_THE_USUAL_SHAPE if shapes else RUNS
        other_runs = RUNS_OF_ANOTHER_SHAPE
    for _ in range(usual_runs):
        yield from map(key.case, _draw(key, inputs, usual, rng))
    for name, sizes in shapes.items():
        for size in list(sizes[1:]) * other_runs:
            for arguments in _draw(key, inputs, usual | {name: size}, rng):
                yield key.case(arguments, (name, str(usual[name]), str(size)))


def _draw(
    key: Key, inputs: Function, sizes: Mapping[str, Any], rng: np.random.Generator
) -> list[Arguments]:
    for _ in range(MAX_DRAWS):
        drawn = inputs(rng, **sizes)
        several = drawn if inspect.isgenerator(drawn) else [drawn]
        candidates = [arguments_of(key.right[0], each) for each in several]
        if allowed := list(filter(key.allows, candidates)):
            return allowed
    raise ValueError(f"none of {MAX_DRAWS} draws of the inputs was `valid`")


def arguments_of(reference: Function, drawn: Any) -> Arguments:
    """`drawn` is a tuple of arguments, a dict of them by name, or the only one."""
    signature = inspect.signature(reference)
    try:
        if isinstance(drawn, dict) and drawn.keys() & signature.parameters.keys():
            # Spare entries are left out, so that one generator can serve several functions.
            wanted = {name: drawn[name] for name in signature.parameters if name in drawn}
            bound = signature.bind(**wanted)
        elif isinstance(drawn, tuple):
            bound = signature.bind(*drawn)
        else:
            bound = signature.bind(drawn)
    except TypeError as error:
        raise TypeError(
            f"the inputs do not fit `{reference.__name__}`: {error}; return a tuple of its arguments"
        ) from None
    values = [*bound.args, *bound.kwargs.values()]
    if any(hasattr(value, "to_numpy") for value in values):
        raise TypeError("a student's function cannot be given a pandas object; pass an array")
    names = list(bound.arguments)
    if len(names) != len(values):  # it takes `*args`, which have no names of their own
        names = [f"argument {place + 1}" for place in range(len(bound.args))] + list(bound.kwargs)
    return Arguments(names, [_plain(value, "an input") for value in values], len(bound.args))


def _plain(value: object, what: str) -> Any:
    sent = as_sent(value)
    if odd := _first_opaque(sent):
        raise TypeError(
            f"{what} holds a {odd.type_name}; use numbers, text, arrays, lists and dicts"
        )
    return sent


def _first_opaque(value: Any) -> Opaque | None:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return next(filter(None, map(_first_opaque, value)), None)
    return value if isinstance(value, Opaque) else None
