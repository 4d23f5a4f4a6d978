"""An author's morning: `init`, `new`, `build`, dropping a question, and making mistakes."""

import re
import shutil

import pytest

from clustergrade.commands.build import build
from clustergrade.commands.init import init, upgrade_advice
from clustergrade.commands.new import new
from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.edition_file import new_edition, read_edition
from clustergrade.core.errors import UserError
from clustergrade.gradebook.course import Course
from clustergrade.grading.survey import survey
from clustergrade.grading.trials import run_trials, trials
from helpers import DATA, CourseFolder, run

GUIDE = (SHIPPED / "docs/authoring.md").read_text()
WORKSHEET, REFERENCE = "assignments/spread/worksheet.py", "reference/spread.py"


@pytest.fixture
def spread(course):
    new(course.path, "spread")
    course.name = "spread"
    return course


def mistakes_in(course):
    with pytest.raises(UserError) as raised:
        build(*course.opened, course.sandbox)
    assert not (course.path / "release/spread").exists()
    return [line.removeprefix(f"{course.path}/") for line in raised.value.args[1:]]


def without_question(worksheet, id):
    """Delete its text and its cell, which is one stretch of the file."""
    cells = re.split(r"(?m)^(?=# %%)", worksheet)
    last = next(n for n, cell in enumerate(cells) if f'question="{id}"' in cell)
    first = max(n for n in range(last) if "{{ heading }}" in cells[n])
    return "".join(cells[:first] + cells[last + 1 :])


def test_the_guide_works_as_written(tmp_path, sandbox):
    first, *commands = re.findall(r"^clustergrade [^#&\n]+", GUIDE, re.MULTILINE)
    run(*first.split(), cwd=tmp_path)
    course = CourseFolder(tmp_path / "stats101", sandbox, "spread")
    said = [run(*command.split(), cwd=course.path).stdout for command in commands]
    assert "spread.ipynb: 10 / 10" in said[-1]
    files = dict(re.findall(r"\*\*`(\S+\.py)`\*\*.*?```python\n(.*?)```", GUIDE, re.DOTALL))
    assert files == {name: (course.path / name).read_text() for name in (WORKSHEET, REFERENCE)}
    assert assignment_names(course.path) == ["spread"]
    assert upgrade_advice(course.opened[0], course.path) == ""

    course.hand_in("ann", {"a.py": b"def value_range(x):\n    return x[-1] - x[0]"})
    course.regrade()
    quoted = re.search(r"> assumes-sorted: (.*?) Hint:", GUIDE)[1].replace("`", "")
    assert quoted in re.sub("</?code>", "", course.page("ann").read_text())
    assignment = course.opened[1]
    assert not any(run_trials(assignment, trials(assignment), sandbox))


def test_the_first_releases_guide_still_works(course):
    _, *files = re.split(r"\n=== (.*)\n", (DATA / "format-1/spread.txt").read_text())
    for name, text in zip(files[::2], files[1::2], strict=True):
        (course.path / name).parent.mkdir(exist_ok=True)
        (course.path / name).write_text(text)
    course.name = "spread"
    assert build(*course.opened, course.sandbox) == []
    assignment = course.opened[1]
    assert len(trials(assignment)) == 4
    assert not any(run_trials(assignment, trials(assignment), course.sandbox))


def test_init_takes_names_and_adds_more_later(tmp_path):
    with pytest.raises(UserError, match="no worksheet called 'trees'; choose from: clustering"):
        init(tmp_path / "c", ["trees"])
    assert not (tmp_path / "c").exists()
    init(tmp_path / "c", ["hierarchical"])
    assert [path.name for path in (tmp_path / "c/release").iterdir()] == ["hierarchical"]
    (tmp_path / "c/reference").chmod(0o755)
    assert upgrade_advice(Course.open(tmp_path / "c"), tmp_path / "c").endswith("c hierarchical`.")
    edition = read_edition(tmp_path / "c")
    init(tmp_path / "c", ["clustering"])
    assert read_edition(tmp_path / "c") == edition not in ("", new_edition())
    assert assignment_names(tmp_path / "c") == ["clustering", "hierarchical"]


@pytest.mark.parametrize("name", ["clustering", "../up", "two words", "", "week.1"])
def test_new_overwrites_nothing_and_takes_only_plain_names(course, name):
    before = set(course.path.glob("*/*"))
    with pytest.raises(UserError, match=r"there already|should start with a letter"):
        new(course.path, name)
    assert set(course.path.glob("*/*")) == before


