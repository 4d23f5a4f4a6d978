"""Choosing the work to mark, and accounting for every other file and attempt that was handed in."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ..content.assignment import Assignment
from ..core.flags import Flag, Reason, flag
from ..core.records import Submission
from .blocks import with_notes
from .candidates import Candidate, read_candidate
from .folder import DATA, MB, READ_BY_CODE, File, Unreadable, read_files, unpacked
from .notebook import MAX_PROSE, clean, to_text

MAX_SUPPORT = 20 * MB
_SENTENCE = re.compile(rb"(?:\b[A-Za-z]{1,20},? ){7}")
_TEXTS = (".txt", ".md", ".tex")
# What tools leave in a folder. No answer is typed into these.
_LEFTOVERS = re.compile(
    r"(?i)\..*|requirements.*\.txt|thumbs\.db|desktop\.ini|__init__\.py"
    r"|.*\.(pyc|pkl|pickle|joblib|log|lock|toml|ya?ml|cfg|ini)"
)


@dataclass(frozen=True)
class SetAside:
    """Another of the student's attempts."""

    folder: Path
    name: str  # as a person would look for it
    is_later: bool


def read_submission(
    path: Path, assignment: Assignment, attempts: Sequence[SetAside] = ()
) -> Submission:
    """`path` is a submitted folder or a loose file."""
    try:
        marked = _Files(path, assignment)
        submission = marked.submission(in_folder=path.is_dir())
        for attempt in [] if submission.obstacle else attempts:
            submission = _beside_attempt(submission, marked, attempt, assignment)
    except Exception as error:  # one odd file must not stop the class
        return Submission({}, obstacle=flag(Reason.GRADER_FAILED, secret=f"{error!r:.200}"))
    return submission


def has_answers(contents: Mapping[str, bytes], assignment: Assignment) -> bool:
    """Whether any of these files answers any question."""
    assignment.template  # noqa: B018 - a mistake in the course's own files should stop us
    try:
        best = _Files(contents, assignment).best
    except Exception:  # grading will say what is wrong with it
        return False
    return bool(best and best.answered)


def _beside_attempt(
    submission: Submission, marked: "_Files", attempt: SetAside, assignment: Assignment
) -> Submission:
    other, flags = _Files(attempt.folder, assignment), list(submission.flags)
    answered = other.best.answered if other.best else set()
    if marked.best and (missing := answered - marked.best.answered):
        tasks = (task.id for task in assignment.worksheet.tasks if task.id in missing)
        flags.append(flag(Reason.FULLER_ATTEMPT, ", ".join(tasks), secret=attempt.name))
    elif attempt.is_later and not answered:
        cause = other.submission(in_folder=True)
        obstacle = cause.obstacle or flag(Reason.ONLY_THE_TEMPLATE, cause.file)
        flags.append(flag(Reason.LATER_ATTEMPT, obstacle.for_student, secret=attempt.name))
    unmarked = [f"{attempt.name}/{file.name}" for file in other.unmarked]
    return replace(submission, flags=flags, unmarked_files=submission.unmarked_files + unmarked)


