import matplotlib.pyplot as plt
import numpy as np

from clustergrade.kit import declare


def value_range(x):
    return np.max(x) - np.min(x)


def assumes_sorted(x):
    """The first and last values need not be the least and the greatest."""
    return x[-1] - x[0]


def numbers(rng):
    return rng.normal(size=rng.integers(5, 15))


declare.function("range", value_range, numbers, forbidden=["numpy.ptp"], mistakes=[assumes_sorted])

more_affected = "range"
declare.answer("outlier", "more_affected", more_affected, options=["range", "median"])


def squares():
    k = np.arange(1, 6)
    plt.plot(k, k**2)


declare.plot("squares", x=[1, 2, 3, 4, 5], y=[1, 4, 9, 16, 25])
