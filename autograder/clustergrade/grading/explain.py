"""Telling a student why marks were lost, and deciding whether a person should look."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..kit.questions import Outcome
from ..kit.student import Failed
from ..records import WHOLE, QuestionResult, Submission

MAX_NOTES = 3
Failures = Mapping[str, list[Failed]]  # block -> its statements that had to be skipped


def explained(
    id: str, outcomes: list[Outcome], submission: Submission, failures: Failures, unfinished: str
) -> QuestionResult:
    """`unfinished` is why grading stopped early, if it did."""
    answer, own = submission.answer(id), failures[id]
    if outcomes and all(outcome.passed for outcome in outcomes):
        return QuestionResult(answer, outcomes, [failure.seen for failure in own[:MAX_NOTES]])
    if _tried_to_define(outcomes, submission.answer(WHOLE)):
        own = failures[WHOLE]
    if own:  # a name is missing because the line that sets it failed: say that instead
        outcomes = _reworded(outcomes, fault=own[0].id, seen=own[0].seen, hint=own[0].hint)
    elif not answer and all(each.fault == "not-attempted" or each.skipped for each in outcomes):
        outcomes = _reworded(outcomes, seen="No answer was given.")
    told = [outcome.seen for outcome in outcomes]
    reviews = [outcome.review for outcome in outcomes]
    reviews += [each.review for each in own + _failed_imports(told, own, failures)]
    # From outside, a slow statement and an endless one look the same.
    reviews += [f"a statement {each.what}" for each in own if each.kind == "time"]
    notes = [failure.seen for failure in own[:MAX_NOTES] if failure.seen not in told]
    return QuestionResult(answer, outcomes, notes, next(filter(None, reviews), unfinished))


def _reworded(
    outcomes: list[Outcome], seen: str, fault: str = "not-attempted", hint: str = ""
) -> list[Outcome]:
    return [
        replace(each, fault=fault, seen=seen, hint=hint) if each.fault == "not-attempted" else each
        for each in outcomes
    ]


def _tried_to_define(outcomes: list[Outcome], script: str) -> bool:
    missing = re.findall(r"`(\w+)`", " ".join(each.seen for each in outcomes if each.undefined))
    return any(
        re.search(rf"^(?:def {name}\(|{name} *=(?! *\.\.\.))", script, re.MULTILINE)
        for name in missing
    )


def _failed_imports(told: list[str], own: list[Failed], failures: Failures) -> list[Failed]:
    """Failures in any block, on a line with a name that this question then missed."""
    messages = " ".join(told + [failure.seen for failure in own])
    missed = set(re.findall(r"name '(\w+)' is not defined", messages))
    everywhere = (failure for block in failures.values() for failure in block)
    return [each for each in everywhere if missed & set(re.findall(r"\w+", each.code))]


def repairs(failures: Failures, used_shell: bool) -> list[str]:
    kinds = {failure.id for block in failures.values() for failure in block}
    done = {
        "Ignored shell commands, installs and display settings.": used_shell,
        "Skipped statements that failed, and ran the rest.": "error" in kinds,
        "Skipped statements that never ended, and ran the rest.": "timeout" in kinds,
    }
    return [sentence for sentence, happened in done.items() if happened]
