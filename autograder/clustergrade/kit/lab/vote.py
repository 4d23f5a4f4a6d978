"""Choosing the number of clusters by a vote of 24 indices."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .indices import INDICES, Cuts, Undefined

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 10_000  # every distance is held at once


@dataclass(frozen=True, repr=False)
class Vote:
    """The result of `suggest_k`. The winner is `best_k`."""

    ks: range
    choices: dict[str, int]  # index -> its k
    abstentions: dict[str, str]  # index -> why it has no vote
    values: dict[str, np.ndarray]  # index -> its value at each of `ks`

    @property
    def votes(self) -> Counter[int]:
        """k -> how many indices chose it."""
        return Counter(sorted(k for k in self.choices.values() if k in self.ks))

    @property
    def best_k(self) -> int:
        """The k with most votes; in a tie, the smallest."""
        votes = self.votes
        return max(self.ks, key=lambda k: votes[k])

    @property
    def table(self) -> "pd.DataFrame":
        """Each index's choice, or why it has none."""
        import pandas as pd

        choices = pd.array([self.choices.get(name) for name in INDICES], dtype="Int64")
        notes = [self.abstentions.get(name, "") for name in INDICES]
        return pd.DataFrame({"k": choices, "note": notes}, index=pd.Index(INDICES, name="index"))

    def plot(self, ax: Axes | None = None) -> Axes:
        """A bar for each k, with the winner picked out."""
        if ax is None:
            _, ax = plt.subplots(figsize=(5, 3))
        colours = ["C0" if k == self.best_k else "0.75" for k in self.ks]
        bars = ax.bar(self.ks, [self.votes[k] for k in self.ks], color=colours)
        ax.bar_label(bars)
        ax.set(xlabel="number of clusters", ylabel="votes", xticks=self.ks, yticks=[], ymargin=0.12)
        return ax

    def __repr__(self) -> str:
        return f"Vote(best_k={self.best_k}, votes={dict(self.votes)})"


def suggest_k(X: ArrayLike, Z: ArrayLike, min_k: int = 2, max_k: int = 15) -> Vote:
    """Let each index choose among the cuts of tree `Z` into `min_k` to `max_k` clusters.

    `X`, of shape (n, d), holds the points that `Z` was built from.
    """
    X, Z = np.asarray(X, float), np.asarray(Z, float)
    if X.ndim != 2 or X.shape[1] < 2 or not np.isfinite(X).all():
        raise ValueError("X must be a table of finite numbers, with at least two columns.")
    if len(X) > MAX_ROWS:
        raise ValueError(f"X has {len(X)} rows, and the limit is {MAX_ROWS}; take a sample.")
    if Z.shape != (len(X) - 1, 4):
        raise ValueError(f"Z must be a linkage matrix for X, of shape ({len(X) - 1}, 4).")
    if min_k < 2 or max_k > len(X) - 2 or max_k - min_k < 2:
        raise ValueError(f"Give a range of at least three values of k, within 2 to {len(X) - 2}.")
    if not np.ptp(X, axis=0).any():
        raise ValueError("All the rows of X are the same, so there is nothing to choose between.")
    vote = Vote(range(min_k, max_k + 1), choices={}, abstentions={}, values={})
    tree = Cuts(X, Z, max_k)
    cuts = [tree[k] for k in vote.ks]
    for name, (measure, rule) in INDICES.items():
        try:
            with np.errstate(all="ignore"):
                vote.values[name] = np.array([measure(cut) for cut in cuts])
                vote.choices[name] = rule(vote.values[name], cuts)
            if vote.choices[name] not in vote.ks:
                raise Undefined("its choice is below the range")
        except Undefined as reason:
            vote.abstentions[name] = str(reason)
    return vote
