"""What the marking page shows. A card is one question, for students who are marked together."""

from base64 import b64encode
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from ...content.assignment import Assignment
from ...content.solutions import unmarked
from ...core.errors import UserError
from ...core.records import Result
from ...gradebook.attempts import set_aside
from ...gradebook.course import Course
from ...gradebook.folders import Folders
from ...gradebook.manual import Entry, ManualMarks
from ...gradebook.mark_store import MarkStore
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


class MarkingViews:
    def __init__(self, course: Course, assignment: Assignment, mark_store: MarkStore) -> None:
        self.assignment, self._course, self._mark_store = assignment, course, mark_store
        self.marks = ManualMarks(mark_store, assignment)
        self._folders = partial(Folders.of, course, assignment.name)
        self._tasks = {task.id: task for task in assignment.worksheet.tasks}
        self._models = assignment.solved
        self._cache: dict[str, tuple[str, Result]] = {}
        if not self._results():
            raise UserError(
                f"Nothing has been graded yet; run `clustergrade grade {assignment.name}` first."
            )

    def _results(self) -> dict[str, Result]:
        keys = self._mark_store.keys()
        stale = [
            student for student, key in keys.items() if self._cache.get(student, ("",))[0] != key
        ]
        for student in stale:
            if stored := self._mark_store.stored(student):
                self._cache[student] = (stored.key, stored.result)
        return {student: self._cache[student][1] for student in keys}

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
        tasks = [task for task in self.overview()["tasks"] if task["prose"]]
        return next(
            (f"question:{task['id']}" for task in sorted(tasks, key=lambda task: not task["left"])),
            "review",
        )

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
        groups: dict[tuple[str, object, str], dict[str, Entry]] = {}
        for student, entry in sorted(entries.items()):
            result = results[student]
            answer = result.questions[question].answer
            if answer or result.unmarked_files or entry.mark.manual is not None:
                # The same words may point to different pictures, files or notes.
                is_alone = (
                    "![" in answer
                    or result.unmarked_files
                    or result.notes not in answer
                    or result.flags
                )
                alone = student if is_alone else ""
                groups.setdefault(
                    (" ".join(answer.split()), (entry.decision, entry.mark), alone), {}
                )[student] = entry
        members = list(groups.values())
        return [
            self.card(question, members[index])
            for index in similar_together([key[0] for key in groups])
        ]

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
        others = set_aside(self._course, self.assignment.name, student)
        folders = {"": self._folders(student).submitted} | {f"{a.name}/": a.folder for a in others}
        room = MAX_ATTACHED
        for prefix, folder in folders.items() if found else ():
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
        beside = (
            self.assignment.rubrics[question].beside if question in self.assignment.rubrics else []
        )
        prompts = [
            cell.source
            for cell in worksheet.cells
            if cell.question == question and cell.kind == "text"
        ]
        reasons = reasons_for(
            task, self.marks.entries(question, student)[student].mark, worksheet, result
        )
        shown = flags_held_by(task, worksheet, result) if reasons else []
        flags = submission_flags(worksheet, result) + question_flags(task, result)
        return {
            "html": templates("marking")
            .get_template("work.html")
            .render(
                task=task,
                result=result,
                saved=saved,
                reasons=reasons,
                other_flags=[each.for_staff for each in flags if each not in shown],
                files=self._unmarked_files(student, result) if task.prose or reasons else {},
                notes=result.notes
                if task.prose and result.notes not in result.questions[question].answer
                else "",
                verdict="" if task.prose else verdict(task, result),
                prompt="".join(prompts[-1:]).partition("\n")[2],
                model=unmarked(self._models[question]),
                beside=[self._tasks[id] for id in beside],
            )
        }