def test_data_files_reach_students_the_reference_and_the_sandbox(spread):
    (spread.path / "assignments/spread/files").mkdir()
    (spread.path / "assignments/spread/files/ks.txt").write_text("1 2 3 4 5")
    spread.edit(REFERENCE, "np.arange(1, 6)", 'np.loadtxt("ks.txt")')
    build(*spread.opened, spread.sandbox)
    assert (spread.path / "release/spread/ks.txt").exists()
    for student, step in [("ann", "source"), ("bob", "release")]:
        work = (spread.path / step / "spread/spread.ipynb").read_bytes()
        spread.hand_in(student, {"spread.ipynb": work, "ks.txt": b"changed"})
    assert "Needs a look" not in spread.regrade()
    assert spread.scores() == {"ann": 10, "bob": 0}


def test_a_docstring_is_the_text_and_alone_it_asks_for_prose(spread):
    with (spread.path / WORKSHEET).open("a") as file:
        file.write('\n# %% question="why" points=1\n"""Why is\n$\\beta$ small?"""\n')
    worksheet = spread.opened[1].worksheet
    assert [task.prose for task in worksheet.tasks] == [False, False, False, True]
    assert worksheet.cells[1].source == "from labkit import check"
    assert worksheet.cells[-2].source == "### Question 4. why (1 point)\n\nWhy is\n$\\beta$ small?"
    assert "of Question 1, or" in worksheet.cells[6].source


def test_inputs_of_one_size_get_a_remark(spread):
    spread.edit(REFERENCE, "rng.integers(5, 15)", "12")
    [remark] = survey(spread.opened[1], spread.sandbox)
    assert "line 20: every input has 12 rows" in remark


def test_dropping_a_question_is_one_edit_and_the_numbers_follow(course):
    path = course.path / "assignments/clustering/worksheet.py"
    path.write_text(without_question(path.read_text(), "means"))
    remarks = build(*course.opened, course.sandbox)
    assert all("no question 'means'" in remark for remark in remarks)
    released = (course.path / "release/clustering/clustering.ipynb").read_text()
    for words in ("In Questions 1 to 3", "2. Inertia", "**95**"):
        assert words in released
    assert "cluster_means" not in (course.path / "release/clustering/labkit/release.py").read_text()


@pytest.mark.parametrize("name", ["clustering", "hierarchical", "mixtures", "validation"])
def test_any_shipped_question_can_be_dropped(tmp_path, sandbox, name):
    """Every other question at once, and then the rest, so that each is once without its neighbours."""
    for folder in ("assignments", "reference"):
        shutil.copytree(SHIPPED / folder, tmp_path / folder)
    path = tmp_path / "assignments" / name / "worksheet.py"
    whole = path.read_text()
    # The by-hand questions cannot do without the student's id.
    ids = [id for id in re.findall(r'question="(.*?)"', whole) if id != "student-id"]
    for dropped in (ids[::2], ids[1::2]):
        text = whole
        for id in dropped:
            text = without_question(text, id)
        path.write_text(text)
        assignment = Assignment(tmp_path, name)
        survey(assignment, sandbox)
        assert assignment.questions.keys().isdisjoint(dropped)


