"""The one-file worksheet in real JupyterLab, driven by a browser."""

import json
import subprocess
import time

import pytest
from playwright.sync_api import expect

from clustergrade.commands.handout import write_handout
from helpers import SOLVED, VARIANTS, environment

PAIR = "plt.scatter(X[:, {}], X[:, {}], c=iris_model.labels_)"
ANSWERS = {
    "assign": VARIANTS["assign", "manhattan"],
    "kmeans": "def kmeans(k, X):\n    while True:\n        pass",
    "blobs-elbow": "1 / 0",
    "blobs-elbow-why": "Inertia always falls.",
    "iris-kmeans": SOLVED["iris-kmeans"],
    "iris-scatter": PAIR.format(0, 1),
}
# Nothing may be fetched, and every cell must be on the page for the test to find it.
SERVER = ["--ip=127.0.0.1", "--no-browser", "--allow-root", "--expose-app-in-browser"]
SERVER += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
SERVER += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
}


@pytest.fixture
def lab(course, page, tmp_path):
    home = tmp_path / "student"
    write_handout(*course.opened, home / "work.ipynb")
    book = json.loads((home / "work.ipynb").read_bytes())
    for cell in book["cells"]:
        cell["source"] = ANSWERS.get(cell["id"], cell["source"])
    (home / "work.ipynb").write_text(json.dumps(book))
    for name, values in SETTINGS.items():
        path = tmp_path / "settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    variables = environment(**{name: str(tmp_path / folder) for name, folder in folders.items()})
    with subprocess.Popen(["jupyter-lab", *SERVER], cwd=home, env=variables) as server:
        try:
            while not (started := list(tmp_path.glob("runtime/jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.2)
            about = json.loads(next(started[0].parent.glob("jpserver-*.json")).read_text())
            page.goto(f"{about['url']}lab/tree/work.ipynb?token={about['token']}")
            expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
            yield page
        finally:
            server.terminate()


def command(page, name):
    page.evaluate("name => { window.jupyterapp.commands.execute(name) }", name)


def test_run_all_and_an_added_cell(lab):
    set_up = lab.locator(".jp-CodeCell").first
    expect(set_up.locator(".jp-InputPlaceholder")).to_contain_text("Set-up")
    command(lab, "notebook:run-all-cells")
    summary = lab.locator(".jp-CodeCell").last
    expect(summary).to_contain_text("1 of 19 passed", timeout=120_000)
    expect(summary).to_contain_text("Answered, and marked only after hand-in: Question 9.")
    expect(lab.get_by_text("had to be stopped")).to_be_visible()
    expect(lab.locator(".jp-RenderedSVG img")).to_be_visible()

    check = lab.locator(".jp-CodeCell", has_text='check("iris-scatter")')
    expect(check).to_contain_text("Only 1 of 2 pairs")
    check.locator(".cm-content").click()
    command(lab, "notebook:insert-cell-above")
    added = check.locator("xpath=preceding-sibling::*[1]")
    added.locator(".cm-content").fill(PAIR.format(2, 3))
    for _ in range(2):
        added.locator(".cm-content").press("Control+Enter")
        expect(added.locator("img")).to_be_visible()
    check.locator(".cm-content").press("Control+Enter")
    expect(check).to_contain_text("passed the self-check")
    added.locator(".cm-content").click()
    command(lab, "notebook:delete-cell")
    check.locator(".cm-content").press("Control+Enter")
    expect(check).to_contain_text("Only 1 of 2 pairs")
