"""A notebook's JSON -> its cells, trusting nothing about its shape."""

import json
import re
import string
from dataclasses import dataclass, field
from typing import Any

from ..kit.runtime.selfcheck import LIBRARIES, NOT_PASSED, PASSED
from .folder import MB, Unreadable

MAX_CELLS = 2000
MAX_CODE = 2 * MB
MAX_LINES = 20_000
MAX_JSON_VALUES = 3_000_000
MAX_PROSE = 20_000
MAX_OUTPUT = 4000
MAX_IMAGE = MB
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]+={0,2}")
_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()
_VERDICT = re.compile(rf"(?m)^\W{{0,3}}([\w-]+): (?:({PASSED})|{'|'.join(NOT_PASSED.values())})")


@dataclass(frozen=True)
class RawCell:
    source: str
    code: bool = True
    id: str = ""
    grade_id: str = ""
    text: str = ""
    images: tuple[str, ...] = ()
    ran: bool = False
    may_hold_code: bool = True  # not so for text that may be code which was commented out


@dataclass(frozen=True)
class RawNotebook:
    """`passed` and `versions` are what the saved outputs claim, and may be forged."""

    cells: list[RawCell]
    passed: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)


def to_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def clean(source: str) -> str:
    """Unix line ends, and none of the invisible characters that come with pasted text."""
    source = re.sub(r"\r\n?", "\n", source.encode(errors="replace").decode())
    source = re.sub("[\0\ufeff\u200b]", "", source).replace("\xa0", " ")
    return re.sub(r"\A(?:[ \t]*\n)+", "", source).rstrip()


def read_notebook(text: str) -> RawNotebook:
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise Unreadable(f"has more than {MAX_JSON_VALUES:,} JSON values")
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"is damaged: it stops being JSON at line {error.lineno}"
        raise Unreadable(cause if text.strip() else "is empty") from None
    except (RecursionError, ValueError):
        raise Unreadable("is nested too deeply, or holds an enormous number") from None
    if not isinstance(cells := _get(notebook, "cells"), list):
        raise Unreadable("has no list of cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    read = within_limits([_cell(cell) for cell in cells])
    return RawNotebook(read, _passed(cells), _versions(notebook, cells))


def _passed(cells: list[Any]) -> tuple[str, ...]:
    """The questions that passed their self-check the last time that it was run."""
    verdicts: dict[str, str] = {}
    for cell in sorted(cells, key=lambda cell: _run_number(cell) or 0):
        for output in _outputs(cell):
            shown = _string(_get(output, "data", "text/plain") or _get(output, "text"))
            verdicts |= dict(_VERDICT.findall(shown[:MAX_PROSE]))
    return tuple(sorted(question for question, passed in verdicts.items() if passed))


def _versions(notebook: Any, cells: list[Any]) -> dict[str, str]:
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


def within_limits(cells: list[RawCell]) -> list[RawCell]:
    if sum(len(cell.source) for cell in cells) > MAX_CODE:
        raise Unreadable(f"has more than {MAX_CODE // MB} MB of code and text")
    if sum(cell.source.count("\n") for cell in cells) > MAX_LINES:
        raise Unreadable(f"has more than {MAX_LINES:,} lines of code and text")
    return cells


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _string(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))


def _is_png(image: str) -> bool:
    """`translate` is many times quicker than matching the whole picture."""
    plausible = len(image) < MAX_IMAGE and image.isascii() and _PNG.match(image[:20])
    return bool(plausible) and not image.encode().translate(None, _BASE64)


def _printed(output: Any) -> str:
    is_result = _get(output, "output_type") == "execute_result"
    return _string(_get(output, "data", "text/plain") if is_result else _get(output, "text"))


def _cell(cell: Any) -> RawCell:
    code = _get(cell, "cell_type") not in ("markdown", "raw")
    source = _string(_get(cell, "source"))
    outputs, attached = _outputs(cell), _get(cell, "attachments")
    failed = any(_get(output, "output_type") == "error" for output in outputs)
    bundles = [_get(output, "data") for output in outputs]
    bundles += attached.values() if isinstance(attached, dict) else []
    images = [_string(_get(bundle, "image/png")).replace("\n", "") for bundle in bundles]
    if not code:
        images += _PNG.findall(source)  # Colab pastes pictures into the text
        source = re.sub(r"data:image/\w+;base64,[A-Za-z0-9+/=]+", "picture", source)[:MAX_PROSE]
    text = "".join(_printed(output)[:MAX_OUTPUT] for output in outputs[:100])
    # Colab forgets a cell's number with the session, but keeps an id for what it showed.
    was_run = _run_number(cell) is not None or bool(text or _get(cell, "metadata", "outputId"))
    return RawCell(
        clean(source),
        code,
        _string(_get(cell, "id") or _get(cell, "metadata", "id")),
        _string(_get(cell, "metadata", "nbgrader", "grade_id")),
        clean(text[:MAX_OUTPUT]),
        tuple(image for image in images if _is_png(image))[:6],
        ran=was_run and not failed,
    )
