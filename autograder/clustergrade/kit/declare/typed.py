"""`declare.answer`: a number, a name, a choice or an array that the student puts in a variable."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .. import answers
from ..faults import Fault
from ..plain import describe
from ..runtime.questions import Check, Question
from ..runtime.student import Student
from .comparing import Comparison, as_numbers, as_sent, in_order, same_shape


@dataclass(frozen=True)
class WrongAnswer:
    """What a known mistake gives, with its fault's id, its hint and the share that it keeps."""

    value: Any
    fault: str
    hint: str
    credit: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.credit < 1:
            raise ValueError("`credit` is a share of the marks, from 0 to less than 1")


def answer(
    question: str,
    variable: str,
    key: Any,
    *,
    options: Sequence[str] = (),
    within: float | None = None,
    up_to: Callable[[Any], Any] | None = None,
    also_right: Sequence[Any] = (),
    or_percent: bool = False,
    accept: Callable[[Student, Any], bool] | None = None,
    part_marks: bool = False,
    tell_shape: bool = False,
    hint: str = "",
    mistakes: Mapping[Any, str] | Iterable[WrongAnswer] = (),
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
    if isinstance(mistakes, Mapping):
        mistakes = [WrongAnswer(value, "wrong-answer", text) for value, text in mistakes.items()]
    known = list(mistakes)
    if part_marks and up_to:
        raise ValueError("with `up_to`, no one entry is right or wrong, so leave out `part_marks`")

    reading: dict[str, Any] = {"variable": variable, "form": form, "options": list(options)}
    if tell_shape and form == "numbers":
        reading["shape"] = list(np.shape(key))

    def matches(given: Any, value: Any) -> bool:
        if form in ("number", "numbers"):
            return comparison.same(given, as_sent(value))
        return _spellings(given) == _spellings(value)

    def check(student: Student) -> None:
        given = read(student, **reading)
        if any(matches(given, right) for right in (key, *also_right)):
            return
        percentages = in_order(given) if or_percent else None
        if percentages is not None and matches(percentages / 100, key):
            return
        if accept and accept(student, given):
            return
        unknown = WrongAnswer(given, "wrong-answer", hint)
        wrong = next((each for each in known if matches(given, each.value)), unknown)
        if form == "numbers":
            assert numbers is not None
            seen, share = _right_entries(variable, given, numbers, comparison, part_marks)
        elif part_marks and isinstance(given, set):
            seen, share = _right_choices(variable, _spellings(given), _spellings(key))
        else:
            seen, share = answers.not_right(variable, given), 0.0
        raise Fault(wrong.fault, seen, wrong.hint, credit=max(share, wrong.credit))

    part = Question(question, later="whether your answers are right", form_only=True)
    sentence = f"`{variable}` is right."
    part.add(Check(f"{variable}_is_right", sentence, check, weight, where=part.where))
    part.stand_in = lambda: {
        "answer": reading,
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


def read(
    student: Student, variable: str, form: str, options: Sequence[str], shape: Sequence[int] = ()
) -> Any:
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
    if (array := in_order(value)) is None:
        what = "a dict" if isinstance(value, dict) else describe(value)
        raise Fault("wrong-form", f"`{variable}` is {what}, not a list or array of numbers.")
    if shape and not same_shape(array, np.empty(shape)):
        raise Fault("wrong-form", f"`{variable}` has shape {array.shape}, not {tuple(shape)}.")
    return value


def replay(recorded: dict[str, Any], student: Student) -> None:
    """The self-check looks only at the form, so that trying every option reveals nothing."""
    read(student, **recorded)


def _right_entries(
    variable: str, given: Any, key: np.ndarray, comparison: Comparison, part_marks: bool
) -> tuple[str, float]:
    """What was seen in a wrong array, and the share that it earns."""
    array = in_order(given)
    if not part_marks or array is None or not same_shape(array, key):
        return f"`{variable}` does not hold the right values.", 0.0
    wrong = comparison.wrong_entries(array.reshape(key.shape), key).ravel()
    if wrong.all():
        return f"None of the numbers in `{variable}` is right.", 0.0
    seen = f"`{variable}` has {(~wrong).sum()} of its {key.size} numbers right."
    share = float((~wrong).mean())
    # A few entries of anyone's answer may be right by chance.
    return f"{seen} The first wrong one is number {wrong.argmax() + 1}.", share * (share >= 0.5)


def _right_choices(variable: str, given: set[str], key: set[str]) -> tuple[str, float]:
    """Each wrong choice cancels a right one, so that choosing everything does not pay."""
    right, wrong = len(given & key), len(given - key)
    seen = f"`{variable}` has {right} of the right answers, and {wrong} of the wrong ones."
    return seen, max(0, right - wrong) / len(key)
