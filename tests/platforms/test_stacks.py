"""A student works by hand on numbers from their own Python, and is marked on the grader's."""

import json
import sys
from dataclasses import replace

import pytest
from machines import LINUX, Machine

from clustergrade.content.labkit import released_kit
from clustergrade.core.files import write_folder
from clustergrade.kit.personal import distances_for, tree_for
from clustergrade.kit.runtime import editions
from helpers import HIERARCHICAL, run

EDITION = "0f3a"
ACCENTED = [
    "zoë",
    "zoe\u0308",
    "ZOË ",
    "núñez",
    "Straße",
    "İpek",
    "Łukasz",
    "Σοφίας",
    "李明",
    "ﬁona",
]
IDS = [*ACCENTED, "", None, 417, 417.0, "00417", "a@example.edu", *(f"s{n}" for n in range(500))]
SCRIPT = """
import json, pathlib
from labkit.personal import distances_for, tree_for
ids = json.loads(pathlib.Path("ids.json").read_bytes())
numbers = [[distances_for(id).tolist(), tree_for(id).tolist()] for id in ids]
pathlib.Path("numbers.json").write_text(json.dumps(numbers))
"""


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "labkit", released_kit(replace(HIERARCHICAL, other_edition=EDITION)))
    return tmp_path


def stack(python):
    return Machine([python], [], LINUX.environment, "utf-8")


@pytest.mark.parametrize("name", ["old", "newest", "windows"])
def test_each_student_gets_the_graders_numbers(name, folder, python, request):
    machine = request.getfixturevalue(name) if name == "windows" else stack(python(name))
    (folder / "ids.json").write_text(json.dumps(IDS))
    (folder / "own.py").write_text(SCRIPT)
    machine.run([*machine.python, "own.py"], folder)
    with editions.using(EDITION):
        expected = [[distances_for(id).tolist(), tree_for(id).tolist()] for id in IDS]
    assert json.loads((folder / "numbers.json").read_text()) == expected


def test_a_python_that_is_too_old_is_told_so_in_one_line(folder, python):
    (folder / "work.py").write_text("import labkit\n")
    machine = stack(python("too-old"))
    with machine.start([*machine.python, "work.py"], folder) as process:
        said = process.communicate(timeout=60)[0]
    assert "Traceback" not in said
    [line] = said.splitlines()
    assert "Python 3.10" in line


LATER_SHEETS = """
import inspect, json, numpy as np
from labkit.lab import mixture_data, validation_data
def flat(drawn):
    parts = drawn if isinstance(drawn, tuple) else [drawn]
    return [np.ravel(part).tolist() for part in parts]
draws = [
    each
    for module in (mixture_data, validation_data)
    for each in vars(module).values()
    if inspect.isfunction(each) and list(inspect.signature(each).parameters) == ["student_id"]
]
print(json.dumps([[draw.__name__, flat(draw(f"s{n}"))] for draw in draws for n in range(30)]))
"""


@pytest.mark.parametrize("name", ["old", "newest"])
def test_the_later_worksheets_draw_the_same_data_too(name, folder, python):
    theirs, ours = (
        json.loads(run(each, "-c", LATER_SHEETS, cwd=folder).stdout)
        for each in (python(name), sys.executable)
    )
    assert len(ours) >= 300
    assert [one[0] for one, other in zip(theirs, ours, strict=True) if one != other] == []
