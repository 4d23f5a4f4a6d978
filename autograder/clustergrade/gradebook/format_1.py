"""Reading a result that was stored in format 1, where a flag was a sentence on one question."""

import re
from typing import Any

import numpy as np

from ..core.flags import Flag, Reason, flag
from ..kit.pictures import Picture
lazy from ..kit.judges import draw

Json = dict[str, Any]
_KEPT = "; the marks shown are from the last time it could be graded"
_KEPT_MARK = "; the earlier mark was kept"
_BROKE = "a check broke at "
_OF_THE_SUBMISSION = {
    r"marked (.*), but (.*) has different answers": Reason.RIVAL_FILE,
    r"marked (.*), but it is only an automatic backup": Reason.ONLY_A_BACKUP,
    r"marked (.*), but it does not look like this worksheet": Reason.UNRECOGNISED,
    r"marked (.*?), but (.*?) ((?:is|has|cannot) .*)": Reason.UNREADABLE_FILE,
    r"timestamp.txt cannot be read.*": Reason.UNKNOWN_TIME,
}
_OBSTACLES = {
    r"no notebook or script was handed in, only (.*)": Reason.NOTHING_TO_MARK,
    r"(.*?) ((?:is|has|holds|cannot) .*)": Reason.UNREADABLE,
}
_OF_A_QUESTION = {
    r"the code imports a package that the grader does not have: it (.*)": Reason.MISSING_PACKAGE,
    r"the code opens a file that the grader does not have: it (.*)": Reason.MISSING_FILE,
    r"the code .*? the sandbox forbids: it (.*)": Reason.FORBIDDEN,
    r"the code ((?:used more|hung or) .*)": Reason.OVER_BUDGET,
    r"a statement (.*)": Reason.OUT_OF_TIME,
    r"(\S+) was answered in several cells.*": Reason.EARLIER_DRAFT,
    r"the id that was typed, (.*), is also another student's": Reason.BORROWED_ID,
}


def migrated(old: Json) -> Json:
    """The same result, in the shape of today's `Result`."""
    new: Json = old | {"unplaced": old["whole"], "flags": [], "questions": {}}
    obstacle = old["ungraded"]
    for id, question in old["questions"].items():
        # Work that could not be graded had that one cause repeated under every question.
        sentence = "" if old["ungraded"] else question["review"]
        flags = []
        if sentence.endswith(_KEPT):
            obstacle = sentence.removesuffix(_KEPT)
        elif found := _matched(sentence, _OF_THE_SUBMISSION):
            new["flags"].append(found)
        elif sentence:
            flags = _question_flags(sentence)
        outcomes = list(map(_outcome, question["outcomes"]))
        new["questions"][id] = question | {"flags": flags, "outcomes": outcomes}
    if obstacle:
        failed = obstacle.startswith("the grader failed")
        found = None if failed else _matched(obstacle, _OBSTACLES)
        new["obstacle"] = found or flag(Reason.GRADER_FAILED, secret=obstacle)
    return new


def _matched(sentence: str, reasons: dict[str, Reason]) -> Flag | None:
    for pattern, reason in reasons.items():
        if found := re.fullmatch(pattern, sentence, re.DOTALL):
            return flag(reason, *found.groups())
    return None


def _question_flags(sentence: str) -> list[Flag]:
    if sentence.endswith(_KEPT_MARK):
        return [*_question_flags(sentence.removesuffix(_KEPT_MARK)), flag(Reason.EARLIER_MARK_KEPT)]
    if sentence.startswith(_BROKE):
        return [flag(Reason.CHECK_BROKE, secret=sentence.removeprefix(_BROKE))]
    return [_matched(sentence, _OF_A_QUESTION) or flag(Reason.CHECK_ASKS, sentence)]


def _picture(old: Json) -> Picture | None:
    """Format 1 had one kind of picture, and kept the arguments of `draw`."""
    means = {int(key): np.array(mean) for key, mean in old["means"].items()}
    nearer = {int(row): label for row, label in old["nearer"].items()}
    points, labels = np.array(old["points"]), np.array(old["labels"])
    return draw(points, np.array(old["centroids"]), labels, means, nearer)


def _outcome(old: Json) -> Json:
    if old["picture"]:
        return old | {"picture": _picture(old["picture"])}
    if old["review"] and not old["fault"]:
        return old | {"review": "", "broke": old["review"].removeprefix(_BROKE)}
    return old
