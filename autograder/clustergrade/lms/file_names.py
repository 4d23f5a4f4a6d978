"""How Moodle, Blackboard and Canvas name the files in a download.

Each parser takes one part of a path, and returns nothing unless its LMS could have written it.
"""

import re
from dataclasses import dataclass

from .roster_index import ANONYMOUS, Sender

# For example, "Ada Okafor_5511_assignsubmission_file_work.ipynb".
_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?")
# For example, "Lab 3_aokafor_attempt_2027-01-04-09-30-00_work.ipynb". Blackboard translates
# "attempt" into the site's language, so any word is accepted there.
_BLACKBOARD = re.compile(r"(.+_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
# For example, "LATE_anon_x7Kq2_9917342_work.ipynb".
_CANVAS_ANONYMOUS = re.compile(r"(?i)(late_)?anon_([a-z0-9]+)_(?:(\d+)_(.+)|(?:text|link)\.html)")
# All that follows the name in "okaforada_LATE_48213_9917342_work.ipynb". It is a lookahead so
# that a search finds every place at which the ids could start.
_CANVAS_IDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$)")


@dataclass(frozen=True)
class MoodleName:
    sender: Sender
    kind: str  # "file", or another kind of submission such as "onlinetext"
    file: str  # blank if this is the name of a folder that holds the files


@dataclass(frozen=True)
class BlackboardName:
    prefix: str  # the assignment's title and the username, joined by an underscore
    time: str
    file: str  # blank for the receipt that Blackboard adds to each attempt


@dataclass(frozen=True)
class CanvasName:
    sender: Sender
    late: bool
    upload: str  # Canvas's id for the file; blank for typed text or a link
    file: str


def moodle_name(part: str) -> MoodleName | None:
    match = _MOODLE.fullmatch(part)
    if not match:
        return None
    name, participant, kind, file = match.groups("")
    return MoodleName(Sender("Moodle", participant, name), kind, file)


def blackboard_name(part: str) -> BlackboardName | None:
    match = _BLACKBOARD.fullmatch(part)
    if not match:
        return None
    prefix, time, file = match.groups("")
    return BlackboardName(prefix, time, file)


def canvas_readings(part: str) -> list[CanvasName] | None:
    """Return every way to read the name, or None if there is none.

    There are several if the sender's name ends with a number, or the file's name begins with one.
    """
    if match := _CANVAS_ANONYMOUS.fullmatch(part):
        late, code, upload, file = match.groups("")
        return [CanvasName(Sender("Canvas", ANONYMOUS + code), bool(late), upload, file)]
    readings = []
    for match in _CANVAS_IDS.finditer(part):
        name, late_markers = re.subn(r"(?i)_late$", "", part[: match.start()])
        user, upload, file = match.groups("")
        readings.append(CanvasName(Sender("Canvas", user, name), late_markers > 0, upload, file))
    return readings or None
