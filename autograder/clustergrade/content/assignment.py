"""Finding an assignment's content, in a course or in the installed package, and loading it."""

import difflib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..core.code_text import statements
from ..core.errors import Report, UserError, refuse
from ..core.files import digest
from ..kit.runtime import editions
from ..kit.runtime.questions import Question, joined
from . import fingerprints
from .edition_file import read_edition, refuse_another_edition
from .fingerprints import PACKAGE
from .loading import Loaded, load_checks, located
from .rubrics import Rubric, Settings, read_rubrics, read_settings
from .solutions import solutions
from .template import Template
from .wording import read_wording
from .worksheet import Task, Worksheet, read_worksheet
lazy from ..kit.declare.stand_ins import StandIn, self_checks, stand_in_for

# A wheel carries the content inside the package; a checkout has it at the top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]


def assignment_names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in root.glob("assignments/*/worksheet.py"))


@dataclass(frozen=True)
class Assignment:
    """Each part is read when it is first needed. `report` is told of the author's mistakes."""

    root: Path  # holds assignments/ and reference/
    name: str
    checks: Literal["checks", "selfchecks"] = "checks"  # which of the two `questions` gives
    report: Report = refuse
    other_edition: str | None = None  # to use in place of the course's

    @classmethod
    def find(cls, name: str, root: Path) -> Assignment:
        known = assignment_names(root)
        if not known:
            raise UserError(
                f"{root.resolve()} has no assignments yet; run `clustergrade init` on it."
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
    def settings(self) -> Settings:
        return read_settings(self.root)

    @cached_property
    def edition(self) -> str:
        if self.other_edition is not None:
            return self.other_edition
        edition = read_edition(self.root)
        refuse_another_edition(self.root, self.name, edition)
        return edition

    @cached_property
    def worksheet(self) -> Worksheet:
        return read_worksheet(self.folder / "worksheet.py", self.settings.mark_prose, self.report)

    @cached_property
    def all_rubrics(self) -> dict[str, Rubric]:
        """With those of questions that have been dropped from the worksheet."""
        return read_rubrics(self.folder / "rubrics.toml", self.report)

    @cached_property
    def rubrics(self) -> dict[str, Rubric]:
        asked = {task.id for task in self.worksheet.tasks}
        return {
            id: Rubric(rubric.items, [other for other in rubric.beside if other in asked])
            for id, rubric in self.all_rubrics.items()
            if id in asked
        }

    @cached_property
    def files(self) -> dict[str, bytes]:
        """Data that goes beside the notebook, for students and in the sandbox."""
        folder = self.folder / "files"
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    @cached_property
    def solved(self) -> dict[str, str]:
        """The model answer to each question, as the source of its cell."""
        return solutions(self.worksheet, self.reference, self.report)

    @cached_property
    def template(self) -> Template:
        return Template(self.worksheet, self.solved, read_wording(self.folder))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change what a `Submission` earns. Points cannot."""
        return digest([self.fingerprint_of_checks, self.edition])

    @cached_property
    def fingerprint_of_checks(self) -> str:
        prose = {task.id.replace("-", "_") for task in self.worksheet.tasks if task.prose}
        checks = fingerprints.of_checks(self.root, self.folder, self.reference, prose)
        code = [(cell.id, cell.source) for cell in self.worksheet.cells if cell.kind != "text"]
        return digest([fingerprints.of_engine(), checks, self.files, code, self.finds_edits])

    @cached_property
    def wording(self) -> str:
        """Changes with the points, and with the text by which a student's own is told apart."""
        return digest([self.worksheet.fingerprint, read_wording(self.folder)])

    @property
    def finds_edits(self) -> bool:
        """Self-checks never look for edits, since students see what they say before hand-in."""
        return self.worksheet.finds_edits and self.checks == "checks"

    @property
    def code_tasks(self) -> list[Task]:
        return [task for task in self.worksheet.tasks if not task.prose]

    @cached_property
    def names(self) -> list[str]:
        """All that the worksheet's code defines, once it is solved."""
        code = [cell.source for cell in self.worksheet.cells if cell.kind not in ("text", "prose")]
        code += [self.solved[task.id] for task in self.code_tasks]
        return sorted({name for each in statements("\n".join(code)) for name in each.binds})

    @cached_property
    def loaded(self) -> Loaded:
        with editions.using(self.edition):
            loaded = load_checks(self.root, self.name, self.reference)
        for mistake in loaded.mistakes:
            self.report(mistake)
        return loaded

    @cached_property
    def stand_ins(self) -> list[StandIn]:
        """What students get in place of each declaration."""
        asked, made = {task.id for task in self.code_tasks}, []
        for part in self.loaded.declared:
            try:
                if part.id in asked:
                    with editions.using(self.edition):
                        made.append(stand_in_for(part))
                    if remark := made[-1].pop("remark", None):
                        self.loaded.remarks.append(f"{part.where}: {remark}.")
            except Exception as error:
                self.report(located(error, part.where))
        return made

    @cached_property
    def self_checks(self) -> dict[str, Question]:
        """The questions that students can check for themselves, just as they have them."""
        ids = [task.id for task in self.code_tasks]
        questions = self_checks(ids, self.loaded.released, self.stand_ins, self.names)
        return {id: question for id, question in questions.items() if question.checks}

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions that are marked automatically. Checks for any others are left unused."""
        if self.checks == "selfchecks":
            return self.self_checks
        loaded, questions = self.loaded, {}
        for task in self.code_tasks:
            question = joined(task.id, loaded.parts, self.names)
            # Whether it is a matter of form depends on what the student's own check can see.
            question.form_only = joined(task.id, loaded.released + loaded.declared, []).form_only
            if any(check.weight for check in question.checks):
                questions[task.id] = question
            elif mistake := self._lacks_checks(task, question):
                self.report(mistake)
        return questions

    def _lacks_checks(self, task: Task, question: Question) -> str:
        if question.checks:
            return f"{task.where}: {task.id!r} has no check with any weight."
        places = {part.id: part.where for part in self.loaded.parts}
        unused = places.keys() - {each.id for each in self.code_tasks}
        if close := difflib.get_close_matches(task.id, unused, n=1):
            misspelt = f"{places[close[0]]} checks {close[0]!r}"
            return f"{task.where}: nothing checks {task.id!r}, but {misspelt}."
        if self.loaded.mistakes or task.is_broken:  # either is the likelier cause
            return ""
        return f"{task.where}: nothing checks {task.id!r}; declare it in {self.reference}."
