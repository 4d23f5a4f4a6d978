"""Choosing the work to mark, and accounting for every other file and attempt that was handed in."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..content.assignment import Assignment
from ..content.template import Template
from ..core.flags import Flag, Reason, flag
from ..core.records import Submission
from .blocks import with_notes
from .candidates import Candidate, read_candidate
from .folder import DATA, MB, READ_BY_CODE, File, Unreadable, read_files, unpacked
from .notebook import MAX_PROSE, clean, to_text

MAX_SUPPORT = 20 * MB
_SEVEN_WORDS = re.compile(rb"(?:\b[A-Za-z]{1,20},? ){7}")  # a sign of prose in a data file
_TEXT_SUFFIXES = (".txt", ".md", ".tex")
# A path with no unusual character, at most five folders deep, such as "data/my table (2).csv".
_PLAIN_PATH = re.compile(r"(?:\w[\w -]{0,80}/){0,5}\w[\w .()-]{0,80}")
# Files that editors and other programs leave in a folder. No answer is typed into these.
_LEFTOVERS = re.compile(
    r"(?i)\..*|requirements.*\.txt|thumbs\.db|desktop\.ini|__init__\.py"
    r"|.*\.(pyc|pkl|pickle|joblib|log|lock|toml|ya?ml|cfg|ini)"
)


@dataclass(frozen=True)
class SetAside:
    """One of the student's attempts, other than the one that is marked."""

    folder: Path
    name: str  # how a person would find it
    is_later: bool


class _Preference(NamedTuple):
    """What makes one file likelier than another to be the work. An earlier field decides first."""

    was_chosen: bool  # by a person
    answers_something: bool
    is_not_a_backup: bool
    is_not_a_helper: bool  # no other file imports or runs it
    questions_answered: int
    is_this_worksheet: bool
    is_notebook: bool
    has_expected_name: bool


def read_submission(
    path: Path, assignment: Assignment, attempts: Sequence[SetAside] = (), chosen: str = ""
) -> Submission:
    """Read a submitted folder, or a single file. What cannot be marked gets an `obstacle`.

    The other `attempts` are not marked, but are flagged if they may hold more of the work.
    `chosen` names a file to mark in place of the likeliest.
    """
    try:
        marked = _Attempt(path, assignment, assignment.template, chosen)
        submission = marked.submission(in_folder=path.is_dir())
        if not submission.obstacle:
            for attempt in attempts:
                submission = _compared_with(attempt, submission, marked, assignment)
    except Exception as error:  # one odd file must not stop the grading of the class
        return Submission({}, obstacle=flag(Reason.GRADER_FAILED, secret=f"{error!r:.200}"))
    return submission


def has_answers(contents: Mapping[str, bytes], assignment: Assignment) -> bool:
    """Whether any of these files answers any question."""
    # This is loaded outside the `try`, because a mistake in the worksheet must be reported.
    template = assignment.template
    try:
        best = _Attempt(contents, assignment, template).best
    except Exception:  # grading will say what is wrong with the files
        return False
    return bool(best and best.answered)


def files_with_answers(folder: Path, assignment: Assignment) -> list[Candidate]:
    """Return the files among which a person may choose the one to mark."""
    candidates = _Attempt(folder, assignment, assignment.template).candidates
    return [candidate for candidate in candidates if candidate.answered]


def _compared_with(
    attempt: SetAside, submission: Submission, marked: _Attempt, assignment: Assignment
) -> Submission:
    """Add a flag if another attempt answers more, or is later but could not be marked."""
    other = _Attempt(attempt.folder, assignment, assignment.template)
    flags = list(submission.flags)
    answered = other.best.answered if other.best else set()
    if marked.best and (missing := answered - marked.best.answered):
        tasks = (task.id for task in assignment.worksheet.tasks if task.id in missing)
        flags.append(flag(Reason.FULLER_ATTEMPT, ", ".join(tasks), secret=attempt.name))
    elif attempt.is_later and not answered:
        later = other.submission(in_folder=True)
        obstacle = later.obstacle or flag(Reason.ONLY_THE_TEMPLATE, later.file)
        flags.append(flag(Reason.LATER_ATTEMPT, obstacle.for_student, secret=attempt.name))
    unmarked = [f"{attempt.name}/{file.name}" for file in other.unmarked]
    return replace(submission, flags=flags, unmarked_files=submission.unmarked_files + unmarked)


