"""`verify` on the shipped variants, and on checks that deserve to fail."""

import re

import pytest

from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.core.errors import UserError
from clustergrade.grading.trials import trials
from helpers import run

GUIDE = (SHIPPED / "docs/authoring.md").read_text()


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
    assert re.search(r"could not be run \(.*checks/written.py, line \d+: AttributeError", said)


@pytest.fixture
def spread(course):
    """The course with the authoring guide's assignment in it."""
    files = re.findall(r"\*\*`(\S+\.py)`\*\*.*?```python\n(.*?)```", GUIDE, re.DOTALL)
    assert len(files) == 5
    for name, text in files:
        (course.path / name).parent.mkdir(exist_ok=True)
        (course.path / name).write_text(text)
    course.name = "spread"
    return course


def test_the_authoring_guide_works_as_written(spread):
    commands = re.findall(r"^clustergrade [^#\n]+", GUIDE, re.MULTILINE)
    said = [run(*command.split(), cwd=spread.path).stdout for command in commands]
    assert "all as expected" in said[0]
    assert "spread.ipynb: 10 / 10" in said[-1]


def test_data_files_reach_students_and_the_sandbox(spread):
    (spread.path / "assignments/spread/files").mkdir()
    (spread.path / "assignments/spread/files/ks.txt").write_text("1 2 3 4 5")
    spread.edit("reference/spread.py", "plt.plot(range(1, 6)", 'plt.plot(np.loadtxt("ks.txt")')
    run("clustergrade", "build", "spread", cwd=spread.path)
    assert (spread.path / "release/spread/ks.txt").exists()
    for student, step in [("ann", "source"), ("bob", "release")]:
        work = (spread.path / step / "spread/spread.ipynb").read_bytes()
        spread.hand_in(student, {"spread.ipynb": work, "ks.txt": b"changed"})
    assert "Needs a look" not in spread.regrade()
    assert spread.scores() == {"ann": 10, "bob": 0}


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "worksheet.py",
            'question="range"',
            "question=range",
            "worksheet.py, line 15: write options as",
        ),
        (
            "worksheet.py",
            'question="range"',
            'question="rnage"',
            "worksheet.py, line 15: QUESTIONS lacks",
        ),
        (
            "worksheet.py",
            " points=4 title",
            " title",
            "worksheet.py, line 15: give the question its points",
        ),
        (
            "worksheet.py",
            "import numpy as np",
            "import numpy as",
            "worksheet.py, line 8: invalid syntax",
        ),
        (
            "worksheet.py",
            "{{ points }}",
            "{{points}}",
            "worksheet.py, line 1: {{points}} should be",
        ),
        ("worksheet.py", "def value_range", "def other", "has no function called `other`"),
        (
            "selfchecks.py",
            "import numpy as np",
            "import numpy as np, reference",
            "selfchecks.py, line 1: students will not",
        ),
        (
            "selfchecks.py",
            "@squares.check()",
            "@squares.check",
            r"selfchecks.py, line 2\d: TypeError: write",
        ),
        (
            "checks.py",
            '    """You chose the right one."""\n',
            "",
            r"checks.py, line \d+: ValueError: a check needs a docstring",
        ),
        (
            "checks.py",
            "import numpy as np",
            "import numpy as np\noops",
            "checks.py, line 2: NameError",
        ),
        ("variants/answers.py", "faults=", "fault=", "answers.py, line 6: the option 'fault'"),
    ],
)
def test_an_authors_mistake_is_named_with_its_place(spread, file, old, new, complaint):
    spread.edit(f"assignments/spread/{file}", old, new)
    with pytest.raises(UserError) as raised:
        trials(Assignment(spread.path, "spread"))
    assert re.search(complaint.replace("{{", r"\{\{"), str(raised.value))
