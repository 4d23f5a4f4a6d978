"""The common kinds of question, each in one call: a function, a typed answer and a plot.

A declaration holds the key, so students get a stand-in for it, which does not.
"""

from .chances import distribution
from .functions import Mistake, function
from .own_numbers import own, student_id
from .plotted import plot
from .profiles import sorted_plot
from .typed import WrongAnswer, answer

__all__ = [
    "Mistake",
    "WrongAnswer",
    "answer",
    "distribution",
    "function",
    "own",
    "plot",
    "sorted_plot",
    "student_id",
]
