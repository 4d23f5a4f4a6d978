"""The templates' shared style and filters."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..core.times import duration, moment
from ..grading.edits.telling import mark_in_words
from ..kit.runtime.drawing import svg
from ..kit.runtime.questions import distinct_faults
from . import text


@cache
def templates(page: str) -> Environment:
    """Return the templates of `page`, which is "feedback", "marking", "pack" or "report"."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"{__package__}.{page}"), PackageLoader(__package__)]),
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
        marked_against=text.marked_against,
        mark_in_words=mark_in_words,
        svg=lambda picture: Markup(svg(picture)),
        faults=distinct_faults,
        duration=duration,
        moment=moment,
        points=lambda score: f"{round(score, 2):g}",
    )
    return environment
