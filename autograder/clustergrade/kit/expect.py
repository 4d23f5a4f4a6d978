"""What most checks require of a result, each with its fault."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .faults import Fault
from .libraries import ANY_CLUSTERING, as_students_know_it, first_forbidden, packages_of
from .plain import as_array, describe
from .runtime.student import Call, Student

NO_RETURN = "Does every way through the function end at a `return` with a value?"
Result = TypeVar("Result")
_KEPT_IF_MOSTLY_RIGHT = 0.8


def mostly_right(right: int, tried: int, by_chance: float = 0.0) -> float:
    """The credit for work that is right on some inputs: four fifths of its share, if that is most.

    `by_chance` is the share that one fixed result would get right, which must not pay.
    """
    share = right / tried
    return _KEPT_IF_MOSTLY_RIGHT * share if share > (1 + by_chance) / 2 else 0.0


def example(judge: Callable[..., Result], *args: Any) -> Result:
    """Return `judge(*args)`, which tries one input. If it raises a fault, that is its `retry`."""
    try:
        return judge(*args)
    except Fault as fault:
        fault.retry = partial(judge, *args)
        raise


def own_work(name: str, call: Call, forbidden: tuple[str, ...]) -> None:
    """Require that a watched `call` ran nothing whose dotted name starts as a `forbidden` one."""
    if routine := first_forbidden(call.libraries, forbidden):
        seen = f"`{name}` hands the work to {as_students_know_it(routine)}."
        raise Fault("library-call", seen, "This question asks you to write it yourself.")


def from_scratch(name: str, call: Call, forbidden: tuple[str, ...] = ANY_CLUSTERING) -> Any:
    """The value of a watched `call` that did its own work, and left its arguments unchanged."""
    own_work(name, call, forbidden)
    if call.changed_input:
        raise changes_input(name)
    return call.value


def changes_input(name: str) -> Fault:
    hint = "Shuffling, `-=` and writing into a slice all alter the caller's array. Work on a copy."
    return Fault("changes-input", f"`{name}` changed an array that it was given.", hint)


def returned_array(
    student: Student,
    name: str,
    shape: tuple[int, ...],
    *args: Any,
    forbidden: tuple[str, ...] = ANY_CLUSTERING,
) -> np.ndarray:
    """What a from-scratch function returns for `args`, of which the first is an array."""
    call = student.call(name, *args, watch=packages_of(forbidden), by_line=False, size=len(args[0]))
    result = as_array(from_scratch(name, call, forbidden))
    if result is None or result.squeeze().shape != np.empty(shape).squeeze().shape:
        wanted = f"shape {shape}" if shape else "one number"
        got = describe(call.value if result is None else result)
        seen = f"Given shape {args[0].shape}, `{name}` returned {got}, not {wanted}."
        hint = NO_RETURN if call.value is None else "Print the shape of each step's result."
        raise Fault("no-result", seen, hint)
    if not np.isfinite(result).all():
        raise Fault("no-result", f"`{name}` returned NaN or infinity.", "Look for a division by 0.")
    return result.reshape(shape)


def array_of(student: Student, name: str, shape: tuple[int, ...]) -> np.ndarray:
    """A variable's value, as finite numbers of this shape. A column counts as a vector."""
    value = student.value(name)
    array = as_array(value)
    if array is not None and len(shape) == 1 and array.squeeze().shape == shape:
        array = array.squeeze()
    if array is None or array.shape != shape or not np.isfinite(array).all():
        seen = f"`{name}` is {describe(value if array is None else array)}, not numbers of shape {shape}."
        raise Fault("wrong-shape", seen, "Print its shape, and check what went into it.")
    return array
