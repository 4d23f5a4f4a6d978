"""The marking page in a real browser at 1280x720, pressed as a hand presses."""

import re
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from clustergrade.commands.grade import grade
from clustergrade.core.errors import UserError
from helpers import LATER, SOLVED, Book, kmeans_only
from marking import PROSE_VIEW, WHY, manual_marks, scores

expect.set_options(
    timeout=60_000
)  # a busy machine is slow, and a passing test never waits this out
FALLS = (
    "- Says that inertia keeps falling as k grows, so the least is always at the largest k. (+1)"
)
SCREEN = {"width": 1280, "height": 720}
# This is told of the change at once, where `expect` would look again at ever longer intervals.
UNTIL_IDLE = """() => new Promise((resolve, reject) => {
  const status = document.getElementById("saved");
  const look = () => status.textContent.endsWith("…") || resolve();
  new MutationObserver(look).observe(status, { childList: true });
  setTimeout(reject, 60000, "the page is still busy");
  look();
})"""


class Hand:
    """A marker at one browser tab."""

    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def wait(self):
        self.page.evaluate(UNTIL_IDLE)

    def type_ahead(self, *keys):
        """A key that starts with "=" is text."""
        for key in keys:
            self.page.keyboard.type(key[1:]) if key.startswith("=") else self.page.keyboard.press(
                key
            )

    def press(self, *keys):
        self.type_ahead(*keys)
        self.wait()

    def click(self, name):
        """Hold the button down for as long as a hand does."""
        self.page.get_by_role("button", name=name).click(delay=100)
        self.wait()

    def go_to(self, words):
        for key in ["ArrowRight"] * 5 + ["ArrowLeft"] * 5:
            if words in self["body"].inner_text():
                return
            self.press(key)
        raise AssertionError(f"no answer has {words!r}")

    def see(self, selector, text):
        expect(self[selector]).to_contain_text(text)

    def reload(self):
        self.page.reload()
        self.wait()

    def hold_requests(self, api):
        """Stop these requests on their way, and return a function that lets them all through."""
        held = []
        self.page.route(f"**/api/{api}", lambda route: held.append(route))

        def release():
            while not held:
                self.page.evaluate("0")  # lets Playwright report the request
            self.page.route(f"**/api/{api}", lambda route: route.continue_())
            held.pop().continue_()

        return release


@pytest.fixture(scope="module")
def tabs(page):
    """Two tabs for all the tests, as opening one is slow. Each server's port has its own storage."""
    other = page.context.browser.new_page()
    for tab in (page, other):
        tab.set_viewport_size(SCREEN)
        tab.on("dialog", lambda dialog: dialog.accept())
    return page, other


@pytest.fixture
def visit(tabs):
    """Opens an address in the next tab. Any error in the page's scripts fails the test."""
    used, errors = [], []

    def note(error):
        errors.append(error)

    def open_tab(address):
        hand = Hand(tabs[len(used)])
        used.append(hand.page)
        hand.page.on("pageerror", note)
        hand.page.goto(address)
        hand.wait()
        return hand

    yield open_tab
    for tab in used:
        tab.remove_listener("pageerror", note)
        tab.unroute_all(behavior="ignoreErrors")
        tab.goto("about:blank")
    assert errors == []


