"""`pytest assignments/NAME --submission=FILE`: one test for each check.

pytest loads this in every run, so it imports nothing of ours until it is asked to.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .core.errors import UserError

if TYPE_CHECKING:
    from .content.assignment import Assignment
    from .core.records import Result


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clustergrade")
    group.addoption(
        "--submission",
        metavar="FILE",
        type=Path,
        help="run the checks on this notebook or .py file",
    )
    group.addoption(
        "--no-sandbox", action="store_true", help="run it with access to all your files"
    )


def pytest_configure(config: pytest.Config) -> None:
    if file := config.getoption("submission"):
        if not file.is_file():
            raise pytest.UsageError(f"There is no file {file}.")
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args = ["assignments"]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "Checks | None":
    if file_path.name == "worksheet.py" and parent.config.getoption("submission"):
        return Checks.from_parent(parent, path=file_path)
    return None


class Checks(pytest.File):
    @cached_property
    def assignment(self) -> "Assignment":
        from .content.assignment import Assignment

        return Assignment(self.path.parents[2], self.path.parent.name)

    @cached_property
    def result(self) -> "Result":
        from .grading.standalone import grade_files
        from .sandbox.host.launcher import Sandbox

        options = self.config.option
        try:
            with Sandbox(1, not options.no_sandbox, [self.assignment.root]) as sandbox:
                return grade_files(self.assignment, [options.submission], sandbox)[0]
        except UserError as error:
            pytest.exit(str(error), returncode=2)

    def message(self, question: str) -> str:
        from .grading.scores import message

        task = self.assignment.template.tasks[question]
        return message(task, self.assignment.worksheet, self.result, for_staff=True)

    def collect(self) -> Iterator["OneCheck"]:
        for question in self.assignment.questions.values():
            for check in question.checks:
                yield OneCheck.from_parent(self, name=f"{question.id}::{check.name}")


def _printable(text: str) -> str:
    return "".join(each for each in text if each.isprintable())


class OneCheck(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, Checks)
        id, name = self.name.split("::")
        question = self.parent.result.questions[id]
        outcome = next((each for each in question.outcomes if each.check == name), None)
        if outcome is None:
            pytest.fail(_printable(self.parent.message(id)), pytrace=False)
        if outcome.skipped:
            pytest.skip("an earlier check failed")
        if not outcome.passed:
            found = (
                f"[{outcome.fault}] {outcome.seen} {outcome.hint}"
                if outcome.fault
                else f"The check broke at {outcome.broke}"
            )
            pytest.fail(_printable(found), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
