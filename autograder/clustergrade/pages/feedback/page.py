"""One self-contained HTML page for each student."""

import re

from ...content.fingerprints import of_package
from ...content.worksheet import Worksheet
from ...core.files import digest
from ...core.records import Marks, Result, Submission
from ...grading.scores import flag_holder, question_flags, submission_flags
from ..rendering import templates

MAX_IMAGES = 6


def render_page(
    worksheet: Worksheet, result: Result, marks: Marks, work: Submission, stamp: str
) -> str:
    images = {
        task.id: [image for piece in work.written(task.id) for image in piece.images][:MAX_IMAGES]
        for task in worksheet.tasks
    }
    page = templates("feedback").get_template("page.html")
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
    """Return a digest of all that a page shows. Each page carries it, to show when it is stale."""
    return digest([worksheet.fingerprint, key, marks, of_package("pages", "core/flags.py")])


def stamp_in(start_of_page: bytes) -> str | None:
    found = re.search(rb'name="clustergrade" content="(\w+)"', start_of_page)
    return found[1].decode() if found else None
