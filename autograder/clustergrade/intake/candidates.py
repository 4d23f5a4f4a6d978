"""One file that was handed in, read as work on this worksheet."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from ..content.one_file import without_set_up
from ..content.template import Template, squeezed
from ..core.records import Submission
from .blocks import from_cells
from .folder import File, Unreadable
from .landmarks import find_landmarks
from .notebook import MAX_CELLS, RawCell, RawNotebook, check_size, clean, read_notebook, to_text
from .script import script_cells

_STARTS_LIKE_PYTHON = re.compile(r"(?m)^(?:def \w+\(|import \w+|from [\w.]+ import |# %%)")
_NOTEBOOK_KEY = re.compile('"(cells|nbformat)"')
_MAGIC_PREFIXES = ("%", "!", "get_ipython")  # an export rewrites such lines


@dataclass(frozen=True)
class Candidate:
    """A notebook or script that may be the work to mark."""

    file: File
    submission: Submission
    template: Template
    is_notebook: bool
    foreign: bool  # it was written in another worksheet

    @property
    def is_backup(self) -> bool:
        return ".ipynb_checkpoints/" in self.file.name or self.file.name.endswith((".bak", "~"))

    @cached_property
    def answered(self) -> set[str]:
        """The questions with work under them, or with their names set anywhere."""
        named = self.template.questions_answered_by(self.code)
        if self.foreign:
            # Two worksheets may ask for one name by chance, so it takes two to count.
            return named if len(named) > 1 else set()
        return named | {id for id in self.template.tasks if self.submission.written(id)}

    @cached_property
    def code(self) -> str:
        pieces = (piece for id in self.submission.blocks for piece in self.submission.written(id))
        return "\n".join(piece.source for piece in pieces if not piece.prose)

    @cached_property
    def own_lines(self) -> set[str]:
        """The lines that the student added, in a form that a notebook and its export share."""
        text = "\n".join(map(self.submission.answer, self.submission.blocks))
        lines = set()
        for line in text.split("\n"):
            key = squeezed(line).lstrip("#")  # an export turns text into comments
            if (
                key
                and not key.startswith(_MAGIC_PREFIXES)
                and not self.template.is_given_code(line)
            ):
                lines.add(key)
        return lines

    def uses(self, file: File) -> bool:
        """Whether its code imports, runs, opens or saves that file, and does not just mention it."""
        path = PurePosixPath(file.name)
        if file is self.file or path.stem not in self.code:
            return False
        return _opens(self.code, path) or (path.suffix == ".py" and _imports(self.code, path))


def _opens(code: str, path: PurePosixPath) -> bool:
    """Whether a line such as `pd.read_csv("a.csv")` or `%run a.py` names the file."""
    no_comment = r"[^#\n]{0,200}"
    call = r"(?:(?:open|read|load|save|to_)\w*\(|%run)"
    return bool(
        re.search(rf"(?m)^[ \t]*{no_comment}?{call}{no_comment}{re.escape(path.name)}", code)
    )


def _imports(code: str, path: PurePosixPath) -> bool:
    """Whether a line such as `import os, helpers` or `from lib.helpers import f` names the file."""
    other_modules = r"(?:[\w.]+, *)*"
    packages = "".join(rf"(?:{re.escape(folder)}\.)?" for folder in path.parts[:-1])
    module = rf"{packages}{re.escape(path.stem)}\b"
    return bool(re.search(rf"(?m)^[ \t]*(?:from|import) +{other_modules}{module}", code))


def read_candidate(file: File, template: Template) -> Candidate | None:
    """Read a notebook or a script, or return None for any other file.

    Students rename files, so the content counts for more than the extension.
    """
    if file.problem:
        raise Unreadable(file.problem)
    name, start = file.name.lower(), to_text(file.data[:8192])
    if _is_notebook(name, start):
        return _candidate(file, read_notebook(to_text(file.data)), template, is_notebook=True)
    if _is_script(name, start):
        return _candidate(file, _read_script(file, template), template, is_notebook=False)
    return None


def _is_notebook(name: str, start: str) -> bool:
    if start.lstrip().startswith("{"):
        return name.endswith(".ipynb") or bool(_NOTEBOOK_KEY.search(start))
    # Unless it is a renamed script, this is a damaged notebook, and must be reported as one.
    return name.endswith(".ipynb") and not _STARTS_LIKE_PYTHON.search(start)


def _is_script(name: str, start: str) -> bool:
    if name.endswith((".py", ".py.txt")):
        return True
    may_be_renamed = PurePosixPath(name).suffix in ("", ".txt", ".ipynb")
    return may_be_renamed and bool(_STARTS_LIKE_PYTHON.search(start))


def _read_script(file: File, template: Template) -> RawNotebook:
    source = without_set_up(clean(to_text(file.data)))
    check_size([RawCell(source)])
    if not source and not file.name.lower().endswith("__init__.py"):
        raise Unreadable("is empty")
    cells = script_cells(source, template)
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    return RawNotebook(cells)


def _candidate(file: File, raw: RawNotebook, template: Template, is_notebook: bool) -> Candidate:
    landmarks = find_landmarks(raw.cells, template)
    submission = from_cells(raw.cells, landmarks, template, is_script=not is_notebook)
    submission = replace(submission, file=file.name, passed=raw.passed, versions=raw.versions)
    return Candidate(file, submission, template, is_notebook, landmarks.foreign)
