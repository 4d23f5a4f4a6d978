"""All that a student's machine gets: `check()`, the check API, judges and lab helpers.

`build` releases a copy of this package as `labkit`, so it uses only relative imports and the
scientific stack, and holds no key.
"""

from .runtime.stack import require_recent_stack

if __name__ == "labkit":
    require_recent_stack()
else:
    # Most of the grader's commands need neither SciPy nor matplotlib, and these load both. The kit
    # cannot say `lazy`, which students' Pythons may not know.
    __lazy_modules__ = [
        "clustergrade.kit",
        "clustergrade.kit.lab.cereals",
        "clustergrade.kit.lab.trees",
        "clustergrade.kit.lab.vote",
        "clustergrade.kit.personal",
        "clustergrade.kit.runtime.selfcheck.checking",
        "clustergrade.kit.runtime.selfcheck.trying",
    ]

from . import declare, freedoms
from .faults import Fault, Skipped, Unanswered
from .lab.cereals import load_cereals
from .lab.trees import cut_tree, plot_tree, split_by_poles
from .lab.vote import Vote, suggest_k
from .personal import own_distances, own_id, show_own_tree
from .pictures import Picture
from .plain import Name
from .runtime.questions import Question
from .runtime.selfcheck.checking import check
from .runtime.selfcheck.trying import try_out
from .runtime.student import Call, Failed, Student

__all__ = [
    "Call",
    "Failed",
    "Fault",
    "Name",
    "Picture",
    "Question",
    "Skipped",
    "Student",
    "Unanswered",
    "Vote",
    "check",
    "cut_tree",
    "declare",
    "freedoms",
    "load_cereals",
    "own_distances",
    "own_id",
    "plot_tree",
    "show_own_tree",
    "split_by_poles",
    "suggest_k",
    "try_out",
]
