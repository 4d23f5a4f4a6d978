"""Telling the errors that come from the grading machine from those that are plain mistakes.

This runs in the student's process, which could forge a cause. So a cause only ever flags the work
for a person, and never earns a mark.
"""

import linecache
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas.errors
from matplotlib.backend_bases import FigureCanvasBase, FigureManagerBase
lazy import libcst

from ...core.flags import Reason

_TABLE = Path(__file__).with_name("library_changes.txt").read_text("utf-8").splitlines()
# For each module, class or `function()`: the attributes or options that only some releases have.
# "#" stands for a change in how many positional arguments a function takes.
_CHANGED = {owner: names for owner, *names in map(str.split, _TABLE)}
_BY_KIND = {
    "ModuleNotFoundError": Reason.MISSING_PACKAGE,
    "FileNotFoundError": Reason.MISSING_FILE,
    "PermissionError": Reason.FORBIDDEN,
    "URLError": Reason.FORBIDDEN,
    "ConnectionError": Reason.FORBIDDEN,
    "gaierror": Reason.FORBIDDEN,
    "EOFError": Reason.NEEDS_INPUT,
}
_FUNCTION_IN_MESSAGE = re.compile(r"(\w+)(?:\.__init__)?\(\)")  # "plot()" or "Model.__init__()"
# "unexpected keyword argument 'size'", or matplotlib's "keyword grid_b is not recognized".
_UNKNOWN_KEYWORD = re.compile(r"keyword (?:argument '|grid_)(\w+)")
_TOO_MANY_ARGUMENTS = re.compile(r"positional arguments? (\(.*\) )?but")  # "... but 3 were given"
# Changes of behaviour leave no trace in a signature, so the libraries' messages are all there is.
_CHANGED_BEHAVIOUR = re.compile(
    "|".join(
        [
            r"\b(removed|deprecated|renamed|no longer)\b",
            r"'seaborn[\w-]*' is not a valid package style",  # matplotlib 3.8
            r"parameter of \w+ must be .* Got '(auto|full|warn)' instead",  # scikit-learn 1.3
            r"gca\(\) got an unexpected keyword",  # matplotlib 3.6
            r"Unable to avoid copy",  # NumPy 2.0
            r"out of bounds for u?int(8|16|32)",  # NumPy 2.0
            r"only 0-dimensional arrays can be converted",  # NumPy 2.4
            # From NumPy 2.6, `eig` gives complex numbers even for a symmetric matrix.
            r"'(arctan2|degrees|rad2deg|hypot)' not supported for|'complex'|'complex128'",
            r"is read-only",  # pandas 3.0, whose tables lend out their values
            r"Invalid value .* for dtype",  # pandas 3.0
            r"agg function failed|Could not convert .* to numeric|dtype 'str' does not support",  # pandas 2.0
            r"Population must be a sequence",  # Python 3.11
        ]
    )
)


def cause_of(error: BaseException, own_functions: set[str]) -> Reason | None:
    """Return how the grading machine may have caused an error, or None for a plain mistake.

    `own_functions` are the student's, which may share a name with a library's.
    """
    if isinstance(error, SyntaxError):  # in a module of the student's own
        source = "".join(linecache.getlines(error.filename or ""))
        return Reason.NEWER_PYTHON if is_newer_python(source) else None
    for kind in type(error).__mro__:
        if kind.__name__ in _BY_KIND:
            return _BY_KIND[kind.__name__]
    window_classes = (FigureManagerBase, FigureCanvasBase)
    if isinstance(error, AttributeError) and isinstance(error.obj, window_classes):
        return Reason.FORBIDDEN  # a figure has no window here
    text = str(error)[:1000]
    changed = (
        _lacks_a_name(error, text)
        or _lacks_an_option(error, text, own_functions)
        or _wants_a_position(error)
    )
    return Reason.LIBRARY_CHANGED if changed or _CHANGED_BEHAVIOUR.search(text) else None


def watch_for_silent_trouble(
    notice: Callable[[Reason], None], is_students: Callable[[dict[str, Any]], bool]
) -> None:
    """Call `notice` for two problems that raise no error which we could see.

    One is an import that fails inside `try`. The other is `table["a"][0] = 1`, which pandas 3.0
    ignores.
    """

    class LastFinder:
        """Python asks it only for a module that no other finder has."""

        @staticmethod
        def find_spec(name: str, *_: object) -> None:
            callers = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
            importer = next(each for each in callers if "importlib" not in each.f_code.co_filename)
            if "." not in name and is_students(importer.f_globals):
                notice(Reason.MISSING_PACKAGE)

    sys.meta_path.append(LastFinder)
    # pandas constructs this warning even if the student's code has turned warnings off.
    pandas.errors.ChainedAssignmentError.__init__ = lambda *_: notice(Reason.LIBRARY_CHANGED)


def is_newer_python(source: str) -> bool:
    """Whether source that this Python refuses is valid in another release. LibCST reads them all."""
    try:
        return bool(libcst.parse_module(source).body)
    except Exception:  # its parser and its validator have no common exception
        return False


def _lacks_a_name(error: BaseException, text: str) -> bool:
    """Whether the error is about an import or attribute that only some releases have."""
    if isinstance(error, ImportError):
        wanted = re.search(r"'(\w+)'", text)
        return wanted is not None and wanted[1] in _CHANGED.get(error.name or "", ())
    if not isinstance(error, AttributeError):
        return False
    owner = error.obj
    if isinstance(owner, ModuleType):
        names = [owner.__name__]
    else:
        owner_class = owner if isinstance(owner, type) else type(owner)
        names = [base.__name__ for base in owner_class.__mro__]
    return any(error.name in _CHANGED.get(name, ()) for name in names)


def _lacks_an_option(error: BaseException, text: str, own_functions: set[str]) -> bool:
    """Whether the error is about an argument that only some releases of a function accept."""
    functions = set(_FUNCTION_IN_MESSAGE.findall(text))
    options = set(_UNKNOWN_KEYWORD.findall(text))
    if options:
        # A function that passed the option on to another is named only in the traceback.
        functions |= {frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)}
    elif _TOO_MANY_ARGUMENTS.search(text):
        options = {"#"}
    return any(
        options.intersection(_CHANGED.get(f"{name}()", ())) for name in functions - own_functions
    )


def _wants_a_position(error: BaseException) -> bool:
    """Whether the error is from `row[0]` on a row with named labels, which worked before pandas
    3.0.
    """
    if not (isinstance(error, KeyError) and error.args and hasattr(error.args[0], "__index__")):
        return False
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_qualname == "Series.__getitem__":
            return bool(frame.f_locals["self"].index.dtype.kind not in "iuf")
    return False
