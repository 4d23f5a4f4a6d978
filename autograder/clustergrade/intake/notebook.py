"""A notebook's JSON -> its cells, trusting nothing about its shape."""

import json
import re
import string
from dataclasses import dataclass, field
from typing import Any

from ..content.one_file import without_set_up
from ..kit.runtime.selfcheck.verdicts import NOT_PASSED, PASSED
from ..kit.runtime.stack import LIBRARIES
from .folder import MB, Unreadable

MAX_CELLS = 2000
MAX_CODE = 2 * MB
MAX_LINES = 20_000
MAX_JSON_VALUES = 3_000_000
MAX_PROSE = 20_000
MAX_OUTPUT = 4000
MAX_IMAGE = MB
MAX_IMAGES = 6  # in one cell
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]+={0,2}")  # in base64, every PNG starts this way
_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()
_PASTED_IMAGE = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")
_STUB = re.compile(r"(?m)^raise NotImplementedError\b")
# The first line of a self-check's output. Group 1 is the question; group 2 is empty unless it passed.
_VERDICT = re.compile(rf"(?m)^\W{{0,3}}([\w-]+): (?:({PASSED})|{'|'.join(NOT_PASSED.values())})")


@dataclass(frozen=True)
class RawCell:
    """A submitted cell, not yet assigned to a question. `text` and `images` are its saved output."""

    source: str
    code: bool = True
    id: str = ""
    grade_id: str = ""
    text: str = ""
    images: tuple[str, ...] = ()
    ran: bool = False
    # False for text made from a script's comments: code there was commented out on purpose.
    may_hold_code: bool = True


@dataclass(frozen=True)
class RawNotebook:
    """A submitted notebook. `passed` and `versions` come from saved outputs, and may be forged."""

    cells: list[RawCell]
    passed: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)


def to_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def clean(source: str) -> str:
    """Normalise line ends, and remove outer blank lines and the invisible characters of pasted
    text.
    """
    source = re.sub(r"\r\n?", "\n", source.encode(errors="replace").decode())
    source = re.sub("[\0\ufeff\u200b]", "", source).replace("\xa0", " ")
    return re.sub(r"\A(?:[ \t]*\n)+", "", source).rstrip()


def read_notebook(text: str) -> RawNotebook:
    # Counting the marks that start a value bounds the memory before any is spent on parsing.
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise Unreadable(f"has more than {MAX_JSON_VALUES:,} JSON values")
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"is damaged: it stops being JSON at line {error.lineno}"
        raise Unreadable(cause if text.strip() else "is empty") from None
    except RecursionError, ValueError:
        raise Unreadable("is nested too deeply, or holds an enormous number") from None
    if not isinstance(cells := _get(notebook, "cells"), list):
        raise Unreadable("has no list of cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    raw_cells = [_cell(cell) for cell in cells]
    check_size(raw_cells)
    return RawNotebook(raw_cells, _passed(cells), _versions(notebook, cells))


def _passed(cells: list[Any]) -> tuple[str, ...]:
    """Return the questions that passed their self-check the last time that it was run."""
    verdicts: dict[str, str] = {}
    for cell in sorted(cells, key=lambda cell: _run_number(cell) or 0):
        for output in _outputs(cell):
            shown = _string(_get(output, "data", "text/plain") or _get(output, "text"))
            verdicts |= dict(_VERDICT.findall(shown[:MAX_PROSE]))
    return tuple(sorted(question for question, passed in verdicts.items() if passed))


def _versions(notebook: Any, cells: list[Any]) -> dict[str, str]:
    """Return the versions of Python and the libraries that the student's machine recorded."""
    versions = {"Python": _get(notebook, "metadata", "language_info", "version")}
    for output in (output for cell in cells for output in _outputs(cell)):
        if isinstance(saved := _get(output, "metadata", "labkit", "versions"), dict):
            versions |= {name: saved[name] for name in ("Python", *LIBRARIES) if name in saved}
    return {
        name: version
        for name, version in versions.items()
        if isinstance(version, str) and re.fullmatch(r"[\w.+-]{1,30}", version, re.ASCII)
    }


def _run_number(cell: Any) -> int | None:
    number = _get(cell, "execution_count")
    return number if isinstance(number, int) else None


def _outputs(cell: Any) -> list[Any]:
    outputs = _get(cell, "outputs")
    return outputs if isinstance(outputs, list) else []


def check_size(cells: list[RawCell]) -> None:
    """Raise `Unreadable` if there is too much code and text to read."""
    if sum(len(cell.source) for cell in cells) > MAX_CODE:
        raise Unreadable(f"has more than {MAX_CODE // MB} MB of code and text")
    if sum(cell.source.count("\n") for cell in cells) > MAX_LINES:
        raise Unreadable(f"has more than {MAX_LINES:,} lines of code and text")


def _get(value: Any, *keys: str) -> Any:
    """Look up nested keys, giving None wherever the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _string(value: Any) -> str:
    """Read a notebook's text, which is stored as a string or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))


def _is_png(image: str) -> bool:
    if len(image) >= MAX_IMAGE or not image.isascii() or not _PNG.match(image[:20]):
        return False
    # Deleting the valid characters is many times quicker than matching the whole picture.
    invalid_characters = image.encode().translate(None, _BASE64)
    return not invalid_characters


def _printed(output: Any) -> str:
    is_result = _get(output, "output_type") == "execute_result"
    return _string(_get(output, "data", "text/plain") if is_result else _get(output, "text"))


def _cell(cell: Any) -> RawCell:
    code = _get(cell, "cell_type") not in ("markdown", "raw")
    source = _string(_get(cell, "source"))
    outputs, attached = _outputs(cell), _get(cell, "attachments")
    failed = any(_get(output, "output_type") == "error" for output in outputs)
    # The kit hides the errors of a cell that still has its stub.
    failed = failed or bool(_STUB.search(source))
    bundles = [_get(output, "data") for output in outputs]
    if isinstance(attached, dict):
        bundles += attached.values()
    images = [_string(_get(bundle, "image/png")).replace("\n", "") for bundle in bundles]
    if not code:
        images += _PNG.findall(source)  # Colab pastes pictures into the text
        source = _PASTED_IMAGE.sub("picture", source)[:MAX_PROSE]
    text = "".join(_printed(output)[:MAX_OUTPUT] for output in outputs[:100])
    # Colab clears a cell's run number when it disconnects, but keeps an id for the cell's output.
    was_run = _run_number(cell) is not None or bool(text or _get(cell, "metadata", "outputId"))
    return RawCell(
        source=clean(without_set_up(clean(source))),
        code=code,
        id=_string(_get(cell, "id") or _get(cell, "metadata", "id")),
        grade_id=_string(_get(cell, "metadata", "nbgrader", "grade_id")),
        text=clean(text[:MAX_OUTPUT]),
        images=tuple(image for image in images if _is_png(image))[:MAX_IMAGES],
        ran=was_run and not failed,
    )
