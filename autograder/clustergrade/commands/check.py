"""`clustergrade check`: grade files that belong to no course, and print their marks."""

import json
from pathlib import Path
from typing import Any

from ..content.assignment import Assignment
from ..grading import standalone
from ..sandbox.host.launcher import Sandbox
from .opening import content_root
from .terminal import say


def check(course: Path, name: str, files: list[str], sandbox: Sandbox, as_json: bool) -> None:
    assignment = Assignment.find(name, content_root(course))
    results = standalone.grade_files(assignment, [Path(file) for file in files], sandbox)
    reports = [
        standalone.as_json(file, result, assignment)
        for file, result in zip(files, results, strict=True)
    ]
    if as_json:
        print(json.dumps(reports, indent=1))
    else:
        for report in reports:
            _show_file(report)


def _show_file(report: dict[str, Any]) -> None:
    review = " (needs review)" if report["needs_review"] else ""
    say(f"{report['file']}: {report['score']:g} / {report['max_score']:g}{review}", "bold")
    for repair in report["repairs"]:
        say(f"  {repair}")
    messages = {question["message"] for question in report["questions"]}
    if len(messages) == 1 and report["needs_review"]:
        # One problem stopped every question, so it is said only once.
        say(f"  {messages.pop()}")
        return
    width = max(len(question["id"]) for question in report["questions"])
    for question in report["questions"]:
        mark = f"{question['score']:g}/{question['max_score']:g}"
        faults = f"[{', '.join(question['faults'])}] " if question["faults"] else ""
        say(
            f"  {question['id']:<{width}} {mark:>7}  {faults}{question['message']}",
            "red" if faults else "",
        )
