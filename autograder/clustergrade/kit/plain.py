"""Values as bounded, JSON-ready data: all that crosses from a student's code to a check."""

import base64
import math
from collections import deque
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 12
MAX_TEXT = 10_000
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as a model or a function."""

    type_name: str


@dataclass(frozen=True)
class Name:
    """As an argument to a call, stands for whatever has this name in the student's notebook."""

    name: str


class _TooLarge(Exception):
    pass


def encode(value: object) -> Any:
    """The value as data that JSON can hold. Anything too large or not plain becomes `Opaque`."""
    room = MAX_ITEMS

    def walk(item: Any, depth: int) -> Any:
        nonlocal room
        if hasattr(type(item), "to_numpy"):
            item = item.to_numpy()
        room -= item.size + 1 if isinstance(item, np.ndarray) else 1
        if room < 0 or depth > MAX_DEPTH:
            raise _TooLarge
        # `np.linalg.eig` gives complex numbers in some releases, even when all of them are real.
        if isinstance(item, np.ndarray | complex) and np.iscomplexobj(item):
            item = item if np.any(item.imag) else item.real
        if isinstance(item, np.ndarray):
            if item.ndim == 0 or item.dtype.kind not in _DTYPES:
                return walk(item.tolist(), depth + 1)
            dtype = _DTYPES[item.dtype.kind]
            data = base64.b64encode(np.asarray(item, dtype=dtype).tobytes()).decode()
            return {"array": [dtype, list(item.shape), data]}
        if isinstance(item, np.generic):
            item = float(item) if isinstance(item, np.floating) else item.item()
        if isinstance(item, Fraction | Decimal):
            item = float(item)
        if item is None or item is ...:
            return None
        if isinstance(item, str):
            return item[:MAX_TEXT]
        if isinstance(item, float) and not math.isfinite(item):  # JSON has no word for these
            return {"float": repr(float(item))}
        if isinstance(item, float) or (isinstance(item, int) and item.bit_length() < 64):
            return item
        if isinstance(item, Mapping):
            return {"dict": [walk(pair, depth + 1) for pair in item.items()]}
        if isinstance(item, set | frozenset):
            return [walk(each, depth + 1) for each in sorted(item, key=str)]
        if isinstance(item, list | tuple | range | deque | KeysView | ValuesView):
            return [walk(each, depth + 1) for each in item]
        return {"opaque": type(item).__name__}

    try:
        return walk(value, 0)
    except _TooLarge:
        return {"opaque": f"very large {type(value).__name__}"}


def decode(data: Any, depth: int = 0) -> Any:
    """Undo `encode`: tuples and sets come back as lists. Raises ValueError on anything else."""
    if depth > 2 * MAX_DEPTH:
        raise ValueError("nested too deeply")
    match data:
        case None | str() | float():
            return data
        case int() if data.bit_length() < 64:
            return data
        case list():
            return [decode(each, depth + 1) for each in data]
        case {"array": [str(dtype), list(shape), str(text)]} if dtype in _DTYPES.values():
            if all(type(size) is int and 0 <= size <= MAX_ITEMS for size in shape):
                return np.frombuffer(base64.b64decode(text), dtype).reshape(shape).copy()
        case {"dict": list(pairs)} if all(type(each) is list and len(each) == 2 for each in pairs):
            return {_key(key): value for key, value in decode(pairs, depth)}
        case {"float": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case {"opaque": str(name)}:
            return Opaque(name[:80])
    raise ValueError("not plain data")


def _key(key: object) -> object:
    return key if isinstance(key, int | float | str) else str(key)


def describe(value: object) -> str:
    """A few words for a decoded value, to follow "is" or "returned"."""
    match value:
        case np.ndarray():
            return f"an array of shape {value.shape}"
        case list() | dict():
            return f"a collection of {len(value)} {'item' if len(value) == 1 else 'items'}"
        case Opaque(name):
            return f"an object of type {name}"
        case float():
            return f"{value:.6g}"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def as_array(value: object) -> np.ndarray | None:
    """Numbers in any container as a float array, or None if they are ragged or not numbers."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (isinstance(key, str), key))
        value = [value[key] for key in keys]
    if value is None or isinstance(value, str):
        return None
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError):
        return None
