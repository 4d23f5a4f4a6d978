"""What `grade` prints once it has finished."""

import math
import statistics
from collections.abc import Iterable, Sequence

from ..content.assignment import Assignment
from ..core.notices import count
from ..gradebook.course import HAS_EXCHANGE
from ..pages.totals import has_any_score, histogram
from .batch import Summary
from .leads import LEADS_HEADING
from .terminal import say

MAX_NAMES = 8
BANDS = 5
MAX_BAR = 30  # characters


def show_summary(
    summary: Summary, assignment: Assignment, seconds: float, leads: Sequence[str] = ()
) -> None:
    everyone, worksheet = summary.marks.values(), assignment.worksheet
    unchanged = len(everyone) - len(summary.graded)
    headline = f"Graded {count(len(summary.graded), 'submission')} in {seconds:.1f} s"
    if unchanged:
        headline += f"; {unchanged} unchanged"
    say(f"{headline}.", "bold")
    marked = [marks for marks in everyone if has_any_score(marks)]
    if marked:
        _show_spread([marks.total for marks in marked], worksheet.points)
    if late := [marks.student for marks in everyone if marks.is_late]:
        penalised = sum(1 for marks in everyone if marks.penalty)
        say(f"Late ({len(late)}, {penalised} with a penalty): {_names(late)}")
    if summary.missing:
        say(f"Handed in nothing ({len(summary.missing)}): {_names(summary.missing)}")
    if summary.extended:
        listed = ", ".join(summary.extended)
        say(f"With an extension, and no work under that id ({len(summary.extended)}): {listed}")
    if summary.moved:
        say(f"Marks that moved ({len(summary.moved)}):", "bold")
        moves: dict[str, list[str]] = {}
        for student, (old, new) in summary.moved.items():
            moves.setdefault(f"{old:g} -> {new:g}", []).append(student)
        for move, students in sorted(moves.items()):
            say(f"  {move}: {', '.join(sorted(students))}")
        say(f"  `clustergrade history {assignment.name}` says why.")
    if summary.repairs:
        say("Repaired:", "bold")
        for repair, students in sorted(summary.repairs.items()):
            say(f"  {repair} ({_names(students)})")
    if summary.to_look_at:
        say(f"Needs a look ({len(summary.to_look_at)}):", "bold yellow")
        for student, reasons in summary.to_look_at.items():
            say(f"  {student}: {'; '.join(reasons)}")
    if leads:
        say(f"{LEADS_HEADING}:", "bold")
        for line in leads:
            say(f"  {line}")
        say(f"  `clustergrade report {assignment.name}` shows them all, side by side.")
    prose = [task.id for task in worksheet.tasks if task.prose]
    unmarked = sum(marks.questions[id].score is None for marks in marked for id in prose)
    say(f"Left to mark by hand: {count(unmarked, 'written answer') if unmarked else 'nothing'}.")
    if summary.imported or not HAS_EXCHANGE:
        release = (
            f"`clustergrade export {assignment.name}` and `clustergrade feedback {assignment.name}`"
        )
    else:
        release = f"`nbgrader release_feedback {assignment.name}`"
    if unmarked or summary.to_look_at:
        say(f"Next: `clustergrade mark {assignment.name}`, then {release}.")
    else:
        say(f"Next: {release}.")


def _names(students: Iterable[str]) -> str:
    names = sorted(students)
    listed = ", ".join(names[:MAX_NAMES])
    if len(names) > MAX_NAMES:
        return f"{listed} and {len(names) - MAX_NAMES} more"
    return listed


def _show_spread(totals: list[float], out_of: float) -> None:
    """Print the range of the totals and, if there are enough of them, a histogram."""
    low, middle, high = min(totals), statistics.median(totals), max(totals)
    say(f"Marks out of {out_of:g}: lowest {low:g}, median {round(middle, 2):g}, highest {high:g}")
    if len(totals) < BANDS or not out_of:
        return
    sizes = histogram(totals, out_of, BANDS)
    longest_bar = min(MAX_BAR, max(sizes))
    band_width = 100 // BANDS
    for band, size in enumerate(sizes):
        # Rounding up gives a bar to even one student in a large class.
        bar = "#" * math.ceil(size * longest_bar / max(sizes))
        start, end = band * band_width, f"{(band + 1) * band_width}%"
        say(f"  {start:>3}-{end:<4} {size:>4} {bar}".rstrip())
