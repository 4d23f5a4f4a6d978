"""Results as Gradescope's `results.json`. All text is plain, as some of it is the student's."""

import json
from dataclasses import replace
from typing import Any

from ...content.assignment import Assignment
from ...content.worksheet import Task
from ...core.records import Result, all_passed
from ...grading.scores import all_flags, question_flags
from ...grading.standalone import as_json
from ...kit.runtime.selfcheck.verdicts import verdict_lines

Json = dict[str, Any]
MAX_ANSWER = 5000
_AFTER_PUBLISHED = "after_published"


def _results_file(score: float, output: str, tests: list[Json], needs_review: bool) -> bytes:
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
        **more,
    }


def _review_test(output: str, visibility: str) -> Json:
    return _test("Needs review", output, visibility, status="failed", tags=["needs-review"])


def not_graded(cause: str, shown: list[Json] | None = None) -> bytes:
    """Return the results of work that could not be graded, with any self-checks in `shown`.

    Gradescope insists on a score, so it gets a 0, with a message that this is not the mark.
    """
    output = (
        f"NOT GRADED: {cause}. The 0 is not your mark. "
        "Hand in again if you can put this right; otherwise tell your instructor."
    )
    flag = _review_test(output, "visible")
    return _results_file(0, output, [flag, *(shown or [])], needs_review=True)


def self_check_tests(result: Result, self_checks: Assignment) -> list[Json]:
    """Return a test for each question, without points, that says what `check()` would say."""
    tests = []
    for task in self_checks.worksheet.tasks:
        question = self_checks.questions.get(task.id)
        if not question:
            continue
        answered = result.questions[task.id]
        # `broke` holds a path on the server, so students are shown the check's name in its place.
        outcomes = [
            replace(outcome, broke=outcome.check) if outcome.broke else outcome
            for outcome in answered.outcomes
        ]
        lines = []
        if outcomes:
            lines += [text for _, text in verdict_lines(question, outcomes, brief=False)]
        lines += answered.notes
        lines += [f"Needs review: {flag.for_student}." for flag in answered.flags]
        name = f"Self-check {task.number}. {task.title}"
        status = "passed" if all_passed(outcomes) else "failed"
        tests.append(_test(name, "\n".join(lines), "visible", status=status))
    return tests


def _marked_test(task: Task, report: Json, result: Result) -> Json:
    name, question = f"{task.number}. {task.title}", result.questions[task.id]
    tags = [task.id, *report["faults"]]
    if question_flags(task, result):
        tags.append("needs-review")
    if task.prose:
        output = f"{report['message']}\n\n{question.answer[:MAX_ANSWER]}".strip()
        return _test(
            f"{name} ({task.points:g} points, by hand)", output, _AFTER_PUBLISHED, tags=tags
        )
    score = {key: report[key] for key in ("score", "max_score")}
    return _test(name, report["message"], _AFTER_PUBLISHED, tags=tags, **score)


def graded(result: Result, assignment: Assignment, shown: list[Json], repairs: list[str]) -> bytes:
    """Return the results of graded work.

    Students see the self-checks in `shown`, and the `repairs`, at once. Nothing that comes from
    `result` is visible until the instructor publishes the marks.
    """
    report = as_json("", result, assignment, for_staff=False)
    pairs = zip(assignment.worksheet.tasks, report["questions"], strict=True)
    tests = [_marked_test(task, each, result) for task, each in pairs]
    reviews = [each.for_student for each in all_flags(assignment.worksheet, result)]
    if reviews:
        tests.insert(0, _review_test("\n".join(reviews), _AFTER_PUBLISHED))
    output = "These self-checks are not your mark, which comes when your instructor publishes it."
    return _results_file(
        report["score"], "\n".join([output, *repairs]), shown + tests, bool(reviews)
    )
