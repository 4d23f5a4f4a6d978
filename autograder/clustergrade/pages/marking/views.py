"""What the marking page shows. A card is one question, for students who are marked together."""

from base64 import b64encode
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from ...content.assignment import Assignment
from ...content.solutions import unmarked
from ...core.errors import UserError
from ...core.records import Result
from ...gradebook.attempts import set_aside
from ...gradebook.course import Course
from ...gradebook.folders import Folders
from ...gradebook.manual import Entry, ManualMarks
from ...gradebook.mark_store import MarkStore
from ...gradebook.store import Stored
from ...grading.scores import (
    flags_held_by,
    is_flagged,
    question_flags,
    reasons_for,
    submission_flags,
    verdict,
)
from ...intake.choose import read_submission
from ...intake.folder import MB, Unreadable, read_files
from ..rendering import templates
from .order import similar_together

Json = dict[str, Any]
MAX_ATTACHED = 20 * MB  # of one student's files, in one page


class _SameCard(NamedTuple):
    words: str
    marking: object
    owner: str  # empty unless the card cannot be shared


def _needs_own_card(answer: str, result: Result) -> bool:
    """The same words may point to different pictures, files or notes, or come with a flag."""
    has_other_notes = result.notes not in answer
    return "![" in answer or has_other_notes or bool(result.unmarked_files or result.flags)


