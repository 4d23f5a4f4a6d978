"""One file that was handed in, read as work on this worksheet."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from ..content.template import Template, squeezed
from ..core.records import Submission
from .blocks import from_cells
from .folder import File, Unreadable
from .landmarks import find_landmarks
from .notebook import MAX_CELLS, RawCell, RawNotebook, clean, read_notebook, to_text, within_limits
from .script import script_cells

_STARTS_LIKE_PYTHON = re.compile(r"(?m)^(?:def \w+\(|import \w+|from [\w.]+ import |# %%)")


@dataclass(frozen=True)
class Candidate:
    file: File
    submission: Submission
    template: Template
    is_notebook: bool
    foreign: bool

    @property
    def is_backup(self) -> bool:
        return ".ipynb_checkpoints/" in self.file.name or self.file.name.endswith((".bak", "~"))

    @cached_property
    def answered(self) -> set[str]:
        """The questions with work under them, or with their names set anywhere."""
        written = {id for id in self.template.tasks if self.submission.written(id)}
        named = self.template.questions_answered_by(self.code)
        if self.foreign:  # where one name in common is chance
            return named if len(named) > 1 else set()
        return written | named

    @cached_property
    def code(self) -> str:
        pieces = (piece for id in self.submission.blocks for piece in self.submission.written(id))
        return "\n".join(piece.source for piece in pieces if not piece.prose)

    @cached_property
    def own_lines(self) -> set[str]:
        """What the student added, in a form that is the same in a notebook and in its export."""
        text = "\n".join(map(self.submission.answer, self.submission.blocks))
        lines = (line for line in text.split("\n") if not self.template.is_given_code(line))
        bare = (squeezed(line).lstrip("#") for line in lines)
        return {line for line in bare if line and not line.startswith(("%", "!", "get_ipython"))}

    def uses(self, file: File) -> bool:
        """Whether its code imports, runs, opens or saves that file. A mere mention is no use."""
        path = PurePosixPath(file.name)
        if file is self.file or path.stem not in self.code:
            return False
        folders = "".join(rf"(?:{re.escape(folder)}\.)?" for folder in path.parts[:-1])
        imports = rf"(?:from|import) +(?:[\w.]+, *)*{folders}{re.escape(path.stem)}\b"
        call = r"(?:(?:open|read|load|save|to_)\w*\(|%run)"
        opens = rf"[^#\n]{{0,200}}?{call}[^#\n]{{0,200}}{re.escape(path.name)}"
        uses = f"{imports}|{opens}" if path.suffix == ".py" else opens
        return bool(re.search(rf"(?m)^[ \t]*(?:{uses})", self.code))


def read_candidate(file: File, template: Template) -> Candidate | None:
    """Notebooks and scripts are known by their content, whatever they are called."""
    if file.problem:
        raise Unreadable(file.problem)
    name, start = file.name.lower(), to_text(file.data[:8192])
    is_json, is_python = start.lstrip().startswith("{"), _STARTS_LIKE_PYTHON.search(start)
    is_notebook = bool(re.search('"(cells|nbformat)"', start)) if is_json else False
    if is_notebook or (name.endswith(".ipynb") and (is_json or not is_python)):
        return _candidate(file, read_notebook(to_text(file.data)), template, is_notebook=True)
    is_plain = PurePosixPath(name).suffix in ("", ".txt", ".ipynb")
    if not (name.endswith((".py", ".py.txt")) or (is_plain and is_python)):
        return None
    [whole] = within_limits([RawCell(clean(to_text(file.data)))])
    if not whole.source and not name.endswith("__init__.py"):
        raise Unreadable("is empty")
    cells = script_cells(whole.source, template)
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    return _candidate(file, RawNotebook(cells), template, is_notebook=False)


def _candidate(file: File, raw: RawNotebook, template: Template, is_notebook: bool) -> Candidate:
    landmarks = find_landmarks(raw.cells, template)
    submission = from_cells(raw.cells, landmarks, template, is_script=not is_notebook)
    submission = replace(submission, file=file.name, passed=raw.passed, versions=raw.versions)
    return Candidate(file, submission, template, is_notebook, landmarks.foreign)
