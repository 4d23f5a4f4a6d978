"""The common kinds of question, each in one call: a function, a typed answer and a plot.

A declaration holds the key, so students get a stand-in for it, which does not.
"""

from .functions import Mistake, function
from .plotted import plot
from .typed import answer

__all__ = ["Mistake", "answer", "function", "plot"]
