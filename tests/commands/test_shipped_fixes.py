"""`upgrade` brings shipped fixes into a course, keeps its edits, and never changes a question."""

import io
import re
import shutil
import tarfile
import tempfile
import zipfile
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import replace

import pytest

from clustergrade.commands import upgrade as command
from clustergrade.commands import verify
from clustergrade.commands.init import newer_checks_advice
from clustergrade.content import origin
from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.merging import merge
from clustergrade.content.origin import content_of, find_origin, has_newer_checks, record_origin
from clustergrade.core.errors import UserError
from helpers import DATA, CourseFolder
from small_course import FOUR, add_lab

WORKSHEET, REFERENCE = "assignments/lab/worksheet.py", "reference/lab.py"
GUARD = 'forbidden=["numpy.ptp"], '
WRAPPED = {"answers.py": b"import numpy as np\ndef value_range(x):\n    return np.ptp(x)\n"}


@pytest.fixture(scope="module")
def old_lab(new_course, tmp_path_factory):
    """A copy of a lab that shipped without its guard. The next release adds that, and rewords it."""
    lab = add_lab(new_course())
    newer = replace(lab, path=shutil.copytree(lab.path, tmp_path_factory.mktemp("new") / "shipped"))
    newer.edit(WORKSHEET, "the greatest value", "the largest value")
    (newer.path / "assignments/lab/added.md").write_text("New in this release.\n")
    lab.edit(REFERENCE, GUARD, "")
    (lab.path / "assignments/lab/dropped.md").write_text("Gone from the next one.\n")
    record_origin(lab.opened[1], content_of(lab.opened[1]))
    lab.edit(WORKSHEET, "A curve", "My own title")
    lab.edit(REFERENCE, "The first and last", "My own hint: the first and last")
    return lab, newer


@pytest.fixture
def lab(old_lab, tmp_path, sandbox, monkeypatch):
    for module in (command, verify):  # starting another would add only time
        monkeypatch.setattr(module, "Sandbox", lambda *_, **__: nullcontext(sandbox))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return replace(old_lab[0], path=shutil.copytree(old_lab[0].path, tmp_path / "stats101"))


@pytest.fixture
def upgrade(lab, old_lab):
    def run(**options):
        with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
            command.upgrade(lab.path, "lab", command.Options(**options), old_lab[1].path)
        return said.getvalue()

    return run


def files(course, *tops):
    paths = [path for top in tops or ["."] for path in (course.path / top).rglob("*")]
    kept = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(course.path).as_posix(): path.read_bytes() for path in kept}


def test_a_worksheet_that_is_out_gets_the_checks_and_no_mark_moves_unseen(lab, old_lab, upgrade):
    lab.hand_in("ann", FOUR)
    lab.hand_in("wraps", WRAPPED)
    lab.regrade()
    reference = lab.path / REFERENCE
    reference.write_bytes(reference.read_bytes().replace(b"\n", b"\r\n"))
    before, given = files(lab, "assignments/lab", "reference"), files(lab, "release", "autograded")
    shipped = old_lab[1].opened[1]
    assert has_newer_checks(lab.opened[1], shipped)
    with pytest.raises(UserError, match="has been handed in"):
        upgrade(unreleased=True)

    said = upgrade()
    assert re.findall(r"(?m)^  (added|changed|removed) +(\S+)", said) == [
        ("added", "assignments/lab/added.md"),
        ("removed", "assignments/lab/dropped.md"),
        ("changed", REFERENCE),
    ]
    assert '+"""Return the largest value' in said
    assert "will move, with this upgrade (1):\n  wraps: range 4 -> 0" in said
    assert GUARD in reference.read_text()
    assert "My own hint" in reference.read_text()
    assert not (lab.path / "assignments/lab/dropped.md").exists()
    assert (lab.path / WORKSHEET).read_bytes() == before[WORKSHEET]
    assert files(lab, "release", "autograded") == given
    assert lab.scores() == {"ann": 4, "wraps": 4}
    with zipfile.ZipFile(lab.path / "backups/lab-1.zip") as backup:
        assert all(backup.read(path) == before[path] for path in before if "lab" in path)
        assert GUARD.encode() in backup.read("backups/lab-1.diff")
    assert (lab.path / "backups").stat().st_mode & 0o077 == 0

    assert not has_newer_checks(lab.opened[1], shipped)
    assert "has all the shipped checks" in upgrade()
    assert "4 -> 0: wraps" in lab.regrade()


