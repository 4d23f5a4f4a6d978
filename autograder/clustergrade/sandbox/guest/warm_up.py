"""Paying once, before any fork, for the imports and caches that most submissions need."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn

from ...kit.lab.warm_up import rehearse
from ...kit.runtime.artists import read_figure


def warm_up() -> None:
    plt.style.use("default")  # not the instructor's matplotlibrc
    X, groups = np.sin(np.arange(24)).reshape(12, 2), np.arange(12) % 2
    pd.read_csv(io.StringIO("a,b\n1,2"), index_col="a").astype(float)
    pd.crosstab(groups, groups)
    figure, (left, _) = plt.subplots(1, 2)
    left.scatter(X[:, 0], X[:, 1], c=groups, label="warm")
    left.plot(X[:, 0], "o-", label="line")
    seaborn.scatterplot(x=X[:, 0], y=X[:, 1], hue=groups, ax=left)
    left.legend()
    # Safe only because OMP_NUM_THREADS is 1: a fork of a process with OpenMP threads hangs.
    rehearse(X)
    read_figure(figure)
    plt.close("all")
