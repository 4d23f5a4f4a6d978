"""Reading written answers, so that ordinary ways of typing one count the same."""

import math
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from .faults import Fault, Unanswered
from .plain import describe
from .runtime.questions import Question
from .runtime.student import Student

Reader = Callable[[Student, str], object]

_NUMBER_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
]
_SYNONYMS = {
    word: option
    for option, words in {
        "yes": "true y",
        "no": "false n",
        "lower": "low lowest smaller smallest less least",
        "higher": "high highest larger largest bigger greater",
    }.items()
    for word in words.split()
}
_BETWEEN = r"[,;/&\n]|\band\b|\bor\b|(?<=_) +(?=\w)"
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?")


def spelling(text: str) -> str:
    """Lower-case letters and digits only: " Coef_ " gives "coef"."""
    return "".join(letter for letter in text.casefold() if letter.isalnum())


def names(student: Student, variable: str) -> set[str]:
    """One or more names, from a list, tuple, set or comma-separated string, as `spelling`s."""
    found = set()
    for item in _items(student, variable):
        if not isinstance(item, str | bool):
            raise _wrong_form(variable, f"holds {describe(item)}", "Put each name in quotes.")
        for part in re.split(_BETWEEN, str(item)):
            found.add(spelling(part.strip().strip(".").rsplit(".", 1)[-1]))  # without any `km.`
    if not found - {""}:
        raise Unanswered(f"`{variable}` is empty.")
    return found - {""}


def name(student: Student, variable: str) -> str:
    return _only(variable, names(student, variable))


def choices(student: Student, variable: str, options: Collection[str]) -> set[str]:
    """One or more of `options`. An option may come with other words: "single linkage"."""
    known = {spelling(option): option for option in options}
    chosen = set()
    for item in _items(student, variable):
        text = str(item) if isinstance(item, str | int) else ""
        if type(item) is int and "yes" in known:
            text = {0: "no", 1: "yes"}.get(item, "")
        whole, words = spelling(text), set(re.findall(r"[^\W_]+", text.casefold()))
        words |= set(map(spelling, re.split(_BETWEEN, text)))  # options of several words
        words |= {_SYNONYMS.get(word, word) for word in words}
        found = {whole} & known.keys() or words & known.keys()
        if not found or (whole not in known and words & {"not", "except", "but", "isn", "t"}):
            hint = f"Choose from: {', '.join(map(repr, options))}."
            raise _wrong_form(variable, f"holds {describe(item)}, which is not an option", hint)
        chosen |= {known[word] for word in found}
    return chosen


def choice(student: Student, variable: str, options: Collection[str]) -> str:
    return _only(variable, choices(student, variable, options))


def number(student: Student, variable: str) -> float:
    """One number: 3, 3.0, "3", "k = 3", "three", [3] or "0,3 cm"."""
    found: set[float] = set()
    for item in _items(student, variable):
        if isinstance(item, str):
            text = item.casefold()
            found |= {float(each.replace(",", ".")) for each in _NUMBER.findall(text)}
            found |= {_NUMBER_WORDS.index(word) for word in text.split() if word in _NUMBER_WORDS}
        elif isinstance(item, int | float) and not isinstance(item, bool) and math.isfinite(item):
            found.add(float(item))
        if not found:
            raise _wrong_form(variable, f"holds {describe(item)}", "Give a number.")
    return _only(variable, found)


def ask(question: Question, **forms: Reader) -> None:
    """Add self-checks of each variable's form alone, so that trying every option reveals nothing."""
    question.form_only = True
    for variable, read in forms.items():

        def has_its_form(student: Student, variable: str = variable, read: Reader = read) -> None:
            read(student, variable)

        has_its_form.__name__ = f"{variable}_has_its_form"
        has_its_form.__doc__ = f"`{variable}` has the form that was asked for."
        question.check(weight=0)(has_its_form)


def one_of(options: tuple[str, ...]) -> Reader:
    return partial(choice, options=options)


def some_of(options: tuple[str, ...]) -> Reader:
    return partial(choices, options=options)


def require(right: bool, variable: str, given: object, hint: str) -> None:
    """The fault for a wrong answer. It repeats what was given, never the key."""
    if not right:
        shown = f"{given:g}" if isinstance(given, float) else f'"{given}"'
        raise Fault("wrong-answer", f"You gave {shown} for `{variable}`, which is not right.", hint)


def _items(student: Student, variable: str) -> list[Any]:
    value = student.value(variable)
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    items = list(value) if isinstance(value, list | dict) else [value]
    items = [item for item in items if not (item is None or str(item).strip(" .") == "")]
    if not items:
        raise Unanswered(f"`{variable}` is empty.")
    return items


def _only(variable: str, found: set[Any]) -> Any:
    if len(found) > 1:
        raise _wrong_form(variable, f"holds {len(found)} answers", "Give exactly one.")
    return next(iter(found))


def _wrong_form(variable: str, what: str, hint: str) -> Fault:
    return Fault("wrong-form", f"`{variable}` {what}.", hint)
