"""Four markers at once on a graded class, with the server killed half-way.

    python -m benchmarks.team COURSE

It marks a copy of the course, and `large_class` runs it on 1,000 students. The markers ask the
server what the page would, and the marks that they were told were saved are then checked against
the gradebook and the history.
"""

import argparse
import http.client
import json
import math
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from clustergrade.content.assignment import Assignment
from clustergrade.gradebook.course import Course
from clustergrade.gradebook.history import What, as_text
from clustergrade.gradebook.mark_store import MarkStore

from .timing import ENVIRONMENT, show

MARKERS = ("ann", "bo", "cy", "di")
PATIENCE = 120  # seconds for which a marker waits for the server to come back
Json = dict[str, Any]


class Refused(Exception):
    """The arguments are the reply's status and its reason."""


class Tab:
    """One marker's browser tab, without the browser."""

    def __init__(self, address: str) -> None:
        url = urlsplit(address)
        self._server, self._key = url.netloc, url.query.removeprefix("key=")
        self._id = uuid.uuid4().hex
        self.view, self.work = "", ""
        self.card: Any = None
        self.progress: Json = {}
        self.seconds: float | None = None  # that the last request took, unless it was sent twice

    def ask(self, api: str, **body: object) -> Json:
        """Send a request again and again until the server answers, as the page does."""
        encoded, started = json.dumps({"tab": self._id, **body}), time.monotonic()
        is_first_try = True
        while True:
            try:
                with closing(http.client.HTTPConnection(self._server, timeout=PATIENCE)) as link:
                    link.request("POST", f"/api/{api}", encoded, {"x-key": self._key})
                    response = link.getresponse()
                    reply: Json = json.load(response)
                break
            except ConnectionError, http.client.HTTPException:
                if time.monotonic() > started + PATIENCE:
                    raise
                is_first_try = False
                time.sleep(0.1)
        self.seconds = time.monotonic() - started if is_first_try else None
        if response.status != 200:
            raise Refused(response.status, reply["error"])
        return reply

    def open(self, view: str | None = None, to: str = "next", card: Json | None = None) -> Any:
        """Move from the card in view or, if a view is named, from `card` or that list's start."""
        start = card if view else self.card
        self.view = view or self.view
        reply = self.ask("open", view=self.view, to=to, card=start)
        self.card, self.work, self.progress = reply["card"], reply["work"], reply["progress"]
        return self.card

    def change(self, kind: str, step: str = "", **details: object) -> str:
        """Act on the card in view. Returns the step's id, by which it can be undone."""
        step, rubric = step or uuid.uuid4().hex, self.card["rubric"]["version"]
        asked = {"view": self.view, "card": self.card, "action": {"kind": kind, **details}}
        self.card = self.ask("change", id=step, rubric=rubric, **asked)["card"]
        return step

    def refresh(self) -> Json:
        return self.ask("refresh", view=self.view, card=self.card)


