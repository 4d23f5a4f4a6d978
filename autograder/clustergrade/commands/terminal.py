"""What the commands print. Students' text is never markup or a control code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..core.notices import Notices

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def _inert(text: str) -> str:
    """One line, with nothing that a terminal would act on."""
    return "".join(each if each.isprintable() else "?" for each in text)


def say(text: str = "", style: str = "") -> None:
    _out.print(_inert(text), style=style)


def note(text: str) -> None:
    _err.print(_inert(text))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal, and a line for each tenth in a log."""
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No refresh thread: workers are forked while this is showing.
    with Progress(
        *columns, console=_err, transient=True, auto_refresh=False, disable=not _err.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, refresh=True)
            if (
                not _err.is_terminal
                and done
                and (done == total or done % max(10, total // 10) == 0)
            ):
                note(f"{label} {done}/{total}")

        yield advance


def show(notices: Notices) -> None:
    say(notices.headline, "bold")
    for heading, lines in notices.lists.items():
        say(f"{heading} ({len(lines)}):", "bold")
        _out.print("\n".join(f"  {_inert(line)}" for line in lines))
    for remark in notices.remarks:
        say(remark)
