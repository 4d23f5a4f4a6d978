"""Installed away from the checkout, the package carries its content and hides it from students."""

import json
import shutil
import sys
import sysconfig

import pytest

from clustergrade.content.assignment import SHIPPED
from helpers import run


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in ("autograder", "assignments", "reference"):
        shutil.copytree(SHIPPED / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(SHIPPED / name, folder)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Everything"]):
        run("git", *command, cwd=folder)
    return folder


def install(requirement, folder):
    """Into a new environment that borrows only the dependencies of this one."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    [packages] = folder.glob("lib/*/site-packages")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--target", packages]
    run(sys.executable, "-m", "pip", "install", *offline, requirement)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    files = (path for path in packages.glob("clustergrade/**/*.*") if path.suffix != ".pyc")
    return packages, {path.relative_to(packages): path.read_bytes() for path in files}


def test_a_wheel_and_a_git_url_give_one_package_whose_demo_runs(repository, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)
    packages, from_wheel = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    assert install(f"git+{repository.as_uri()}", tmp_path / "other")[1] == from_wheel
    clustergrade = [tmp_path / "venv/bin/python", "-m", "clustergrade"]

    said = run(*clustergrade, "demo", "demo-course", "clustering", cwd=tmp_path).stdout
    assert "lowest 0" in said
    assert "highest 90" in said
    assert str(tmp_path / "demo-course/feedback/demo-eve/clustering/clustering.html") in said
    assert (
        len(list(tmp_path.glob("demo-course/students/*/clustering/feedback/*/clustering.html")))
        == 8
    )

    (tmp_path / "thief.py").write_text(
        "from clustergrade.shipped.reference.clustering import kmeans"
    )
    [report] = json.loads(
        run(*clustergrade, "check", "clustering", "thief.py", "--json", cwd=tmp_path).stdout
    )
    assert (packages / "clustergrade/shipped/reference/clustering.py").exists()
    assert report["score"] == 0
