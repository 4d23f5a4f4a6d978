"""Sparing the libraries work whose answer is known. The arithmetic is all still theirs, and a test
shows that values and marks are the same without.

A stand-in returns what the original would, even where no caller needs it: the callers differ from
one release to the next.
"""

import copy
import functools
from types import FunctionType
from typing import Any

import numpy as np

from ..patching import Function, Patch
from .layout import LAYOUT
from .spare_axes import with_spares

_LIBRARIES = ("sklearn.", "matplotlib.", "seaborn.")


def _read_once(load: Function) -> Function:
    """Each caller still gets arrays of its own."""
    cached = functools.cache(load)
    return lambda *args, **kwargs: copy.deepcopy(cached(*args, **kwargs))


def _numpys_own(wrapper: Function) -> Function:
    function: Function = getattr(np, wrapper.__name__)
    return function


def _run_as_it_is(limited: Function) -> Function:
    function: Function = limited.__wrapped__  # type: ignore[attr-defined]
    return function


def _keeping_arrays(sift: Function) -> Function:
    plain = {np.ndarray}.issuperset
    return lambda *items, **how: list(items) if plain(map(type, items)) else sift(*items, **how)


def _no_for_arrays(test: Function) -> Function:
    return lambda x: type(x) is not np.ndarray and test(x)


def _once_for_libraries(signature: Function) -> Function:
    cached = functools.cache(signature)

    def quickly(obj: Any, **options: Any) -> Any:
        fixed = type(obj) is FunctionType and str(obj.__module__).startswith(_LIBRARIES)
        return (cached if fixed and not options else signature)(obj, **options)

    return quickly


SHORTCUTS: list[Patch] = [
    *LAYOUT,
    ("sklearn.datasets._base", "load_csv_data", _read_once),
    ("inspect", "signature", _once_for_libraries),
    ("matplotlib.cbook", "_get_data_path", functools.cache),
    # With NumPy's own arrays there is no other library to look for.
    ("sklearn.utils._array_api", "_remove_non_arrays", _keeping_arrays),
    ("sklearn.utils._array_api:np_compat", "asarray empty eye", _numpys_own),
    ("scipy._lib._array_api:np_compat", "asarray", _numpys_own),
    ("scipy.sparse", "issparse", _no_for_arrays),
    # There is only one thread, so BLAS needs no holding back.
    (
        "sklearn.cluster._kmeans",
        "_kmeans_single_lloyd _labels_inertia_threadpool_limit",
        _run_as_it_is,
    ),
    # The backend is fixed, so no setting needs working out.
    ("matplotlib:RcParams", "__getitem__", lambda _: dict.__getitem__),
    ("matplotlib.figure:FigureBase", "add_subplot", with_spares),
]
