"""Alike work: who is named, who is not, and that no mark is touched."""

import random
import shutil

import pytest

from benchmarks.honest import (
    LECTURE,
    disguised_code,
    disguised_prose,
    honest_class,
    independent_answers,
    renamed,
)
from benchmarks.likeness import as_script
from clustergrade.commands import leads as lead_commands
from clustergrade.commands.leads import current_lead_lines
from clustergrade.commands.report import write_report
from clustergrade.content.solutions import unmarked
from clustergrade.core.errors import UserError
from clustergrade.core.records import UNPLACED
from clustergrade.pages.report.leads import Kind, LeadFinder
from clustergrade.pages.report.likeness import Author
from clustergrade.pages.report.pieces import code_lines
from helpers import CLUSTERING, HIERARCHICAL, SOLVED, VARIANTS, Book

FINDER = LeadFinder(CLUSTERING)
POOLS = independent_answers(CLUSTERING)
PROSE = [task.id for task in CLUSTERING.worksheet.tasks if task.prose and task.id in LECTURE]
KMEANS = VARIANTS["kmeans", "plain-python"]
UNUSUAL = "Like slicing a <b>pizza</b> ever thinner, more pieces always look tidier but nobody is fed any better."


def found(students, finder=FINDER):
    """Each lead's kind, and the places in the list of the students whom it names."""
    leads = finder.leads({Author("", f"{n:03}"): own for n, own in enumerate(students)})
    return [(lead.kind, [int(author.student) for author in lead.authors]) for lead in leads]


@pytest.fixture(scope="module")
def honest():
    students, _ = honest_class(POOLS, PROSE, 6, random.Random(0))
    assert found(students) == []
    return students


def test_a_line_has_one_shape_however_it_is_written():
    one = "if gap > 1e-3: a, b = f(x, 'p'), y.mean(axis=0)  # why\nprint(a)\nk = [3, 4]"
    other = 'import os\nif (d > .5):\n    (u, v) = (\n  g(z, "q#"),\n  w.mean(axis = 1))'
    shapes = ["if name > number", "name name = name name text name .mean name = number"]
    assert [(line.shape, line.rows) for line in code_lines(other)] == [
        (shapes[0], range(1, 2)),
        (shapes[1], range(2, 5)),
    ]
    assert [line.shape for line in code_lines(one)] == shapes


def test_disguised_copies_are_found(honest):
    rng = random.Random(1)
    models = {id: disguised_code(unmarked(SOLVED[id]), rng) for id in POOLS}
    whole = {id: disguised_code(honest[0][id], rng) for id in POOLS}
    prose = {"linkage-why": disguised_prose(honest[2]["linkage-why"], rng)}
    standalone = {UNPLACED: disguised_code(KMEANS + "\n" + VARIANTS["inertia", "unsquared"], rng)}
    assert found([*honest, models, whole, prose, standalone, {"kmeans": KMEANS}]) == [
        (Kind.MODEL, [6]),
        (Kind.SAME_WORK, [0, 7]),
        (Kind.ALIKE, [2, 8]),
        (Kind.ALIKE, [9, 10]),
    ]


def test_a_short_model_answer_is_a_lead_only_with_its_markers():
    short = {id: SOLVED[id] for id in ("assign", "means", "inertia", "gmm")}
    plain = {id: unmarked(source) for id, source in short.items()}
    assert found([plain, {"inertia": SOLVED["inertia"]}]) == [(Kind.MODEL, [1])]


@pytest.mark.parametrize("size", [2, 5, 40])
def test_a_group_is_found_however_large(honest, size):
    group = list(range(size))
    ring = [{id: renamed(honest[0][id], f"_{n}") for id in POOLS} for n in group]
    assert found([*ring, *honest[1:]]) == [(Kind.SAME_WORK, group)]
    assert found([{"kmeans": KMEANS}] * size) == [(Kind.SAME_WORK, group)]
    for answer in ({"kmeans": KMEANS}, {"blobs-elbow-why": UNUSUAL}):
        [(_, named)] = found([answer | {"gmm": f"X.fit({n})"} for n in group])
        assert named == group
    assert found([{"blobs-elbow-why": "Inertia always falls as k grows."}] * size) == []