def test_marking_a_class_by_keyboard_alone(server, visit):
    course, ann = server.course, visit(server.start().address("ann"))
    # The tab and the list count the same answers, which leave out the blank and the empty file.
    ann.see(f"[data-view='{PROSE_VIEW}'] b", "6")
    ann.see("#place", "of 6")
    ann.go_to("2 students wrote this")
    expect(ann["#answer math"]).to_be_visible()
    for beside in ("why look for a bend", "Inertia keeps falling", 'blobs_bend = "sharp"'):
        ann.see("#work", beside)
    assert not re.search(r"\b(ada|ben)\b", ann["body"].inner_text())
    ann.press("n", "1")
    expect(ann["#who"]).to_have_text("ada, ben")
    assert scores(course) == {"ada": 1, "ben": 1}
    ann.see("#history", "ann set the marker's mark to 1 (marked by hand)")

    ann.go_to("<script>window.ran = 1</script>")
    assert ann.page.evaluate("window.ran") is None
    ann.press("f", "u")
    assert WHY in course.awaiting("cat")
    ann.see("#history", "ann removed the marker's mark, which was 2 (undo)")
    # Enter saves a comment, and the rest of the sentence is still text.
    ann.press("1", "m", "=0,5", "Enter", "c", "=Say why.", "Enter", "=e 1 is fine", "Control+Enter")
    ann.press("c", "= Forget this.", "Escape")
    ann.press("m", "=7", "Enter", "Enter", "0")  # keys that follow a refusal do nothing
    ann.see("#cause", "Not saved. A mark must be from 0 to 2.")
    expect(ann["#mark"]).to_have_value("7")
    ann.press("Escape", "m", "Escape", "=Good 0")  # text with no box is not taken for keys either
    ann.see("#cause", "keys are paused")
    assert manual_marks(course)["cat"] == (0.5, f"{FALLS}\n\nSay why.\ne 1 is fine")

    ann.press("Escape", "e", "Control+a", "=Sees the fall.", "Tab", "Delete", "Enter")
    expect(ann["#editor"]).to_be_visible()  # blank points are not taken for 0
    ann.press("=1.5", "Enter")
    assert scores(course) == {"ada": 1.5, "ben": 1.5, "cat": 0.5}
    ann.reload()
    ann.see("#answer", "looks nice")
    ann.press("Enter", "0", "Enter", "0", "Enter", "0", "Enter", "f")
    ann.see("#ending", "This list is finished.")
    ann.see(f"[data-view='{PROSE_VIEW}'] b", "✓")
    assert sum(scores(course).values()) == 3.5

    ann.press("[")
    ann.see("#reason", "under a misspelt name")
    ann.press("f", "s", "ArrowLeft", "m", "=1", "Enter")
    assert (course.scores()["eve"], course.awaiting("eve")) == (6, set())
    ann["[popovertarget]"].focus()
    ann.press("Enter", "Tab", "Tab", "Enter")
    ann.see("#asked h2", "2. ")

    ann.page.set_viewport_size({"width": 380, "height": 700})
    assert ann.page.evaluate("document.documentElement.scrollWidth") <= 380
    ann.page.set_viewport_size(SCREEN)

    # A regrade changes nothing that a person did, and nbgrader sends it all.
    course.regrade(force=True)
    course.mark("dan", WHY, 1, "From the formgrader.")
    course.nbgrader("release_feedback", "clustering")
    sent = [path.read_text() for path in course.path.glob("exchange/stats101/feedback/*.html")]
    assert sum("Sees the fall. (+1.5)" in each for each in sent) == 3
    for words in ("Say why.", "From the formgrader."):
        assert sum(words in each for each in sent) == 1


def test_marking_by_mouse_alone_loses_no_held_click(server, visit):
    course = server.course
    more = "".join(f'{{ points = -0.5, text = "Slip {n}: {"word " * 20}" }},\n' for n in range(5))
    course.edit(
        "assignments/clustering/rubrics.toml", 'real group." },\n', f'real group." }},\n{more}'
    )
    ann = visit(server.start().address("ann"))
    expect(ann["#items button"]).to_have_count(7)
    for control in ann["aside .row button:visible, aside input, aside textarea"].all():
        expect(control).to_be_in_viewport(ratio=1)

    ann.go_to("the elbow")
    ann["#note"].click()
    ann.type_ahead("=Thin.")
    ann.click("Says that inertia")
    ann.click("Half a mark more")
    ann.click("Slip 4")
    ann["#note"].click()
    ann.type_ahead("= Not this.")
    ann.click("Cancel")
    ann["#note"].click()
    ann.type_ahead("= Say more.")
    ann.click("Needs review")
    ann.see("#reason", "misspelt")
    score, comment = manual_marks(course)["gus"]
    assert (score, comment.split("\n")[-1]) == (1, "Thin. Say more.")

    ann.page.get_by_role("button", name="Next").first.dblclick(delay=60)
    ann.see("#place", "Answer 2 of")
    assert (course.awaiting("eve"), course.awaiting("hal")) == ({WHY}, {"check-means"})
    ann.click("Skip")
    waiting = course.awaiting("zed")
    ann.click("Give 0 for all")
    assert not course.awaiting("zed")
    ann.click("Undo")
    assert course.awaiting("zed") == waiting


