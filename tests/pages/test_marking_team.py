"""Several markers on one class, asking a real server what the page would."""

import json
import os
import re
import socket
import stat
import urllib.error
import urllib.request

import psutil
import pytest

from benchmarks.team import MARKERS, Refused, Tab, faults, mark_as_a_team
from clustergrade.commands import mark as command
from clustergrade.commands.report import write_report
from clustergrade.core.errors import UserError
from clustergrade.gradebook import claims
from clustergrade.gradebook.history import current_user
from clustergrade.pages.marking.order import similar_together
from downloads import write_tree
from helpers import LATER, SOLVED, Book, environment
from marking import PROSE_VIEW, WHY, card_of, manual_marks, scores

RUBRICS = "assignments/clustering/rubrics.toml"


def test_four_markers_lose_nothing_when_the_server_is_killed(marked_course):
    for number in range(6):
        marked_course.hand_in(f"s{number}", Book({WHY: f"Reason number {number}."}))
    marked_course.regrade()
    told = mark_as_a_team(marked_course.path, [WHY], kill_after=3, environment=environment())
    assert len(told.marks) == 12
    assert faults(marked_course.path, [WHY], told) == []
    marked_course.mark("gus", WHY, 0.25)
    assert ["gus" in fault for fault in faults(marked_course.path, [WHY], told)] == [True, True]


def test_next_gives_no_two_tabs_one_answer(server, monkeypatch):
    server.start()
    tabs = [server.tab(marker) for marker in ("ann", "bo", "cy", "ann", "bo", "cy")]
    cards = [tab.open(PROSE_VIEW) for tab in tabs]
    given = sorted(card["students"] for card in cards[:5])
    assert given == [["ada", "ben"], ["cat"], ["eve"], ["fay"], ["gus"]]
    assert (cards[5], tabs[5].progress["left_with"]) == (None, ["ann", "bo", "cy"])

    server.stop()
    server.start()
    assert tabs[5].open() is None
    tabs[1].ask("leave")
    assert tabs[5].open()["students"] == cards[1]["students"]
    # One student's flags go to one marker.
    assert [tab.open("review")["answer"][1] for tab in tabs[:3]] == ["eve", "hal", "zed"]
    assert tabs[3].open("review") is None
    monkeypatch.setattr(claims, "LAPSES_AFTER", 0)
    assert tabs[3].open("review")["answer"][1] == "eve"


def test_a_change_that_is_sent_twice_is_made_once(server):
    ann = server.start().tab("ann", "gus")
    before = ann.card
    for _ in range(2):
        ann.card = before
        ann.change("toggle", step="once", position=0)
    assert scores(server.course) == {"gus": 1}
    server.tab("bo", "gus").change("zero")
    ann.card = before
    with pytest.raises(Refused, match="changed elsewhere while yours was on its way"):
        ann.change("toggle", step="once", position=0)


def test_identical_answers_can_be_split_for_good(server):
    ann = server.start().tab("ann", "ben")
    assert ann.card["students"] == ["ada", "ben"]
    ann.change("split")
    ann.change("full")
    assert scores(server.course) == {"ben": 2}
    ann.ask("undo", id="undoing", step=ann.change("zero"))
    server.tab("ann", "ada").change("full")
    assert server.tab("bo", "ada").card["students"] == ["ada"]


def test_an_item_comes_off_an_automatic_mark_and_every_change_is_recorded(server):
    course, ann = server.course, server.start().tab("ann", "eve", "assign")
    item = {"position": None, "was": None, "now": {"points": -1, "text": "No  docstring."}}
    for _ in range(2):  # the second time, it has been done already
        ann.ask("rubric", id="adding", question="assign", edits=[item])
    with pytest.raises(Refused, match="The rubric was changed elsewhere"):
        ann.change("toggle", position=0)
    ann.open(to="here")
    step = ann.change("toggle", position=0)
    assert manual_marks(course, "assign") == {"eve": (4, "- No docstring. (-1)")}
    edit = {
        "position": 0,
        "was": ann.card["rubric"]["items"][0],
        "now": {"points": -2, "text": "No."},
    }
    server.tab("bo").ask("rubric", id="editing", question="assign", edits=[edit])
    with pytest.raises(Refused, match="no such change of yours"):
        server.tab("bo").ask("undo", id="not-bo's", step=step)
    ann.ask("undo", id="undoing", step=step)
    rows = [row for row in course.history() if row["who"] in ("ann", "bo")]
    assert [(row["who"], row["what"], row["to"]) for row in rows if row["what"] != "comment"] == [
        ("ann", "rubric item", "1. No docstring. (-1)"),
        ("ann", "marker's mark", "4"),
        ("bo", "rubric item", "1. No. (-2)"),
        ("bo", "marker's mark", "3"),
        ("ann", "marker's mark", ""),
    ]
    assert rows[-1]["why"] == "undo"


