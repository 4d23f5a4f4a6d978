"""Recognising a download from its file names, and dividing it into students' attempts."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ..core.errors import UserError
from .archive import Entry
from .attempt import Attempt, shared_start
from .encoding import decoded
from .roster_index import ANONYMOUS, People, Sender, System

_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?")
# The word before the time is "attempt", in the site's language.
_BLACKBOARD = re.compile(r"(.+_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_CANVAS_ANONYMOUS = re.compile(
    r"(?i)((?:late_)?)(anon_[a-z0-9]+)_(?:(\d+)_(.+)|(?:text|link)\.html)"
)
_CANVAS_IDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$)")
_TYPED_IN = "typed text or a link, not a file"
_CODE = re.compile(r"(?i)\.(ipynb(\.\w+)?|py(\.txt)?|zip)$")


@dataclass
class Download:
    system: System
    attempts: dict[object, Attempt] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)  # file -> why

    def add(self, attempt: Attempt, parts: tuple[str, ...], entry: Entry) -> Attempt:
        attempt = self.attempts.setdefault((attempt.sender, attempt.order, attempt.time), attempt)
        attempt.files.append((parts, entry))
        return attempt


_Named = tuple[Entry, str, tuple[str, ...]]  # with the part that the LMS named, and those below it


def recognise(entries: list[Entry], assignment: str, people: People) -> Download:
    for system, matches, divide in _SYSTEMS:
        named = list(_named(entries, matches))
        others = {entry.name for entry in entries} - {entry.name for entry, _, _ in named}
        # One student's oddly named file must not decide it.
        most = len(named) >= max(1, sum(bool(_CODE.search(name)) for name in others))
        if most and (system != "Canvas" or _is_canvas(named)):
            download = Download(system)
            divide(download, named, people)
            download.unplaced |= dict.fromkeys(sorted(others), f"not named as {system} names files")
            return download
    return _plain(entries, assignment, people)


def _named(entries: list[Entry], matches: Callable[[str], object]) -> Iterator[_Named]:
    """At any depth, since unpacking and packing again wraps a download in folders."""
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if len(part) < 600 and matches(part):
                yield entry, unicodedata.normalize("NFC", part), entry.parts[depth + 1 :]
                break


def _date_by_files(download: Download) -> None:
    for attempt in download.attempts.values():
        attempt.order = max(
            (entry.modified for _, entry in attempt.files if entry.modified), default=None
        )


def _moodle(download: Download, named: list[_Named], _people: People) -> None:
    for entry, part, below in named:
        name, id, kind, file = _groups(_MOODLE, part)
        parts = (file, *below) if file else below
        if kind != "file" or not parts:
            download.unplaced[entry.name] = _TYPED_IN
        else:
            # Moodle wants the last underscore back, though newer versions leave it out.
            reply_to = f"{name.replace('_', ' ')}_{id}_assignsubmission_file_/" if id else ""
            download.add(Attempt(Sender("Moodle", id, name), reply_to=reply_to), parts, entry)
    _date_by_files(download)


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    found = pattern.fullmatch(text)
    return found.groups("") if found else ()


def _blackboard(download: Download, named: list[_Named], people: People) -> None:
    parsed = [(entry, _groups(_BLACKBOARD, part), below) for entry, part, below in named]
    receipts = {
        start: found
        for entry, (start, _, file), _ in parsed
        if not file
        and (found := re.match(r"[^:\n]+: *(.*) \((.+)\)", decoded(entry.read()[:1000])[0]))
        and start.endswith(f"_{found[2]}")
    }
    titles = {start.removesuffix(f"_{found[2]}") for start, found in receipts.items()}
    if len(titles) > 1:
        raise UserError(f"This download mixes assignments: {', '.join(sorted(titles))}.")
    starts = sorted({start for _, (start, _, _), _ in parsed})
    title = titles.pop() if titles else _blackboard_title(starts, people)
    with_files = {(start, stamp) for _, (start, stamp, file), _ in parsed if file}
    for entry, (start, stamp, file), below in parsed:
        try:
            time = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            download.unplaced[entry.name] = "its name has no real time in it"
            continue
        if not (title and start.startswith(f"{title}_")):
            download.unplaced[entry.name] = "it is named for another assignment"
        elif file:
            name = receipts[start][1] if start in receipts else ""
            sender = Sender("Blackboard", start.removeprefix(f"{title}_"), name)
            download.add(
                Attempt(sender, [], int(stamp.replace("-", "")), time), (file, *below), entry
            )
        elif (start, stamp) not in with_files:
            download.unplaced[entry.name] = "the receipt of an attempt with no files"


def _blackboard_title(starts: list[str], people: People) -> str:
    """Both the title and a username may hold underscores."""
    shared = shared_start([start.split("_")[:-1] for start in starts])
    titles = ["_".join(shared[:cut]) for cut in range(len(shared), 0, -1)]

    def known(title: str) -> int:
        return sum(bool(people.identified(start[len(title) + 1 :])) for start in starts)

    return max(titles, key=known, default="")


@dataclass(frozen=True)
class _CanvasName:
    sender: Sender
    late: bool
    upload: str  # blank for typed text
    file: str


def _canvas_readings(part: str) -> list[_CanvasName]:
    """There are several if the sender's name ends, or the file's begins, with a number."""
    if found := _groups(_CANVAS_ANONYMOUS, part):
        late, id, upload, file = found
        return [_CanvasName(Sender("Canvas", ANONYMOUS + id[5:]), bool(late), upload, file)]
    readings = []
    for ids in _CANVAS_IDS.finditer(part):
        name, markers = re.subn(r"(?i)_late$", "", part[: ids.start()])
        id, upload, file = ids.groups("")
        readings.append(_CanvasName(Sender("Canvas", id, name), bool(markers), upload, file))
    return readings


def _is_canvas(named: list[_Named]) -> bool:
    """Names such as lab_3_2027_ann.ipynb look the same, but Canvas's numbers differ for each file."""
    parts = {part for _, part, _ in named}
    numbers = {tuple((each.sender.id, each.upload) for each in _canvas_readings(p)) for p in parts}
    return len(numbers) > 0.75 * len(parts)