class _Files:
    """One attempt. Each of its files is a candidate, a problem, `unmarked`, or irrelevant."""

    def __init__(self, source: Path | Mapping[str, bytes], assignment: Assignment) -> None:
        self._expected, self._template = f"{assignment.name}.ipynb", assignment.template
        self._files: list[File] = []
        self._candidates: list[Candidate] = []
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
                    self._candidates.append(candidate)
            except Unreadable as reason:
                self._problems.append((file.name, str(reason)))
        self.best = max(self._candidates, key=self._likelihood, default=None)
        self.unmarked = list(filter(self._only_a_person_can_read, self._files))

    def _likelihood(self, candidate: Candidate) -> tuple[object, ...]:
        if len(self._candidates) == 1:
            return ()
        return (
            bool(candidate.answered),
            not candidate.is_backup,
            not any(other.uses(candidate.file) for other in self._candidates[:20]),
            len(candidate.answered),
            not candidate.foreign,
            candidate.is_notebook,
            candidate.file.name == self._expected,
        )

    def _only_a_person_can_read(self, file: File) -> bool:
        path = PurePosixPath(file.name)
        is_data = path.suffix.lower() in DATA and not _SENTENCE.search(file.data[: 2**16])
        if not file.data or is_data or _LEFTOVERS.fullmatch(path.name):
            return False
        if self.best and (file is self.best.file or self.best.uses(file)):
            return False
        if candidate := next((each for each in self._candidates if each.file is file), None):
            is_new = bool(self.best and candidate.own_lines - self.best.own_lines)
            return is_new and not (candidate.answered or candidate.foreign or candidate.is_backup)
        return all(file.name != name for name, _ in self._problems)

    def submission(self, in_folder: bool) -> Submission:
        best, names = self.best, [file.name for file in self.unmarked]
        if obstacle := self._obstacle():
            return Submission({}, obstacle=obstacle, unmarked_files=names)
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
            unmarked_files=names,
        )
        texts = [file for file in self.unmarked if file.name.lower().endswith(_TEXTS)]
        notes = [clean(to_text(file.data[: 4 * MAX_PROSE])) for file in texts[:20]]
        others = [
            each.submission
            for each in self._candidates
            if not (each is best or each.foreign or each.is_backup)
        ]
        return with_notes(submission, self._template, notes, others)

    def _obstacle(self) -> Flag | None:
        """An untouched notebook beside something that may be the real work is not a 0."""
        best = self.best
        if best and (best.answered or (best.submission.has_work and not best.foreign)):
            return None
        if self._problems:
            return flag(Reason.UNREADABLE, *self._problems[0])
        if best is None:
            listed = ", ".join(file.name for file in self._files[:5])
            return flag(Reason.NOTHING_TO_MARK, listed or "an empty folder")
        for candidate in self._candidates:
            if candidate.foreign and (candidate is best or candidate.submission.has_work):
                return flag(Reason.OTHER_WORKSHEET, candidate.file.name)
        if self.unmarked:
            return flag(Reason.UNMARKED_FILE, self.unmarked[0].name)
        return flag(Reason.OTHER_WORKSHEET, best.file.name) if best.submission.standalone else None

    def _doubts(self, best: Candidate) -> Iterator[Flag]:
        """Why a person should look, if the choice was a guess."""
        for name, problem in self._problems:
            if ".ipynb_checkpoints/" not in name:
                yield flag(Reason.UNREADABLE_FILE, best.file.name, name, problem)
        if best.foreign:
            yield flag(Reason.UNRECOGNISED, best.file.name)
        if best.is_backup:
            yield flag(Reason.ONLY_A_BACKUP, best.file.name)
        for other in self._candidates:
            if other is best or not other.answered or best.uses(other.file):
                continue
            # A backup is expected to differ, so it matters only where the work has a gap.
            new = (
                other.answered - best.answered
                if other.is_backup
                else other.own_lines - best.own_lines
            )
            if new:
                yield flag(Reason.RIVAL_FILE, best.file.name, other.file.name)


def _support(chosen: File, files: list[File]) -> dict[str, bytes]:
    """The student's own modules and data, from beside the file that is marked."""
    folder, room = PurePosixPath(chosen.name).parent, MAX_SUPPORT
    support = {}
    for file in files:
        path = PurePosixPath(file.name)
        beside = path.is_relative_to(folder) and file is not chosen
        plain = beside and re.fullmatch(
            r"(?:\w[\w -]{0,80}/){0,5}\w[\w .()-]{0,80}", str(path.relative_to(folder))
        )
        if plain and path.suffix in READ_BY_CODE and len(file.data) <= room:
            room -= len(file.data)
            support[str(path.relative_to(folder))] = file.data
    return support
