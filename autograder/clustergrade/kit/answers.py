"""Reading written answers, so that ordinary ways of typing one count the same."""

import math
import re
from collections.abc import Callable, Collection, Set
from functools import partial
from typing import Any

import numpy as np

from .faults import Fault, Unanswered
from .plain import describe
from .runtime.questions import Check, Question
from .runtime.student import Student

Reader = Callable[[Student, str], object]

_NUMBER_WORDS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
)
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
# What may stand between two names: punctuation, "and", "or", or a space after a final "_".
_BETWEEN = r"[,;/&\n]|\band\b|\bor\b|(?<=_) +(?=\w)"
_IN_THOUSANDS = r"[1-9]\d{0,2}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?"
_NUMBER = re.compile(rf"[-+]?(?:{_IN_THOUSANDS}|\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?")
# With one comma, "1,234" may be a thousand or a decimal. Nobody means 1 by "1,000".
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2},(?!000)\d{3}")
# With any of these beside an option, the text may mean another. "t" is the end of "isn't".
_TURNS = {"not", "t", "cannot", "never", "nor", "except", "but", "then", "unless", "however"}
_HEDGES = {"or", "either"}
_A_BOUND = re.compile(
    r"(\b(not|except|than|at least|at most|over|under|above|below|up to)|n't|(?<![-=])[<>≤≥≠]=?|!=)"
    r"\s*[-+]?(\.?\d|(" + "|".join(_NUMBER_WORDS) + r")\b)|\bor (more|less|fewer)\b"
)


class Spelling(str):
    """A name in the form in which names are compared, which remembers how it was `typed`."""

    typed: str


def spelling(text: str) -> str:
    """Lower-case letters and digits only: " Coef_ " gives "coef"."""
    plain = Spelling("".join(letter for letter in text.casefold() if letter.isalnum()))
    plain.typed = text.strip()
    return plain


def names(student: Student, variable: str) -> set[str]:
    """One or more names, from a list, tuple, set or comma-separated string, as `spelling`s."""
    found: set[str] = set()
    for item in _items(student, variable):
        if not isinstance(item, str | bool):
            raise _wrong_form(variable, f"holds {describe(item)}", "Put each name in quotes.")
        for part in re.split(_BETWEEN, str(item)):
            attribute = part.strip().strip(".").rpartition(".")[2]  # "model.coef_" gives "coef_"
            found.add(spelling(attribute))
    found.discard("")
    if not found:
        raise Unanswered(f"`{variable}` is empty.")
    return found


def name(student: Student, variable: str) -> str:
    return _only(variable, names(student, variable))


def choices(student: Student, variable: str, options: Collection[str]) -> set[str]:
    """One or more of `options`. An option may come with other words: "single linkage"."""
    known: dict[str, str] = {spelling(option): option for option in options}
    chosen = set()
    for item in _items(student, variable):
        text = str(item) if isinstance(item, str | int) else ""
        if type(item) is int and "yes" in known:
            text = {0: "no", 1: "yes"}.get(item, "")
        if spelling(text) in known:
            chosen.add(known[spelling(text)])
            continue
        words = _words_in(text)
        named = _options_among(words, known.keys())
        if not named:
            hint = f"Choose from: {', '.join(map(repr, options))}."
            raise _wrong_form(variable, f"holds {describe(item)}, which is not an option", hint)
        # One option and an "or" is a hedge. Several are a list, which the caller may allow.
        if words & _TURNS or (len(named) == 1 and words & _HEDGES):
            raise _unclear(variable, item, "Give the option alone.")
        chosen |= {known[option] for option in named}
    return chosen


def _words_in(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]+", text.casefold()))
    words |= set(map(spelling, re.split(_BETWEEN, text)))  # for options of several words
    return words | {_SYNONYMS.get(word, word) for word in words}


def _options_among(words: set[str], options: Set[str]) -> set[str]:
    if exact := words.intersection(options):
        return exact
    stems = set(map(_stem, words))
    return {option for option in options if _stem(option) in stems}


def _stem(word: str) -> str:
    """The word without its ending, so that "rise", "rises" and "rising" are one answer."""
    return re.sub(r"(?<=\w{3})(es|e|s|ed|ing)$", "", word)


def choice(student: Student, variable: str, options: Collection[str]) -> str:
    return _only(variable, choices(student, variable, options))


def number(student: Student, variable: str) -> float:
    """One number: 3, 3.0, "3", "k = 3", "three", [3], "0,3 cm" or "3,000"."""
    found: set[float] = set()
    for item in _items(student, variable):
        if isinstance(item, str):
            text = item.casefold().replace("\N{MINUS SIGN}", "-")
            if _A_BOUND.search(text):
                raise _unclear(variable, item, "Give the number alone.")
            found |= {_read_number(variable, typed) for typed in _NUMBER.findall(text)}
            found |= {_NUMBER_WORDS.index(word) for word in text.split() if word in _NUMBER_WORDS}
        elif isinstance(item, int | float) and not isinstance(item, bool) and math.isfinite(item):
            found.add(float(item))
        if not found:
            raise _wrong_form(variable, f"holds {describe(item)}", "Give a number.")
    if len(found) == 2:  # as Python reads `0,3` or `1,500`
        hint = "Give exactly one, with no comma in it and no other number beside it."
        raise _wrong_form(variable, "holds 2 answers", hint)
    return _only(variable, found)


def _read_number(variable: str, typed: str) -> float:
    in_thousands, as_decimal = re.sub("[, ]", "", typed), typed.replace(",", ".")
    if _EITHER_WAY.fullmatch(typed):
        seen = f"`{variable}` holds {typed}, which could be {in_thousands} or {as_decimal}."
        review = f"`{variable}` can be read in two ways"
        raise Fault("wrong-form", seen, "Write it without the comma.", review=review)
    return float(in_thousands if re.match(f"[-+]?{_IN_THOUSANDS}", typed) else as_decimal)


def ask(question: Question, **forms: Reader) -> None:
    """Add self-checks of each variable's form alone, so that trying every option reveals nothing."""
    question.form_only = True
    for variable, read in forms.items():
        sentence = f"`{variable}` has the form that was asked for."
        check = partial(_read_only, read, variable)
        question.add(Check(f"{variable}_has_its_form", sentence, check, 0, where=question.where))


def _read_only(read: Reader, variable: str, student: Student) -> None:
    read(student, variable)


def one_of(options: tuple[str, ...]) -> Reader:
    return partial(choice, options=options)


def some_of(options: tuple[str, ...]) -> Reader:
    return partial(choices, options=options)


def require(right: bool, variable: str, given: object, hint: str) -> None:
    """The fault for a wrong answer. It repeats what was given, never the key."""
    if not right:
        raise Fault("wrong-answer", not_right(variable, given), hint)


def not_right(variable: str, given: object) -> str:
    return f"You gave {_as_typed(given)} for `{variable}`, which is not right."


def _as_typed(given: object) -> str:
    if isinstance(given, float):
        return f"{given:.10g}"
    if isinstance(given, set):
        return ", ".join(sorted(map(_as_typed, given)))
    return f'"{given.typed if isinstance(given, Spelling) else given}"'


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


def _unclear(variable: str, typed: object, hint: str) -> Fault:
    """For an answer among words that may change its meaning, which only a person can judge."""
    seen = f"`{variable}` holds {describe(typed)}, which is not one plain answer."
    return Fault(
        "wrong-form", seen, hint, review=f"`{variable}` holds an answer among other words or signs"
    )
