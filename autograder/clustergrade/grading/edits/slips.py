"""The kinds of slip that an edit can mend, and why each matters. None knows any algorithm."""

from enum import Enum

_OF_A_POWER = "distance distances squared heights"


class Slip(Enum):
    """Each has a sentence for the student, and the words in a fault's id that point to it.

    The sentence must be true of every edit of its kind, so it says nothing of this student's code.
    """

    MISSING_COPY = (
        "Without a copy, two names share the same data, so changing one changes the other.",
        "converged changes empty",
    )
    MISSING_ABS = (
        "A difference can be negative, and only its size matters here.",
        "converged distance",
    )
    MISSING_SQUARE = (
        "The formula needs the square of this value, which weighs large values more than small.",
        _OF_A_POWER,
    )
    MISSING_ROOT = ("This is the square of the quantity that is wanted.", _OF_A_POWER)
    MISPLACED_POWER = (
        "It matters when the power is taken: a sum of squares is not the square of a sum.",
        _OF_A_POWER,
    )
    STRAY_POWER = (
        "The value was right without this power or root, which puts it on another scale.",
        _OF_A_POWER,
    )
    MISSING_RETURN = (
        "The caller gets only what a function returns, not what it prints or works out.",
        "result",
    )
    MISSING_APPEND = ("Each round works a value out, but nothing keeps it.", "result")
    LOST_RESULT = (
        "Some operations return a new value and others change the old one, and this line takes one "
        "for the other.",
        "timeout converged",
    )
    WRONG_AXIS = (
        "The axis decides whether an operation works on rows, on columns or on the whole array.",
        "result rows table shape centre",
    )
    WRONG_INDEX = (
        "This picks out other items than the ones that the step needs.",
        "rows numbers",
    )
    WRONG_COMPARISON = (
        "This test does not come true in just the cases where it should.",
        "timeout converged ties early",
    )
    WRONG_CONSTANT = (
        "Everything that follows builds on this value, and it does not suit every input.",
        "converged one ties",
    )
    FIXED_SIZE = (
        "A size or a setting should come from the arguments, so that it suits any input.",
        "fixed ignores",
    )
    OFF_BY_ONE = (
        "This is out by one, so it counts one too many or too few, or reaches the wrong item.",
        "numbers k one",
    )
    WRONG_ARITHMETIC = (
        "The operators and brackets here work out another formula than the one that is needed.",
        "distance centre",
    )
    MISSING_STEP = (
        "The value here is one step short of the one that is needed.",
        "result numbers",
    )
    WRONG_FUNCTION = (
        "These two look alike, but they do different things.",
        "centre heights",
    )
    WRONG_ARGUMENT = (
        "A function does what its arguments and its defaults say, and these ask for something else.",
        "distance squared",
    )
    WRONG_TYPE = (
        "The type decides what a value can hold, and how it can be used: an integer has no fractions.",
        "integer",
    )
    STRAY_CODE = ("The part that is taken out spoils a result that is right without it.", "changes")
    WRONG_NAME = ("This step needs another value than the one that is named here.", "ignores")
    MISSING_IMPORT = ("A name from a library can be used only once it is imported.", "")
    SWAPPED = ("Order matters here, and these two are the wrong way round.", "swapped")
    INDENTATION = (
        "Indentation decides which loop or test a line belongs to, and so how often it runs.",
        "converged timeout result",
    )
    WRONG_FLOW = (
        "This keyword decides which line runs next, and it picks the wrong one.",
        "timeout",
    )
    SYNTAX = ("Python cannot read this line as it stands, so none of the function can run.", "")

    def __init__(self, why: str, signs: str) -> None:
        self.why, self.signs = why, frozenset(signs.split())

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")
