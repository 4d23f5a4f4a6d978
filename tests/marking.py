"""The marking page's server in a thread of the tests' own process, and ways to look at its marks."""

import threading
from contextlib import contextmanager
from functools import partial

from benchmarks.team import Tab
from clustergrade.commands.mark import regrade
from clustergrade.gradebook.mark_store import MarkStore
from clustergrade.gradebook.markers import Markers
from clustergrade.pages.marking import protocol
from clustergrade.pages.marking.parts import MarkingParts
from clustergrade.pages.marking.server import application, listen, server_for
from clustergrade.pages.marking.views import MarkingViews

WHY = "blobs-elbow-why"
PROSE_VIEW = f"question:{WHY}"


class Server:
    """It can be stopped and started again, on the same port."""

    def __init__(self, course):
        self.course = course
        self._markers = Markers(course.opened[0], course.name)
        self._keys = self._markers.admit(["ann", "bo", "cy"])
        self._port, self._thread = 0, None

    def start(self, second_sample=0):
        course, assignment = self.course.opened
        self._store = MarkStore(course, assignment)
        parts = MarkingParts(course, assignment, self._store)
        if second_sample:
            parts.draw_sample(second_sample)
        listener = listen(self._port)
        self._port = listener.getsockname()[1]
        self._server = server_for(
            application(parts, self._markers, partial(regrade, course, assignment))
        )
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()
        self.tab("ann").ask("leave")  # this waits until it is serving
        return self

    def stop(self):
        if self._thread:
            self._server.should_exit = self._server.force_exit = True
            self._thread.join()
            self._store.engine.dispose()
            self._thread = None

    def address(self, marker):
        return f"http://127.0.0.1:{self._port}/?key={self._keys[marker]}"

    def tab(self, marker, student=None, question=WHY):
        """A tab without a browser, open at that student's answer if one is named."""
        tab = Tab(self.address(marker))
        if student:
            tab.open(f"question:{question}", "here", card_of(question, student))
        return tab


def card_of(question, student):
    return {"answer": [question, student], "students": [student], "version": ""}


def manual_marks(course, question=WHY):
    """The scores that nbgrader's own API finds, with their comments."""
    found = {}
    with course.gradebook() as gradebook:
        cell = question if question.endswith("-why") else f"check-{question}"
        for submission in gradebook.assignment_submissions(course.name):
            where = (course.name, course.name, submission.student_id)
            score = gradebook.find_grade(cell, *where).manual_score
            comment = gradebook.find_comment(question, *where).manual_comment
            if score is not None or comment:
                found[submission.student_id] = (score, comment)
    return found


def scores(course, question=WHY):
    return {student: score for student, (score, _) in manual_marks(course, question).items()}


@contextmanager
def opening_cards(course):
    """Give a function that opens a card with no server, and returns what the page would be sent."""
    opened, assignment = course.opened
    with MarkStore(opened, assignment) as store:
        views = MarkingViews(MarkingParts(opened, assignment, store))

        def open_card(question, student):
            shown = protocol.Shown(protocol.Answer(question, student), [student], "")
            return views.open("ann", protocol.Open("tab", f"question:{question}", "here", shown))

        yield open_card
