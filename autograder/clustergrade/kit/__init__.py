"""All that a student's machine gets: `check()`, the check API, judges and lab helpers.

`build` releases a copy of this package as `labkit`, so it uses only relative imports and the
scientific stack, and holds no key.
"""

from .cereals import load_cereals
from .faults import Fault, Picture, Skipped, Unanswered
from .hierarchy import cut_tree, plot_tree, split_by_poles
from .personal import own_distances, show_own_tree
from .plain import Name
from .questions import Question
from .selfcheck import check
from .student import Call, Failed, Student
from .vote import Vote, suggest_k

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
    "load_cereals",
    "own_distances",
    "plot_tree",
    "show_own_tree",
    "split_by_poles",
    "suggest_k",
]
