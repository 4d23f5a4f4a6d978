# %% [markdown]
# # Spread
#
# {{ points }}

# %%
import matplotlib.pyplot as plt
import numpy as np
from labkit import check

# %% [markdown]
# {{ heading }}
#
# Write it yourself, without `np.ptp`.


# %% question="range" points=4 title="The range"
def value_range(x):
    """Return the greatest value of the array x minus the least."""
    ...


# %% [markdown]
# {{ heading }}
#
# Which does one outlier change more: the "range" of {{ question range }}, or the "median"?

# %% question="outlier" points=2 title="Outliers"
more_affected = ...

# %% [markdown]
# {{ heading }}
#
# Plot $k^2$ against $k$ for $k = 1, \dots, 5$.

# %% question="squares" points=4 title="A curve"
...
