"""What `grade` prints once it has finished."""

import statistics
from collections.abc import Iterable

from ..content.assignment import Assignment
from ..core.notices import count
from .batch import Summary
from .terminal import say

MAX_NAMES = 8


def show_summary(summary: Summary, assignment: Assignment, seconds: float) -> None:
    everyone, worksheet = summary.marks.values(), assignment.worksheet
    unchanged = len(everyone) - len(summary.graded)
    say(
        f"Graded {count(len(summary.graded), 'submission')} in {seconds:.1f} s"
        + f"; {unchanged} unchanged" * bool(unchanged)
        + ".",
        "bold",
    )
    marked = [
        each for each in everyone if any(m.score is not None for m in each.questions.values())
    ]
    if marked:
        _spread([marks.total for marks in marked], worksheet.points)
    if late := [marks.student for marks in everyone if marks.seconds_late]:
        penalised = sum(bool(marks.penalty) for marks in everyone)
        say(f"Late ({len(late)}, {penalised} with a penalty): {_names(late)}")
    if summary.missing:
        say(f"Handed in nothing ({len(summary.missing)}): {_names(summary.missing)}")
    if summary.moved:
        say(f"Marks that moved ({len(summary.moved)}):", "bold")
        moves: dict[str, list[str]] = {}
        for student, (old, new) in summary.moved.items():
            moves.setdefault(f"{old:g} -> {new:g}", []).append(student)
        for move, students in sorted(moves.items()):
            say(f"  {move}: {_names(students)}")
    if summary.repairs:
        say("Repaired:", "bold")
        for repair, students in sorted(summary.repairs.items()):
            say(f"  {repair} ({_names(students)})")
    if summary.to_look_at:
        say(f"Needs a look ({len(summary.to_look_at)}):", "bold yellow")
        for student, reasons in summary.to_look_at.items():
            say(f"  {student}: {'; '.join(reasons)}")
    prose = [task.id for task in worksheet.tasks if task.prose]
    unmarked = sum(marks.questions[id].score is None for marks in marked for id in prose)
    say(f"Left to mark by hand: {count(unmarked, 'written answer') if unmarked else 'nothing'}.")
    release = f"nbgrader release_feedback {assignment.name}"
    if summary.imported:
        release = "clustergrade export` and `clustergrade feedback"
    if unmarked or summary.to_look_at:
        say(f"Next: `clustergrade mark {assignment.name}`, then `{release}`.")
    else:
        say(f"Next: `{release}`.")


def _names(students: Iterable[str]) -> str:
    names = sorted(students)
    return ", ".join(names[:MAX_NAMES]) + f" and {len(names) - MAX_NAMES} more" * (
        len(names) > MAX_NAMES
    )


def _spread(totals: list[float], out_of: float) -> None:
    low, middle, high = min(totals), statistics.median(totals), max(totals)
    say(f"Marks out of {out_of:g}: lowest {low:g}, median {round(middle, 2):g}, highest {high:g}")
    if len(totals) >= 5 and out_of:
        bands = [
            sum(min(4, int(5 * total / out_of)) == band for total in totals) for band in range(5)
        ]
        for band, size in enumerate(bands):
            bar = "#" * -(-size * min(30, max(bands)) // max(bands))
            say(
                f"  {band * 20:>3}-{band * 20 + 20:<3}% {size:>4} {bar}".replace(
                    " %", "% "
                ).rstrip()
            )