def test_a_second_marker_is_sent_the_same_whatever_the_first_mark(server):
    server.start(second_sample=9)
    ann, bo = server.tab("ann", "ada"), server.tab("bo")

    def everything_sent():
        sent = []
        for student in ("ada", "ben"):
            for view in ("second", PROSE_VIEW, f"student:{student}", "review", "settle"):
                sent += [bo.open(view, "here", card_of(WHY, student)), bo.work, bo.progress]
                sent += [bo.refresh()]
        return json.dumps(sent)

    ann.change("zero")
    after_zero = everything_sent()
    ann.change("full")
    ann.change("note", text="A secret.")
    assert everything_sent() == after_zero
    assert server.tab("ann").open("second") is None  # nobody second-marks their own

    ann.ask("leave")
    bo.open("second")
    step = bo.change("toggle", position=1)
    assert (bo.card["score"], bo.card["history"]) == (1, [])
    assert server.tab("cy", "ada").card["score"] is None
    bo.change("confirm")
    with pytest.raises(Refused, match="cannot be undone"):
        bo.ask("undo", id="too-late", step=step)
    assert "bo set the second mark to 1 (second marking)" in str(bo.card["history"])
    assert scores(server.course) == {"ada": 2, "ben": 2}


def test_a_disagreement_holds_the_mark_back_until_settled_and_is_reported(server, tmp_path):
    course = server.start(second_sample=9).course
    for student, first, second in [("ada", 2, 1), ("cat", 1, 1), ("fay", 2, 0), ("gus", 1, 0)]:
        server.tab("ann", student).change("typed", text=str(first))
        bo = server.tab("bo", student)
        bo.change("typed", text=str(second))
        bo.change("confirm")
    server.tab("bo", "eve").change("zero")
    assert [bool(course.awaiting(student)) for student in ("ada", "ben", "cat")] == [1, 1, 0]
    course.hand_in("gus", Book({WHY: "Something else."}), LATER)
    assert "fay: the answer to blobs-elbow-why changed after" in course.regrade()

    cy = server.tab("cy", "fay")
    counts = cy.progress["tabs"]
    assert (counts["settle"], counts[PROSE_VIEW]) == (3, 1)  # the resubmission is not a dispute
    cy.change("typed", text="1.5")
    assert (scores(course)["fay"], course.awaiting("fay")) == (1.5, set())
    assert course.history("fay")[-1]["why"] == "settled a disagreement"

    write_report(*course.opened, tmp_path / "report.html")
    section = (tmp_path / "report.html").read_text().split('id="markers"')[1].split("</section>")[0]
    text = " ".join(re.sub("<.*?>", " ", section).split())
    # The shares are 1, 1, 0.5 and 0.5 from ann, 0 from bo and 0.75 from cy.
    assert "ann 4 75% 62% 4 25% +50% bo 1 0% 62% 4 25% -50% cy 1 75% 62% 0" in text
    assert "4 of a sample of 5. The two marks were the same for 25%, and on average 50%" in text
    assert "still to settle: 1." in text


def test_a_fuller_attempt_is_shown_and_a_removed_student_is_not(server):
    course, ann = server.course, server.start().tab("ann")
    fuller = {"clustering.ipynb": bytes(Book({"inertia": SOLVED["inertia"]}))}
    write_tree(course.path / "attempts/gus/clustering/1", fuller)
    course.regrade()
    ann.open("review", "here", card_of("assign", "gus"))
    assert "clustering.ipynb, in another attempt" in ann.work
    assert "def inertia(" in ann.work
    with pytest.raises(Refused, match="not one of this student's files"):
        ann.ask("file", card=ann.card, file="../ada/clustering.ipynb")

    with course.gradebook() as gradebook:
        gradebook.remove_submission("clustering", "gus")
    ann.open(PROSE_VIEW)
    assert (ann.progress["total"], ann.progress["left"]) == (5, 5)


