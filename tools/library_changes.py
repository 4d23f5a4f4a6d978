"""Writes `sandbox/guest/library_changes.txt`: the names and options that only some releases have.

    python tools/library_changes.py --students PYTHON... --graders PYTHON...

Each PYTHON is an interpreter with one set of releases installed. The table lists whatever one of
them has and one of the graders lacks. It tells `np.Inf`, which once worked, from a misspelling.
"""

import argparse
import importlib
import inspect
import json
import subprocess
import sys
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parents[1] / "autograder/clustergrade/sandbox/guest/library_changes.txt"
LIBRARIES = ("numpy", "scipy", "scikit-learn", "matplotlib", "pandas", "seaborn")
MODULES = """
    builtins collections copy datetime functools heapq itertools math operator random statistics typing
    numpy numpy.lib numpy.linalg numpy.ma numpy.random
    scipy scipy.cluster.hierarchy scipy.cluster.vq scipy.linalg scipy.sparse scipy.spatial
    scipy.spatial.distance scipy.special scipy.stats
    sklearn.cluster sklearn.datasets sklearn.decomposition sklearn.manifold sklearn.metrics
    sklearn.metrics.pairwise sklearn.mixture sklearn.neighbors sklearn.preprocessing sklearn.utils
    matplotlib matplotlib.axis matplotlib.cm matplotlib.collections matplotlib.colors matplotlib.figure
    matplotlib.legend matplotlib.patches matplotlib.pyplot mpl_toolkits.mplot3d
    pandas pandas.core.groupby pandas.plotting seaborn
""".split()  # noqa: SIM905


def members(owner: Any) -> "dict[str, Any]":
    return {name: getattr(owner, name, None) for name in dir(owner) if name[0] != "_"}


def options(function: Any) -> "list[str]":
    """With `#3` if it takes a third argument by position."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []
    return [each.name for each in parameters] + [
        f"#{place}" for place, each in enumerate(parameters, 1) if each.kind != each.KEYWORD_ONLY
    ]


def survey() -> "dict[str, list[str]]":
    """What each module, class and function has in this interpreter."""
    warnings.simplefilter("ignore")
    found = {}
    for module in MODULES:
        inside = members(importlib.import_module(module))
        found[module] = list(inside)
        for name, value in inside.items():
            found[f"{module}.{name}()"] = options(value)
            if inspect.isclass(value):
                found[f"{module}.{name}"] = list(members(value))
                for method, function in members(value).items():
                    found[f"{module}.{name}.{method}()"] = options(function)
    found["#"] = [sys.version.split()[0], *(f"{each} {version(each)}" for each in LIBRARIES)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", nargs="*", default=[])
    parser.add_argument("--graders", nargs="*", default=[])
    pythons = parser.parse_args()
    if not pythons.graders:
        return print(json.dumps(survey()))
    students, graders = (
        [json.loads(subprocess.check_output([python, __file__])) for python in group]
        for group in (pythons.students, pythons.graders)
    )
    lines = [f"# Python {', '.join(each.pop('#'))}" for each in students + graders]
    changes: dict[str, set[str]] = {}
    for release in students + graders:
        for owner, names in release.items():
            short = owner if owner in MODULES else owner.rpartition(".")[2]
            for grader in graders:
                lacking = set(names) - set(grader.get(owner) or names)
                changes.setdefault(short, set()).update(
                    "#" if name[0] == "#" else name for name in lacking
                )
    lines += [
        f"{owner} {' '.join(sorted(names))}" for owner, names in sorted(changes.items()) if names
    ]
    header = "# Made by tools/library_changes.py, from these releases:"
    TABLE.write_text("\n".join([header, *lines, ""]))


if __name__ == "__main__":
    main()
