"""The class's results, kept in memory, and which written answers are the same."""

from collections import defaultdict
from collections.abc import KeysView

import sqlalchemy as sql

from ...content.assignment import Assignment
from ...core.files import digest
from ...core.records import Result
from ...gradebook import store
from ...gradebook.mark_store import MarkStore
from ...gradebook.marking_tables import Answer
from .order import similar_together


class ClassAnswers:
    """Call `refresh` to take in whatever has been graded since."""

    def __init__(self, assignment: Assignment, mark_store: MarkStore) -> None:
        self._assignment, self._mark_store = assignment, mark_store
        self.tasks = {task.id: task for task in assignment.worksheet.tasks}
        self.written = [task.id for task in self.tasks.values() if task.prose and task.points]
        self.results: dict[str, Result] = {}
        self._keys: dict[str, str] = {}
        # By question, and then by student: a digest of all that a marker goes by. Blanks have none.
        self._likeness: dict[str, dict[str, str]] = {question: {} for question in self.written}
        self._order: dict[str, list[str]] = {question: [] for question in self.written}

    def refresh(self, db: sql.Connection) -> None:
        keys = store.keys(db, self._assignment.name)
        present = keys.keys() & self._mark_store.students_with_marks(db)
        for student in self.results.keys() - present:  # removed with nbgrader
            del self.results[student], self._keys[student]
            for likeness in self._likeness.values():
                likeness.pop(student, None)
        for student in present:
            if self._keys.get(student) != keys[student]:
                self.reload(db, student)

    def reload(self, db: sql.Connection, student: str) -> None:
        """Read one result again, as it can gain a flag while its key stays the same."""
        stored = store.load(db, self._assignment.name, student)
        # Work that was graded before a question was added must be graded again first.
        if stored and stored.result.questions.keys() >= self.tasks.keys():
            self._keys[student], self.results[student] = stored.key, stored.result
            self._note_likeness(student, stored.result)

    def writers(self, question: str) -> KeysView[str]:
        """Return who has anything for a person to read, if it is a written question."""
        return self._likeness.get(question, {}).keys()

    def is_written(self, answer: Answer) -> bool:
        return answer.student in self.writers(answer.question)

    def in_order(self, question: str) -> list[str]:
        """Return who answered a written question, with similar answers together.

        Work that is graded later goes at the end, so that nobody's place moves while they mark.
        """
        order, answered = self._order[question], self._likeness[question]
        if newcomers := answered.keys() - set(order):
            groups = [group for group in self.groups(question) if not newcomers.isdisjoint(group)]
            texts = [self.results[group[0]].questions[question].answer for group in groups]
            for index in similar_together(texts):
                order += [student for student in groups[index] if student in newcomers]
        return [student for student in order if student in answered]

    def groups(self, question: str) -> list[list[str]]:
        """Return the students who gave each different answer to a written question."""
        groups = defaultdict(list)
        for student, likeness in sorted(self._likeness[question].items()):
            groups[likeness].append(student)
        return list(groups.values())

    def twins(self, answer: Answer) -> list[str]:
        """Return everyone who gave this very answer, its own student included."""
        if not self.is_written(answer):
            return [answer.student]
        likeness = self._likeness[answer.question]
        own = likeness[answer.student]
        return sorted(student for student, other in likeness.items() if other == own)

    def _note_likeness(self, student: str, result: Result) -> None:
        for question in self.written:
            if result.questions[question].answer or result.unmarked_files:
                self._likeness[question][student] = self._digest(question, student, result)
            else:
                self._likeness[question].pop(student, None)

    def _digest(self, question: str, student: str, result: Result) -> str:
        """The same words may be right beside one student's other answers, and wrong beside another's.

        They may also point to different pictures, files or notes, or come with a flag.
        """
        answer = result.questions[question].answer
        has_other_notes = result.notes not in answer
        if "![" in answer or has_other_notes or result.unmarked_files or result.flags:
            return digest([student])
        rubric = self._assignment.rubrics.get(question)
        shown = [result.questions[id] for id in (question, *(rubric.beside if rubric else ()))]
        return digest(
            (each.answer.split(), each.fraction, [outcome.exhibits for outcome in each.outcomes])
            for each in shown
        )
