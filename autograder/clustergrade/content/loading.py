"""Running an assignment's check files, and gathering the questions that they make."""

import __future__

import ast
import copy
import importlib
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from ..kit.runtime.questions import Question, authors_line, gathering

CONTENT_FOLDERS = ("assignments", "reference")
_DECLARES = re.compile(rb"\bdeclare\.\w+\(|\bkit\.declare\b|\bQuestion\(")


@dataclass
class Loaded:
    released: list[Question] = field(default_factory=list)  # as `selfchecks` alone leaves them
    declared: list[Question] = field(default_factory=list)  # those that need a stand-in
    parts: list[Question] = field(default_factory=list)  # all, with the hidden checks added
    mistakes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on what may be a slip


def located(error: Exception, otherwise: str) -> str:
    """The error, with the last line of the author's own code that it came through."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}."
    where = authors_line(traceback.walk_tb(error.__traceback__)) or otherwise
    return f"{where}: {type(error).__name__}: {str(error).removesuffix('.')}."


def load_checks(root: Path, name: str, reference: Path) -> Loaded:
    loaded, folder = Loaded(), root / "assignments" / name
    with _importing_from(root, loaded.mistakes), gathering() as parts:
        if has_module(folder, "selfchecks"):
            importlib.import_module(f"assignments.{name}.selfchecks")
        # Hidden checks may be added to these very objects, so students' versions are copied now.
        for part in parts:
            loaded.released.append(copy.copy(part))
            loaded.released[-1].checks = list(part.checks)
        # A reference that declares nothing need not be able to run outside a notebook.
        if reference.is_file() and _DECLARES.search(reference.read_bytes()):
            importlib.import_module(f"reference.{reference.stem}")
        if has_module(folder, "checks"):
            importlib.import_module(f"assignments.{name}.checks")
    loaded.parts = parts
    loaded.declared = [part for part in parts[len(loaded.released) :] if part.stand_in]
    return loaded


def sources(folder: Path, module: str) -> list[Path]:
    """The files of `checks` or `selfchecks`, each of which is one file or a package."""
    return sorted([*folder.glob(f"{module}.py"), *folder.glob(f"{module}/**/*.py")])


def has_module(folder: Path, module: str) -> bool:
    return bool(sources(folder, module))


@contextmanager
def _importing_from(root: Path, mistakes: list[str]) -> Iterator[None]:
    """Import from this root alone and leave no trace, so that courses can share a process."""

    def take_modules() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.split(".")[0] in CONTENT_FOLDERS]
        return {name: sys.modules.pop(name) for name in names}

    others, finder = take_modules(), _Finder(mistakes)
    sys.meta_path.insert(0, finder)
    try:
        for name in CONTENT_FOLDERS:
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__path__ = [str(root / name)]
        importlib.invalidate_caches()
        yield
    finally:
        sys.meta_path.remove(finder)
        take_modules()
        sys.modules.update(others)


class _Finder:
    """Has the course's own modules run by `_Loader`."""

    def __init__(self, mistakes: list[str]) -> None:
        self._mistakes = mistakes

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: object = None, /
    ) -> ModuleSpec | None:
        if name.split(".")[0] not in CONTENT_FOLDERS:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self._mistakes)
        return spec


class _Loader(SourceFileLoader):
    """Runs a module one statement at a time, so that one mistake does not hide the next."""

    def __init__(self, name: str, path: str, mistakes: list[str]) -> None:
        super().__init__(name, path)
        self._mistakes = mistakes

    def exec_module(self, module: ModuleType) -> None:
        try:
            tree = ast.parse(self.get_data(self.path), self.path)
            whole = compile(tree, self.path, "exec", dont_inherit=True)
        except SyntaxError as error:
            self._mistakes.append(located(error, self.path))
            return
        flags = whole.co_flags & __future__.annotations.compiler_flag
        for statement in tree.body:
            alone = ast.Module([statement], [])
            try:
                exec(compile(alone, self.path, "exec", flags, dont_inherit=True), vars(module))
            except Exception as error:
                if not (self._mistakes and _follows_from_another(error, tree)):
                    self._mistakes.append(located(error, self.path))


def _follows_from_another(error: Exception, tree: ast.Module) -> bool:
    """Whether it is only about a name that an earlier, failed statement should have defined."""
    if isinstance(error, NameError):
        return error.name in {_defined_by(node) for node in ast.walk(tree)}
    if isinstance(error, ImportError):
        return str(error.name).split(".")[0] in CONTENT_FOLDERS and error.path is not None
    return False


def _defined_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
            return name
        case ast.alias(name=name, asname=alias):
            return alias or name.split(".")[0]
    return None