class _Attempt:
    """The files of one attempt.

    Each is a candidate for marking, unreadable, readable only by a person (`unmarked`), or
    irrelevant. `best` is the candidate that is marked.
    """

    def __init__(
        self,
        source: Path | Mapping[str, bytes],
        assignment: Assignment,
        template: Template,
        chosen: str = "",
    ) -> None:
        self._chosen = chosen
        self._expected = f"{assignment.name}.ipynb"
        self._template = template
        self._files: list[File] = []
        self.candidates: list[Candidate] = []
        self._problems: list[tuple[str, str]] = []  # a file's name, and what is wrong with it
        given = {PurePosixPath(name).name for name in assignment.files}
        try:
            files = read_files(source) if isinstance(source, Path) else unpacked(source)
            self._files = [file for file in files if PurePosixPath(file.name).name not in given]
        except Unreadable as reason:
            self._problems.append(("the submission", str(reason)))
        for file in self._files:
            try:
                if candidate := read_candidate(file, self._template):
                    self.candidates.append(candidate)
            except Unreadable as reason:
                self._problems.append((file.name, str(reason)))
        self.best = self._likeliest_candidate()
        self.unmarked = list(filter(self._only_a_person_can_read, self._files))

    def _likeliest_candidate(self) -> Candidate | None:
        if len(self.candidates) == 1:  # the usual case, which needs no reading of the code
            return self.candidates[0]
        return max(self.candidates, key=self._preference, default=None)

    def _preference(self, candidate: Candidate) -> _Preference:
        return _Preference(
            was_chosen=candidate.file.name == self._chosen,
            answers_something=bool(candidate.answered),
            is_not_a_backup=not candidate.is_backup,
            is_not_a_helper=not any(other.uses(candidate.file) for other in self.candidates[:20]),
            questions_answered=len(candidate.answered),
            is_this_worksheet=not candidate.foreign,
            is_notebook=candidate.is_notebook,
            has_expected_name=candidate.file.name == self._expected,
        )

    def _only_a_person_can_read(self, file: File) -> bool:
        """Whether the file may hold an answer that neither the marks nor another flag account for."""
        path = PurePosixPath(file.name)
        is_data = path.suffix.lower() in DATA and not _SEVEN_WORDS.search(file.data[: 2**16])
        if not file.data or is_data or _LEFTOVERS.fullmatch(path.name):
            return False
        if self.best and (file is self.best.file or self.best.uses(file)):
            return False
        for candidate in self.candidates:
            if candidate.file is file:
                if candidate.answered or candidate.foreign or candidate.is_backup:
                    return False
                return bool(self.best and candidate.own_lines - self.best.own_lines)
        is_unreadable = any(file.name == name for name, _ in self._problems)
        return not is_unreadable

    def submission(self, in_folder: bool) -> Submission:
        best = self.best
        unmarked_names = [file.name for file in self.unmarked]
        if obstacle := self._obstacle():
            return Submission({}, obstacle=obstacle, unmarked_files=unmarked_names)
        assert best
        repairs = list(best.submission.repairs)
        if in_folder and best.file.name != self._expected:
            repairs.insert(0, f"Marked {best.file.name} in place of {self._expected}.")
        if best.is_notebook and best.file.data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16)):
            repairs.append("Ignored a byte-order mark.")
        submission = replace(
            best.submission,
            repairs=repairs,
            flags=list(self._doubts(best))[:5],
            support=_support(best.file, self._files),
            unmarked_files=unmarked_names,
        )
        texts = [file for file in self.unmarked if file.name.lower().endswith(_TEXT_SUFFIXES)]
        notes = [clean(to_text(file.data[: 4 * MAX_PROSE])) for file in texts[:20]]
        others = [
            other.submission
            for other in self.candidates
            if not (other is best or other.foreign or other.is_backup)
        ]
        return with_notes(submission, self._template, notes, others)

    def _obstacle(self) -> Flag | None:
        """Return why nothing can be marked, or None if something can.

        An untouched notebook scores 0 only if no other file could be the real work.
        """
        best = self.best
        if best and (best.answered or (best.submission.has_work and not best.foreign)):
            return None
        if self._problems:
            return flag(Reason.UNREADABLE, *self._problems[0])
        if best is None:
            listed = ", ".join(file.name for file in self._files[:5])
            return flag(Reason.NOTHING_TO_MARK, listed or "an empty folder")
        for candidate in self.candidates:
            if candidate.foreign and (candidate is best or candidate.submission.has_work):
                return flag(Reason.OTHER_WORKSHEET, candidate.file.name)
        if self.unmarked:
            return flag(Reason.UNMARKED_FILE, self.unmarked[0].name)
        if best.submission.standalone:
            return flag(Reason.OTHER_WORKSHEET, best.file.name)
        return None

    def _doubts(self, best: Candidate) -> Iterator[Flag]:
        """Yield a flag for each sign that `best` may be the wrong file, or not all of the work."""
        for name, problem in self._problems:
            if ".ipynb_checkpoints/" not in name:
                yield flag(Reason.UNREADABLE_FILE, best.file.name, name, problem)
        if best.foreign:
            yield flag(Reason.UNRECOGNISED, best.file.name)
        if best.is_backup:
            yield flag(Reason.ONLY_A_BACKUP, best.file.name)
        for other in self.candidates:
            if other is best or not other.answered or best.uses(other.file):
                continue
            if other.is_backup:
                # A backup is expected to differ, so it matters only if it fills a gap in the work.
                only_in_other = other.answered - best.answered
            else:
                only_in_other = other.own_lines - best.own_lines
            if only_in_other:
                yield flag(Reason.RIVAL_FILE, best.file.name, other.file.name)


def _support(chosen: File, files: list[File]) -> dict[str, bytes]:
    """Return the student's own modules and data, by their paths from the file that is marked."""
    folder = PurePosixPath(chosen.name).parent
    room = MAX_SUPPORT
    support = {}
    for file in files:
        path = PurePosixPath(file.name)
        if file is chosen or not path.is_relative_to(folder):
            continue
        name = str(path.relative_to(folder))
        if _PLAIN_PATH.fullmatch(name) and path.suffix in READ_BY_CODE and len(file.data) <= room:
            room -= len(file.data)
            support[name] = file.data
    return support
