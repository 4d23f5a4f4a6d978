"""`pytest assignments/NAME --submission=FILE`: one test for each check.

pytest loads this module in every project on the machine. So it adds its options only in a
clustergrade course, and imports the grader only when there is a submission to check.
"""

import glob
import os
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest

from .core.errors import UserError
lazy from .content.assignment import Assignment
lazy from .core.records import Result
lazy from .grading.scores import message
lazy from .grading.standalone import grade_files
lazy from .sandbox.host.launcher import Sandbox

_HAS_OUR_OPTIONS = pytest.StashKey[bool]()


def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """Add the options if pytest is run in a course, or on a path inside one.

    Another project may have a `--submission` of its own, and pytest crashes if an option is added
    twice. `pytest_addoption` would be the usual hook, but it is not given the arguments.
    """
    here = early_config.invocation_params.dir
    paths = [here, *(here / path for path in _path_arguments(args))]
    if any(_is_in_course(path) for path in paths):
        _add_options(parser)
        early_config.stash[_HAS_OUR_OPTIONS] = True


def _path_arguments(args: list[str]) -> Iterator[str]:
    """Yield the arguments that may be paths to test, without any `::test_name`."""
    for previous, argument in pairwise(["", *args]):
        if not argument.startswith("-") and previous != "--submission":
            yield argument.partition("::")[0]


def _is_in_course(path: Path) -> bool:
    path = Path(os.path.abspath(path))
    # Unlike `Path.glob`, `glob.glob` never raises for a folder that cannot be read.
    return any(
        glob.glob("assignments/*/worksheet.py", root_dir=folder) for folder in (path, *path.parents)
    )


def _add_options(parser: pytest.Parser) -> None:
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


def _submission(config: pytest.Config) -> Path | None:
    """Return the file to check. Outside a course, an option of this name is somebody else's."""
    if _HAS_OUR_OPTIONS not in config.stash:
        return None
    return config.getoption("submission")


def pytest_configure(config: pytest.Config) -> None:
    if file := _submission(config):
        if not file.is_file():
            raise pytest.UsageError(f"There is no file {file}.")
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args = ["assignments"]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Checks | None:
    if file_path.name == "worksheet.py" and _submission(parent.config):
        return Checks.from_parent(parent, path=file_path)
    return None


class Checks(pytest.File):
    """The checks of one assignment. The submission is graded once, for all of them."""

    @cached_property
    def assignment(self) -> Assignment:
        return Assignment(self.path.parents[2], self.path.parent.name)

    @cached_property
    def result(self) -> Result:
        options = self.config.option
        try:
            with Sandbox(1, not options.no_sandbox, [self.assignment.root]) as sandbox:
                return grade_files(self.assignment, [options.submission], sandbox)[0]
        except UserError as error:
            pytest.exit(str(error), returncode=2)

    def message(self, question: str) -> str:
        task = self.assignment.template.tasks[question]
        return message(task, self.assignment.worksheet, self.result, for_staff=True)

    def collect(self) -> Iterator[OneCheck]:
        for question in self.assignment.questions.values():
            for check in question.checks:
                yield OneCheck.from_parent(self, name=f"{question.id}::{check.name}")


def _printable(text: str) -> str:
    """Remove control characters, with which a student's text could drive the terminal."""
    return "".join(character for character in text if character.isprintable())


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
        if outcome.passed:
            return
        if outcome.fault:
            explanation = f"[{outcome.fault}] {outcome.seen} {outcome.hint}"
        else:
            explanation = f"The check broke at {outcome.broke}"
        pytest.fail(_printable(explanation), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