def test_typing_ahead_of_a_slow_link_marks_each_answer_in_turn(server, visit):
    course = server.course
    course.mark("gus", WHY, None, "From a colleague.")
    with course.gradebook() as gradebook:
        gradebook.find_grade(WHY, "clustering", "clustering", "gus").needs_manual_grade = True
    ann = visit(server.start().address("ann"))
    release = ann.hold_requests("change")
    for n in range(5):
        ann.type_ahead("m", f"=1.{n}", "Enter", "c", f"=Note {n}", "Control+Enter", "Enter")
    ann.type_ahead("c", "=One too many", "Control+Enter")
    expect(ann["#saved"]).to_have_text("Saving…")
    release()
    ann.wait()
    marks = manual_marks(course)
    assert sorted({score for score, _ in marks.values()}) == [1, 1.1, 1.2, 1.3, 1.4]
    assert all(
        comment.endswith(f"Note {round(10 * score - 10)}") for score, comment in marks.values()
    )
    assert marks["gus"][1].startswith("From a colleague.\n")
    ann.see("#tray", "Comment: One too many")
    expect(ann["#saved"]).to_have_text("Not saved yet")

    # A Next that was typed ahead clears no flag, since nobody has seen it.
    release = ann.hold_requests("open")
    ann.type_ahead("[", "Enter")
    release()
    ann.see("#hint", "flagged, so Next has stopped")
    assert "check-means" in course.awaiting("eve")


def test_what_was_typed_outlasts_a_lost_reply_a_restart_and_a_reload(server, visit):
    course, ann = server.course, visit(server.start().address("ann"))
    ann.go_to("the elbow")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    ann.page.route("**/api/change", lose_the_reply)
    ann.type_ahead("c", "=One line.", "Enter")
    ann.see("#outage", "does not answer")
    ann.type_ahead("=Two.", "Enter")  # the first line is saved, but the page does not know it
    ann.page.unroute_all(behavior="wait")
    expect(ann["#saved"]).to_have_text("Saved")
    assert manual_marks(course) == {"gus": (None, "One line.\nTwo.")}
    ann.press("=Half a sen")
    ann.reload()
    expect(ann["#saved"]).to_have_text("Not saved yet")
    server.stop()
    ann.type_ahead("=tence.", "Control+Enter")
    ann.see("#outage", "does not answer")
    ann.type_ahead("Enter", "f")  # these would land on an answer that nobody has seen
    ann.see("#cause", "was not done")
    ann.page.route("**/api/change", lambda route: route.abort())
    server.start()
    ann.page.reload()  # with the change still in the queue
    ann.page.unroute("**/api/change")
    expect(ann["#saved"]).to_have_text("Saved")
    assert manual_marks(course) == {"gus": (None, "One line.\nTwo.\nHalf a sentence.")}
    ann.press("u", "u", "u")
    assert manual_marks(course) == {}


def test_two_markers_see_each_other_and_overwrite_nothing(server, visit):
    course = server.start().course
    ann, bo = visit(server.address("ann")), visit(server.address("bo"))
    assert ann["#place"].inner_text() != bo["#place"].inner_text()
    ann.go_to("looks nice")
    ann.press("1")
    bo.go_to("looks nice")
    bo.see("#also-open", "also open for ann")
    bo.press("f", "c", "=From bo.", "Control+Enter")

    ann.press("c", "=From ann.", "Control+Enter")
    ann.see("#cause", "changed elsewhere")
    ann.see("#score", "2 / 2")
    ann.see("#replaces", "From bo.")
    expect(ann["#note"]).to_have_value("From ann.")
    ann.press("Escape", "0", "u", "u")
    ann.see("#cause", "cannot be undone")
    score, comment = manual_marks(course)["cat"]
    assert (score, comment.split("\n")[-1]) == (2, "From bo.")
    ann.press("Escape", "ArrowLeft", "ArrowRight", "ArrowRight", "]")
    ann.see("#tray", "Comment: From ann.")
    ann.click("Go to it")
    ann.click("Cancel")
    expect(ann["#saved"]).to_have_text("Saved")

    # Both edit one item. The second is refused, and keeps what she typed.
    ann.press("e", "Control+a", "=Ann's words.")
    bo.press("e", "Control+a", "=Bo's words.", "Enter")
    ann.see("#items", "Bo's words.")
    ann.see("#team", "bo (here) 1")
    ann.press("Enter")
    ann.see("#cause", "Item 1 was changed elsewhere.")
    ann.press("Escape", "e")
    ann.see("#rows", "Changed elsewhere to: Bo's words.")
    expect(ann["#rows input >> nth=0"]).to_have_value("Ann's words.")
    ann.press("Escape")

    course.mark("cat", WHY, 1.25, "In the formgrader.")
    bo.page.evaluate("dispatchEvent(new Event('focus'))")  # as when he comes back to the tab
    bo.see("#stale", "changed elsewhere")
    bo.press("r")
    bo.see("#history", "the formgrader or another program changed the marker's mark from 2 to 1.25")


