"""Results as Gradescope's `results.json`. All text is plain, as some of it is the student's."""

import json
from dataclasses import replace
from typing import Any

from ...content.assignment import Assignment
from ...content.worksheet import Task
from ...core.records import Result, all_passed
from ...grading.scores import all_flags, question_flags
from ...grading.standalone import as_json
from ...kit.runtime.selfcheck import verdict_lines

Json = dict[str, Any]
MAX_ANSWER = 5000
_LATER = "after_published"


def _file(score: float, output: str, tests: list[Json], needs_review: bool) -> bytes:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    results = {"score": score, "output": output, "tests": tests, "stdout_visibility": "hidden"}
    extra = {"extra_data": {"needs_review": needs_review}}
    return json.dumps(results | formats | extra, indent=1).encode()


def _test(name: str, output: str, visibility: str, **more: object) -> Json:
    return {
        "name": name,
        "output": output,
        "output_format": "text",
        "visibility": visibility,
    } | more


def not_graded(cause: str, shown: list[Json] | None = None) -> bytes:
    """Gradescope must have a score, so the 0 says what it is."""
    output = (
        f"NOT GRADED: {cause}. The 0 is not your mark. "
        "Hand in again if you can put this right; otherwise tell your instructor."
    )
    flag = _test("Needs review", output, "visible", status="failed", tags=["needs-review"])
    return _file(0, output, [flag, *(shown or [])], needs_review=True)


def self_check_tests(result: Result, self_checks: Assignment) -> list[Json]:
    """What `check()` says in the notebook. They carry no points."""
    tests = []
    for task in self_checks.worksheet.tasks:
        if question := self_checks.questions.get(task.id):
            found = result.questions[task.id]
            # Where a check broke is a path on the server.
            outcomes = [replace(each, broke=each.broke and each.check) for each in found.outcomes]
            lines = [text for _, text in verdict_lines(question, outcomes, brief=False)]
            doubts = [f"Needs review: {each.for_student}." for each in found.flags]
            passed = all_passed(outcomes)
            output = "\n".join([*(lines if outcomes else []), *found.notes, *doubts])
            name = f"Self-check {task.number}. {task.title}"
            tests.append(_test(name, output, "visible", status="passed" if passed else "failed"))
    return tests


def _marked_test(task: Task, report: Json, result: Result) -> Json:
    name, question = f"{task.number}. {task.title}", result.questions[task.id]
    tags = [task.id, *report["faults"]]
    if question_flags(task, result):
        tags.append("needs-review")
    if task.prose:
        output = f"{report['message']}\n\n{question.answer[:MAX_ANSWER]}".strip()
        return _test(f"{name} ({task.points:g} points, by hand)", output, _LATER, tags=tags)
    score = {key: report[key] for key in ("score", "max_score")}
    return _test(name, report["message"], _LATER, tags=tags, **score)


def graded(result: Result, assignment: Assignment, shown: list[Json], repairs: list[str]) -> bytes:
    """Nothing that comes from `result` is visible before publication."""
    report = as_json("", result, assignment, for_staff=False)
    pairs = zip(assignment.worksheet.tasks, report["questions"], strict=True)
    tests = [_marked_test(task, each, result) for task, each in pairs]
    reviews = [each.for_student for each in all_flags(assignment.worksheet, result)]
    if reviews:
        reasons = "\n".join(reviews)
        tests.insert(
            0, _test("Needs review", reasons, _LATER, status="failed", tags=["needs-review"])
        )
    output = "These self-checks are not your mark, which comes when your instructor publishes it."
    return _file(report["score"], "\n".join([output, *repairs]), shown + tests, bool(reviews))
