"""`verify` on the shipped variants, and on checks that deserve to fail."""

import re

from helpers import run


def test_every_variant_gets_what_it_should(tmp_path):
    said = run("clustergrade", "verify", "clustering", cwd=tmp_path).stdout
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
    said = run("clustergrade", "verify", cwd=course.path, ok=False).stdout
    assert re.search(
        r"written.py, line \d+: species-counts should get wrong-answer \(0% to 0%\)", said
    )
    assert re.search(
        r"the reference should get full marks.*checks/written.py, line \d+: AttributeError", said
    )
