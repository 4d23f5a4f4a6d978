"""One self-contained HTML page for each student."""

import re
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ..authoring.worksheet import Worksheet
from ..files import digest
from ..fingerprints import of_package
from ..grading.scores import flag_holder, question_flags, submission_flags
from ..kit.questions import distinct_faults
from ..records import Marks, Result, Submission
from . import text
from .drawing import svg

MAX_IMAGES = 6


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}s"
    return "under 2 minutes"


@cache
def templates(part: str = "feedback") -> Environment:
    """For the pages of one part of the package, with the shared style and filters."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"clustergrade.{each}") for each in (part, "feedback")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        markdown=text.markdown,
        code=text.code,
        sentence=text.sentence,
        svg=svg,
        faults=distinct_faults,
        duration=_duration,
        points=lambda score: f"{round(score, 2):g}",
    )
    return environment


def render_page(
    worksheet: Worksheet, result: Result, marks: Marks, work: Submission, stamp: str
) -> str:
    images = {
        task.id: [image for piece in work.written(task.id) for image in piece.images][:MAX_IMAGES]
        for task in worksheet.tasks
    }
    page = templates().get_template("page.html")
    return page.render(
        worksheet=worksheet,
        result=result,
        marks=marks,
        images=images,
        stamp=stamp,
        flags=submission_flags(worksheet, result),
        flags_await=marks.questions[flag_holder(worksheet).id].awaits_person,
        question_flags=question_flags,
    )


def stamp(worksheet: Worksheet, key: str, marks: Marks) -> str:
    """Changes with anything that the page shows."""
    return digest([worksheet.fingerprint, key, marks, of_package("feedback", "flags.py")])


def stamp_in(start_of_page: bytes) -> str | None:
    found = re.search(rb'name="clustergrade" content="(\w+)"', start_of_page)
    return found[1].decode() if found else None
