"""What students and staff are told of an edit, and of the mark that follows from it."""

from ...content.worksheet import KEPT_AFTER_EDITS, Task, Worksheet
from ...core.records import Edit, Mend


def change_in_words(edit: Edit) -> str:
    """For plain text, where the two lines cannot stand one above the other."""
    was, now = (" ⏎ ".join(map(str.strip, text.split("\n"))) for text in (edit.was, edit.now))
    if not now:
        change = f"remove `{was}`"
    elif was == now:
        is_further = len(edit.now) > len(edit.was)
        change = f"indent `{was}` {'further' if is_further else 'less'}"
    else:
        change = f"change `{was}` to `{now}`"
    return f"In `{edit.function}`, at line {edit.line}, {change}. {edit.why}"


def mark_in_words(mend: Mend, task: Task, worksheet: Worksheet) -> str:
    """Return the sum that leads to the mark, so that the student can check it."""
    whole = task.points * mend.weight
    before, after, kept = (
        f"{round(whole * share, 2):g}" for share in (mend.before, mend.after, mend.kept)
    )
    changes = "this change" if len(mend.edits) == 1 else "these changes"
    sentences = [
        f"With {changes}, the code would earn {after} of {round(whole, 2):g} points, "
        f"and as it stands it earns {before}."
    ]
    charged = {edit.charged_to for edit in mend.edits}
    sentences += [
        f"The slip that has cost you marks in Question {earlier.number} costs none here."
        for earlier in worksheet.tasks
        if earlier.id in charged
    ]
    if mend.cost:
        edits = "one edit" if mend.cost == 1 else "two edits"
        sentences.append(
            f"Code that is {edits} from right keeps {KEPT_AFTER_EDITS[mend.cost]:.0%} of the "
            "first figure, but never less than the second."
        )
    return " ".join([*sentences, f"So it gets {kept}."])
