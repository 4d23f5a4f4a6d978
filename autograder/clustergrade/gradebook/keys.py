"""The key that is stored with a result, by which `grade` knows that it need not run again."""

import re
from dataclasses import dataclass

from ..content.fingerprints import USUAL_MODULES, of_installed_packages
from ..core.files import digest
from ..core.flags import Reason
from ..core.records import Result, Submission

_IMPORTED = re.compile(r"(?m)^[ \t]*(?:from +(\w+)|import +([\w., ]+))")
# Work with one of these flags might get another result on a machine that is set up differently.
_MACHINE_DEPENDENT_REASONS = (Reason.MISSING_PACKAGE, Reason.FORBIDDEN, Reason.RAN_FOR_THE_STUDENT)


@dataclass(frozen=True)
class Key:
    """Digests of everything that a student's result depends on, as things are now.

    The stored form is "FILES.CHECKS-WORDING". It has "-MACHINE" added if the result also depends
    on which packages are installed or on whether the code was isolated.
    """

    files: str  # a digest of what was handed in
    checks: str  # a digest of the checks, the engine and the usual libraries
    wording: str  # a digest of the worksheet's text and points

    @property
    def work(self) -> str:
        """All that the running of the code depends on. It is cut short to fit the key's column."""
        return f"{self.files[:16]}.{self.checks[:16]}"

    def why_regraded(self, stored: str, has_new_time: bool) -> str:
        """Return what has changed since `stored` was the key, in words for the history."""
        new_files = "a resubmission" if has_new_time else "a change in which files are marked"
        work, wording, _machine_digest = _split(stored)
        files, _, checks = work.partition(".")
        if stored.startswith("retry-"):
            causes = {new_files: has_new_time, "the grader had failed": True}
        elif not checks:  # the first release kept one digest of both
            causes = {new_files: has_new_time, "a newer clustergrade": True}
        else:
            causes = {
                new_files: not self.files.startswith(files),
                "changed checks, grader or libraries": not self.checks.startswith(checks),
                "changed points or wording": wording != self.wording,
            }
        changed = [cause for cause, holds in causes.items() if holds]
        return "; ".join(changed) or "graded again, with the same files and checks"

    def stored(self, depends_on_machine: bool, isolated: bool) -> str:
        """Return the form to store with a result."""
        if depends_on_machine:
            return f"{self.work}-{self.wording}-{_machine(isolated)}"
        return f"{self.work}-{self.wording}"

    def to_retry(self, outcome: str) -> str:
        """Return the form to store when the grader itself failed, so that the next run retries."""
        return f"retry-{self.work}-{outcome}"

    def has_same_work(self, stored: str, isolated: bool | None = None) -> bool:
        """Whether running the code again would give the stored result.

        `isolated` is how the code would be run now. If it is None, either way is accepted.
        """
        work, _wording, machine = _split(stored)
        if work != self.work:
            return False
        if not machine:
            return True
        if isolated is None:
            return machine in (_machine(isolated=True), _machine(isolated=False))
        return machine == _machine(isolated)

    def is_current(self, stored: str, isolated: bool | None = None) -> bool:
        """Whether nothing has changed, not even the worksheet's text or points."""
        _work, wording, _machine_digest = _split(stored)
        return self.has_same_work(stored, isolated) and wording == self.wording

    def was_tried(self, stored: str) -> bool:
        """Whether this work has been through the grader, even if the grader failed on it."""
        return self.is_current(stored) or stored.startswith(self.to_retry(""))


def _split(stored: str) -> tuple[str, str, str]:
    """Return a stored key's work, wording and machine, with "" for any that it lacks."""
    work, _, rest = stored.partition("-")
    wording, _, machine = rest.partition("-")
    return work, wording, machine


def _machine(isolated: bool) -> str:
    return digest([of_installed_packages(), isolated])[:8]


def depends_on_machine(submission: Submission, result: Result) -> bool:
    """Whether installing a package, or turning isolation off, could change this result."""
    own_modules = {name.removesuffix(".py") for name in submission.support}
    if _imported_packages(submission) - USUAL_MODULES - own_modules:
        return True
    reasons = {flag.reason for question in result.questions.values() for flag in question.flags}
    return not reasons.isdisjoint(_MACHINE_DEPENDENT_REASONS)


def _imported_packages(submission: Submission) -> set[str]:
    """Return the top-level names that the student's cells and modules import."""
    sources = []
    for pieces in submission.blocks.values():
        sources += [piece.source for piece in pieces if not piece.prose]
    for name, data in submission.support.items():
        if name.endswith(".py"):
            sources.append(data.decode(errors="replace"))
    packages = set()
    for after_from, after_import in _IMPORTED.findall("\n".join(sources)):
        for clause in (after_from or after_import).split(","):  # such as "scipy.stats as st"
            module = clause.strip().partition(" ")[0]
            packages.add(module.partition(".")[0])
    return packages
