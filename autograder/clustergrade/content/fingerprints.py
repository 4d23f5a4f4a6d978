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
from ..kit.runtime.selfcheck import versions

PACKAGE = Path(__file__).resolve().parents[1]
# A test shows that reading, running and scoring work import nothing but these and plumbing.
ENGINE = (
    *("content/solutions.py", "content/template.py", "content/worksheet.py"),
    *(
        "content/loading.py",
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
    r"worksheet\.py|(rubrics|demo)\.toml|earlier-wording\.json|variants/.*"
    r"|(.*/)?(\..*|__pycache__/.*|.*(\.md|\.bak|\.orig|~))"
)


def _content(path: Path) -> object:
    data = path.read_bytes()
    return without_comments(data.decode(errors="replace")) if path.suffix == ".py" else data


def _files_under(path: Path) -> list[Path]:
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [each for each in found if each.is_file() and "__pycache__" not in each.parts]


@cache
def of_package(*parts: str) -> str:
    return digest(_content(path) for part in parts for path in _files_under(PACKAGE / part))


@cache
def of_engine() -> str:
    helpers = [importlib.metadata.version(each) for each in ("ipython", "libcst")]
    return digest([of_package(*ENGINE), versions(), helpers])


@cache
def of_installed_packages() -> str:
    folders = [Path(each) for each in sys.path if each.endswith("-packages")]
    return digest(sorted(path.name for folder in folders for path in folder.glob("*.*-info")))


def of_checks(root: Path, folder: Path, reference: Path, prose: Collection[str]) -> str:
    """The assignment's folder and reference, and whatever else of the course's they import or name.

    `prose` are the reference's names for its written answers, which no check reads.
    """
    own = [
        path
        for path in _files_under(folder)
        if not _NEVER_READ_BY_CHECKS.fullmatch(path.relative_to(folder).as_posix())
    ]
    contents: dict[str, object] = {}
    waiting, libraries = [*own, *_files_under(reference)], set[str]()
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(root).as_posix()) in contents:
            continue
        contents[name] = _content(path)
        if path.suffix == ".py" and (tree := _parsed(path)):
            if path == reference:
                contents[name] = [ast.dump(node) for node in tree.body if _sets(node) not in prose]
            for module in _imports(tree, path.relative_to(root).parts[:-1]):
                waiting += (files := _files_of(module, root))
                libraries |= set() if files else {module[0]}
            waiting += _named_files(str(contents[name]), [path.parent, root / "assignments", root])
    is_unusual = libraries - USUAL_MODULES - {"clustergrade", "assignments", "reference"}
    return digest([sorted(contents.items()), of_installed_packages() if is_unusual else ""])


def _parsed(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # loading the checks will say where
        return None


def _sets(node: ast.stmt) -> str:
    return ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""


def _imports(tree: ast.Module, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            module = (*start, *filter(None, (node.module or "").split(".")))
            yield from ((*module, alias.name) for alias in node.names)


def _files_of(module: tuple[str, ...], root: Path) -> list[Path]:
    """Importing `a.b.c` runs `a` and `a.b` too."""
    places = [root.joinpath(*module[:depth]) for depth in range(1, len(module) + 1)]
    files = (each for place in places for each in (place.with_suffix(".py"), place / "__init__.py"))
    return [path for path in files if path.is_file()]


def _named_files(source: str, folders: Iterable[Path]) -> list[Path]:
    names = set(re.findall(r"""["'](\w[\w/-]*\.\w+)["']""", source))
    return [folder / name for folder in folders for name in names if (folder / name).is_file()]
