"""Pictures of where a density-based clustering went wrong."""

from dataclasses import replace

import numpy as np

from ..freedoms import renamed_except_noise
from ..pictures import Line, Marks, Picture, as_points


def reach_picture(
    found: np.ndarray, expected: np.ndarray, X: np.ndarray, eps: float, _min_samples: int
) -> Picture | None:
    """The points as they were labelled, with a circle of radius `eps` round one that is wrong."""
    if X.shape[1] != 2:
        return None
    ours, theirs = renamed_except_noise(expected), renamed_except_noise(found)
    wrongly_noise = (ours < 0) != (theirs < 0)
    wrong_company = ((ours[:, None] == ours) != (theirs[:, None] == theirs)).sum(axis=1)
    wrong = (wrongly_noise if wrongly_noise.any() else wrong_company).argmax()
    if ours[wrong] < 0:
        verdict = "should be noise"
    else:
        verdict = "should be in a cluster" if theirs[wrong] < 0 else "has the wrong companions"
    turn = np.linspace(0, 2 * np.pi, 49)
    circle = X[wrong] + eps * np.column_stack([np.cos(turn), np.sin(turn)])
    clusters = clusters_picture(X, theirs)
    return replace(
        clusters,
        caption=f"{clusters.caption} The ringed point {verdict}; the circle is its reach.",
        marks=[*clusters.marks, Marks(as_points(X[[wrong]]), shape="ring")],
        lines=[Line(as_points(circle), dashed=True)],
    )


def clusters_picture(X: np.ndarray, labels: np.ndarray) -> Picture:
    """`labels` count from 0, with -1 for noise."""
    noise = labels < 0
    dots = Marks(as_points(X[~noise]), labels[~noise].tolist())
    crosses = Marks(as_points(X[noise]), shape="cross")
    return Picture("Your clusters, with noise as crosses.", [dots, crosses], to_scale=True)
