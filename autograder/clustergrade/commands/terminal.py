"""Printing to the terminal, without ever treating students' text as markup or control codes."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..core.notices import Notices

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def _inert(text: str) -> str:
    """Return the text as one line, with "?" for each character that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else "?" for each in text)


def command_line(*words: str) -> str:
    """Return a command to paste into this system's shell. Windows' does not take single quotes."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def say(text: str = "", style: str = "") -> None:
    _out.print(_inert(text), style=style)


def say_lines(lines: Iterable[str]) -> None:
    """Print plain lines, many times quicker than `say` would."""
    _out.out("\n".join(map(_inert, lines)))


def note(text: str) -> None:
    """Print a line to standard error."""
    _err.print(_inert(text))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that reports progress: as a bar in a terminal, or as lines in a log."""
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # Refreshing by itself would start a thread, and it is not safe to fork workers while one runs.
    with Progress(
        *columns, console=_err, transient=True, auto_refresh=False, disable=not _err.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, refresh=True)
            if _err.is_terminal or done == 0:
                return
            interval = max(10, total // 10)
            if done == total or done % interval == 0:
                note(f"{label} {done}/{total}")

        yield advance


def show(notices: Notices) -> None:
    say(notices.headline, "bold")
    for heading, lines in notices.lists.items():
        say(f"{heading} ({len(lines)}):", "bold")
        say_lines(f"  {line}" for line in lines)
    for remark in notices.remarks:
        say(remark)