def _canvas(download: Download, named: list[_Named], people: People) -> None:
    readings = {part: _canvas_readings(part) for _, part, _ in named}
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0].upload]
    id_digits = statistics.median([len(each.sender.id) for each in clear] or [5])
    upload_digits = statistics.median([len(each.upload) for each in clear] or [7])

    def oddness(name: _CanvasName) -> tuple[bool, float]:
        widths = abs(len(name.sender.id) - id_digits) + abs(len(name.upload) - upload_digits)
        return not people.identified(name.sender.id), widths

    chosen = [(min(readings[part], key=oddness), entry, below) for entry, part, below in named]
    # Canvas zips only the current attempt, so all of a sender's files belong together.
    for name, entry, below in sorted(chosen, key=lambda each: -int(each[0].upload or 0)):
        if not name.upload:
            download.unplaced[entry.name] = _TYPED_IN
            continue
        start = "_".join(filter(None, [name.sender.name, name.sender.id, name.upload]))
        attempt = Attempt(name.sender, late=name.late, reply_to=f"{start}_")
        download.add(attempt, (name.file, *below), entry).uploads.append(int(name.upload))
    for attempt in download.attempts.values():
        attempt.order = max(attempt.uploads)
        attempt.unnumbered = _unnumbered({parts[0] for parts, _ in attempt.files})


def _unnumbered(files: set[str]) -> dict[str, str]:
    """Each name without Canvas's -1 or -2, unless the number is what tells two files apart."""
    plain = {file: re.sub(r"-\d\d?(\.\w+)$", r"\1", file) for file in files}
    uses = Counter(plain.values())
    return {file: name for file, name in plain.items() if name != file and uses[name] == 1}


def _plain(entries: list[Entry], assignment: str, people: People) -> Download:
    """A file or a folder for each student, named for them."""
    download = Download("")
    code = [entry.parts for entry in entries if _CODE.search(entry.name)]
    wrapper = shared_start([parts[:-1] for parts in code])
    if wrapper and not any(_student_in(parts[len(wrapper)], assignment) for parts in code):
        wrapper = wrapper[: -2 if wrapper[-1] == assignment else -1]  # one student's own folder
    folders = {parts[len(wrapper)] for parts in code}
    for entry in entries:
        top, *below = entry.parts[len(wrapper) :] or ("",)
        id, inner = (_id_in(part, assignment, people) for part in (top, *below, "")[:2])
        if not people.behind(Sender("", id)) and people.behind(Sender("", inner)):
            # A folder for each section of the class.
            download.add(Attempt(Sender("", inner)), tuple(below[1:] or below), entry)
        elif top not in folders or entry.parts[: len(wrapper)] != wrapper:
            download.unplaced[entry.name] = "neither a notebook, a script nor beside one"
        elif id:
            download.add(Attempt(Sender("", id)), tuple(below or [top]), entry)
        else:
            download.unplaced[entry.name] = "its name does not say whose it is"
    _date_by_files(download)
    return download


def _id_in(file: str, assignment: str, people: People) -> str:
    """The roster's id where there is just one in the name, as in lab3_ann_final.ipynb."""
    whole = _student_in(file, assignment)
    ids = {word for word in re.split(r"[ _-]", whole) if len(word) > 2 and people.identified(word)}
    return whole if people.behind(Sender("", whole)) or len(ids) != 1 else ids.pop()


def _student_in(file: str, assignment: str) -> str:
    stem = re.sub(r" ?\(\d+\)$", "", _CODE.sub("", unicodedata.normalize("NFC", file)))
    name = re.escape(assignment)
    id = re.sub(rf"(?i)^(?:copy of )?{name}(?:[ _.-]+|$)|[ _.-]+{name}$", "", stem).strip()
    return "" if id.startswith(".") or re.fullmatch(r"(?i)untitled\d*", id) else id


_SYSTEMS: list[
    tuple[System, Callable[[str], object], Callable[[Download, list[_Named], People], None]]
] = [
    ("Moodle", _MOODLE.fullmatch, _moodle),
    ("Blackboard", _BLACKBOARD.fullmatch, _blackboard),
    ("Canvas", _canvas_readings, _canvas),
]
