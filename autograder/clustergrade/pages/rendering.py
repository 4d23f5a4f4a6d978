"""The templates' shared style and filters."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..kit.runtime.drawing import svg
from ..kit.runtime.questions import distinct_faults
from . import text


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}s"
    return "under 2 minutes"


@cache
def templates(page: str) -> Environment:
    """Return the templates of `page`, which is "feedback", "marking" or "report"."""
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
        svg=lambda picture: Markup(svg(picture)),
        faults=distinct_faults,
        duration=_duration,
        points=lambda score: f"{round(score, 2):g}",
    )
    return environment
