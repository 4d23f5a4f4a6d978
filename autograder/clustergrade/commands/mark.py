"""`clustergrade mark`: give out the markers' addresses, and serve the marking page until Ctrl-C."""

import os
import socket
import subprocess
import sys
from functools import partial

from ..content.assignment import Assignment
from ..core.errors import UserError
from ..gradebook.course import Course
from ..gradebook.history import current_user
from ..gradebook.mark_store import MarkStore
from ..gradebook.markers import Markers, marker_names
from ..pages.marking.parts import MarkingParts
from ..pages.marking.server import application, listen, serve
from .terminal import command_line, note, say


def mark(
    course: Course,
    assignment: Assignment,
    port: int = 0,
    listed_markers: str | None = None,
    second_sample: int | None = None,
) -> None:
    """`port` 0 means the one that was used before. With no markers, the current user marks."""
    names = [current_user()] if listed_markers is None else marker_names(listed_markers)
    markers = Markers(course, assignment.name)
    with MarkStore(course, assignment) as mark_store:
        parts = MarkingParts(course, assignment, mark_store)
        with _listen(markers, port) as listener:
            if second_sample is not None:
                drawn = parts.draw_sample(second_sample)
                note(f"Different answers in the sample for second marking: {drawn}.")
            keys = markers.admit(names)
            _show_addresses(keys, listener.getsockname()[1], is_team=listed_markers is not None)
            if others := [name for name in markers.names if name not in keys]:
                say(f"These also have an address, until you --withdraw it: {', '.join(others)}.")
            _warn_of_rubrics(parts)
            say("Every mark is saved as you make it. Press Ctrl-C to stop.")
            serve(application(parts, markers, partial(regrade, course, assignment)), listener)


def withdraw(course: Course, assignment: Assignment, listed_markers: str) -> None:
    names = marker_names(listed_markers)
    Markers(course, assignment.name).withdraw(names)
    say(f"Withdrawn, even if `mark` is running: {', '.join(names)}. Their marks stay.")


def regrade(course: Course, assignment: Assignment, student: str) -> None:
    """Run `grade` for one student, in a process of its own so that marking can go on."""
    arguments = ["grade", assignment.name, f"--course={course.root}", f"--student={student}"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "clustergrade", *arguments],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise UserError(
            f"The file is chosen, but has not been graded; run `clustergrade grade "
            f"{assignment.name}`. {done.stderr.strip()[-500:]}"
        )


def _listen(markers: Markers, port: int) -> socket.socket:
    """Use the same port as before if possible, since it is part of every address."""
    usual = markers.port
    try:
        listener = listen(port or usual)
    except UserError:
        if port or not usual:
            raise
        note(
            f"The usual port, {usual}, is taken, so addresses have another this time. If no other "
            "`mark` of yours has it, withdraw the old addresses, whose keys would go to whatever has."
        )
        return listen(0)
    markers.remember_port(listener.getsockname()[1])
    return listener


def _show_addresses(keys: dict[str, str], port: int, is_team: bool) -> None:
    prefix = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    for name, key in keys.items():
        label = f"{name}:" if is_team else "Mark at"
        say(f"{label} http://127.0.0.1:{port}/?key={key}", "bold")
        if prefix:
            say(f"On this hub, with jupyter-server-proxy: {prefix}proxy/{port}/?key={key}")
    if is_team:
        say("Send each marker only their own address: whoever has it marks in their name.")
    login = f"{'LOGIN' if is_team else current_user()}@{socket.gethostname()}"
    tunnel = command_line("ssh", "-N", "-L", f"{port}:127.0.0.1:{port}", login)
    say(f"From another computer, first run: {tunnel}")


def _warn_of_rubrics(parts: MarkingParts) -> None:
    if undecided := parts.rubric_file.undecided:
        note(
            f"rubrics.toml differs from the rubric in use for {', '.join(undecided)}. "
            "To take it in or pass it over, edit that rubric on the page."
        )