class MarkingViews:
    def __init__(self, course: Course, assignment: Assignment, mark_store: MarkStore) -> None:
        self.assignment, self._course, self._mark_store = assignment, course, mark_store
        self.marks = ManualMarks(mark_store, assignment)
        self._folders = partial(Folders.of, course, assignment.name)
        self._tasks = {task.id: task for task in assignment.worksheet.tasks}
        self._models = assignment.solved
        self._cache: dict[str, Stored] = {}
        if not self._results():
            raise UserError(
                f"Nothing has been graded yet; run `clustergrade grade {assignment.name}` first."
            )

    def _results(self) -> dict[str, Result]:
        keys = self._mark_store.keys()
        for student, key in keys.items():
            is_current = student in self._cache and self._cache[student].key == key
            if not is_current and (stored := self._mark_store.stored(student)):
                self._cache[student] = stored
        return {student: self._cache[student].result for student in keys}

    def overview(self) -> Json:
        waiting, flagged = self._mark_store.waiting()
        tasks = [
            {
                "id": id,
                "number": task.number,
                "title": task.title,
                "prose": task.prose,
                "left": waiting.get(id, 0),
            }
            for id, task in self._tasks.items()
            if task.points
        ]
        return {"tasks": tasks, "flagged": flagged}

    def first_view(self) -> str:
        """The first written question with answers left to mark, or else the first, or the flags."""
        written = [task for task in self.overview()["tasks"] if task["prose"]]
        unfinished = [task for task in written if task["left"]]
        candidates = unfinished or written
        return f"question:{candidates[0]['id']}" if candidates else "review"

    def cards(self, view: str) -> Json:
        """`view` is "review", "student:ID" or "question:ID"."""
        kind, _, which = view.partition(":")
        if kind == "question":
            cards = self._across_the_class(which)
        elif kind == "student":
            cards = [
                self.card(id, entries)
                for id in self._tasks
                if (entries := self.marks.entries(id, which))
            ]
        else:
            cards = self._queue()
        return {"cards": cards} | self.state({card["question"] for card in cards})

    def state(self, questions: set[str]) -> Json:
        schemes = {id: self.marks.scheme(id) for id in questions}
        rubrics = {
            id: {
                "points": scheme.points,
                "version": scheme.version,
                "items": [{"points": item.points, "text": item.text} for item in scheme.items],
            }
            for id, scheme in schemes.items()
        }
        return {"rubrics": rubrics} | self.overview()

    def card(self, question: str, entries: dict[str, Entry]) -> Json:
        first = next(iter(entries.values()))
        return {
            "question": question,
            "versions": {student: entry.version for student, entry in entries.items()},
            "decision": asdict(first.decision),
            "score": first.mark.score,
            "automatic": first.mark.automatic,
            "waiting": first.mark.awaits_person,
        }

    def _across_the_class(self, question: str) -> list[Json]:
        entries, results = self.marks.entries(question), self._results()
        if not self._tasks[question].prose:
            lowest_first = sorted(entries, key=lambda student: entries[student].mark.automatic or 0)
            return [self.card(question, {student: entries[student]}) for student in lowest_first]
        # Students share a card if they wrote the same words and have the same mark so far.
        groups: dict[_SameCard, dict[str, Entry]] = {}
        for student, entry in sorted(entries.items()):
            result = results[student]
            answer = result.questions[question].answer
            if answer or result.unmarked_files or entry.mark.manual is not None:
                owner = student if _needs_own_card(answer, result) else ""
                key = _SameCard(" ".join(answer.split()), (entry.decision, entry.mark), owner)
                groups.setdefault(key, {})[student] = entry
        members = list(groups.values())
        order = similar_together([key.words for key in groups])
        return [self.card(question, members[index]) for index in order]

    def _queue(self) -> list[Json]:
        cards = []
        for student, marks in sorted(self._mark_store.refresh_marks().items()):
            ungraded = all(mark.automatic is None for mark in marks.questions.values())
            flagged = [
                id
                for id, mark in marks.questions.items()
                if is_flagged(self._tasks[id], mark) or (ungraded and mark.awaits_person)
            ]
            cards += [
                self.card(id, entries)
                for id in flagged
                if (entries := self.marks.entries(id, student))
            ]
        return cards

    def _unmarked_files(self, student: str, result: Result) -> dict[str, str]:
        """Each file that only a person can read, in base64 if it is small enough for the page."""
        found = dict.fromkeys(result.unmarked_files, "")
        if not found:
            return {}
        others = set_aside(self._course, self.assignment.name, student)
        folders = {"": self._folders(student).submitted} | {f"{a.name}/": a.folder for a in others}
        room = MAX_ATTACHED
        for prefix, folder in folders.items():
            with suppress(Unreadable):
                for file in read_files(folder):
                    if prefix + file.name in found and len(file.data) <= room:
                        found[prefix + file.name] = b64encode(file.data).decode()
                        room -= len(file.data)
        return found

    def work(self, question: str, student: str) -> Json:
        """The HTML of an answer, and of all that the marker needs beside it."""
        task, worksheet = self._tasks[question], self.assignment.worksheet
        if not (stored := self._mark_store.stored(student)):
            raise KeyError(student)
        result = stored.result
        saved = read_submission(self._folders(student).notebook, self.assignment)
        rubric = self.assignment.rubrics.get(question)
        texts = [
            cell for cell in worksheet.cells if (cell.question, cell.kind) == (question, "text")
        ]
        _heading, _, prompt = (texts[-1].source if texts else "").partition("\n")
        mark = self.marks.entries(question, student)[student].mark
        reasons = reasons_for(task, mark, worksheet, result)
        among_reasons = flags_held_by(task, worksheet, result) if reasons else []
        flags = submission_flags(worksheet, result) + question_flags(task, result)
        has_other_notes = task.prose and result.notes not in result.questions[question].answer
        page = templates("marking").get_template("work.html")
        html = page.render(
            task=task,
            result=result,
            saved=saved,
            reasons=reasons,
            other_flags=[flag.for_staff for flag in flags if flag not in among_reasons],
            files=self._unmarked_files(student, result) if task.prose or reasons else {},
            notes=result.notes if has_other_notes else "",
            verdict="" if task.prose else verdict(task, result),
            prompt=prompt,
            model=unmarked(self._models[question]),
            beside=[self._tasks[id] for id in rubric.beside] if rubric else [],
        )
        return {"html": html}
