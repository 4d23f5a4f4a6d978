"""Recognising a download from its file names, and dividing it into students' attempts."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ..core.errors import UserError
from .archive import Entry
from .attempt import Attempt, shared_start
from .encoding import decoded
from .file_names import (
    BlackboardName,
    CanvasName,
    MoodleName,
    blackboard_name,
    canvas_readings,
    moodle_name,
)
from .roster_index import People, Sender, System

_TYPED_IN = "typed text or a link, not a file"
_CODE_EXTENSION = re.compile(r"(?i)\.(ipynb(\.\w+)?|py(\.txt)?|zip)$")
# The first line of a Blackboard receipt, such as "Name: Ada Okafor (aokafor)".
_RECEIPT_HEADING = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<username>.+)\)")
_NAME_LENGTH_LIMIT = 600  # the patterns could be slow on a longer name


@dataclass
class Download:
    system: System
    attempts: dict[object, Attempt] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)  # why each file is in no attempt

    @property
    def senders(self) -> list[Sender]:
        return [attempt.sender for attempt in self.attempts.values()]

    def add(self, attempt: Attempt, parts: tuple[str, ...], entry: Entry) -> Attempt:
        """Add a file to the known attempt with this sender and time, or else to `attempt` itself.

        Returns the attempt that now holds the file.
        """
        attempt = self.attempts.setdefault((attempt.sender, attempt.order, attempt.time), attempt)
        attempt.files.append((parts, entry))
        return attempt


@dataclass(frozen=True)
class _NamedFile[Name]:
    """A file with a part of its path that an LMS named."""

    entry: Entry
    part: str
    name: Name  # what that part says
    below: tuple[str, ...]  # the rest of the path, if that part is a folder


def recognise(entries: list[Entry], assignment: str, people: People) -> Download:
    """Work out which LMS wrote the download, if any did, and group its files into attempts."""
    if moodle_files := _named_files(entries, moodle_name):
        download = _from_moodle(moodle_files)
        others = _other_names(entries, moodle_files)
    elif blackboard_files := _named_files(entries, blackboard_name):
        download = _from_blackboard(blackboard_files, people)
        others = _other_names(entries, blackboard_files)
    elif (canvas_files := _named_files(entries, canvas_readings)) and _ids_differ(canvas_files):
        download = _from_canvas(canvas_files, people)
        others = _other_names(entries, canvas_files)
    else:
        return _from_plain_folder(entries, assignment, people)
    for name in sorted(others):
        download.unplaced[name] = f"not named as {download.system} names files"
    return download


def _named_files[Name](
    entries: list[Entry], parse: Callable[[str], Name | None]
) -> list[_NamedFile[Name]]:
    """Return the files whose names `parse` can read, or none if most of the work is named otherwise.

    The name may be at any depth, since unpacking and packing again wraps a download in folders.
    """
    files = []
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if len(part) >= _NAME_LENGTH_LIMIT:
                continue
            part = unicodedata.normalize("NFC", part)
            if (name := parse(part)) is not None:
                files.append(_NamedFile(entry, part, name, entry.parts[depth + 1 :]))
                break
    # One student's oddly named file must not make a plain folder pass for an LMS's download.
    other_work = [other for other in _other_names(entries, files) if _CODE_EXTENSION.search(other)]
    return files if len(files) >= len(other_work) else []


def _other_names[Name](entries: list[Entry], files: list[_NamedFile[Name]]) -> set[str]:
    return {entry.name for entry in entries} - {file.entry.name for file in files}


def _order_by_newest_file(download: Download) -> None:
    """Set each attempt's order from its files' dates, for downloads whose names do not give one."""
    for attempt in download.attempts.values():
        dates = [entry.modified for _, entry in attempt.files if entry.modified]
        attempt.order = max(dates, default=None)


def _from_moodle(files: list[_NamedFile[MoodleName]]) -> Download:
    download = Download("Moodle")
    for file in files:
        name, sender = file.name, file.name.sender
        parts = (name.file, *file.below) if name.file else file.below
        if name.kind != "file" or not parts:
            download.unplaced[file.entry.name] = _TYPED_IN
            continue
        reply_to = ""
        if sender.id:
            # Moodle needs the last underscore in a feedback zip, even the newer versions that
            # leave it out of their own downloads.
            reply_to = f"{sender.name.replace('_', ' ')}_{sender.id}_assignsubmission_file_/"
        download.add(Attempt(sender, reply_to=reply_to), parts, file.entry)
    _order_by_newest_file(download)
    return download


@dataclass(frozen=True)
class _BlackboardReceipt:
    title: str
    student_name: str


def _from_blackboard(files: list[_NamedFile[BlackboardName]], people: People) -> Download:
    download = Download("Blackboard")
    receipts = _read_blackboard_receipts(files)
    titles = {receipt.title for receipt in receipts.values()}
    if len(titles) > 1:
        raise UserError(f"This download mixes assignments: {', '.join(sorted(titles))}.")
    if titles:
        [title] = titles
    else:
        title = _guess_blackboard_title(sorted({file.name.prefix for file in files}), people)
    attempts_with_files = {(file.name.prefix, file.name.time) for file in files if file.name.file}
    for file in files:
        name, entry = file.name, file.entry
        try:
            time = datetime.strptime(name.time, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            download.unplaced[entry.name] = "its name has no real time in it"
            continue
        if not title or not name.prefix.startswith(f"{title}_"):
            download.unplaced[entry.name] = "it is named for another assignment"
        elif name.file:
            username = name.prefix.removeprefix(f"{title}_")
            receipt = receipts.get(name.prefix)
            sender = Sender("Blackboard", username, receipt.student_name if receipt else "")
            attempt = Attempt(sender, order=int(name.time.replace("-", "")), time=time)
            download.add(attempt, (name.file, *file.below), entry)
        elif (name.prefix, name.time) not in attempts_with_files:
            download.unplaced[entry.name] = "the receipt of an attempt with no files"
    return download


def _read_blackboard_receipts(
    files: list[_NamedFile[BlackboardName]],
) -> dict[str, _BlackboardReceipt]:
    """Return the receipts by prefix. Each gives the username, and so shows where the title ends."""
    receipts = {}
    for file in files:
        if file.name.file:
            continue
        prefix = file.name.prefix
        heading = _RECEIPT_HEADING.match(decoded(file.entry.read()[:1000]).text)
        if heading and prefix.endswith(f"_{heading['username']}"):
            title = prefix.removesuffix(f"_{heading['username']}")
            receipts[prefix] = _BlackboardReceipt(title, heading["name"])
    return receipts


def _guess_blackboard_title(prefixes: list[str], people: People) -> str:
    """Return the longest of the possible titles that leave the most usernames on the roster.

    A title and a username may both hold underscores, so a prefix does not show where to cut it.
    """
    shared = shared_start([prefix.split("_")[:-1] for prefix in prefixes])
    longest_first = ["_".join(shared[:cut]) for cut in range(len(shared), 0, -1)]

    def known_usernames(title: str) -> int:
        usernames = [prefix.removeprefix(f"{title}_") for prefix in prefixes]
        return sum(1 for username in usernames if people.with_id(username))

    return max(longest_first, key=known_usernames, default="")


def _ids_differ(files: list[_NamedFile[list[CanvasName]]]) -> bool:
    """Whether the numbers differ from one file to the next, as Canvas's ids do.

    A name such as lab_3_2027_ann.ipynb looks like Canvas's too, but the class shares its numbers.
    """
    parts = {file.part for file in files}
    ids = {tuple((name.sender.id, name.upload) for name in file.name) for file in files}
    return len(ids) > 0.75 * len(parts)


def _from_canvas(files: list[_NamedFile[list[CanvasName]]], people: People) -> Download:
    download = Download("Canvas")
    names = _likeliest_readings({file.part: file.name for file in files}, people)
    # Canvas zips only the current attempt, so all of a sender's files belong together. The newest
    # comes first, so that it decides whether the attempt is late and which file feedback answers.
    for file in sorted(files, key=lambda file: int(names[file.part].upload or 0), reverse=True):
        name = names[file.part]
        if not name.upload:
            download.unplaced[file.entry.name] = _TYPED_IN
            continue
        reply_to = f"{name.sender.id}_{name.upload}_"
        if name.sender.name:
            reply_to = f"{name.sender.name}_{reply_to}"
        attempt = Attempt(name.sender, late=name.late, reply_to=reply_to)
        attempt = download.add(attempt, (name.file, *file.below), file.entry)
        attempt.uploads.append(int(name.upload))
    for attempt in download.attempts.values():
        attempt.order = max(attempt.uploads)
        attempt.unnumbered = _unnumbered({parts[0] for parts, _ in attempt.files})
    return download


def _likeliest_readings(
    readings: dict[str, list[CanvasName]], people: People
) -> dict[str, CanvasName]:
    """Choose one reading of each name.

    A reading whose sender is on the roster is preferred. Failing that, it is the one whose ids are
    closest in length to those in the names that can be read in only one way.
    """
    certain = [names[0] for names in readings.values() if len(names) == 1 and names[0].upload]
    user_digits = statistics.median([len(name.sender.id) for name in certain] or [5])
    upload_digits = statistics.median([len(name.upload) for name in certain] or [7])

    def length_difference(name: CanvasName) -> float:
        return abs(len(name.sender.id) - user_digits) + abs(len(name.upload) - upload_digits)

    chosen = {}
    for part, names in readings.items():
        on_roster = [name for name in names if people.with_id(name.sender.id)]
        chosen[part] = min(on_roster or names, key=length_difference)
    return chosen


def _unnumbered(files: set[str]) -> dict[str, str]:
    """Map each name to itself without Canvas's -1 or -2, unless that number tells two files apart."""
    plain = {file: re.sub(r"-\d\d?(\.\w+)$", r"\1", file) for file in files}
    uses = Counter(plain.values())
    return {file: name for file, name in plain.items() if name != file and uses[name] == 1}