def test_a_review_card_holds_what_is_needed_to_decide(server, visit):
    course = server.course
    files = {"clustering.ipynb": kmeans_only("medians"), "v2.ipynb": kmeans_only()}
    course.hand_in("abe", files)
    zed = server.start().tab("bo")
    zed.open("student:zed")
    zed.change("zerorest")
    server.tab("bo", "gus").change("full")
    answers = {id: SOLVED[id] for id in ("assign", "means")}
    course.hand_in("zed", Book(answers | {WHY: "At last."}), LATER)
    course.hand_in("gus", Book({WHY: "Second thoughts."}), LATER)
    course.regrade()
    zed.ask("leave")

    ann = visit(server.address("ann"))
    ann.click("Needs review")
    ann.see("#work", "Differs in 4. ")
    ann.see(".differs >> nth=0", "np.median")
    assert ann["#rivals a[download]"].all_inner_texts() == list(files)
    ann.click("Mark v2.ipynb instead")
    ann.see("#reason", "marked v2.ipynb, but clustering.ipynb has different answers")
    ann.press("Enter")
    assert (course.scores()["abe"], course.awaiting("abe")) == (20, set())
    assert ("ann", "v2.ipynb") in [(row["who"], row["to"]) for row in course.history("abe")]

    ann.press("ArrowRight")
    ann.see("#answer", "Second thoughts.")
    ann.see("#earlier", "It is the elbow.")
    ann.press("ArrowRight", "ArrowRight")
    ann.see("#earlier", "clustering.ipynb is empty")
    ann.see("#new-marks", "10 would replace the 0 given by hand")
    ann.click("Accept the new automatic marks")
    assert (course.scores()["zed"], course.awaiting("zed")) == (10, {WHY})
    assert "zed" not in scores(course)

    course.hand_in("abe", {"data.csv": b"1,2"}, LATER)  # the choice was among other files
    course.regrade()
    assert course.scores()["abe"] < 20
    with pytest.raises(UserError, match="'nobody' has no submission"):
        grade(course.path, course.name, course.sandbox, False, 0, only="nobody")


def test_second_marking_and_settling_in_the_page(server, visit):
    course, first = server.course, server.start(second_sample=9).tab("ann", "gus")
    first.change("toggle", position=0)
    first.ask("leave")
    bo = visit(server.address("bo"))
    bo.click("Second marks")
    bo.see("#score", "\N{EN DASH} / 2")
    bo.see("#record", "Hidden until")
    bo.press("f", "Enter")
    bo.see("#ending", "finished")
    assert (scores(course), course.awaiting("gus")) == ({"gus": 1}, {WHY})
    bo.click("Disagreements")
    bo.see("#two-marks", "1 / 2 from ann")
    bo.click("Take the second mark")
    assert (scores(course), course.awaiting("gus")) == ({"gus": 2}, set())


def fetch(url, body, headers):
    request = urllib.request.Request(url, body, dict(headers))
    try:
        with urllib.request.urlopen(request) as response:
            return response.status, response.read(), response.headers
    except urllib.error.HTTPError as error:
        return error.code, error.read(), error.headers


def test_it_works_behind_a_path_prefix(server, visit):
    root, key = server.start().address("ann").split("/?key=")
    prefix = "/user/ann/proxy/8123"

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0))) or None
            path = self.path.removeprefix(prefix) if strips else self.path
            status, reply, headers = fetch(root + path, body, self.headers.items())
            self.send_response(status if self.path.startswith(prefix) else 404)
            self.send_header("content-type", headers["content-type"])
            self.end_headers()
            self.wfile.write(reply)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        for strips in (True, False):  # noqa: B007 (the proxy reads it)
            hand = visit(f"http://127.0.0.1:{proxy.server_port}{prefix}/?key={key}")
            expect(hand["#answer"]).to_be_visible()
        proxy.shutdown()
