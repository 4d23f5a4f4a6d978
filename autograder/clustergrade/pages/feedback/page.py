"""One self-contained HTML page for each student."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...content.fingerprints import of_package
from ...content.worksheet import Task, Worksheet
from ...core.files import digest
from ...core.flags import ID_REASONS, Flag
from ...core.records import Mark, Marks, QuestionResult, Result, Submission
from ...gradebook.unearned import Unearned
from ...grading.scores import flag_holder, question_flags, submission_flags
from ...kit.runtime.questions import Outcome, distinct_faults
from ..rendering import templates

MAX_IMAGES = 6


@dataclass(frozen=True)
class Section:
    """One question, as the page tells it."""

    task: Task
    question: QuestionResult
    mark: Mark
    flags: list[Flag]
    images: list[str]
    unearned: Unearned | None
    # Whether a person is to look at this question itself, and not at the whole submission.
    is_under_review: bool

    @property
    def state(self) -> str:
        """The class in page.css that colours the score."""
        if self.mark.score is None or self.is_under_review:
            return "waiting"
        if self.mark.score >= self.task.points:
            return "full"
        return "part" if self.mark.score > 0 else "none"

    @property
    def faults(self) -> list[Outcome]:
        """There are none if a person has found the answer right after all."""
        if self.mark.overrules_checks and self.state == "full":
            return []
        return distinct_faults(self.question.outcomes)

    @property
    def checks(self) -> list[Outcome]:
        """The checks to list as passed or failed, unless the list would mislead."""
        weighed = [outcome for outcome in self.question.outcomes if outcome.weight]
        # A check sees one student's work, so it passes an id that turns out to be a classmate's.
        id_is_in_doubt = any(flag.reason in ID_REASONS for flag in self.flags)
        if self.mark.overrules_checks or id_is_in_doubt:
            return []
        return weighed if any(outcome.passed for outcome in weighed) else []


def render_page(
    worksheet: Worksheet,
    result: Result,
    marks: Marks,
    work: Submission,
    unearned: Mapping[str, Unearned],
    stamp: str,
) -> str:
    flags, holder = submission_flags(worksheet, result), flag_holder(worksheet)
    sections = []
    for task in worksheet.tasks:
        question, mark = result.questions[task.id], marks.questions[task.id]
        own_flags = question_flags(task, result)
        only_holds_flags = task == holder and flags and not (own_flags or mark.has_persons_say)
        images = [image for piece in work.written(task.id) for image in piece.images]
        # Handing in a blank must not be a way to get the rubric.
        was_attempted = question.answer or mark.manual
        sections.append(
            Section(
                task=task,
                question=question,
                mark=mark,
                flags=own_flags,
                images=images[:MAX_IMAGES],
                unearned=unearned.get(task.id) if was_attempted else None,
                is_under_review=(
                    mark.awaits_person and mark.score is not None and not only_holds_flags
                ),
            )
        )
    page = templates("feedback").get_template("page.html")
    return page.render(
        worksheet=worksheet,
        result=result,
        marks=marks,
        sections=sections,
        unmarked_points=sum(each.task.points for each in sections if each.mark.score is None),
        stamp=stamp,
        flags=flags,
        flags_await=marks.questions[holder.id].awaits_person,
    )


def stamp(worksheet: Worksheet, key: str, marks: Marks, unearned: Mapping[str, Unearned]) -> str:
    """Return a digest of all that a page shows. Each page carries it, to show when it is stale."""
    wording = of_package("pages", "core/flags.py", "core/times.py")
    return digest([worksheet.fingerprint, key, marks, unearned, wording])


def stamp_in(start_of_page: bytes) -> str | None:
    found = re.search(rb'name="clustergrade" content="(\w+)"', start_of_page)
    return found[1].decode() if found else None
