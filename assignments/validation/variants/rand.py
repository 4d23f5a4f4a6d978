"""Answers to Part C."""

# %% question="rand-by-hand" name="columns-first"
from math import comb

T, A, B = (
    sum(comb(m, 2) for m in each) for each in (table.values.flat, table.sum(axis=1), table.sum())
)
N = comb(table.values.sum(), 2)
pair_counts = T, B, A
table_ari = f"{(T - A * B / N) / ((A + B) / 2 - A * B / N):.3f}"


# %% question="rand-by-hand" name="one-miscount" faults="wrong-answer" at_least=0.83 at_most=0.84
from math import comb

T, A, B = (
    sum(comb(m, 2) for m in each) for each in (table.values.flat, table.sum(axis=1), table.sum())
)
N = comb(table.values.sum(), 2)
T += 3
pair_counts = T, A, B
table_ari = f"{(T - A * B / N) / ((A + B) / 2 - A * B / N):.3f}"


# %% question="rand-by-hand" name="plain-rand" faults="not-adjusted" at_least=0.5 at_most=0.5
from math import comb

T, A, B = (
    sum(comb(m, 2) for m in each) for each in (table.values.flat, table.sum(axis=1), table.sum())
)
N = comb(table.values.sum(), 2)
pair_counts = T, A, B
table_ari = f"{(N + 2 * T - A - B) / N:.3f}"


# %% question="rand" name="counters"
from collections import Counter
from math import comb


def adjusted_rand(a, b):
    T, A, B = (sum(comb(m, 2) for m in Counter(each).values()) for each in (zip(a, b), a, b))
    E = A * B / comb(len(a), 2)
    return 1.0 if A + B == 2 * E else (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="a-librarys-table"
from scipy.special import comb
from sklearn.metrics.cluster import contingency_matrix


def adjusted_rand(a, b):
    table = contingency_matrix(a, b)
    T, A, B = (comb(each, 2).sum() for each in (table, table.sum(1), table.sum(0)))
    E = A * B / comb(len(a), 2)
    return (T - E) / (0.5 * (A + B) - E)


# %% question="rand" name="own-table"
def adjusted_rand(a, b):
    table = np.array([[np.sum((a == i) & (b == j)) for j in set(b)] for i in set(a)])
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="over-n" faults="objects-for-pairs" at_least=0.22 at_most=0.23
def adjusted_rand(a, b):
    table = np.array([[np.sum((a == i) & (b == j)) for j in set(b)] for i in set(a)])
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / len(a)
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="squares" faults="squares-for-pairs" at_least=0.22 at_most=0.23
def adjusted_rand(a, b):
    table = np.array([[np.sum((a == i) & (b == j)) for j in set(b)] for i in set(a)])
    pairs = lambda m: np.sum(m * m / 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="rows-twice" faults="wrong-result" at_most=0
def adjusted_rand(a, b):
    table = np.array([[np.sum((a == i) & (b == j)) for j in set(b)] for i in set(a)])
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=1))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="square-table" faults="fixed-clusters" at_least=0.4 at_most=0.6
def adjusted_rand(a, b):
    table = np.array([[np.sum((a == i) & (b == j)) for j in set(b)] for i in range(3)])
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="labels-from-0" faults="assumes-labels" at_least=0.87 at_most=0.88
def adjusted_rand(a, b):
    table = np.array(
        [[np.sum((a == i) & (b == j)) for j in range(b.max() + 1)] for i in range(a.max() + 1)]
    )
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="a-spare-row-for-noise" faults="assumes-labels" at_least=0.87 at_most=0.88
def adjusted_rand(a, b):
    table = np.zeros((abs(a.max()) + 2, abs(b.max()) + 2))
    np.add.at(table, (a % len(table), b % len(table.T)), 1)
    pairs = lambda m: np.sum(m * (m - 1) // 2)
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(a))
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="exact-fraction"
from collections import Counter
from fractions import Fraction
from math import comb


def adjusted_rand(a, b):
    T, A, B = (sum(comb(m, 2) for m in Counter(each).values()) for each in (zip(a, b), a, b))
    E = Fraction(A * B, comb(len(a), 2))
    return 2 * (T - E) / (A + B - 2 * E)


# %% question="rand" name="wraps-sklearn" faults="library-call" at_most=0
from sklearn.metrics import adjusted_rand_score as adjusted_rand

# %% question="species-table" name="species-down-and-typed"
kmeans_table = pd.crosstab(load_iris().target_names[species], by_kmeans)
kmeans_ari, mixture_ari = 0.73, "0.90"

# %% question="species-table" name="empty-cells-are-nan"
kmeans_table = pd.DataFrame({"found": by_kmeans, "species": species}).value_counts().unstack()
kmeans_ari, mixture_ari = 0.73, 0.904

# %% question="species-table" name="plain-rand" faults="not-adjusted" at_least=0.33 at_most=0.34
from sklearn.metrics import confusion_matrix, rand_score

kmeans_table = confusion_matrix(species, by_kmeans)
kmeans_ari, mixture_ari = rand_score(species, by_kmeans), rand_score(species, by_mixture)
