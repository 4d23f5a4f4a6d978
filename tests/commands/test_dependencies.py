"""A library that arrives only as another's dependency can vanish in that one's next release."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from clustergrade.content.assignment import SHIPPED
from clustergrade.content.fingerprints import PACKAGE


def normalised(distribution):
    return re.sub(r"[-_.]+", "-", distribution).lower()


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.partition(".")[0]


def test_every_imported_distribution_is_declared():
    project = tomllib.loads((SHIPPED / "pyproject.toml").read_text())["project"]
    declared = {normalised(re.match(r"[\w.-]+", line)[0]) for line in project["dependencies"]}
    providers = packages_distributions()
    undeclared = {}
    for path in PACKAGE.rglob("*.py"):
        for module in set(imported_modules(path)) - sys.stdlib_module_names - {"clustergrade"}:
            # A module that is not installed on this platform is looked for under its own name.
            if declared.isdisjoint(map(normalised, providers.get(module, [module]))):
                undeclared[module] = path.relative_to(PACKAGE).as_posix()
    assert undeclared == {}