@contextmanager
def serving(
    course: Path, environment: Mapping[str, str]
) -> Iterator[tuple[dict[str, str], subprocess.Popen[str]]]:
    """Run `mark` for the four markers, and give their addresses. It is killed afterwards."""
    command = ["clustergrade", "mark", "clustering", "--markers", ",".join(MARKERS)]
    with subprocess.Popen(
        command, cwd=course, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            lines = "".join(server.stdout.readline() for _ in MARKERS)
            yield dict(re.findall(r"(\w+): (http://\S+)", lines)), server
        finally:
            server.kill()


@dataclass
class Told:
    """What the markers were told had been saved, and how long they waited."""

    # The marker, the score and the comment's last line, by question and student.
    marks: list[tuple[tuple[str, str], tuple[str, float, str]]] = field(default_factory=list)
    saves: list[float] = field(default_factory=list)
    moves: list[float] = field(default_factory=list)


def _mark_all(
    marker: str,
    tab: Tab,
    questions: list[str],
    pause: float,
    stop_after: float,
    told: Told,
    done: threading.Semaphore,
) -> None:
    """Tick, untick and comment. A toggle that was made twice, or lost, changes the score."""
    rng = random.Random(marker)

    def timed(waits: list[float]) -> None:
        if tab.seconds is not None:
            waits.append(tab.seconds)
        time.sleep(rng.uniform(0, 2 * pause))

    for question in questions:
        tab.open(f"question:{question}")
        while tab.card and len(told.marks) < stop_after:
            timed(told.moves)
            items = tab.card["rubric"]["items"]
            positions = rng.choices(range(len(items)), k=rng.choice([1, 3]))
            for position in positions:
                tab.change("toggle", position=position)
                timed(told.saves)
            note = f"From {marker}, {rng.random():.6f}."
            tab.change("note", text=note)
            timed(told.saves)
            ticked = [position for position, times in Counter(positions).items() if times % 2]
            score = sum(items[position]["points"] for position in ticked)
            for student in tab.card["students"]:
                told.marks.append(((question, student), (marker, score, note)))
            done.release()
            tab.refresh()
            tab.open()


def mark_as_a_team(
    course: Path,
    questions: list[str],
    kill_after: int,
    pause: float = 0,
    stop_after: float = math.inf,
    environment: Mapping[str, str] = ENVIRONMENT,
) -> Told:
    """`pause` is a marker's mean time between two keys. The other two numbers count answers."""
    told, done = Told(), threading.Semaphore(0)
    with ThreadPoolExecutor(len(MARKERS)) as pool:
        with serving(course, environment) as (addresses, _):
            tabs = {marker: Tab(address) for marker, address in addresses.items()}
            tabs[MARKERS[0]].ask("leave")  # this waits until the server is ready
            markers = [
                pool.submit(_mark_all, marker, tab, questions, pause, stop_after, told, done)
                for marker, tab in tabs.items()
            ]
            for _ in range(kill_after):
                if not done.acquire(timeout=PATIENCE):
                    break
        with serving(course, environment):
            for marker in markers:
                marker.result()
    return told


def faults(course: Path, questions: list[str], told: Told) -> list[str]:
    """Return each way in which the gradebook, the history and what the markers were told differ."""
    store = MarkStore(Course.open(course), Assignment(course, "clustering"))
    with store, store.engine.connect() as db:
        marks = {question: store.question_marks(db, question) for question in questions}
        history = store.history.entries(db)
        # Work that could not be graded is left for review, and is in no question's list.
        ungraded = {
            student
            for student in marks[questions[0]]
            if (stored := store.stored(student)) and stored.result.ungraded
        }
    found = []
    latest: dict[tuple[str, str, What], tuple[str, str]] = {}  # who gave each value, and the value
    for entry in history:
        student, question, what, before, after = entry.change
        if student and before != latest.get((question, student, what), ("", ""))[1]:
            found.append(f"the history has a gap before {entry}")
        latest[question, student, what] = entry.who, after
    expected = dict(told.marks)
    if len(expected) < len(told.marks):
        found.append("an answer was given to two markers")
    for question in questions:
        for student, mark in marks[question].items():
            marker, score, note = expected.get((question, student), ("", None, ""))
            recorded = [
                latest.get((question, student, what), ("", ""))
                for what in (What.MANUAL, What.COMMENT)
            ]
            last_line = mark.comment.rpartition("\n")[2]
            if (mark.manual, last_line, mark.awaits_person) != (score, note, student in ungraded):
                found.append(f"{student}'s {question} is {mark}, and should be {score}, {note!r}")
            if recorded != [(marker, as_text(score)), (marker, mark.comment)]:
                found.append(f"the history of {student}'s {question} ends with {recorded}")
    return found


def time_team(course: Path) -> None:
    """Each pace has a question of its own. A person's would take too long for the whole class."""
    tasks = Assignment(course, "clustering").worksheet.tasks
    questions = [task.id for task in tasks if task.prose]
    students = len(Course.open(course).students("clustering"))
    paces = [(1.0, min(100, students)), (0.15, students), (0.0, students)]
    for question, (pause, answers) in zip(questions, paces, strict=False):
        told = mark_as_a_team(course, [question], answers // 2, pause, answers)
        print(f"Four markers, {pause} s a key: {len(told.marks)} answers, {len(told.saves)} saves")
        for name, waits in (("save", told.saves), ("next", told.moves)):
            show(f"  {name}, median", 1000 * statistics.median(waits), "ms")
            show(f"  {name}, 99th percentile", 1000 * statistics.quantiles(waits, n=100)[-1], "ms")
            show(f"  {name}, worst", 1000 * max(waits), "ms")
        if answers < students:
            continue
        if found := faults(course, [question], told):
            raise SystemExit("\n".join(found))
        print("  every mark is as its marker was told, in the gradebook and in the history")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path, help="with `clustering` graded, and not yet marked")
    course = parser.parse_args().course
    with tempfile.TemporaryDirectory() as folder:
        time_team(shutil.copytree(course, Path(folder, course.name)))


if __name__ == "__main__":
    main()