def _from_plain_folder(entries: list[Entry], assignment: str, people: People) -> Download:
    """Divide a download that has a file or a folder for each student, named after them."""
    download = Download("")
    code_paths = [entry.parts for entry in entries if _CODE_EXTENSION.search(entry.name)]
    wrapper = _wrapping_folders(code_paths, assignment)
    tops_with_code = {parts[len(wrapper)] for parts in code_paths}
    for entry in entries:
        top, *below = entry.parts[len(wrapper) :] or ("",)
        outer = Sender("", _id_in(top, assignment, people))
        inner = Sender("", _id_in(below[0] if below else "", assignment, people))
        is_inside_wrapper = entry.parts[: len(wrapper)] == wrapper
        if not people.behind(outer) and people.behind(inner):
            # The outer folder is a section of the class, and the students are one level down.
            download.add(Attempt(inner), tuple(below[1:] or below), entry)
        elif top not in tops_with_code or not is_inside_wrapper:
            download.unplaced[entry.name] = "neither a notebook, a script nor beside one"
        elif outer.id:
            download.add(Attempt(outer), tuple(below or [top]), entry)
        else:
            download.unplaced[entry.name] = "its name does not say whose it is"
    _order_by_newest_file(download)
    return download


def _wrapping_folders(code_paths: list[tuple[str, ...]], assignment: str) -> tuple[str, ...]:
    """Return the folders that enclose the whole class's work, and so name no student."""
    shared = shared_start([parts[:-1] for parts in code_paths])
    if not shared or any(_student_in(parts[len(shared)], assignment) for parts in code_paths):
        return shared
    # Nothing inside names a student, so these folders end in STUDENT or STUDENT/ASSIGNMENT.
    if shared[-1] == assignment:
        return shared[:-2]
    return shared[:-1]


def _id_in(file: str, assignment: str, people: People) -> str:
    """Return the id that a file or folder is named after.

    If exactly one word of the name is on the roster, as in lab3_ann_final.ipynb, that is the id.
    """
    whole = _student_in(file, assignment)
    if people.behind(Sender("", whole)):
        return whole
    ids = {word for word in re.split(r"[ _-]", whole) if len(word) > 2 and people.with_id(word)}
    return ids.pop() if len(ids) == 1 else whole


def _student_in(file: str, assignment: str) -> str:
    """Return the part of a file name that may name a student, or "" if there is none."""
    stem = _CODE_EXTENSION.sub("", unicodedata.normalize("NFC", file))
    stem = re.sub(r" ?\(\d+\)$", "", stem)  # a browser adds " (1)" to a second download
    title = re.escape(assignment)
    student = re.sub(rf"(?i)^(?:copy of )?{title}(?:[ _.-]+|$)|[ _.-]+{title}$", "", stem).strip()
    if student.startswith(".") or re.fullmatch(r"(?i)untitled\d*", student):
        return ""
    return student