def test_usual_answers_add_up_in_a_large_class():
    rng = random.Random(3)
    students, originals = honest_class(POOLS, PROSE, 120, rng)
    assert found(students) == []
    # None of these is its author's alone, so no one of them could be told from chance.
    usual = [id for id in POOLS if 0 not in originals[id]]
    for questions, leads in [(usual[:3], []), (usual[::2], [(Kind.ALIKE, [0, 1])])]:
        copier = students[1] | {id: disguised_code(students[0][id], rng) for id in questions}
        assert found([students[0], copier, *students[2:]]) == leads


def test_one_answer_alone_is_a_lead_only_if_hardly_a_line_differs(honest):
    long = max(POOLS["kmeans"], key=len)
    rows = long.split("\n")
    lines = sorted(FINDER.cutter.own_lines(long), key=lambda line: abs(line.size - 10))
    for changed, leads in [(lines[:1], [(Kind.ALIKE, [0, 1])]), (lines[:3], [])]:
        other = list(rows)
        for line in changed:
            other[line.rows[0]] = f"not {rows[line.rows[0]].strip()}"
        pair = [honest[0] | {"kmeans": long}, honest[1] | {"kmeans": "\n".join(other)}]
        assert found(pair + honest[2:]) == leads


@pytest.mark.filterwarnings("error")
def test_a_huge_answer_is_compared_like_any_other(honest):
    rng = random.Random(0)
    essay = " ".join(f"w{rng.randrange(999)}" for _ in range(10_000))
    table = f"D = np.array({list(range(5000))})"
    for answer in ({"linkage-why": essay}, {"kmeans": table}):
        [(_, named)] = found([honest[0] | answer, honest[1] | answer, *honest[2:]])
        assert named == [0, 1]


def test_honest_scripts_are_not_paired_on_what_was_given(read):
    rng = random.Random(0)
    students, _ = honest_class(independent_answers(HIERARCHICAL), [], 6, rng)
    work = []
    for answers in [*students, {}, {}]:
        submission = read(
            as_script(Book(answers, HIERARCHICAL).data, rng).data.decode(), HIERARCHICAL
        )
        work.append({id: submission.answer(id) for id in submission.blocks})
    given = "\n".join(cell.source for cell in HIERARCHICAL.worksheet.cells if cell.kind != "text")
    assert found([*work, {UNPLACED: given}, {UNPLACED: given}], LeadFinder(HIERARCHICAL)) == []


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_leads_are_listed_and_compared_with_earlier_years(course, tmp_path, monkeypatch):
    course.hand_in("ann", Book({"kmeans": KMEANS, "blobs-elbow-why": UNUSUAL}))
    course.hand_in("bob", Book({"blobs-elbow-why": UNUSUAL.upper()}))
    course.regrade()
    before = course.scores(), course.awaiting("ann"), course.page("ann").read_bytes()
    assert current_lead_lines(*course.opened) == ["Unusually alike: ann, bob"]
    with monkeypatch.context() as patch:
        patch.delattr(lead_commands, "LeadFinder")  # nothing changed, so nothing is compared
        assert current_lead_lines(*course.opened) == ["Unusually alike: ann, bob"]

    earlier = shutil.copytree(course.path, tmp_path / "last year? #1")
    shutil.rmtree(earlier / "submitted")
    with (earlier / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{tmp_path}/a b#.db'\n")
    (earlier / "gradebook.db").rename(tmp_path / "a b#.db")
    (earlier / "submitted/old/clustering").mkdir(parents=True)
    (earlier / "submitted/old/clustering/work.py").write_text(renamed(KMEANS, "_old"))
    untouched = snapshot(tmp_path)
    notices = write_report(*course.opened, earlier=[earlier])
    assert snapshot(tmp_path) == untouched
    said = " ".join(*notices.lists.values())
    assert "ann, ann (last year? #1)" in said
    assert "old (last year? #1)" in said
    page = (course.path / "clustering-report.html").read_text()
    assert "compared with 3 submissions" in page
    assert "&lt;b&gt;pizza" in page
    assert before == (course.scores(), course.awaiting("ann"), course.page("ann").read_bytes())

    for wrong, why in [(tmp_path, "has no nbgrader_config"), (course.path, "another course")]:
        with pytest.raises(UserError, match=why):
            write_report(*course.opened, earlier=[wrong])
    (tmp_path / "a b#.db").write_text("not a database" * 100)
    with pytest.raises(UserError, match="cannot be read"):
        write_report(*course.opened, earlier=[earlier])
