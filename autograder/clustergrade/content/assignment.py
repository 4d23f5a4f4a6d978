"""Finding an assignment's content, in a course or in the installed package, and loading it."""

import importlib
import sys
import traceback
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Literal

from ..core.errors import UserError
from ..core.files import digest
from ..kit.runtime.questions import Question, questions_in
from . import fingerprints
from .fingerprints import PACKAGE
from .rubrics import Rubric, Settings, read_toml
from .solutions import solutions
from .template import Template
from .wording import read_wording
from .worksheet import Worksheet, read_worksheet

# A wheel carries the content inside the package; a checkout has it at the top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
CONTENT_FOLDERS = ("assignments", "reference")


def assignment_names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in root.glob("assignments/*/worksheet.py"))


@dataclass(frozen=True)
class Assignment:
    root: Path  # holds assignments/ and reference/
    name: str
    checks: Literal["checks", "selfchecks"] = "checks"  # which include the self-checks

    @classmethod
    def find(cls, name: str, root: Path) -> "Assignment":
        known = assignment_names(root)
        if not known:
            raise UserError(
                f"{root.resolve()} has no assignments/ yet; run `clustergrade init` on it."
            )
        if name and name not in known and (root / "assignments" / name).is_dir():
            raise UserError(f"{root / 'assignments' / name} has no worksheet.py.")
        if name not in known:
            raise UserError(
                f"There is no assignment called {name!r}; choose from: {', '.join(known)}."
            )
        return cls(root.resolve(), name)

    @property
    def folder(self) -> Path:
        return self.root / "assignments" / self.name

    @property
    def reference(self) -> Path:
        return self.root / "reference" / f"{self.name.replace('-', '_')}.py"

    @cached_property
    def worksheet(self) -> Worksheet:
        settings = read_toml(self.root / "assignments" / "settings.toml", Settings)
        return read_worksheet(self.folder / "worksheet.py", settings.mark_prose)

    @cached_property
    def rubrics(self) -> dict[str, Rubric]:
        path = self.folder / "rubrics.toml"
        rubrics = read_toml(path, dict[str, Rubric])
        named = {*rubrics, *(id for rubric in rubrics.values() for id in rubric.beside)}
        if unknown := named - {task.id for task in self.worksheet.tasks}:
            raise UserError(f"{path}: the worksheet has no question {min(unknown)!r}.")
        return rubrics

    @cached_property
    def files(self) -> dict[str, bytes]:
        """Data that goes beside the notebook, for students and in the sandbox."""
        folder = self.folder / "files"
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def sources(self, module: str) -> list[Path]:
        """The files of `checks` or `selfchecks`, each of which is one file or a package."""
        return sorted([*self.folder.glob(f"{module}.py"), *self.folder.glob(f"{module}/**/*.py")])

    @cached_property
    def solved(self) -> dict[str, str]:
        """The model answer to each question, as the source of its cell."""
        return solutions(self.worksheet, self.reference)

    @cached_property
    def template(self) -> Template:
        return Template(self.worksheet, self.solved, read_wording(self.folder))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change what a `Submission` earns. Points cannot."""
        prose = {task.id.replace("-", "_") for task in self.worksheet.tasks if task.prose}
        checks = fingerprints.of_checks(self.root, self.folder, self.reference, prose)
        code = [(cell.id, cell.source) for cell in self.worksheet.cells if cell.kind != "text"]
        return digest([fingerprints.of_engine(), checks, self.files, code])

    @cached_property
    def wording(self) -> str:
        """Changes with the points, and with the text by which a student's own is told apart."""
        return digest([self.worksheet.fingerprint, read_wording(self.folder)])

    @cached_property
    def self_checks(self) -> dict[str, Question]:
        return replace(self, checks="selfchecks").questions

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions that are marked automatically, with their hidden checks."""
        for module in ("selfchecks", "checks"):
            if not self.sources(module):
                raise UserError(f"{self.folder / module}.py is missing.")
        try:
            questions = questions_in(self._import_checks())
        except Exception as error:
            raise UserError(self._locate(error)) from error
        if self.checks == "selfchecks":
            return questions
        asked = {task.id: task for task in self.worksheet.tasks if not task.prose}
        for id, task in asked.items():
            if id not in questions:
                spare = ", ".join(map(repr, questions.keys() - asked.keys())) or "nothing else"
                raise UserError(
                    f"{task.where}: QUESTIONS lacks this code question, {id!r}, and has {spare}."
                )
            if not sum(check.weight for check in questions[id].checks):
                raise UserError(f"{task.where}: {id!r} has no check with any weight.")
        for id in questions.keys() - asked.keys():
            raise UserError(
                f"{self.folder / 'worksheet.py'} has no code question {id!r}, but QUESTIONS does."
            )
        return questions

    def _import_checks(self) -> ModuleType:
        """Import from this root alone and leave no trace, so that courses can share a process."""

        def take_modules() -> dict[str, ModuleType]:
            names = [name for name in sys.modules if name.split(".")[0] in CONTENT_FOLDERS]
            return {name: sys.modules.pop(name) for name in names}

        others, skipped_bytecode = take_modules(), sys.dont_write_bytecode
        sys.dont_write_bytecode = True  # cached bytecode can miss an edit made in the same second
        try:
            for name in CONTENT_FOLDERS:
                sys.modules[name] = ModuleType(name)
                sys.modules[name].__path__ = [str(self.root / name)]
            importlib.invalidate_caches()
            return importlib.import_module(f"assignments.{self.name}.{self.checks}")
        finally:
            take_modules()
            sys.modules.update(others)
            sys.dont_write_bytecode = skipped_bytecode

    def _locate(self, error: Exception) -> str:
        if isinstance(error, SyntaxError):
            return f"{error.filename}, line {error.lineno}: {error.msg}."
        content = tuple(str(self.root / name) for name in CONTENT_FOLDERS)
        frames = traceback.extract_tb(error.__traceback__)
        own = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename.startswith(content)]
        return f"{own[-1] if own else self.folder}: {type(error).__name__}: {error}."
