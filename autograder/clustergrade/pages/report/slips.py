"""The class's slips, grouped by kind, since one kind turns up in many questions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...core.records import Edit, Marks, Result

MAX_EXAMPLES = 3


@dataclass
class SlipGroup:
    students: set[str] = field(default_factory=set)
    questions: Counter[str] = field(default_factory=Counter)  # how many students made it in each
    examples: dict[str, Edit] = field(default_factory=dict)  # by the line that was written


def slip_groups(marks: Mapping[str, Marks], results: Mapping[str, Result]) -> dict[str, SlipGroup]:
    """Return each kind's id with its group, the commonest first."""
    groups: dict[str, SlipGroup] = {}
    for student, result in sorted(results.items()):
        for id, question in result.questions.items():
            mark = marks[student].questions.get(id)
            if mark is None or mark.overrules_checks:
                continue
            # A slip counts where it was made, and not again where that code is called.
            for slip, edit in {
                each.slip: each for each in question.edits if not each.charged_to
            }.items():
                group = groups.setdefault(slip, SlipGroup())
                group.students.add(student)
                group.questions[id] += 1
                if len(group.examples) < MAX_EXAMPLES:
                    group.examples.setdefault(edit.was.strip(), edit)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1].students)))
