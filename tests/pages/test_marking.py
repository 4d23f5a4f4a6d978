"""`clustergrade mark`, as a real server, driven by keyboard in a real browser."""

import json
import re
import socket
import subprocess
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from playwright.sync_api import expect

from clustergrade.pages.marking.order import similar_together
from helpers import LATER, SOLVED, Book, environment, run

WHY = "blobs-elbow-why"
ANSWERS = {
    "ann": "Inertia always falls as $k$ grows.",
    "bob": "Inertia  always falls\nas $k$ grows.",
    "cat": "<script>window.ran = 1</script> The bend looks nice.",
    "dan": "",
}


@contextmanager
def server(course):
    command = ["clustergrade", "mark", "clustering"]
    with subprocess.Popen(
        command, cwd=course.path, env=environment(), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.kill()


def graded_class(course):
    for student, answer in ANSWERS.items():
        course.hand_in(
            student, Book({WHY: answer, "blobs-elbow-reading": SOLVED["blobs-elbow-reading"]})
        )
    course.hand_in("eve", Book({"means": SOLVED["means"].replace("cluster_means", "cluster_mean")}))
    course.hand_in("zed", b"")
    course.regrade()
    return course


def press(page, *keys):
    for key in keys:
        page.keyboard.type(key[1:]) if key.startswith("=") else page.keyboard.press(key)
    expect(page.locator("#saved")).not_to_have_text("Saving…")


def visit(page, address):
    page.goto(address)
    expect(page.locator("#saved")).to_have_text("Saved")


def go_to(page, words):
    press(page, "ArrowLeft")
    if words not in page.inner_text("#answer"):
        press(page, "ArrowRight")
    expect(page.locator("#answer")).to_contain_text(words)


def marks(course, cell=WHY):
    with course.gradebook() as gradebook:
        grades = (
            gradebook.find_grade(cell, "clustering", "clustering", student)
            for student in course.scores()
        )
        return {
            grade.student.id: grade.manual_score
            for grade in grades
            if grade.manual_score is not None
        }


def test_marking_a_class_by_keyboard(course, page):
    graded_class(course)
    with server(course) as (address, _):
        visit(page, address)
        expect(page.locator("#place")).to_have_text(
            "1 of 2"
        )  # twins count once, and blanks not at all
        go_to(page, "always falls")
        expect(page.locator("#who")).to_have_text("2 students wrote this")
        expect(page.locator("#answer math")).to_be_visible()
        for beside in ("why look for a bend", "Inertia keeps falling", 'blobs_bend = "sharp"'):
            expect(page.locator("#work")).to_contain_text(beside)
        assert not re.search(r"\b(ann|bob)\b", page.inner_text("body"))
        press(page, "n")
        expect(page.locator("#who")).to_have_text("ann, bob")

        press(page, "1", "Enter")
        assert marks(course) == {"ann": 1, "bob": 1}
        expect(page.locator("#answer")).to_contain_text("<script>window.ran = 1</script>")
        assert page.evaluate("window.ran") is None
        press(page, "f")
        assert marks(course)["cat"] == 2
        press(page, "u")
        assert "cat" not in marks(course)
        assert WHY in course.awaiting("cat")
        press(page, "1", "m", "=0,5", "Enter", "c", "=Say why 1 is better.", "Enter")
        press(page, "m", "=7", "Enter", "Enter", "0")  # keys typed after a refusal do nothing
        expect(page.locator("#cause")).to_have_text("Not saved. A mark must be from 0 to 2.")
        assert marks(course) == {"ann": 1, "bob": 1, "cat": 0.5}

        press(page, "Escape", "e")
        press(page, "Control+a", "=Sees the fall.", "Tab", "=1.5", "Enter")
        assert marks(course) == {"ann": 1.5, "bob": 1.5, "cat": 0.5}

        press(page, "[")
        expect(page.locator("#reason")).to_contain_text("under a misspelt name")
        expect(page.locator("#answer")).to_contain_text("def cluster_mean(")
        press(page, "f", "s", "ArrowLeft", "m", "=1", "Enter")
        assert course.scores()["eve"] == 6
        assert not course.awaiting("eve")
        page.get_by_role("button", name="Needs review").click()
        press(page, "Enter")
        expect(page.locator("#cause")).to_contain_text("no mark yet")
        press(page, "Escape", "z")
        assert not course.awaiting("zed")

        page.set_viewport_size({"width": 380, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380

    # The server was killed, and a regrade changes nothing that a person did.
    course.regrade(force=True)
    course.mark("dan", WHY, 1, "From the formgrader.")
    course.nbgrader("release_feedback", "clustering")
    sent = [path.read_text() for path in course.path.glob("exchange/stats101/feedback/*.html")]
    assert sum("Sees the fall. (+1.5)" in each for each in sent) == 3
    for words in ("Say why 1 is better.", "From the formgrader."):
        assert sum(words in each for each in sent) == 1


@pytest.fixture(scope="module")
def running(new_course):
    course = graded_class(new_course())
    with server(course) as (address, process):
        yield course, address, process


def test_nobody_silently_overwrites_anybody(running, page):
    course, address, _ = running
    other = page.context.browser.new_page()
    for tab in (page, other):
        visit(tab, address)
        go_to(tab, "looks nice")
    press(other, "f")
    press(page, "0")
    expect(page.locator("#problem")).to_contain_text("changed elsewhere")
    expect(page.locator("#score")).to_contain_text("2 / 2")
    assert marks(course) == {"cat": 2}

    course.mark("cat", WHY, 1.25, "In the formgrader.")
    press(other, "u")
    expect(other.locator("#note")).to_have_value("In the formgrader.")
    assert marks(course) == {"cat": 1.25}

    course.hand_in("cat", Book({WHY: "Second thoughts."}), LATER)
    course.regrade()
    press(other, "Escape", "f")
    expect(other.locator("#answer")).to_have_text("Second thoughts.")
    expect(other.locator("#reason")).to_contain_text("changed after it was marked")
    press(other, "Escape", "Enter")
    assert (marks(course), course.awaiting("cat")) == ({"cat": 1.25}, set())
    other.close()


def fetch(url, body=None, headers=()):
    request = urllib.request.Request(url, body, dict(headers))
    try:
        with urllib.request.urlopen(request) as response:
            return response.status, response.read(), response.headers
    except urllib.error.HTTPError as error:
        return error.code, error.read(), error.headers


def test_it_needs_its_key_and_its_own_site(running):
    _, address, process = running
    root, key = address.split("?key=")
    listening = [
        each.laddr.ip
        for each in psutil.Process(process.pid).net_connections()
        if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert [
        fetch(root + query)[0] for query in ("", "?key=wrong", "?key=%C3%A9", f"?key={key}")
    ] == [403, 403, 403, 200]

    def cards(view="review", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return fetch(f"{root}api/cards", json.dumps({"view": view}).encode(), headers)[0]

    assert (
        cards()
        == cards(x_key=key, origin="http://other.example")
        == cards(x_key=key, sec_fetch_site="same-site")
        == 403
    )
    assert (cards(x_key=key), cards(7, x_key=key), cards("question:none", x_key=key)) == (
        200,
        400,
        404,
    )


@pytest.mark.parametrize("strips", [True, False])
def test_it_works_behind_a_path_prefix(running, page, strips):
    root, key = running[1].split("?key=")
    prefix = "/user/ann/proxy/8123"

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0))) or None
            path = self.path.removeprefix(prefix) if strips else self.path
            status, reply, headers = fetch(root[:-1] + path, body, self.headers.items())
            self.send_response(status if self.path.startswith(prefix) else 404)
            self.send_header("content-type", headers["content-type"])
            self.end_headers()
            self.wfile.write(reply)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        visit(page, f"http://127.0.0.1:{proxy.server_port}{prefix}/?key={key}")
        expect(page.locator("#answer")).to_be_visible()
        proxy.shutdown()


def test_a_taken_port_gets_one_sentence(running):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        complaint = run(
            "clustergrade", "mark", "clustering", "--port", port, cwd=running[0].path, ok=False
        ).stderr
    assert complaint.endswith("choose another with --port.\n")


def test_similar_answers_are_neighbours():
    texts = [
        "single linkage chains",
        "the gap is large",
        "linkage chains points",
        "a large gap",
        "it chains",
        "?",
    ]
    chains = ["chains" in texts[index] for index in similar_together(texts)]
    assert sorted(similar_together(texts)) == list(range(6))
    assert "TTT" in "".join(str(each)[0] for each in chains)


def test_one_setting_makes_prose_worth_nothing(course):
    course.edit("assignments/settings.toml", "mark_prose = true", "mark_prose = false")
    course.rebuild()
    course.hand_in("ann", Book({WHY: "Because."}))
    summary = course.regrade()
    assert "Marks out of 90" in summary
    assert "Left to mark by hand: nothing." in summary
    assert not course.awaiting("ann")
    assert "**Total** | **90**" in (course.path / "release/clustering/clustering.ipynb").read_text()