def test_edits_of_the_rubrics_file_are_taken_in_unless_they_would_change_marks(server):
    course, ann = server.course, server.start().tab("ann", "gus")

    def rubric():
        return ann.refresh()["card"]["rubric"]

    course.edit(RUBRICS, "Says that inertia keeps", "Sees that inertia keeps")
    assert rubric()["items"][0]["text"].startswith("Sees that")
    ann.open(to="here")
    ann.change("toggle", position=0)
    course.edit(RUBRICS, 'points = 1, text = "Sees that', 'points = 0.5, text = "Sees that')
    assert (rubric()["items"][0]["points"], rubric()["in_file"][0]["points"]) == (1, 0.5)
    ann.ask("rubric", id="keeping", question=WHY, edits=[])
    server.stop()
    server.start()
    assert (rubric()["in_file"], scores(course)) == (None, {"gus": 1})
    course.edit(RUBRICS, "points = 0.5", "points = ")
    assert "rubrics.toml" in ann.refresh()["progress"]["rubric_mistake"]


def status_of(url, body=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
    try:
        return urllib.request.urlopen(request).status
    except urllib.error.HTTPError as error:
        return error.code


def test_it_needs_a_key_that_is_not_withdrawn_and_its_own_site(server):
    root, key = server.start().address("bo").split("?key=")
    queries = ("", "?key=wrong", "?key=%C3%A9", f"?key={key}")
    assert [status_of(root + query) for query in queries] == [403, 403, 403, 200]

    def opening(view="review", **headers):
        return status_of(f"{root}api/open", {"tab": "a", "view": view, "to": "next"}, **headers)

    assert opening() == opening(x_key=key, origin="http://other.example") == 403
    assert opening(x_key=key, sec_fetch_site="same-site") == 403
    views = ("review", 7, "question:none", "student:none")
    assert [opening(view, x_key=key) for view in views] == [200, 400, 404, 404]
    for text in ("two", "nan", "-1"):
        with pytest.raises(Refused, match=r"is not a number|must be from 0 to 2"):
            server.tab("bo", "gus").change("typed", text=text)

    command.withdraw(*server.course.opened, "bo")
    assert opening(x_key=key) == status_of(f"{root}?key={key}") == 403
    assert Tab(server.address("ann")).open("review")
    with pytest.raises(UserError, match="bo has no address from you; these have: ann, cy"):
        command.withdraw(*server.course.opened, "bo")


def test_addresses_last_and_are_private(marked_course, monkeypatch, capsys):
    listening = []

    def look_and_stop(_app, listener):
        sockets = psutil.Process().net_connections()
        listening.extend(each.laddr.ip for each in sockets if each.fd == listener.fileno())

    def printed(**options):
        command.mark(*marked_course.opened, **options)
        return capsys.readouterr()

    monkeypatch.setattr(command, "serve", look_and_stop)
    team = printed(listed_markers=",".join(MARKERS)).out
    addresses = dict(re.findall(r"(\w+): (http://\S+)", team))
    [port] = set(re.findall(r"http://127.0.0.1:(\d+)/", team))
    assert len(set(addresses.values())) == 4
    assert f"ssh -N -L {port}:127.0.0.1:{port} " in team
    assert listening == ["127.0.0.1"]
    again = printed(listed_markers="bo", second_sample=2)
    assert addresses["bo"] in again.out
    assert "until you --withdraw it: ann, cy, di." in again.out
    assert "second marking: 2." in again.err

    key = addresses["ann"].partition("key=")[2].encode()
    files = (path for path in marked_course.path.rglob("*") if path.is_file())
    [secret] = [path for path in files if key in path.read_bytes()]
    assert stat.S_IMODE(os.stat(secret).st_mode) == 0o600

    with socket.create_server(("127.0.0.1", int(port))):
        alone = printed()
        assert f"The usual port, {port}, is taken" in alone.err
        assert alone.out.startswith("Mark at http://")
        with pytest.raises(UserError, match=r"choose another with --port\.$"):
            printed(port=int(port))
    assert current_user() in json.loads(secret.read_text())["keys"]
    for names in ("ann,,bo", "ann,Ann", "<b>"):
        with pytest.raises(UserError, match="name"):
            printed(listed_markers=names)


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
