"""`declare.answer`: a number, a name, a choice or an array that the student puts in a variable."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

from .. import answers
from ..faults import Fault
from ..plain import as_array, describe
from ..runtime.questions import Check, Question
from ..runtime.student import Student
from .comparing import Comparison, as_numbers, as_sent


def answer(
    question: str,
    variable: str,
    key: Any,
    *,
    options: Sequence[str] = (),
    within: float | None = None,
    up_to: Callable[[Any], Any] | None = None,
    accept: Callable[[Student, Any], bool] | None = None,
    part_marks: bool = False,
    hint: str = "",
    mistakes: Mapping[Any, str] | None = None,
    weight: float = 1,
) -> Question:
    """Require the student's `variable` to hold `key`, however it is typed.

    docs/declarations.md explains each option.
    """
    if not isinstance(variable, str):
        raise TypeError(
            "give the question's id, the variable's name in quotes, and the right value"
        )
    if isinstance(key, bool):
        key, options = "yes" if key else "no", ("yes", "no")
    form = _form_of(key, options)
    numbers = as_numbers(as_sent(key))
    if within is None and numbers is not None and (numbers != numbers.astype(int)).any():
        raise ValueError(f"say how close `{variable}` must be, as in `within=0.01`")
    comparison = Comparison(tolerance=1e-9, within=within or 0.0, up_to=up_to)

    def matches(given: Any, value: Any) -> bool:
        if form in ("number", "numbers"):
            return comparison.same(given, as_sent(value))
        return _spellings(given) == _spellings(value)

    def check(student: Student) -> None:
        given = read(student, variable, form, options)
        if matches(given, key) or (accept and accept(student, given)):
            return
        hints = [text for wrong, text in (mistakes or {}).items() if matches(given, wrong)]
        advice = hints[0] if hints else hint
        if form == "numbers":
            raise Fault("wrong-answer", f"`{variable}` does not hold the right values.", advice)
        if part_marks and isinstance(given, set):
            raise _partly_right(variable, _spellings(given), _spellings(key), advice)
        answers.require(False, variable, given, advice)

    part = Question(question, later="whether your answers are right", form_only=True)
    sentence = f"`{variable}` is right."
    part.add(Check(f"{variable}_is_right", sentence, check, weight, where=part.where))
    part.stand_in = lambda: {
        "answer": {"variable": variable, "form": form, "options": list(options)},
        "sentence": f"`{variable}` has the form that was asked for.",
    }
    return part


def _spellings(value: Any) -> set[str]:
    return {answers.spelling(each) for each in ([value] if isinstance(value, str) else value)}


def _form_of(key: Any, options: Sequence[str]) -> str:
    """Which way of reading the student's answer suits this key."""
    is_names = isinstance(key, list | tuple | set) and all(isinstance(each, str) for each in key)
    if options:
        if not all(isinstance(option, str) for option in options):
            raise TypeError("`options` are words in quotes; a number needs none")
        if len(_spellings(options) - {""}) < len(options):
            raise ValueError("`options` must differ in their letters or digits")
        if not (
            key and (is_names or isinstance(key, str)) and _spellings(key) <= _spellings(options)
        ):
            raise ValueError(f"the right answer, {key!r}, is not among the `options`")
        return "choices" if is_names else "choice"
    if isinstance(key, str):
        return "name"
    if is_names and key:
        return "names"
    if isinstance(key, Real):
        return "number"
    if as_numbers(as_sent(key)) is None:
        raise TypeError("the right answer should be a number, a word, or a list or array of them")
    return "numbers"


def read(student: Student, variable: str, form: str, options: Sequence[str]) -> Any:
    match form:
        case "choice":
            return answers.choice(student, variable, options)
        case "choices":
            return answers.choices(student, variable, options)
        case "name":
            return answers.name(student, variable)
        case "names":
            return answers.names(student, variable)
        case "number":
            return answers.number(student, variable)
    value = student.value(variable)
    if as_array(value) is None:
        raise Fault("wrong-form", f"`{variable}` is {describe(value)}, not an array of numbers.")
    return value


def replay(recorded: dict[str, Any], student: Student) -> None:
    """The self-check looks only at the form, so that trying every option reveals nothing."""
    read(student, **recorded)


def _partly_right(variable: str, given: set[str], key: set[str], hint: str) -> Fault:
    """Each wrong choice cancels a right one, so that choosing everything does not pay."""
    right, wrong = len(given & key), len(given - key)
    seen = f"`{variable}` has {right} of the right answers, and {wrong} of the wrong ones."
    return Fault("wrong-answer", seen, hint, credit=max(0, right - wrong) / len(key))
