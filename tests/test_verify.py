"""`verify` on the shipped variants, and on checks that deserve to fail."""

import re

import pytest

from clustergrade.assignment import SHIPPED
from helpers import run


@pytest.mark.parametrize("name", ["clustering", "hierarchical"])
def test_every_variant_gets_what_it_should(tmp_path, name):
    said = run("clustergrade", "verify", name, cwd=tmp_path).stdout
    right, wrong = map(
        int, re.search(r"(\d+) right and (\d+) wrong.*all as expected", said).groups()
    )
    assert right >= 25
    assert wrong >= 40


def test_a_lax_check_and_a_broken_one_are_reported_with_their_lines(course):
    variants = course.path / "assignments/clustering/variants"
    for path in variants.glob("*.py"):
        if path.name != "written.py":
            path.unlink()
    checks = "assignments/clustering/checks/written.py"
    course.edit(checks, "given == reference.weight_meaning", "True")
    course.edit(checks, "reference.smallest_cluster", "reference.smallest")
    said = run("clustergrade", "verify", "clustering", cwd=course.path, ok=False).stdout
    assert re.search(
        r"written.py, line \d+: species-counts should get wrong-answer \(0% to 0%\)", said
    )
    assert re.search(
        r"the reference should get full marks.*checks/written.py, line \d+: AttributeError", said
    )


def test_the_authoring_guide_works_as_written(course):
    guide = (SHIPPED / "docs/authoring.md").read_text()
    files = re.findall(r"\*\*`(\S+\.py)`\*\*.*?```python\n(.*?)```", guide, re.DOTALL)
    assert len(files) == 5
    for name, text in files:
        (course.path / name).parent.mkdir(exist_ok=True)
        (course.path / name).write_text(text)
    commands = re.findall(r"^clustergrade [^#\n]+", guide, re.MULTILINE)
    said = [run(*command.split(), cwd=course.path).stdout for command in commands]
    assert "all as expected" in said[0]
    assert "spread.ipynb: 10 / 10" in said[-1]
