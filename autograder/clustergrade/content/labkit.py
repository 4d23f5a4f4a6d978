"""The `labkit` folder that students get: the kit, and one assignment's self-checks."""

import ast
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..core.errors import Report
from ..kit.runtime.editions import RELEASED_FILE
from ..kit.runtime.selfcheck.layout import Given, Task, signature
from .assignment import Assignment
from .fingerprints import PACKAGE
from .loading import sources
from .worksheet import KIT

_PRIVATE = re.compile(r"(reference|assignments|clustergrade(?!\.kit\b))\b")
_RELEASE = '''\
"""This worksheet's self-checks. The grader uses other inputs."""

from .declare.stand_ins import load_release
from .runtime.selfcheck.layout import Layout

QUESTIONS = load_release(__package__, {release!r})
LAYOUT = Layout({tasks!r}, {cells!r})
'''


def released_kit(assignment: Assignment) -> dict[str, bytes]:
    """Each file's path in the folder, and its content."""
    kit, files = PACKAGE / "kit", {}
    for path in sorted(kit.rglob("*.py")):
        files[path.relative_to(kit).as_posix()] = path.read_bytes()
    for path in sources(assignment.folder, "selfchecks"):
        name = path.relative_to(assignment.folder).as_posix()
        _report_private_imports(path, name.count("/"), assignment.report)
        files[name] = path.read_bytes().replace(b"clustergrade.kit", KIT.encode())
    release = {
        "ids": [task.id for task in assignment.code_tasks],
        "stand_ins": assignment.stand_ins,
        "names": assignment.names,
    }
    text = _RELEASE.format(release=json.dumps(release), **_layout(assignment))
    files["release.py"] = text.encode()
    if assignment.edition:
        files[RELEASED_FILE] = assignment.edition.encode()
    return files


def _layout(assignment: Assignment) -> dict[str, list[dict[str, Any]]]:
    """What the self-check needs to find its way about a student's notebook."""
    template = assignment.template
    tasks = [
        Task(task.id, task.number, task.prose, task.points > 0, bool(template.names[task.id]))
        for task in assignment.worksheet.tasks
    ]
    cells = []
    for cell in assignment.worksheet.cells:
        question = "" if cell in template.closing else cell.question
        cells.append(Given(cell.id, cell.kind, question, signature(cell.source)))
    return {"tasks": list(map(asdict, tasks)), "cells": list(map(asdict, cells))}


def _report_private_imports(path: Path, depth: int, report: Report) -> None:
    """`depth` is how many leading dots stay inside the self-checks."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # loading the checks reports it
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            is_private = any(_PRIVATE.match(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            is_private = (
                node.level > depth if node.level else bool(_PRIVATE.match(node.module or ""))
            )
        else:
            continue
        if is_private:
            report(
                f"{path}, line {node.lineno}: students will not have that; self-checks may import "
                "only libraries, `clustergrade.kit` and each other."
            )
