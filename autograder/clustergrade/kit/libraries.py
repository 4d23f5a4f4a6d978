"""Which library routines a from-scratch answer may not hand its work to.

Each is matched by a pattern: the start of a dotted name, in which `*` stands for any text.
"""

import inspect
import pkgutil
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cache

from .runtime.probes import library_name

ANY_CLUSTERING = (
    "sklearn.cluster.",
    "sklearn.mixture.",
    "sklearn.metrics.cluster.",
    "scipy.cluster.",
)
# Whatever the subject, these do a whole exercise in one call.
READY_MADE = (
    *ANY_CLUSTERING,
    "sklearn.*.fit.",
    "sklearn.*.fit_transform.",
    "sklearn.metrics.*_score.",
    "sklearn.metrics.*_error.",
)


def packages_of(patterns: Iterable[str]) -> set[str]:
    return {pattern.partition(".")[0] for pattern in patterns}


def first_forbidden(called: Iterable[str], patterns: Collection[str]) -> str | None:
    """The first public function that matches is most likely the one that the student named."""
    matching = [
        function
        for function in called
        if any(fnmatchcase(f"{function}.", f"{pattern}*") for pattern in patterns)
    ]
    for function in matching:
        if "._" not in function.removesuffix(".__init__") and "<locals>" not in function:
            return function
    return matching[0] if matching else None


def as_students_know_it(function: str) -> str:
    """Such as "`polyfit` from numpy", since its own module may be one that they never saw."""
    package, *parts = function.removesuffix(".__init__").split(".")
    classes = [part for part in parts if part[0].isupper()]
    return f"`{classes[0] if classes else parts[-1]}` from {package}"


@cache
def patterns_for(name: str) -> tuple[str, ...]:
    """The patterns for a module, class or function as its documentation names it.

    A function often lives in another module than the documented one, so it is looked up here.
    A name that ends with a dot is a pattern already.
    """
    if name.endswith("."):
        return (name,)
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        raise ValueError(
            f"{name!r} cannot be forbidden, as it is not installed here, or is not written in "
            'full, as "numpy.polyfit" is'
        ) from None
    if inspect.ismodule(found):
        return (f"{found.__name__.partition('._')[0]}.",)
    members = vars(found).values() if inspect.isclass(found) else [found]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    patterns = [
        library_name(function.__globals__["__name__"], function.__qualname__) + "."
        for function in functions
        if inspect.isfunction(function)
    ]
    if not patterns:
        raise ValueError(f"{name} is compiled, so a call of it cannot be seen, or forbidden")
    if name.startswith("numpy."):
        # An array's method, as in `x.std()`, runs a twin of the function, called `_std`.
        twins = [name.replace(".", f".{prefix}", 1) for prefix in ("_", "_a")]
        patterns += [f"{twin}." for twin in twins]
    return tuple(patterns)
