"""`verify` on the shipped variants, and on checks that deserve to fail."""

import re
from collections import Counter

import pytest

from clustergrade.content.variants import read_variants
from clustergrade.grading.trials import trials
from helpers import MIXTURES, run


@pytest.mark.parametrize("name", ["clustering", "hierarchical", "mixtures", "validation"])
def test_every_variant_gets_what_it_should(tmp_path, name):
    said = run("clustergrade", "verify", name, cwd=tmp_path).stdout
    right, wrong = map(
        int, re.search(r"(\d+) right and (\d+) wrong.*all as expected", said).groups()
    )
    assert right >= 25
    assert wrong >= 40


def test_a_lax_check_is_reported_with_the_variants_line(course):
    for path in (course.path / "assignments/clustering/variants").glob("*.py"):
        if path.name != "written.py":
            path.unlink()
    course.edit("assignments/clustering/checks/written.py", "within=0.0051", "within=0.1")
    said = run("clustergrade", "verify", "clustering", cwd=course.path, ok=False).stdout
    assert re.search(
        r"written.py, line \d+: species-counts should get wrong-answer \(0% to 0%\)", said
    )


def test_every_right_variant_meets_every_seed_and_an_id_has_a_notebook_to_itself():
    chosen = trials(MIXTURES, seeds=3)
    tried = Counter((each.question, each.name) for trial in chosen for each in trial.expected)
    for variant in read_variants(MIXTURES):
        assert tried[variant.question, variant.name] == (1 if variant.faults else 3)
    with_an_id = [each for each in chosen if each.name == "again" and "student-id" in each.answers]
    assert {len(each.answers) for each in with_an_id} == {1}
