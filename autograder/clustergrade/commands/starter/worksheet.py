# %% [markdown] edits=true
# # Spread
#
# {{ points }}

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% question="range" points=4 title="The range"
"""Return the greatest value of the array `x` minus the least, without `np.ptp`."""


def value_range(x): ...


# %% question="outlier" points=2 title="Outliers"
"""Which does one outlier change more: the "range" of {{ question range }}, or the "median"?"""
more_affected = ...

# %% question="squares" points=4 title="A curve"
r"""Plot $k^2$ against $k$ for $k = 1, \dots, 5$."""
...
