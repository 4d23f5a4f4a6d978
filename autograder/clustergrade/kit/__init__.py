"""All that a student's machine gets: `check()`, the check API and the clustering judges.

`build` releases a copy of this package as `labkit`, so it uses only relative imports and the
scientific stack, and holds no key.
"""

from .faults import Fault, Picture, Unanswered
from .questions import Question
from .selfcheck import check
from .student import Call, Failed, Student

__all__ = ["Call", "Failed", "Fault", "Picture", "Question", "Student", "Unanswered", "check"]
