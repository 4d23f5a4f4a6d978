"""What import-linter cannot see: the engine's ignorance of any subject, and its loose modules."""

import re

from clustergrade.content.fingerprints import PACKAGE

SUBJECT = re.compile(r"(?i)cluster(?!grade)|centroid|k-?means|iris|cereal|dendrogram|linkage")
# The product's own description, and the names under which the first release stored a picture.
MAY_MENTION_IT = {"__init__.py", "cli.py", "trees.py", "gradebook/format_1.py"}


def test_only_the_kit_knows_about_clustering():
    engine = [
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".html", ".js", ".css") and PACKAGE / "kit" not in path.parents
    ]
    knowing = {
        path.relative_to(PACKAGE).as_posix()
        for path in engine
        if SUBJECT.search(path.read_text("utf-8"))
    }
    assert knowing == MAY_MENTION_IT


def test_at_most_five_modules_lie_loose():
    assert len(list(PACKAGE.glob("*.py"))) <= 5
