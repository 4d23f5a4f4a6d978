"""Digests of all that can change a result, and of nothing else, so that unchanged work is skipped."""

import ast
import importlib.metadata
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from ..core.code_text import without_comments
from ..core.files import digest
from ..kit.runtime.stack import versions

PACKAGE = Path(__file__).resolve().parents[1]
# The parts of the package that can change a result. A test checks that whatever else they import
# only loads, saves or words things.
ENGINE = (
    *("content/solutions.py", "content/template.py", "content/worksheet.py"),
    *(
        "content/loading.py",
        "content/one_file.py",
        "content/percent.py",
        "content/placeholders.py",
        "content/shorthand.py",
    ),
    *("core/code_text.py", "core/records.py", "trees.py"),
    *("grading", "intake", "kit", "sandbox"),
)
# What every student has. Work that imports anything else depends on whatever is installed.
USUAL_MODULES = sys.stdlib_module_names | {
    *("IPython", "labkit", "matplotlib", "mpl_toolkits", "numpy", "pandas", "scipy", "seaborn"),
    "sklearn",
}
_NEVER_READ_BY_CHECKS = re.compile(
    r"""
    worksheet\.py | (rubrics|demo)\.toml | earlier-wording\.json | variants/.*
    | (.*/)? (\..* | __pycache__/.* | .*(\.md|\.bak|\.orig|~))  # hidden files, notes and backups
    """,
    re.VERBOSE,
)
_QUOTED_FILE_NAME = re.compile(r"""["'](\w[\w/-]*\.\w+)["']""")  # such as "data/key.csv"


def _content(path: Path) -> object:
    """Return what matters in a file: its bytes or, for Python, its code without comments."""
    data = path.read_bytes()
    return without_comments(data.decode(errors="replace")) if path.suffix == ".py" else data


def _files_under(path: Path) -> list[Path]:
    entries = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [entry for entry in entries if entry.is_file() and "__pycache__" not in entry.parts]


@cache
def of_package(*parts: str) -> str:
    """Return a digest of these files and folders of the clustergrade package."""
    return digest(_content(path) for part in parts for path in _files_under(PACKAGE / part))


@cache
def of_engine() -> str:
    """Return a digest of the grading code, and of the versions of the libraries that it runs on."""
    helpers = [importlib.metadata.version(each) for each in ("ipython", "libcst")]
    return digest([of_package(*ENGINE), versions(), helpers])


@cache
def of_installed_packages() -> str:
    """Return a digest of the name and version of everything that is installed."""
    folders = [Path(each) for each in sys.path if each.endswith("-packages")]
    return digest(sorted(path.name for folder in folders for path in folder.glob("*.*-info")))


def of_checks(root: Path, folder: Path, reference: Path, prose: Collection[str]) -> str:
    """Return a digest of the assignment's checks, its reference, and the course files that they
    use.

    A file is used if it is imported, or its name appears in quotes. `prose` has the reference's
    names for its written answers, which are left out because no check reads them.
    """
    own = [
        path
        for path in _files_under(folder)
        if not _NEVER_READ_BY_CHECKS.fullmatch(path.relative_to(folder).as_posix())
    ]
    contents: dict[str, object] = {}
    libraries: set[str] = set()
    waiting = [*own, *_files_under(reference)]
    while waiting:
        path = waiting.pop()
        name = path.relative_to(root).as_posix()
        if name in contents:
            continue
        contents[name] = _content(path)
        tree = _parsed(path) if path.suffix == ".py" else None
        if tree is None:
            continue
        if path == reference:
            contents[name] = [
                ast.dump(node) for node in tree.body if _assigned_name(node) not in prose
            ]
        for module in _imports(tree, path.relative_to(root).parts[:-1]):
            if course_files := _files_of(module, root):
                waiting += course_files
            else:
                libraries.add(module[0])
        waiting += _named_files(str(contents[name]), [path.parent, root / "assignments", root])
    unusual = libraries - USUAL_MODULES - {"clustergrade", "assignments", "reference"}
    installed = of_installed_packages() if unusual else ""
    return digest([sorted(contents.items()), installed])


def _parsed(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError, ValueError:  # it is reported, with its line, when the checks are loaded
        return None


def _assigned_name(node: ast.stmt) -> str:
    return ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""


def _imports(tree: ast.Module, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yield each dotted name that a module in `package` imports, made absolute and split at dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            module = (*start, *node.module.split(".")) if node.module else start
            yield from ((*module, alias.name) for alias in node.names)


def _files_of(module: tuple[str, ...], root: Path) -> list[Path]:
    """Return the course's files that an import runs. Importing `a.b.c` runs `a` and `a.b` too."""
    candidates = []
    for depth in range(1, len(module) + 1):
        place = root.joinpath(*module[:depth])
        candidates += [place.with_suffix(".py"), place / "__init__.py"]
    return [path for path in candidates if path.is_file()]


def _named_files(source: str, folders: Iterable[Path]) -> list[Path]:
    """Return the files in these folders whose names appear in quotes in `source`."""
    names = set(_QUOTED_FILE_NAME.findall(source))
    return [folder / name for folder in folders for name in names if (folder / name).is_file()]