def test_an_interrupted_upgrade_stops_grading_until_it_is_finished(lab, upgrade, monkeypatch):
    def killed(root, _before, after):
        (root / REFERENCE).write_bytes(after[REFERENCE])
        raise KeyboardInterrupt

    # As in a course that recorded no version, the origin has to be recognised.
    with zipfile.ZipFile(record := lab.path / "assignments/lab" / origin.RECORD) as archive:
        earlier = {name: archive.read(name) for name in archive.namelist()}
    monkeypatch.setattr(origin, "_unrecorded", lambda _: [earlier])
    record.unlink()
    before = files(lab)
    assert "this is a dry run" in upgrade(dry_run=True)
    assert files(lab) == before
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(command, "write_changes", killed)
        upgrade()
    assert record.exists()
    with pytest.raises(UserError, match="upgrade was interrupted"):
        lab.regrade()
    upgrade(unreleased=True)
    released = (lab.path / "release/lab/lab.ipynb").read_text()
    assert "the largest value" in released
    assert "My own title" in released
    assert (lab.path / "assignments/lab/added.md").exists()
    assert "has all the shipped fixes" in upgrade()
    assert "Graded 0" in lab.regrade()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("value_range, numbers, ", "value_range, numbers,  ", r"mine    \| declare.function"),
        ("return x[-1] - x[0]", "return np.max(x) - np.min(x)", "does not pass `verify`"),
    ],
)
def test_a_clash_or_a_failed_verify_changes_nothing(lab, upgrade, old, new, cause):
    lab.edit(REFERENCE, old, new)
    before = files(lab)
    with pytest.raises(UserError, match=cause):
        upgrade()
    assert files(lab) == before


def test_a_newer_course_is_not_downgraded(lab, old_lab, upgrade, monkeypatch):
    monkeypatch.setattr(origin, "installed_version", lambda: "0.0.1")
    assert not has_newer_checks(lab.opened[1], old_lab[1].opened[1])
    with pytest.raises(UserError, match="install that or a later one"):
        upgrade()


def test_an_edit_follows_a_renamed_file_and_a_clash_is_settled_only_as_asked():
    text = "".join(f"line number {n}\n" for n in range(20)).encode()
    edited = text.replace(b"number 3\n", b"mine\n")
    before = {"moved.py": text, "gone.py": b"a\n", "both.py": b"x\n", "unwanted.py": b"1\n"}
    mine = {"moved.py": edited, "gone.py": b"b\n", "both.py": b"mine\n", "own.py": b"\0own"}
    shipped = {"new/place.py": text, "both.py": b"shipped\n", "unwanted.py": b"2\n"}
    clashes = merge(before, mine, shipped).clashes
    assert clashes["both.py"] == ["mine    | mine", "shipped | shipped"]
    assert "no longer shipped" in clashes["gone.py"][0]
    assert "You removed it" in clashes["unwanted.py"][0]
    for data in (b"\0binary", b"caf\xe9\n"):
        assert "not UTF-8" in merge({"a": b"1\n"}, {"a": data}, {"a": b"2\n"}).clashes["a"][0]
    agreed = {"new/place.py": edited, "own.py": b"\0own"}
    assert merge(before, mine, shipped, "mine").files == agreed | {
        "gone.py": b"b\n",
        "both.py": b"mine\n",
    }
    assert merge(before, mine, shipped, "shipped").files == shipped | agreed


def test_a_course_that_recorded_no_version_gets_every_shipped_check(tmp_path, sandbox):
    with tarfile.open(DATA / "format-1/course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = CourseFolder(tmp_path / "stats101", sandbox)
    own, shipped = course.opened[1], Assignment(SHIPPED, "clustering")
    worksheet = "assignments/clustering/worksheet.py"
    assert "ships newer checks" in newer_checks_advice(own)
    found = find_origin(own, shipped)
    plan = command.plan_upgrade(own, shipped, found, command.Options())
    assert plan.after == content_of(shipped) | {worksheet: content_of(own)[worksheet]}
    plan = command.plan_upgrade(own, shipped, found, command.Options(unreleased=True))
    edited = content_of(shipped)[worksheet].replace(b"Why a bend?", b"My own title")
    assert plan.after[worksheet] == edited.replace(b'"inertia" points=4', b'"inertia" points=6')

    shutil.rmtree(own.folder)
    own.folder.mkdir()
    (own.folder / "worksheet.py").write_text("# An assignment of my own, of the same name.\n")
    own.reference.write_text("answer = 42\n")
    assert find_origin(own, shipped) is None
