"""Why a person should look at a mark. Logic reads the `Reason`; the sentence is only for showing."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Reason(StrEnum):
    # Nothing could be marked.
    UNREADABLE = auto()
    NOTHING_TO_MARK = auto()
    ONLY_THE_TEMPLATE = auto()
    OTHER_WORKSHEET = auto()
    GRADER_FAILED = auto()
    # Something was marked, but it may not be all of the work.
    UNRECOGNISED = auto()
    UNREADABLE_FILE = auto()
    UNMARKED_FILE = auto()
    RIVAL_FILE = auto()
    ONLY_A_BACKUP = auto()
    LATER_ATTEMPT = auto()
    FULLER_ATTEMPT = auto()
    UNKNOWN_TIME = auto()
    EARLIER_MARKS_KEPT = auto()
    # A question's marks may have been lost to the grading machine.
    RAN_FOR_THE_STUDENT = auto()
    PASSED_FOR_THE_STUDENT = auto()
    SAVED_OUTPUT = auto()
    NEWER_PYTHON = auto()
    LIBRARY_CHANGED = auto()
    MISSING_PACKAGE = auto()
    MISSING_FILE = auto()
    FORBIDDEN = auto()
    NEEDS_INPUT = auto()
    OUT_OF_TIME = auto()
    OVER_A_LIMIT = auto()
    OVER_BUDGET = auto()
    CHECK_BROKE = auto()
    NO_SEARCH = auto()
    CALLS_A_WRONG_ANSWER = auto()
    EARLIER_MARK_KEPT = auto()
    # It is not certain what the answer to a question is.
    EARLIER_DRAFT = auto()
    CHANGED_AFTER_CHECK = auto()
    ANSWERED_IN_WORDS = auto()
    OTHER_NAME = auto()
    NEVER_SET = auto()
    GUESSED_FIGURE = auto()
    BORROWED_ID = auto()
    MODELS_ID = auto()
    STRANGE_ID = auto()
    CHECK_ASKS = auto()


ID_REASONS = (Reason.BORROWED_ID, Reason.MODELS_ID, Reason.STRANGE_ID)
_SENTENCES = {
    Reason.UNREADABLE: "{} {}",
    Reason.NOTHING_TO_MARK: "no notebook or script was handed in, only {}",
    Reason.ONLY_THE_TEMPLATE: "{} has no answers",
    Reason.OTHER_WORKSHEET: "{} does not look like this worksheet",
    Reason.GRADER_FAILED: "the grader failed",
    Reason.UNRECOGNISED: "marked {}, but it does not look like this worksheet",
    Reason.UNREADABLE_FILE: "marked {}, but {} {}",
    Reason.UNMARKED_FILE: "{} cannot be marked automatically, and may hold a missing answer",
    Reason.RIVAL_FILE: "marked {}, but {} has different answers",
    Reason.ONLY_A_BACKUP: "marked {}, but it is only an automatic backup",
    Reason.LATER_ATTEMPT: "marked an earlier attempt, as in a later one {}",
    Reason.FULLER_ATTEMPT: "another attempt answers {}, which the marked one leaves blank",
    Reason.UNKNOWN_TIME: "timestamp.txt cannot be read, so lateness is unknown",
    Reason.EARLIER_MARKS_KEPT: "the marks shown are from the last time it could be graded",
    Reason.RAN_FOR_THE_STUDENT: "the saved outputs show that this ran, but here it {} ({})",
    Reason.PASSED_FOR_THE_STUDENT: "the saved self-check passed, but it fails here ({})",
    Reason.SAVED_OUTPUT: "the answer fits the output that was saved, but not a fresh run ({})",
    Reason.NEWER_PYTHON: "the code needs a newer Python than the grader's: it {} ({})",
    Reason.LIBRARY_CHANGED: "the code needs another release of a library: it {} ({})",
    Reason.MISSING_PACKAGE: "the code imports a package that the grader does not have: it {}",
    Reason.MISSING_FILE: "the code opens a file that the grader does not have: it {}",
    Reason.FORBIDDEN: "the code was refused something that the sandbox forbids: it {}",
    Reason.NEEDS_INPUT: "the code asks for typed input, and the grader typed nothing, in {}",
    Reason.OUT_OF_TIME: "a statement {}",
    Reason.OVER_A_LIMIT: "the code {}",
    Reason.OVER_BUDGET: "the code {}",
    Reason.CHECK_BROKE: "one of the checks could not be run",
    Reason.NO_SEARCH: "the grader could not look for a slip in this code",
    Reason.CALLS_A_WRONG_ANSWER: "this calls `{}`, which has lost marks already and may be the only cause",
    Reason.EARLIER_MARK_KEPT: "the earlier mark was kept",
    Reason.EARLIER_DRAFT: "{} was answered in several cells, and an earlier, better one was marked",
    Reason.CHANGED_AFTER_CHECK: "{} was marked at its check cell, but a later cell changes it",
    Reason.ANSWERED_IN_WORDS: "{} has text or a picture where code was wanted",
    Reason.OTHER_NAME: "`{}` may be the answer, under another name than `{}`",
    Reason.NEVER_SET: "the code seems to set `{}`, but that never takes effect",
    Reason.GUESSED_FIGURE: "a plot was taken as the answer to {}, but may be another question's",
    Reason.BORROWED_ID: "the id that was typed, {}, is also another student's",
    Reason.MODELS_ID: "the id that was typed, {}, is the one in the model answers",
    Reason.STRANGE_ID: "the id that was typed, {}, is not like any that is known for this student",
    Reason.CHECK_ASKS: "{}",
}


@dataclass(frozen=True)
class Flag:
    """A reason to look at a mark, with the facts that its sentence needs."""

    reason: Reason
    facts: tuple[str, ...] = ()  # what fills the gaps in its sentence
    secret: str = ""  # for staff alone, as it may quote a hidden check or name a path on the server

    @property
    def for_student(self) -> str:
        return _SENTENCES[self.reason].format(*self.facts)

    @property
    def for_staff(self) -> str:
        return f"{self.for_student} ({self.secret})" if self.secret else self.for_student


def flag(reason: Reason, *facts: str, secret: str = "") -> Flag:
    return Flag(reason, facts, secret)
