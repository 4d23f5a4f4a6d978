"""The key that is stored with a result, by which `grade` knows that it need not run again."""

import re
from dataclasses import dataclass

from ..content.fingerprints import USUAL_MODULES, of_installed_packages
from ..core.files import digest
from ..core.flags import Reason
from ..core.records import Result, Submission

_IMPORTED = re.compile(r"(?m)^[ \t]*(?:from +(\w+)|import +([\w., ]+))")
_OF_THE_MACHINE = (Reason.MISSING_PACKAGE, Reason.FORBIDDEN, Reason.RAN_FOR_THE_STUDENT)


@dataclass(frozen=True)
class Key:
    """Stored as "work-wording", with "-machine" if the result depends on more than most do."""

    work: str  # a digest of the files, the checks, the engine and the usual libraries
    wording: str  # of the text and the points

    def stored(self, depends_on_machine: bool, isolated: bool) -> str:
        machine = f"-{_machine(isolated)}" if depends_on_machine else ""
        return f"{self.work}-{self.wording}{machine}"

    def to_retry(self, outcome: str) -> str:
        """For a failure of the grader's own, which may not happen again."""
        return f"retry-{self.work}-{outcome}"

    def has_same_work(self, stored: str, isolated: bool | None = None) -> bool:
        """`isolated` is how the code would be run now, if it is about to be."""
        work, _wording, machine = [*stored.split("-"), "", ""][:3]
        modes = (True, False) if isolated is None else (isolated,)
        return work == self.work and (not machine or machine in map(_machine, modes))

    def is_current(self, stored: str, isolated: bool | None = None) -> bool:
        return self.has_same_work(stored, isolated) and stored.split("-")[1] == self.wording

    def was_tried(self, stored: str) -> bool:
        return self.is_current(stored) or stored.startswith(self.to_retry(""))


def _machine(isolated: bool) -> str:
    return digest([of_installed_packages(), isolated])[:8]


def depends_on_machine(submission: Submission, result: Result) -> bool:
    """Whether installing or upgrading some package, or turning isolation off, could change it."""
    code = [
        piece.source for pieces in submission.blocks.values() for piece in pieces if not piece.prose
    ]
    own = {name.removesuffix(".py") for name in submission.support}
    code += [
        data.decode(errors="replace")
        for name, data in submission.support.items()
        if name.endswith(".py")
    ]
    imported = {
        listed.strip().partition(".")[0].partition(" ")[0]
        for package, modules in _IMPORTED.findall("\n".join(code))
        for listed in (package or modules).split(",")
    }
    reasons = {each.reason for question in result.questions.values() for each in question.flags}
    return bool(imported - USUAL_MODULES - own) or not reasons.isdisjoint(_OF_THE_MACHINE)
