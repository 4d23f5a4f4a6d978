"""The lines of `nbgrader_config.py` that put `clustergrade.plugin` into nbgrader's commands."""

import re
from pathlib import Path

from ..core.files import write_file
from .course import Course

# `c.Configurable.X.y` means "setting y of an X that has a parent", as those that nbgrader makes do.
# It outranks `c.X.y` without erasing it, so the plug-in can still find the instructor's own class,
# in whichever config file that is named.
_HOOKS = [
    ("ExchangeFactory", "collect", "clustergrade.plugin.Collect"),
    ("ExchangeFactory", "release_feedback", "clustergrade.plugin.ReleaseFeedback"),
    ("ExportApp", "plugin_class", "clustergrade.plugin.Export"),
]
_HEADER = "# clustergrade takes over for the folders in assignments/, and leaves the rest alone."
_OUR_LINE = re.compile(
    re.escape(_HEADER).encode() + rb'\s*|c\.[\w.]+ = "clustergrade\.plugin\.\w+"\s*'
)


def are_set(course: Course) -> bool:
    """Whether the course's configuration names all of our plug-in's classes."""
    settings = course.config.Configurable
    return all(settings[owner].get(setting) == ours for owner, setting, ours in _HOOKS)


def write(config_file: Path) -> None:
    """Put our lines at the end of the config file, removing any that an earlier `init` wrote."""
    before = config_file.read_bytes()
    lines = before.splitlines(keepends=True)
    wanted = [f'c.Configurable.{owner}.{setting} = "{ours}"' for owner, setting, ours in _HOOKS]
    block = [line.encode() for line in (_HEADER, *wanted)]
    if [line.rstrip() for line in lines if _OUR_LINE.fullmatch(line)] == block:
        return
    theirs = b"".join(line for line in lines if not _OUR_LINE.fullmatch(line))
    write_file(config_file.resolve(), b"\n".join([theirs.rstrip(b"\n"), b"", *block, b""]))
