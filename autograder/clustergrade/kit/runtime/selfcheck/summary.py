"""What a student needs to know of the whole worksheet before handing it in."""

import re
from collections import defaultdict

from .judging import Verdict
from .layout import PROSE_STUB, Copy, Layout, Task, in_words
from .verdicts import NOT_PASSED, Line, verdict_lines
from .view import View, orphaned


def lines_for(verdict: Verdict, view: View, brief: bool) -> list[Line]:
    """The lines on one question, with anything that its outcomes alone would not explain."""
    (style, text), *details = verdict_lines(verdict.question, verdict.outcomes, brief)
    if verdict.doubts and style != "fail":
        # Neither "passed" nor "blank" may be true of the notebook as it now stands.
        style, text, details = "again", f"{verdict.question.id}: {NOT_PASSED['stale']}", []
    elif brief and style == "blank" and not any(outcome.passed for outcome in verdict.outcomes):
        details = []  # they would only list its names
    # A name that the student can still print would otherwise seem to be wrongly called missing.
    complaints = " ".join(outcome.seen for outcome in verdict.outcomes)
    missed = [name for name in sorted(view.orphans) if re.search(f"[`']{name}[`']", complaints)]
    notes = dict.fromkeys([*verdict.doubts, *map(orphaned, missed)])
    return [(style, text), *details, *(("detail", f"  {note}") for note in notes)]


def summary_lines(verdicts: list[Verdict], layout: Layout, view: View) -> list[Line]:
    by_id = {verdict.question.id: verdict for verdict in verdicts}
    lines: list[Line] = []
    numbers: dict[str, list[int]] = defaultdict(list)
    marked_later = []
    for task in layout.tasks.values():
        if not task.prose:
            verdict = by_id[task.id]
            (style, text), *details = lines_for(verdict, view, brief=True)
            if style == "later" or (style == "pass" and verdict.question.form_only):
                marked_later.append(task.number)
        elif task.has_points:
            (style, text), details = _written(task, view.copy), []
            if style == "later":
                marked_later.append(task.number)
        else:
            continue
        numbers[style].append(task.number)
        lines += [(style, f"{text} (Question {task.number})"), *details]
    lines.append(
        ("total", f"{len(numbers['pass'])} of {len(verdicts)} passed. This is not a mark.")
    )
    for style, words, which in [
        ("fail", "Not right yet", numbers["fail"]),
        ("again", "To run again", numbers["again"]),
        ("blank", "Blank or unfinished", numbers["blank"]),
        ("later", "Answered, and marked only after hand-in", marked_later),
        ("unseen", "Written answers, to look over yourself", numbers["unseen"]),
    ]:
        if which:
            lines.append((style, f"{words}: {in_words(which)}."))
    if view.copy and view.copy.path and any(task.prose for task in layout.tasks.values()):
        source = f"Written answers were read from {view.copy.path.name} as last saved."
        lines.append(("detail", f"{source} If one is missing, save and run this cell again."))
    return lines


def _written(task: Task, copy: Copy | None) -> Line:
    if copy is None:
        return "unseen", f"{task.id}: is a written answer, which this check cannot see"
    # The grader passes any of the student's text under the question to the marker.
    own = [cell for cell in copy.cells if cell.question == task.id and cell.role != "given"]
    if any(cell.source.replace(PROSE_STUB, "").strip(". \t\n*") for cell in own):
        return "later", f"{task.id}: is written, and will be marked by a person"
    return "blank", f"{task.id}: {NOT_PASSED['blank']}"
