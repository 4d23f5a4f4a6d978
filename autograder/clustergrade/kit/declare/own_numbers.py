"""`declare.own` and `declare.student_id`: questions on numbers drawn from the id that is typed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from ..faults import Fault, Skipped, Unanswered
from ..personal import EXAMPLE_ID, id_and_edition_in, typed_id
from ..pictures import Picture, Table
from ..runtime import editions
from ..runtime.questions import Check, Question, gathered_so_far, gathering
from ..runtime.student import Student

Declarations = TypeVar("Declarations", bound=Callable[..., object])
_STRANGERS = [f"stranger-{number}" for number in range(20)]
_TYPE_YOURS = "Type yours, and run the cells below again: your numbers will change."


def own(
    numbers: Callable[[str], Any], *, show: Callable[..., Table | Picture] | None = None
) -> Callable[[Declarations], Declarations]:
    """Make the declarations in a function anew for each student, from `numbers(their id)`.

    The function is called on those numbers, as is `show`. docs/declarations.md has an example.
    """
    if not callable(numbers):
        raise TypeError("give `declare.own` the function that draws the numbers from an id")

    def declare(declarations: Declarations) -> Declarations:
        draws = _Draws(numbers, declarations, show)
        parts = draws.parts(EXAMPLE_ID, editions.current())
        if not parts:
            raise ValueError(f"`{declarations.__name__}` declares nothing")
        for place, part in enumerate(parts):
            checks = [
                replace(check, function=_OwnCheck(draws, part.id, place, step))
                for step, check in enumerate(part.checks)
            ]
            # The assignment gathers this copy. Its stand-in, which holds no key, is the example's.
            replace(part, checks=checks)
        return declarations

    return declare


class _Draws:
    """One function of declarations, and what it makes of any student's numbers."""

    def __init__(
        self,
        numbers: Callable[[str], Any],
        declarations: Callable[..., object],
        show: Callable[..., Table | Picture] | None,
    ) -> None:
        self._numbers, self._declarations, self._show = numbers, declarations, show
        self.parts = lru_cache(maxsize=4)(self._parts)  # a student's checks come together

    def _drawn(self, student_id: str) -> tuple[Any, ...]:
        drawn = self._numbers(student_id or EXAMPLE_ID)
        return drawn if isinstance(drawn, tuple) else (drawn,)

    def _parts(self, student_id: str, edition: str) -> list[Question]:
        with editions.using(edition), gathering() as parts:
            self._declarations(*self._drawn(student_id))
        return parts

    def show_to(self, student: Student) -> None:
        if self._show:
            student.show(self._show(*self._drawn(student.typed_id)))


@dataclass(frozen=True)
class _OwnCheck:
    draws: _Draws
    question: str
    place: int  # of its declaration, among those that the function makes
    step: int  # its place among that declaration's checks

    def __call__(self, student: Student) -> None:
        drawn_with = typed_id(student), editions.current()
        self.draws.show_to(student)
        try:
            self.check_for(*drawn_with).function(student)
        except Unanswered:
            raise
        except Fault:
            saved = id_and_edition_in(student.printed(self.question))
            if saved and saved != drawn_with and _passes(self.check_for(*saved), student):
                return  # saved output earns no mark, so this only asks a person to look
            self._refuse_the_examples_answers(student)
            raise

    def check_for(self, student_id: str, edition: str) -> Check:
        return self.draws.parts(student_id, edition)[self.place].checks[self.step]

    def _refuse_the_examples_answers(self, student: Student) -> None:
        def all_right_for(student_id: str) -> bool:
            parts = self.draws.parts(student_id, editions.current())
            checks = [check for part in parts if part.id == self.question for check in part.checks]
            return all(_passes(check, student) for check in checks)

        # Answers that suit other ids too, as a choice among three does, may be a mere guess.
        if all_right_for(EXAMPLE_ID) and not any(map(all_right_for, _STRANGERS)):
            seen = "Your answers are right for the example's numbers, and not for your own."
            hint = "Your numbers changed when you typed your id."
            raise Fault("example-numbers", seen, hint, review="the example's numbers were used")


def _passes(check: Check, student: Student) -> bool:
    try:
        check.function(student)
    except (Fault, Skipped):
        return False
    return True


def student_id(question: str, *, needed_for: Collection[str] = ()) -> Question:
    """Require an id of the student's own in `student_id`.

    A blank is flagged once any question under `own` is answered, or any variable in `needed_for`.
    """
    everything = gathered_so_far()  # later declarations are added to this same list

    def check(student: Student) -> None:
        checks = [check.function for part in everything for check in part.checks]
        readings: list[Callable[[], object]] = [partial(student.value, name) for name in needed_for]
        readings += [
            partial(each.check_for(EXAMPLE_ID, editions.current()).function, student)
            for each in checks
            if isinstance(each, _OwnCheck)
        ]
        if not typed_id(student) and any(map(_finds_an_answer, readings)):
            review = "no id was given, so the answers were marked on the example's numbers"
            raise Fault("no-id", "`student_id` is blank.", _TYPE_YOURS, review=review)
        replay({}, student)

    part = Question(question)
    part.add(Check("id_is_given", "You gave your own id.", check, where=part.where))
    part.stand_in = lambda: {"student_id": {}}
    return part


def _finds_an_answer(read: Callable[[], object]) -> bool:
    try:
        read()
    except (Unanswered, Skipped):
        return False
    except Fault:
        pass  # a wrong answer is an answer
    return True


def replay(_recorded: dict[str, Any], student: Student) -> None:
    typed = typed_id(student)
    if not typed:
        raise Unanswered("`student_id` is blank.")
    if typed == EXAMPLE_ID:
        review = "the example's id was used, so the numbers are not the student's own"
        raise Fault("example-id", "That is the example's id.", _TYPE_YOURS, review=review)
