"""How often the search for edits names the line of a one-line slip, and how long it takes.

The solutions and slips in `unseen/slips-*.toml` are model-written, from the students' notebooks alone.
"""

import os

from clustergrade.sandbox.host.launcher import ONE_THREAD, Launcher, Sandbox

# A worker that is forked after a library has started threads can wait for them for ever.
os.environ.update(ONE_THREAD)

import statistics
import sys
import time
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.core.records import Edit
from clustergrade.grading.pool import Pool
from clustergrade.grading.proof import grade_answers

SETS = sorted((Path(__file__).parent / "unseen").glob("slips-*.toml"))


@dataclass(frozen=True)
class Slip:
    question: str
    name: str
    source: str
    right: str
    wrong: str
    lines: range  # two, if the slip is a stray line after the right one

    def is_named_by(self, edit: Edit) -> bool:
        last = edit.line + edit.was.count("\n")
        return edit.line < self.lines.stop and self.lines.start <= last


def read_slips(path: Path) -> list[Slip]:
    slips = []
    for solution in tomllib.loads(path.read_text("utf-8"))["solution"]:
        lines = solution["source"].strip("\n").split("\n")
        for number, slip in enumerate(solution["slips"], 1):
            place, wrong = lines.index(slip["right"]), slip["wrong"].split("\n")
            source = "\n".join([*lines[:place], *wrong, *lines[place + 1 :]])
            at_fault = [n for n, line in enumerate(wrong, place + 1) if line != slip["right"]]
            name, span = f"{solution['name']} {number}", range(at_fault[0], at_fault[-1] + 1)
            slips.append(
                Slip(solution["question"], name, source, slip["right"], slip["wrong"], span)
            )
    return slips


def _search(slip: Slip, assignment: Assignment, launcher: Launcher) -> tuple[list[Edit], float]:
    """Return the edits, and how many seconds longer grading takes for looking for them."""
    seconds = []
    for find_edits in False, True:
        started = time.perf_counter()
        answers = {slip.question: slip.source}
        result = grade_answers(answers, answers, assignment, launcher, find_edits=find_edits)
        seconds.append(time.perf_counter() - started)
    return result.questions[slip.question].edits, seconds[1] - seconds[0]


def measure(path: Path) -> None:
    slips, seconds = read_slips(path), []
    counts: Counter[str] = Counter()
    for name in assignment_names(SHIPPED):
        assignment = Assignment(SHIPPED, name)
        own = [slip for slip in slips if slip.question in assignment.questions]
        with Sandbox(isolate=None) as sandbox:
            for slip, (edits, took) in Pool(assignment, sandbox).map(_search, own):
                is_right = all(map(slip.is_named_by, edits))
                verdict = "none" if not edits else "right" if is_right else "wrong"
                counts[verdict] += 1
                seconds.append(took)
                if verdict != "right":
                    named = [edit.was.strip() for edit in edits]
                    print(f"{verdict}: {slip.name}: {slip.wrong.strip()!r} {named or ''}")
    print(
        f"{path.name}: of {len(slips)} slips, the right line in {counts['right']}, a wrong one in "
        f"{counts['wrong']} and none in {counts['none']}. The search takes a median of "
        f"{statistics.median(seconds):.2f} s, and at most {max(seconds):.1f} s."
    )


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or SETS:
        measure(path)