def test_all_mistakes_are_reported_at_once_with_their_lines(spread):
    spread.edit(WORKSHEET, "{{ points }}", "{{points}}")
    spread.edit(WORKSHEET, " points=2", "")
    spread.edit(REFERENCE, "plt.plot(k, k**2)", "plt.plot(k, k**3)")
    spread.edit(REFERENCE, '["range", "median"]', '["mode", "median"]')
    spread.edit(REFERENCE, "x[-1] - x[0]", "np.ptp(x)")
    folder = spread.path / "assignments/spread"
    (folder / "rubrics.toml").write_text("[a]\nitems = []\n\n[b]\nitem = []\n")
    (folder / "selfchecks.py").write_text("import numpy\nimport assignments\n")
    (folder / "checks.py").write_text("a = oops\nb = a + 1\nc = 1 / 0\n")
    (folder / "variants").mkdir()
    (folder / "variants/a.py").write_text('# %% question="range" name="a" fault="b"\n1\n')
    expected = [
        f"{WORKSHEET}, line 4: {{{{points}}}} should be",
        f"{WORKSHEET}, line 17: give the question its points",
        f"{REFERENCE}, line 20: ValueError: the mistake `assumes-sorted` gives right results",
        f"{REFERENCE}, line 23: ValueError: the right answer, 'range', is not among the `options`",
        f"{REFERENCE}, line 26: the model answer to 'squares' does not earn full marks. No plot",
        "assignments/spread/rubrics.toml, line 4: Object contains unknown field `item`",
        "assignments/spread/selfchecks.py, line 2: students will not have that",
        "assignments/spread/checks.py, line 1: NameError",
        "assignments/spread/checks.py, line 3: ZeroDivisionError",
        "assignments/spread/variants/a.py, line 1: the option 'fault'",
    ]
    found = mistakes_in(spread)
    assert len(found) == len(expected), found
    for start in expected:
        assert any(line.startswith(start) for line in found), (start, found)


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (WORKSHEET, 'question="range"', "question=range", "line 10: write options as"),
        (WORKSHEET, 'question="outlier"', 'question="range"', "line 17: .* is used twice"),
        (WORKSHEET, "import numpy as np", "import numpy as", "line 8: invalid syntax"),
        (WORKSHEET, "import numpy as np", "return", "line 8: this given code .*SyntaxError"),
        (WORKSHEET, "import numpy as np", "import nmupy", "line 8: this given code raised Module"),
        (REFERENCE, "x[-1] - x[0]", "np.pttp(x)", "line 13: AttributeError"),
        (WORKSHEET, "def value_range", "def other", "line 10: .* no function called `other`"),
        (WORKSHEET, "question range", "question rnage", "line 18: .* names no question"),
        (WORKSHEET, "\n...\n", "\n...\n# %% [markdown]\n# {{ heading }}", "line 24: no question"),
        (
            REFERENCE,
            'plot("squares"',
            'plot("sqares"',
            "line 21: nothing checks .* line 31 checks 'sqares'",
        ),
        (
            REFERENCE,
            "rng.normal(size=rng.integers(5, 15))",
            "np.array([2, 9, 4])",
            "line 20: .* a constant would pass",
        ),
        (
            REFERENCE,
            "rng.normal(size=rng.integers(5, 15))",
            "rng.normal(size=rng.integers(5, 15)), 3",
            "line 20: .* do not fit",
        ),
        (
            REFERENCE,
            "return rng.normal(size=rng.integers(5, 15))",
            "yield from np.eye(3).cumsum(1) * [[1], [2], [3]] - [0, 5, 0]",
            "line 20: .* do not depend on `rng`",
        ),
        (REFERENCE, "numpy.ptp", "np.ptp", "line 20: .* not written in full"),
        (REFERENCE, "numpy.ptp", "numpy.subtract", "line 20: .* is compiled"),
        (REFERENCE, "numpy.ptp", "numpy.max", "line 7: .* hands the work to `max` from numpy"),
        (REFERENCE, "np.min(x)", "np.min(y)", "line 8: NameError"),
        (
            REFERENCE,
            ', more_affected, options=["range", "median"]',
            ", 0.5",
            "line 23: .* `within=0.01`",
        ),
    ],
)
def test_one_mistake_gives_one_message(tmp_path, sandbox, file, old, new, complaint):
    starter = SHIPPED / "autograder/clustergrade/commands/starter"
    for name, original in [(WORKSHEET, "worksheet.py"), (REFERENCE, "reference.py")]:
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(starter / original, tmp_path / name)
    CourseFolder(tmp_path, sandbox).edit(file, old, new)
    with pytest.raises(UserError) as raised:
        survey(Assignment(tmp_path, "spread"), sandbox)
    _, *mistakes = raised.value.args
    assert len(mistakes) == 1, mistakes
    assert re.search(complaint, mistakes[0])


@pytest.mark.parametrize("name", [WORKSHEET, REFERENCE])
def test_a_file_in_windows_own_encoding_is_refused_and_not_garbled(spread, name):
    path = spread.path / name
    path.write_bytes("\r\n# Écart\r\n".encode("cp1252") + path.read_bytes())
    with pytest.raises(UserError) as raised:
        build(*spread.opened, spread.sandbox)
    assert f"{path}, line 2: this is not UTF-8; save the file as that." in raised.value.args
