"""The parts that showing and changing marks both need, put together for one assignment."""

from ...content.assignment import Assignment
from ...core.errors import UserError
from ...gradebook.claims import Claims
from ...gradebook.course import Course
from ...gradebook.manual import ManualMarks
from ...gradebook.mark_store import MarkStore
from ...gradebook.rubric_file import RubricFile
from ...gradebook.second_marking import SecondMarks
from .answers import ClassAnswers
from .cards import Cards
from .lists import Lists


class MarkingParts:
    def __init__(self, course: Course, assignment: Assignment, mark_store: MarkStore) -> None:
        name = assignment.name
        self.course, self.assignment, self.mark_store = course, assignment, mark_store
        self.answers = ClassAnswers(assignment, mark_store)
        with mark_store.engine.connect() as db:
            self.answers.refresh(db)
        if not self.answers.results:
            raise UserError(f"Nothing has been graded yet; run `clustergrade grade {name}` first.")
        mark_store.refresh_marks()  # so that the history has what other programs have changed
        self.marks = ManualMarks(mark_store, assignment)
        self.seconds = SecondMarks(mark_store, self.marks, name)
        self.cards = Cards(name, self.answers, self.marks, self.seconds)
        self.lists = Lists(mark_store, self.answers, self.seconds)
        self.claims = Claims(name)
        self.rubric_file = RubricFile(mark_store, self.marks, assignment)
        self.rubric_file.take_in()
        for question in self.answers.written:
            self.answers.in_order(question)  # now, since it would hold up other markers' saving

    def draw_sample(self, size: int) -> int:
        """Sample each written question for second marking. Returns how many answers that makes."""
        with self.mark_store.transaction() as db:
            for question in self.answers.written:
                self.seconds.draw(db, question, self.answers.groups(question), size)
            return sum(not sampled.is_copy for sampled in self.seconds.sample(db).values())
