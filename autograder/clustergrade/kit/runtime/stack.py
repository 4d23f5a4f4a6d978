"""The versions of Python and the libraries. This file must run even on a Python that is too old."""

from __future__ import annotations

import platform
import re
import sys
from functools import lru_cache

OLDEST = {
    "Python": "3.10",
    "numpy": "1.24",
    "scipy": "1.11",
    "scikit-learn": "1.3",
    "matplotlib": "3.7",
    "pandas": "2.0",
}
LIBRARIES = ("numpy", "scipy", "scikit-learn", "matplotlib", "pandas", "seaborn")
_NEEDED_BY_THE_KIT = ("numpy", "scipy", "matplotlib")


class PlainError(Exception):
    """A notebook shows only its message, since the traceback would be all our own code."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@lru_cache(maxsize=1)
def versions() -> dict[str, str]:
    """Saved with each verdict, to explain work that runs for a student and not for the grader."""
    from importlib import metadata

    found = {"Python": platform.python_version()}
    for library in LIBRARIES:
        try:
            found[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            continue
    return found


def _is_too_old(name: str, version: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", text)[:2]]

    return numbers(version) < numbers(OLDEST[name])


def _shortcoming() -> str:
    if _is_too_old("Python", platform.python_version()):
        return f"Python {OLDEST['Python']} or later, and this is {platform.python_version()}"
    from importlib.util import find_spec

    lacking = [f"{name} (not installed)" for name in _NEEDED_BY_THE_KIT if not find_spec(name)]
    for name, version in versions().items():
        if name in OLDEST and _is_too_old(name, version):
            lacking.append(f"{name} {OLDEST[name]} or later (you have {version})")
    return " and ".join(lacking)


def require_recent_stack() -> None:
    """Stop with one sentence, before an old library can fail in some stranger way."""
    shortcoming = _shortcoming()
    if not shortcoming:
        return
    sentence = f"This worksheet needs {shortcoming}, so please upgrade, or open it in Google Colab."
    if "IPython" in sys.modules:
        raise PlainError(sentence)
    sys.exit(sentence)
