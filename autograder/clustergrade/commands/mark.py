"""`clustergrade mark`: serve the marking page until Ctrl-C."""

import os

from ..content.assignment import Assignment
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..pages.marking.server import serve
from ..pages.marking.views import MarkingViews
from .terminal import say


def mark(course: Course, assignment: Assignment, port: int) -> None:
    with MarkStore(course, assignment) as mark_store:
        serve(MarkingViews(course, assignment, mark_store), port, _show_address)


def _show_address(port: int, key: str) -> None:
    say(f"Mark at http://127.0.0.1:{port}/?key={key}", "bold")
    if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        say(f"On this hub, with jupyter-server-proxy: {prefix}proxy/{port}/?key={key}")
    say("Every mark is saved as you make it. Press Ctrl-C to stop.")
